// Package source finds the data that a user names, and opens it as a table.
package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset/bundled"
	"github.com/gradsweep/gradsweep/internal/table"
)

// Source is something that holds a table: a bundled set, a file, a folder of Parquet parts, standard input, or typed columns.
type Source struct {
	Name string // of the data set
	Path string // a bundled name, an absolute path, or "-"; empty for typed columns
	// Generated marks a bundled set that trains on all its rows.
	Generated bool

	label   string // for messages, as the user gave it
	content io.Reader
	open    table.Opener // set at once if there is no content, and otherwise by the first pass
	closers []func()
}

// FromColumns makes a source of typed columns. It need not be closed.
func FromColumns(name string, columns []api.TypedColumn) *Source {
	return &Source{Name: name, open: func(ctx context.Context, _ table.Options) (*table.Table, error) {
		return table.FromColumns(ctx, name, columns)
	}}
}

// Open opens a bundled set, a file, or standard input for "-". A bundled name comes before a file of the same name.
func Open(given string, stdin io.Reader) (*Source, error) {
	if given == "-" {
		if stdin == nil {
			stdin = os.Stdin
		}
		return &Source{Name: "stdin", Path: "-", label: "standard input", content: stdin}, nil
	}
	if given == "bundled" {
		return nil, &api.InputError{Cause: "`bundled` stands for many data sets, and one is needed here", Remedy: "name one: `gradsweep data` lists them"}
	}
	if b, ok := bundled.Find(given); ok {
		content, err := bundled.Open(b)
		return &Source{Name: b.Name, Path: b.Name, Generated: b.Generated, label: b.Name, content: content}, err
	}
	path, err := filepath.Abs(given)
	if err != nil {
		return nil, unreadable(given, err)
	}
	file, err := os.Open(given)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, unknownSource(given)
	} else if err != nil {
		return nil, unreadable(given, err)
	}
	s := &Source{Name: nameOf(path), Path: path, label: given, closers: []func(){func() { file.Close() }}}
	if info, err := file.Stat(); err != nil || !info.IsDir() {
		s.content = file
	} else if err := s.openFolder(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close releases the file.
func (s *Source) Close() {
	for _, close := range s.closers {
		close()
	}
}

// Table opens the table for one pass. A pipe is read as its rows arrive, until the context ends.
func (s *Source) Table(ctx context.Context, o table.Options) (*table.Table, error) {
	if s.open == nil {
		open, err := s.findFormat(ctx, o)
		if err != nil {
			return nil, err
		}
		s.open = open
	}
	return s.open(ctx, o)
}

// Passes returns a function that opens the table at its start, each time that it is called. A pipe is first copied to a temporary file.
func (s *Source) Passes(ctx context.Context, o table.Options) (open func() (*table.Table, error), err error) {
	start, seekable := s.position()
	if !seekable && s.content != nil {
		err = s.copyToFile(ctx)
	}
	return func() (*table.Table, error) {
		if s.content != nil {
			if _, err := s.content.(io.Seeker).Seek(start, io.SeekStart); err != nil {
				return nil, unreadable(s.label, err)
			}
		}
		return s.Table(ctx, o)
	}, err
}

func (s *Source) position() (offset int64, seekable bool) {
	if seeker, ok := s.content.(io.Seeker); ok {
		if offset, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			return offset, true
		}
	}
	return 0, false
}

func (s *Source) copyToFile(ctx context.Context) error {
	file, err := os.CreateTemp("", "gradsweep-input-")
	if err != nil {
		return err
	}
	// Where the system allows, the file is unlinked at once, so that an interrupt leaves nothing behind.
	unlinked := os.Remove(file.Name()) == nil
	s.closers = append(s.closers, func() {
		if file.Close(); !unlinked {
			os.Remove(file.Name())
		}
	})
	s.makeInterruptible(ctx)
	const largest = 16 << 30
	size, err := io.Copy(file, io.LimitReader(s.content, largest+1))
	if s.content = file; size > largest {
		return &api.InputError{File: s.label, Cause: "the input is longer than the limit of 16 GiB", Remedy: "use a sample of the rows"}
	}
	return err
}

// makeInterruptible makes a read of the content stop waiting when the context ends.
func (s *Source) makeInterruptible(ctx context.Context) {
	if ctx.Done() == nil {
		return
	}
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(context.Cause(ctx)) })
	go func(content io.Reader) {
		defer stop()
		_, err := io.Copy(in, content)
		in.CloseWithError(err)
	}(s.content)
	s.content, s.closers = out, append(s.closers, func() { out.Close() })
}

func unreadable(path string, err error) *api.InputError {
	var system *fs.PathError
	if errors.As(err, &system) {
		err = system.Err
	}
	return &api.InputError{File: path, Cause: "cannot be read: " + err.Error(), Remedy: "check the path and its permissions"}
}

var dataExtensions = []string{".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff", ".libsvm", ".svm", ".parquet", ".pq", ".xlsx", ".xlsm"}

// nameOf names a data set after its file. Extensions such as .train tell files apart, so they stay.
func nameOf(path string) string {
	name := filepath.Base(path)
	for _, extensions := range [][]string{{".gz"}, dataExtensions} {
		if ext := filepath.Ext(name); ext != name && slices.Contains(extensions, strings.ToLower(ext)) {
			name = strings.TrimSuffix(name, ext)
		}
	}
	return name
}

// unknownSource suggests the bundled set that was meant, or lists them all.
func unknownSource(given string) *api.InputError {
	fault := &api.InputError{File: given, Cause: "there is no such file or bundled data set"}
	typed := strings.ToLower(nameOf(given))
	var names []string
	for _, b := range bundled.All() {
		names = append(names, b.Name)
		firstWord, _, _ := strings.Cut(b.Name, "-")
		if len(typed) > 3 && strings.Contains(b.Name, typed) ||
			min(smetrics.WagnerFischer(typed, b.Name, 1, 1, 2), smetrics.WagnerFischer(typed, firstWord, 1, 1, 2)) <= len(typed)/2 {
			fault.Remedy = "check the path, or did you mean " + b.Name + "?"
			return fault
		}
	}
	fault.Remedy = "check the path, or name one of " + strings.Join(names, ", ")
	return fault
}
