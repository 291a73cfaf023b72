package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var errMalformed = errors.New("it is malformed")

// encodeField encodes what field points at. A zero value takes no bytes.
func encodeField(field any) ([]byte, error) {
	switch v := field.(type) {
	case *bool:
		if *v {
			return []byte{1}, nil
		}
		return nil, nil
	case *int:
		return encodeInteger(int64(*v)), nil
	case *int64:
		return encodeInteger(*v), nil
	case *[]int32:
		return encodeSeries(*v), nil
	case *[]int64:
		return encodeSeries(*v), nil
	case *[]int:
		return encodeSeries(*v), nil
	case *[]float32:
		encoded := make([]byte, 0, 4*len(*v))
		for _, x := range *v {
			encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(x))
		}
		return encoded, nil
	case *mlp.Ledger:
		return encodeLedger(*v)
	}
	return nil, fmt.Errorf("%T has no encoding", field)
}

func decodeField(encoded []byte, field any) error {
	in := &cursor{rest: encoded}
	switch v := field.(type) {
	case *bool:
		*v = in.integer() != 0
	case *int:
		*v = int(in.integer())
	case *int64:
		*v = in.integer()
	case *[]int32:
		*v = decodeSeries[int32](in)
	case *[]int64:
		*v = decodeSeries[int64](in)
	case *[]int:
		*v = decodeSeries[int](in)
	case *[]float32:
		if len(encoded)%4 != 0 {
			return errMalformed
		}
		*v = make([]float32, len(encoded)/4)
		for i := range *v {
			(*v)[i] = math.Float32frombits(binary.LittleEndian.Uint32(encoded[4*i:]))
		}
	case *mlp.Ledger:
		return decodeLedger(encoded, v)
	default:
		return fmt.Errorf("%T has no encoding", field)
	}
	return in.err
}

func encodeInteger(n int64) []byte {
	if n == 0 {
		return nil
	}
	return binary.AppendVarint(nil, n)
}

// encodeSeries stores each value's difference from the one before.
func encodeSeries[T int | int32 | int64](values []T) []byte {
	encoded := make([]byte, 0, len(values))
	var last int64
	for _, value := range values {
		encoded = binary.AppendVarint(encoded, int64(value)-last)
		last = int64(value)
	}
	return encoded
}

func decodeSeries[T int | int32 | int64](in *cursor) []T {
	values := make([]T, 0, len(in.rest))
	var last int64
	for in.more() {
		last += in.integer()
		values = append(values, T(last))
	}
	return slices.Clip(values)
}

// ledgerColumns is a ledger as it is stored: a series of stretch lengths, and one for each count by name.
type ledgerColumns struct {
	lengths []int
	counts  [len(api.CountNames)][]int64
}

func (c *ledgerColumns) sections() sections {
	s := sections{"stretch": &c.lengths}
	for i, name := range api.CountNames {
		s[name] = &c.counts[i]
	}
	return s
}

func encodeLedger(ledger mlp.Ledger) ([]byte, error) {
	var columns ledgerColumns
	for _, stretch := range ledger {
		columns.lengths = append(columns.lengths, stretch.Epochs)
		for i, count := range stretch.Each.Fields() {
			columns.counts[i] = append(columns.counts[i], *count)
		}
	}
	return columns.sections().encode()
}

func decodeLedger(encoded []byte, into *mlp.Ledger) error {
	var columns ledgerColumns
	if err := columns.sections().decode(encoded); err != nil {
		return err
	}
	ledger := make(mlp.Ledger, len(columns.lengths))
	for row := range ledger {
		ledger[row].Epochs = columns.lengths[row]
		for i, count := range ledger[row].Each.Fields() {
			if row < len(columns.counts[i]) { // a count newer than the record is 0
				*count = columns.counts[i][row]
			}
		}
	}
	*into = ledger
	return nil
}

func appendBlob(to, blob []byte) []byte {
	return append(binary.AppendVarint(to, int64(len(blob))), blob...)
}

// cursor reads varints and blobs, and stops at the first that is malformed.
type cursor struct {
	rest []byte
	err  error
}

func (c *cursor) more() bool { return len(c.rest) > 0 }

func (c *cursor) integer() int64 {
	value, size := binary.Varint(c.rest)
	if size <= 0 {
		c.rest, c.err = nil, errMalformed
		return 0
	}
	c.rest = c.rest[size:]
	return value
}

func (c *cursor) blob() []byte {
	size := c.integer()
	if size < 0 || size > int64(len(c.rest)) {
		c.rest, c.err = nil, errMalformed
		return nil
	}
	blob := c.rest[:size]
	c.rest = c.rest[size:]
	return blob
}
