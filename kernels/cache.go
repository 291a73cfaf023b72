package kernels

import (
	"fmt"
	"slices"
)

// record is what is remembered of a search.
type record struct {
	variant variant
	tried   []string // the ids of candidates, which a later search need not try again
}

const cacheVersion = 1

// storedRecord is a file of the cache.
type storedRecord struct {
	Version int `json:"version"`
	// About is for people, and is never read.
	About   string                  `json:"about"`
	Variant [phases]storedCandidate `json:"variant"`
	Tried   []string                `json:"tried"`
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

// identity is all that a remembered variant depends on, apart from the number of runs.
func (b builder) identity() string {
	d, s := b.device, b.shape
	s.kind, s.parts.Holdout, s.parts.Test = "", 0, 0 // the number of scored rows does not change which variant is best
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
	for ph, c := range stored.Variant {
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
		r.variant[ph] = list[i]
	}
	r.tried = stored.Tried
	return r, true
}

func (b builder) remember(class sizeClass, r record) bool {
	stored := storedRecord{
		Version: cacheVersion, Tried: slices.Compact(slices.Sorted(slices.Values(r.tried))),
		About: fmt.Sprintf("%v in batches of %d on %s: %v", b.shape.net, b.shape.batch, b.device.Name, r.variant),
	}
	for ph, c := range r.variant {
		stored.Variant[ph] = storedCandidate{c.id, c.runs, c.limits.items, c.limits.multiple, c.limits.localFloats}
	}
	return b.cache.write(b.fileName(class), stored)
}
