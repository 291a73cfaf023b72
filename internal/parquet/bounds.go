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

// checkPages compares the headers of a column chunk's pages with the footer.
func (g rowGroup) checkPages(leaf int) error {
	chunk := &g.file.Metadata().RowGroups[g.index].Columns[leaf].MetaData
	if chunk.NumValues != g.NumRows() {
		return errRowCount
	}
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	if start < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > g.Content.Size()-start {
		return errors.New("its pages lie outside the file")
	}
	section, buffered := io.NewSectionReader(g.Content, start, chunk.TotalCompressedSize), bufio.NewReaderSize(nil, 256)
	largest := int64(0)
	for rows := int64(0); rows < chunk.NumValues; {
		var header format.PageHeader
		buffered.Reset(section)
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil {
			return err
		}
		end, err := section.Seek(int64(header.CompressedPageSize)-int64(buffered.Buffered()), io.SeekCurrent)
		size, inDictionary := int64(header.UncompressedPageSize), int64(header.DictionaryPageHeader.V.NumValues)
		if err != nil || header.CompressedPageSize < 0 || end > section.Size() || size > chunk.TotalUncompressedSize || inDictionary > 8*size {
			return errPageSize
		}
		values := int64(max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, 0))
		if rows += values; rows > chunk.NumValues {
			return errRowCount
		}
		const bytesPerValue = 9 // once decoded
		largest = max(largest, int64(header.CompressedPageSize)+size+bytesPerValue*values)
	}
	if largest < 32<<20 {
		return nil
	}
	return memlimit.Check(float64(largest), "reading a page of "+english.FileName(g.Name), "write the file with smaller row groups")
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
