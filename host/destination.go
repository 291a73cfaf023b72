package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
)

// CheckDestination finds, before any long work, whether a model or predictions can be saved at a path without replacing
// a device, a folder or one of the input files. flag names the path in messages, as in "--model".
func CheckDestination(flag, path string, inputs ...string) error {
	if path == "" || path == "-" {
		return badInput("%s needs the name of a file to write: give %[1]s FILE", flag)
	}
	if existing, err := os.Stat(path); err == nil {
		if !existing.Mode().IsRegular() {
			return badInput("%s %s is a folder or a device: name an ordinary file", flag, path)
		}
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
				return badInput("%s %s would replace the input %s: name another file", flag, path, input)
			}
		}
	}
	onlyTrying := errors.New("only trying")
	switch err := atomicfile.Write(path, func(io.Writer) error { return onlyTrying }); {
	case errors.Is(err, fs.ErrNotExist):
		return badInput("%s %s is in a folder that does not exist: make %s, or name another file", flag, path, filepath.Dir(path))
	case !errors.Is(err, onlyTrying):
		return fmt.Errorf("%w: give %s a file in a folder that you can write to", err, flag)
	}
	return nil
}
