package kernels

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
)

// DefaultCache returns the usual folder for [Options.Cache], or "" if the user has no cache folder.
// The environment variable GRADSWEEP_CACHE names another. A folder that cannot be used is ignored.
func DefaultCache() string {
	if folder := os.Getenv("GRADSWEEP_CACHE"); folder != "" {
		return folder
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "gradsweep")
}

// cacheFolder holds small files that can all be made again, so no fault in it is an error. With no path it holds nothing.
type cacheFolder struct {
	path string

	mutex  sync.Mutex
	marks  map[string]string // the path of the file that this process left, by the candidate
	closed bool
}

func newCacheFolder(path string) *cacheFolder {
	return &cacheFolder{path: path, marks: map[string]string{}}
}

func (f *cacheFolder) read(name string, into any) bool {
	const mostBytes = 1 << 20
	path := filepath.Join(f.path, name)
	if info, err := os.Stat(path); f.path == "" || err != nil || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return false
	}
	text, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(text, into) == nil
}

func (f *cacheFolder) write(name string, value any) bool {
	return f.path != "" && os.MkdirAll(f.path, 0o777) == nil && atomicfile.Write(filepath.Join(f.path, name), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}) == nil
}

// markSuffixes name the files of the first attempt at a build, and of the second.
var markSuffixes = []string{".building", ".retrying"}

// mark leaves a file while a candidate is built. One that is there already may come from a kill or a power cut, so
// the build is tried once more. After two, mark returns false: the candidate probably crashes the driver, and us with it.
func (f *cacheFolder) mark(id string) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.path == "" || f.closed || f.marks[id] != "" || os.MkdirAll(f.path, 0o777) != nil {
		return true
	}
	for _, suffix := range markSuffixes {
		path := filepath.Join(f.path, id+suffix)
		file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err == nil {
			_ = file.Close() // it is empty
			f.marks[id] = path
		}
		return true
	}
	return false
}

// unmark follows a build that did not crash, which clears the candidate of an earlier attempt too.
func (f *cacheFolder) unmark(id string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.marks[id] == "" {
		return
	}
	delete(f.marks, id)
	for _, suffix := range markSuffixes {
		_ = os.Remove(filepath.Join(f.path, id+suffix))
	}
}

// close removes the marks of the builds still running: they did not crash, so they do not count as attempts.
func (f *cacheFolder) close() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, path := range f.marks {
		_ = os.Remove(path)
	}
	f.marks, f.closed = nil, true
}
