// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/rogpeppe/go-internal/robustio"
)

// Prefix begins the name of a file that is being written.
const Prefix = ".writing-"

// RemoveLeftovers removes the files that killed writers left in a folder. No other writer may be at work there.
func RemoveLeftovers(dir string) {
	entries, _ := os.ReadDir(dir) // a leftover does no harm but take room
	for _, entry := range entries {
		if leftover.MatchString(entry.Name()) && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

var leftover = regexp.MustCompile(`^\` + Prefix + `[A-Z0-9]+$`)

// Write gives write a buffered file beside path, and renames it to path once it
// is on disk. After an error, whatever was at path is still there. A link is
// followed, only an ordinary file is ever replaced, and its permissions are kept.
func Write(path string, write func(io.Writer) error) error {
	existing, err := os.Stat(path)
	if err == nil {
		if !existing.Mode().IsRegular() {
			return fmt.Errorf("writing %s: it is a folder or a device", path)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	// Not os.CreateTemp, whose files ignore the umask and are private.
	aside := filepath.Join(filepath.Dir(path), Prefix+rand.Text())
	file, err := os.OpenFile(aside, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return failure(path, aside, err)
	}
	if existing != nil {
		_ = file.Chmod(existing.Mode().Perm()) // a file system with no permissions may refuse
	}
	err = fill(file, write)
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = robustio.Rename(aside, path) // on Windows it retries while a scanner holds the file
	}
	if err != nil {
		os.Remove(aside)
		return failure(path, aside, err)
	}
	return nil
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Sync()
}

// failure names the file that was asked for, since the one aside means nothing to the user.
func failure(path, aside string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == aside {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok && e.Old == aside {
		err = e.Err
	}
	return fmt.Errorf("writing %s: %w", path, err)
}
