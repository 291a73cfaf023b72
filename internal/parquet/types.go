package parquet

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gradsweep/gradsweep/internal/table"
)

// valueType says how a column's stored values become cells and numbers. A cell is what a CSV file of the table would hold.
type valueType struct {
	kind    table.Kind
	spell   speller                                                   // nil if the column is not read
	convert func(numbers []float64, from *encoding.Values, first int) // nil unless it is Numeric
}

type speller func(values *encoding.Values, i int) string

// typeOf takes the zone in which the writer showed the column's time stamps, or nil.
func typeOf(c *parquet.Column, zone *time.Location) valueType {
	if !c.Leaf() || c.Repeated() {
		return valueType{kind: table.Nested}
	}
	var logical format.LogicalTypeValue
	if declared := c.Type().LogicalType(); declared != nil {
		logical = declared.Value
	}
	switch logical := logical.(type) {
	case *format.NullType:
		return valueType{kind: table.Numeric}
	case *format.DecimalType:
		if scale := int(logical.Scale); 0 <= scale && scale <= 76 { // Arrow's greatest
			return parsedFromCells(func(v *encoding.Values, i int) string { return spellDecimal(v, i, scale) })
		}
		panic(fmt.Sprint("a decimal has the scale ", logical.Scale))
	case *format.Float16Type:
		return parsedFromCells(func(v *encoding.Values, i int) string { return table.SpellFloat(float16(bytesAt(v, i)), 32) })
	case *format.DateType:
		return moments(time.DateOnly, time.UTC, func(v *encoding.Values, i int) time.Time { return time.Unix(integerAt(v, i)*table.SecondsPerDay, 0) })
	case *format.TimeType:
		return moments("15:04:05.999999999", time.UTC, sinceEpoch(logical.Unit))
	case *format.TimestampType:
		if !logical.IsAdjustedToUTC {
			return moments(dateAndTime, time.UTC, sinceEpoch(logical.Unit))
		}
		return moments(dateAndTime+"Z07:00", zone, sinceEpoch(logical.Unit))
	case *format.UUIDType:
		return valueType{kind: table.Text, spell: func(v *encoding.Values, i int) string { return uuid.UUID(bytesAt(v, i)).String() }}
	case *format.IntType:
		if !logical.IsSigned && c.Type().Kind() == parquet.Int32 {
			return integers((*encoding.Values).Uint32)
		} else if !logical.IsSigned {
			return integers((*encoding.Values).Uint64)
		}
	}
	switch c.Type().Kind() {
	case parquet.Boolean:
		return valueType{kind: table.Text, spell: func(v *encoding.Values, i int) string { return strconv.FormatBool(v.Boolean()[i/8]>>(i%8)&1 == 1) }}
	case parquet.Int32:
		return integers((*encoding.Values).Int32)
	case parquet.Int64:
		return integers((*encoding.Values).Int64)
	case parquet.Float:
		return floats((*encoding.Values).Float, 32)
	case parquet.Double:
		return floats((*encoding.Values).Double, 64)
	case parquet.Int96:
		return moments(dateAndTime, zone, sparkTimeStamp)
	}
	return valueType{kind: table.Text, spell: spellBytes}
}

func converter[T int32 | int64 | uint32 | uint64 | float32 | float64](view func(*encoding.Values) []T) func([]float64, *encoding.Values, int) {
	return func(numbers []float64, from *encoding.Values, first int) {
		for i, n := range view(from)[first:][:len(numbers)] {
			numbers[i] = float64(n)
		}
	}
}

// integers keep all their digits as cells, so that long IDs stay apart.
func integers[T int32 | int64 | uint32 | uint64](view func(*encoding.Values) []T) valueType {
	return valueType{table.Numeric, func(v *encoding.Values, i int) string {
		n := view(v)[i]
		if n < 0 {
			return strconv.FormatInt(int64(n), 10)
		}
		return strconv.FormatUint(uint64(n), 10)
	}, converter(view)}
}

func floats[T float32 | float64](view func(*encoding.Values) []T, bits int) valueType {
	return valueType{table.Numeric, func(v *encoding.Values, i int) string { return table.SpellFloat(float64(view(v)[i]), bits) }, converter(view)}
}

// parsedFromCells is a numeric type that Go lacks.
func parsedFromCells(spell speller) valueType {
	return valueType{table.Numeric, spell, func(numbers []float64, from *encoding.Values, first int) {
		for i := range numbers {
			n, reading := table.Point.Parse(spell(from, first+i))
			if numbers[i] = n; reading != table.Number {
				numbers[i] = math.NaN()
			}
		}
	}}
}

func integerAt(v *encoding.Values, i int) int64 {
	if v.Kind() == encoding.Int32 {
		return int64(v.Int32()[i])
	}
	return v.Int64()[i]
}

func bytesAt(v *encoding.Values, i int) []byte {
	if v.Kind() == encoding.FixedLenByteArray {
		data, size := v.FixedLenByteArray()
		return data[i*size:][:size]
	}
	data, offsets := v.ByteArray()
	return data[offsets[i]:offsets[i+1]]
}

// spellBytes gives text as it is. Other bytes, such as an image, are named by their hash, and so count as a category or an ID.
func spellBytes(v *encoding.Values, i int) string {
	data := bytesAt(v, i)
	if text, valid := table.CleanText(string(data)); valid {
		return text
	}
	return fmt.Sprintf("bytes-%016x", xxhash.Sum64(data))
}

func spellDecimal(v *encoding.Values, i, scale int) string {
	var whole string
	if v.Kind() == encoding.Int32 || v.Kind() == encoding.Int64 {
		whole = strconv.FormatInt(integerAt(v, i), 10)
	} else {
		data := bytesAt(v, i) // two's complement, with the high byte first
		n := new(big.Int).SetBytes(data)
		if len(data) > 0 && data[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
		whole = n.String()
	}
	if scale == 0 {
		return whole
	}
	digits := strings.TrimPrefix(whole, "-")
	sign := whole[:len(whole)-len(digits)]
	digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits
	return sign + digits[:len(digits)-scale] + "." + digits[len(digits)-scale:]
}

func float16(data []byte) float64 {
	bits := binary.LittleEndian.Uint16(data)
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

const dateAndTime = time.DateTime + ".999999999"

func moments(layout string, zone *time.Location, timeAt func(*encoding.Values, int) time.Time) valueType {
	zone = cmp.Or(zone, time.UTC)
	return valueType{kind: table.Date, spell: func(v *encoding.Values, i int) string { return timeAt(v, i).In(zone).Format(layout) }}
}

func sinceEpoch(unit format.TimeUnit) func(*encoding.Values, int) time.Time {
	tick := int64(unit.Value.Duration())
	perSecond := int64(time.Second) / tick
	return func(v *encoding.Values, i int) time.Time {
		ticks := integerAt(v, i)
		return time.Unix(ticks/perSecond, ticks%perSecond*tick)
	}
}

// sparkTimeStamp reads INT96: the nanoseconds of a day, and then its Julian number.
func sparkTimeStamp(v *encoding.Values, i int) time.Time {
	const julianDayOfEpoch = 2440588
	words := v.Int96()[i]
	return time.Unix((int64(int32(words[2]))-julianDayOfEpoch)*table.SecondsPerDay, int64(words[1])<<32|int64(words[0]))
}
