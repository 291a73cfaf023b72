package store

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var errMalformed = errors.New("it is malformed")

// field writes and reads one value. A zero value takes no bytes.
type field struct {
	encode func() []byte
	decode func(*cursor)
}

func boolean(v *bool) field {
	return field{
		encode: func() []byte {
			if *v {
				return []byte{1}
			}
			return nil
		},
		decode: func(in *cursor) { *v = in.integer() != 0 },
	}
}

func integer[T int | int64](v *T) field {
	return field{
		encode: func() []byte {
			if *v == 0 {
				return nil
			}
			return binary.AppendVarint(nil, int64(*v))
		},
		decode: func(in *cursor) { *v = T(in.integer()) },
	}
}

// series stores each value's difference from the one before.
func series[T int | int32 | int64](v *[]T) field {
	return field{
		encode: func() []byte {
			encoded := make([]byte, 0, len(*v))
			var last int64
			for _, value := range *v {
				encoded = binary.AppendVarint(encoded, int64(value)-last)
				last = int64(value)
			}
			return encoded
		},
		decode: func(in *cursor) {
			values := make([]T, 0, len(in.rest))
			for last := int64(0); in.more(); {
				last += in.integer()
				values = append(values, T(last))
			}
			*v = slices.Clip(values)
		},
	}
}

func floats(v *[]float32) field {
	return field{
		encode: func() []byte {
			encoded, _ := binary.Append(nil, binary.LittleEndian, *v) // fails only on a type of no fixed size
			return encoded
		},
		decode: func(in *cursor) {
			*v = make([]float32, len(in.rest)/4)
			if read, _ := binary.Decode(in.rest, binary.LittleEndian, *v); read != len(in.rest) {
				in.err = errMalformed
			}
		},
	}
}

// ledgerColumns is a ledger as it is stored: a series of stretch lengths, and one for each count by name.
type ledgerColumns struct {
	lengths []int
	counts  [len(api.CountNames)][]int64
}

func (c *ledgerColumns) sections() sections {
	s := sections{"stretch": series(&c.lengths)}
	for i, name := range api.CountNames {
		s[name] = series(&c.counts[i])
	}
	return s
}

func ledger(v *mlp.Ledger) field {
	return field{
		encode: func() []byte {
			var columns ledgerColumns
			for _, stretch := range *v {
				columns.lengths = append(columns.lengths, stretch.Epochs)
				for i, count := range stretch.Each.Fields() {
					columns.counts[i] = append(columns.counts[i], *count)
				}
			}
			return columns.sections().encode()
		},
		decode: func(in *cursor) {
			var columns ledgerColumns
			in.err = columns.sections().decode(in.rest)
			stretches := make(mlp.Ledger, len(columns.lengths))
			for row := range stretches {
				stretches[row].Epochs = columns.lengths[row]
				for i, count := range stretches[row].Each.Fields() {
					if row < len(columns.counts[i]) { // a count newer than the record is 0
						*count = columns.counts[i][row]
					}
				}
			}
			*v = stretches
		},
	}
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
