package kernels

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

// record is what is remembered of a search.
type record struct {
	plan  plan
	tried []string // the ids of candidates, which a later search need not try again
}

const cacheVersion = 1

// storedRecord is a file of the cache.
type storedRecord struct {
	Version int `json:"version"`
	// About is for people, and is never read.
	About string                  `json:"about"`
	Plan  [phases]storedCandidate `json:"plan"`
	Tried []string                `json:"tried"`
}

// storedCandidate says how to list a candidate again. It only picks from a
// list that we make, so nothing that a file holds can reach a compiler.
type storedCandidate struct {
	ID          string `json:"id"`
	Runs        int    `json:"runs"`
	Items       int    `json:"items"`
	Multiple    int    `json:"multiple"`
	LocalFloats int    `json:"local_floats"`
}

// mostStoredRuns bounds the runs that a file may claim.
const mostStoredRuns = 1 << 24

// identity is all that a remembered plan depends on, apart from the number of runs.
func (b builder) identity() string {
	d, s := b.device, b.shape
	s.parts.Holdout, s.parts.Test = 0, 0 // how the scored rows are split changes no timing
	return digest(fmt.Sprintln(d.Platform, d.Name, d.ComputeUnits, d.Version, d.Driver, b.buildOptions, allSources(), s.key()))
}

func (b builder) fileName(class sizeClass) string {
	return fmt.Sprintf("%s-%d.json", b.identity(), class)
}

func (b builder) recall(class sizeClass) (r record, there bool) {
	var stored storedRecord
	if !b.cache.read(b.fileName(class), &stored) || stored.Version != cacheVersion {
		return r, false
	}
	for ph, c := range stored.Plan {
		within := func(n, least, most int) bool { return least <= n && n <= most }
		if !within(c.Runs, 1, mostStoredRuns) || !within(c.Items, 1, b.limits.items) || !within(c.Multiple, 1, c.Items) ||
			!within(c.LocalFloats, leastLocalFloats, b.limits.localFloats) {
			return r, false
		}
		l := limits{items: c.Items, localFloats: c.LocalFloats, computeUnits: b.limits.computeUnits, multiple: c.Multiple}
		list := b.candidates(phase(ph), b.shape, c.Runs, l)
		i := slices.IndexFunc(list, func(listed candidate) bool { return listed.id == c.ID })
		if i < 0 {
			return r, false
		}
		r.plan[ph] = list[i]
	}
	r.tried = stored.Tried
	return r, true
}

func (b builder) remember(class sizeClass, r record) bool {
	stored := storedRecord{
		Version: cacheVersion, Tried: slices.Compact(slices.Sorted(slices.Values(r.tried))),
		About: fmt.Sprintf("%v in batches of %d on %s: %v", b.shape.net, b.shape.batch, b.device.Name, r.plan),
	}
	for ph, c := range r.plan {
		stored.Plan[ph] = storedCandidate{c.id, c.runs, c.limits.items, c.limits.multiple, c.limits.localFloats}
	}
	return b.cache.write(b.fileName(class), stored)
}

// cacheFolder holds small files that can all be made again, so no fault in it is an error. With no path it holds nothing.
type cacheFolder struct {
	path string

	mutex  sync.Mutex
	marks  []string
	closed bool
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

// mark leaves a file while a candidate is built, and returns false if one is there already.
// So a candidate that crashes the driver, and us with it, is not tried again by the next sweep.
func (f *cacheFolder) mark(id string) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.path == "" || f.closed || slices.Contains(f.marks, id) || os.MkdirAll(f.path, 0o777) != nil {
		return true
	}
	file, err := os.OpenFile(f.markPath(id), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return !errors.Is(err, fs.ErrExist)
	}
	_ = file.Close() // it is empty
	f.marks = append(f.marks, id)
	return true
}

func (f *cacheFolder) markPath(id string) string { return filepath.Join(f.path, id+".building") }

func (f *cacheFolder) unmark(id string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if i := slices.Index(f.marks, id); i >= 0 {
		f.marks = slices.Delete(f.marks, i, i+1)
		_ = os.Remove(f.markPath(id))
	}
}

// close removes the marks of the builds still running: they did not crash, so they may be tried again.
func (f *cacheFolder) close() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, id := range f.marks {
		_ = os.Remove(f.markPath(id))
	}
	f.marks, f.closed = nil, true
}
