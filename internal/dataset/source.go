package dataset

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// source is something that holds a table: a bundled set, a file, or standard input.
type source struct {
	label   string // for messages, as the user gave it
	name    string
	path    string // a bundled name, an absolute path, or "-"
	content io.Reader
	close   func()
}

// openSource takes a bundled name before a file of the same name, which ./ then reaches.
func openSource(given string, stdin io.Reader) (*source, error) {
	if given == "-" {
		if stdin == nil {
			stdin = os.Stdin
		}
		return &source{"standard input", "stdin", "-", stdin, func() {}}, nil
	}
	if given == "bundled" {
		return nil, &Error{Cause: "`bundled` stands for many data sets, and one is needed here", Remedy: "name one: `gradsweep data` lists them"}
	}
	if b, ok := findBundle(given); ok {
		content, err := b.open()
		return &source{b.Name, b.Name, b.Name, content, func() {}}, err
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
	if info, err := file.Stat(); err == nil && info.IsDir() {
		file.Close()
		return nil, &Error{File: given, Cause: "this is a folder", Remedy: "name one file in it"}
	}
	return &source{given, nameOf(path), path, file, func() { file.Close() }}, nil
}

// rewindable returns a function that goes back to the start. A pipe is first copied to a temporary file.
func (s *source) rewindable(ctx context.Context) (rewind func() error, err error) {
	if seeker, ok := s.content.(io.Seeker); ok {
		if start, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			return func() error { _, err := seeker.Seek(start, io.SeekStart); return err }, nil
		}
	}
	spool, err := os.CreateTemp("", "gradsweep-input-")
	if err != nil {
		return nil, err
	}
	// Where the system allows, the file is unlinked at once, so that an interrupt leaves nothing behind.
	unlinked := os.Remove(spool.Name()) == nil
	pipe, closePipe := s.content, s.close
	s.content = spool
	s.close = func() {
		closePipe()
		spool.Close()
		if !unlinked {
			os.Remove(spool.Name())
		}
	}
	rewind = func() error { _, err := spool.Seek(0, io.SeekStart); return err }
	const largest = 16 << 30
	if size, err := io.Copy(spool, io.LimitReader(Interruptible(ctx, pipe), largest+1)); err != nil {
		return nil, err
	} else if size > largest {
		return nil, &Error{File: s.label, Cause: "the input is longer than the limit of 16 GiB", Remedy: "use a sample of the rows"}
	}
	return rewind, nil
}

// Interruptible returns a reader that stops waiting for r when the context ends.
func Interruptible(ctx context.Context, r io.Reader) io.Reader {
	if ctx.Done() == nil {
		return r
	}
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(context.Cause(ctx)) })
	go func() {
		defer stop()
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

func unreadable(path string, err error) *Error {
	var system *fs.PathError
	if errors.As(err, &system) {
		err = system.Err
	}
	return &Error{File: path, Cause: "cannot be read: " + err.Error(), Remedy: "check the path and its permissions"}
}

var dataExtensions = []string{".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".arff", ".libsvm", ".svm"}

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
