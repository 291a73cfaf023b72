package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
)

// checkDestination checks, before any work, that a flag's file can be written under a
// temporary name and then renamed, without replacing an input or a device.
func checkDestination(flag, path string, inputs ...string) error {
	if path == "" || path == "-" {
		return usageError("%s needs the name of a file to write: give %[1]s FILE", flag)
	}
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() {
			return usageError("%s %s is a folder or a device: name an ordinary file", flag, path)
		}
		for _, input := range inputs {
			if sameFile(path, input) {
				return usageError("%s %s would replace the input %s: name another file", flag, path, input)
			}
		}
	}
	onlyTrying := errors.New("only trying")
	switch err := atomicfile.Write(path, func(io.Writer) error { return onlyTrying }); {
	case errors.Is(err, fs.ErrNotExist):
		return usageError("%s %s is in a folder that does not exist: make %s, or name another file", flag, path, filepath.Dir(path))
	case !errors.Is(err, onlyTrying):
		return fmt.Errorf("%w: give %s a file in a folder that you can write to", err, flag)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, noFirst := os.Stat(a)
	second, noSecond := os.Stat(b)
	return noFirst == nil && noSecond == nil && os.SameFile(first, second)
}
