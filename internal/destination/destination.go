// Package destination guards users' files: an output replaces only an empty file, or one of its own kind.
package destination

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Write writes a file whole or not at all, unless [Kind.Check] refuses the path.
func (k Kind) Write(path string, write func(io.Writer) error, inputs ...string) error {
	if err := k.Check(path, inputs...); err != nil {
		return err
	}
	err := atomicfile.Write(path, write)
	if _, noFolder := os.Stat(filepath.Dir(path) + string(filepath.Separator)); err != nil && absent(noFolder) {
		return badinput.New("%s is in a folder that does not exist: make %s, or %s", k.named(path), filepath.Dir(path), k.remedy)
	}
	return err
}

// Try finds, before any long work, whether Write would succeed. It changes nothing.
func (k Kind) Try(path string) error {
	onlyTrying := errors.New("only trying")
	switch err := k.Write(path, func(io.Writer) error { return onlyTrying }); {
	case errors.Is(err, onlyTrying):
		return nil
	case errors.Is(err, badinput.Err):
		return err
	default:
		return fmt.Errorf("%w: give %s a file in a folder that you can write to", err, k.flag)
	}
}

// Check refuses a path that holds anything but an empty file or one of this kind. A file of this kind may
// be read as a table too, so it also refuses the inputs, of which "-" is standard input.
func (k Kind) Check(path string, inputs ...string) error {
	if path == "" || path == "-" {
		return badinput.New("%s needs the name of a file to write: give %[1]s FILE", k.flag)
	}
	// Some of a store's files are empty, and others are not there yet.
	if real := resolved(path); slices.Contains(store.Files(filepath.Dir(filepath.Dir(real))), real) {
		return badinput.New("%s would replace part of a store of results: %s", k.named(path), k.remedy)
	}
	existing, err := os.Stat(path)
	switch {
	case err != nil: // writing will say what is wrong, if anything is
		return nil
	case !existing.Mode().IsRegular():
		return badinput.New("%s is a folder or a device: %s", k.named(path), k.remedy)
	case existing.Size() == 0:
		return nil
	case slices.ContainsFunc(inputs, func(input string) bool { return isInput(existing, input) }):
		return badinput.New("%s would replace the input: %s", k.named(path), k.remedy)
	}
	file, err := os.Open(path)
	if err != nil {
		return badinput.New("%s would replace a file that cannot be read (%v): %s", k.named(path), errors.Unwrap(err), k.remedy)
	}
	defer file.Close()
	if !k.recognises(file) {
		return badinput.New("%s would replace a file that is not %s: move that away, or %s", k.named(path), k.content, k.remedy)
	}
	return nil
}

func isInput(file fs.FileInfo, input string) bool {
	info, err := os.Stat(input)
	if input == "-" {
		info, err = os.Stdin.Stat()
	}
	return err == nil && os.SameFile(file, info)
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// Within reports whether a path is a folder or lies inside it, once links are followed. Neither need exist.
func Within(path, folder string) bool {
	relative, err := filepath.Rel(resolved(folder), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolved makes a path absolute, and follows the links in as much of it as exists.
func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
