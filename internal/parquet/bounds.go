package parquet

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/memlimit"
)

// The library allocates whatever a page says that it needs, so one damaged byte could ask for gigabytes.
// A file states each size twice, and this file checks that the two agree before the library reads the page.

var errPageSize = errors.New("a page's stated size is wrong")

// checkPages compares the headers of a column chunk's pages with the footer. It returns the bytes that the largest page needs.
func (g rowGroup) checkPages(leaf int) (largest int64, err error) {
	chunk := &g.file.Metadata().RowGroups[g.index].Columns[leaf].MetaData
	if chunk.NumValues != g.NumRows() {
		return 0, errRowCount
	}
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	if start < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > g.Content.Size()-start {
		return 0, errors.New("its pages lie outside the file")
	}
	section, buffered := io.NewSectionReader(g.Content, start, chunk.TotalCompressedSize), bufio.NewReaderSize(nil, 256)
	for rows := int64(0); rows < chunk.NumValues; {
		var header format.PageHeader
		buffered.Reset(section)
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil {
			return 0, err
		}
		end, err := section.Seek(int64(header.CompressedPageSize)-int64(buffered.Buffered()), io.SeekCurrent)
		size, inDictionary := int64(header.UncompressedPageSize), int64(header.DictionaryPageHeader.V.NumValues)
		if err != nil || header.CompressedPageSize < 0 || end > section.Size() || size > chunk.TotalUncompressedSize || inDictionary > 8*size {
			return 0, errPageSize
		}
		values := int64(max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, 0))
		if rows += values; rows > chunk.NumValues {
			return 0, errRowCount
		}
		const bytesPerValue = 9 // once decoded
		largest = max(largest, int64(header.CompressedPageSize)+size+bytesPerValue*values)
	}
	return largest, nil
}

// pageMemory counts the bytes of the pages that a pass holds. Reading by rows takes a page of every column.
type pageMemory struct{ held, checkedUpTo int64 }

// take looks ahead whenever the bytes have doubled.
func (m *pageMemory) take(bytes int64, file string) error {
	const negligible = 16 << 20
	if m.held += bytes; m.held <= max(m.checkedUpTo, negligible) {
		return nil
	}
	m.checkedUpTo = 2 * m.held
	return memlimit.Check(float64(m.held+bytes), "reading a row group of "+english.FileName(file), "write the file with smaller row groups")
}

// boundedCodecs unpack a page into the room that its header asked for, and no more.
var boundedCodecs = parquet.FileCompressionCodecs(boundedSnappy{&parquet.Snappy}, boundedZstd{&parquet.Zstd})

type boundedSnappy struct{ compress.Codec }

func (boundedSnappy) Decode(room, packed []byte) ([]byte, error) {
	if size, err := snappy.DecodedLen(packed); err != nil || size > len(room) {
		return nil, cmp.Or(err, errPageSize)
	}
	return snappy.Decode(room, packed)
}

type boundedZstd struct{ compress.Codec }

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) })

func (boundedZstd) Decode(room, packed []byte) ([]byte, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(packed, room[:0])
}
