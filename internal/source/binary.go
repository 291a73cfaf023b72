package source

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/table"
)

// This file opens the formats that are not text. They are read from the end, and so need a file.

const (
	parquetMagic = "PAR1\x15" // with the first byte of a page or the footer, since a column may be named PAR1
	zipMagic     = "PK\x03\x04"
)

// findFormat looks at the first bytes, and does once the work that all passes share.
func (s *Source) findFormat(ctx context.Context, o table.Options) (table.Opener, error) {
	start := s.firstBytes(ctx, len(parquetMagic))
	if start != parquetMagic && !strings.HasPrefix(start, zipMagic) {
		return func(ctx context.Context, o table.Options) (*table.Table, error) {
			return table.Open(ctx, s.label, s.content, o)
		}, nil
	}
	content, err := s.wholeContent(ctx)
	if err != nil {
		return nil, err
	}
	file := table.File{Name: s.label, Content: content}
	if start == parquetMagic {
		return openParquet(s.label, file)
	}
	return openWorkbook(ctx, file, o)
}

// firstBytes leaves them to be read again. So does a failure to read, which the reader of text then reports.
func (s *Source) firstBytes(ctx context.Context, n int) string {
	if offset, seekable := s.position(); seekable {
		defer s.content.(io.Seeker).Seek(offset, io.SeekStart)
		start, _ := io.ReadAll(io.LimitReader(s.content, int64(n)))
		return string(start)
	}
	s.makeInterruptible(ctx)
	buffered := bufio.NewReader(s.content)
	start, _ := buffered.Peek(n)
	s.content = buffered
	return string(start)
}

// wholeContent copies a pipe to a temporary file.
func (s *Source) wholeContent(ctx context.Context) (*io.SectionReader, error) {
	offset, seekable := s.position()
	if _, random := s.content.(io.ReaderAt); !random || !seekable {
		if err := s.copyToFile(ctx); err != nil {
			return nil, err
		}
		offset = 0
	}
	end, err := s.content.(io.Seeker).Seek(0, io.SeekEnd)
	return io.NewSectionReader(s.content.(io.ReaderAt), offset, end-offset), err
}

// partsIn lists the files of a folder in which Spark or Dask has written one table. For any other folder it gives nil.
func partsIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // the caller reports a folder that cannot be read
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '_' || name[0] == '.': // _SUCCESS, and checksums
		case partName.MatchString(name):
			paths = append(paths, filepath.Join(folder, name))
		default:
			return nil
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return len(a) - len(b) }) // part.2 before part.10
	return paths
}

var partName = regexp.MustCompile(`^part[-.]\d.*\.parquet$`)

// isPartition reports whether a folder is named like year=2024. Its files lack that column, and hold only some of a table's rows.
func isPartition(entry os.DirEntry) bool { return entry.IsDir() && strings.Contains(entry.Name(), "=") }

// openFolder opens the parts of one table.
func (s *Source) openFolder() (err error) {
	var parts []table.File
	for _, path := range partsIn(s.label) {
		file, err := os.Open(path)
		if err != nil {
			return unreadable(path, err)
		}
		s.closers = append(s.closers, func() { file.Close() })
		size, err := file.Seek(0, io.SeekEnd)
		if err != nil {
			return unreadable(path, err)
		}
		parts = append(parts, table.File{Name: path, Content: io.NewSectionReader(file, 0, size)})
	}
	if entries, _ := os.ReadDir(s.label); slices.ContainsFunc(entries, isPartition) {
		return &api.InputError{File: s.label, Cause: "the folder is partitioned by a column", Remedy: "write the table without partitions, or name one file in it"}
	} else if parts == nil {
		return &api.InputError{File: s.label, Cause: "this is a folder", Remedy: "name one file in it"}
	}
	s.open, err = openParquet(s.label, parts...)
	return err
}
