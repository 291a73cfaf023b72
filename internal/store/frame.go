package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
)

// A frame is a header and three parts. Each has its own checksum, so that
// curves can be read without weights, and a damaged run can still be named.
const (
	labelPart = iota
	curvesPart
	weightsPart
	partCount
)

const (
	// magic begins with a byte that UTF-8, and so a label, cannot hold.
	magic      = "\xf5GS1"
	headerSize = 4 + 8*partCount + 4
)

var (
	castagnoli  = crc32.MakeTable(crc32.Castagnoli)
	errChecksum = errors.New("its checksum does not match")
)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

func encodeFrame(parts [partCount][]byte) ([]byte, error) {
	frame := []byte(magic)
	for _, part := range parts {
		if int64(len(part)) > math.MaxUint32 {
			return nil, errors.New("a run's state is over 4 GB: use a smaller network")
		}
		frame = binary.LittleEndian.AppendUint32(frame, uint32(len(part)))
		frame = binary.LittleEndian.AppendUint32(frame, checksum(part))
	}
	frame = binary.LittleEndian.AppendUint32(frame, checksum(frame))
	for _, part := range parts {
		frame = append(frame, part...)
	}
	return frame, nil
}

// frame is a sound header, and where it was found.
type frame struct {
	at    int64
	parts [partCount]struct{ size, checksum uint32 }
}

func readFrame(file io.ReaderAt, at int64) (frame, error) {
	var header [headerSize]byte
	if _, err := file.ReadAt(header[:], at); err != nil {
		return frame{}, err
	}
	if string(header[:len(magic)]) != magic || binary.LittleEndian.Uint32(header[headerSize-4:]) != checksum(header[:headerSize-4]) {
		return frame{}, errChecksum
	}
	f := frame{at: at}
	for i := range f.parts {
		fields := header[len(magic)+8*i:]
		f.parts[i].size, f.parts[i].checksum = binary.LittleEndian.Uint32(fields), binary.LittleEndian.Uint32(fields[4:])
	}
	return f, nil
}

func (f frame) start(part int) int64 {
	at := f.at + headerSize
	for _, earlier := range f.parts[:part] {
		at += int64(earlier.size)
	}
	return at
}

func (f frame) end() int64 { return f.start(partCount) }

func (f frame) read(file io.ReaderAt, part int) ([]byte, error) {
	data := make([]byte, f.parts[part].size)
	if _, err := file.ReadAt(data, f.start(part)); err != nil {
		return nil, err
	}
	if checksum(data) != f.parts[part].checksum {
		return nil, errChecksum
	}
	return data, nil
}
