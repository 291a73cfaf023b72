package store

import (
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// result locates one stored state of a run.
type result struct {
	at, size            int64
	epochs, planned     int
	finished, allCurves bool
}

// replaces reports whether r makes another result of the same key unnecessary.
func (r result) replaces(other result) bool {
	if other.allCurves && !r.allCurves {
		return false
	}
	preferred := r.at > other.at || r.allCurves && !other.allCurves
	if other.finished {
		return r.finished && r.epochs == other.epochs && preferred
	}
	further := r.epochs > other.epochs || r.epochs == other.epochs && preferred
	return further && r.epochs <= other.planned
}

// history is the results of one key that are still of use, oldest first.
type history struct {
	results []result
	current bool // as label.current
	id      runID
	setting mlp.Setting
}

// add returns the bytes of the results that are now of no use, which may be the new one.
func (h *history) add(next result) (waste int64) {
	if slices.ContainsFunc(h.results, func(r result) bool { return r.replaces(next) }) {
		return next.size
	}
	waste = h.drop(next.replaces)
	h.results = append(h.results, next)
	return waste
}

// drop removes some results, and returns their bytes.
func (h *history) drop(unwanted func(result) bool) (waste int64) {
	for _, r := range h.results {
		if unwanted(r) {
			waste += r.size
		}
	}
	h.results = slices.DeleteFunc(h.results, unwanted)
	return waste
}

// furthest returns the longest result of at most so many epochs, and the later on a tie.
func (h *history) furthest(limit int) (best result, found bool) {
	for _, r := range h.results {
		if r.epochs == limit && r.finished { // prefer this to a checkpoint of a longer run at the same epoch
			return r, true
		}
		if r.epochs <= limit && (!found || r.epochs >= best.epochs) {
			best, found = r, true
		}
	}
	return best, found
}

// withAllCurves returns the history without the results that lack some curve.
func (h *history) withAllCurves() *history {
	return &history{results: slices.DeleteFunc(slices.Clone(h.results), func(r result) bool { return !r.allCurves })}
}

// datasetIndex is a data set and its runs, by key.
type datasetIndex struct {
	Dataset
	runs map[string]*history
}

// index is all that is held in memory of the log.
type index struct {
	protocol *Protocol // nil until a record is seen
	sweeps   []Sweep
	datasets map[string]*datasetIndex
	// waste is the bytes of the log that compacting would free.
	waste int64
}

// add takes in the record that lies at a place in the log, unless it belongs to another folder.
func (x *index) add(l *label, at, size int64) (belongs bool) {
	if x.protocol == nil {
		x.protocol, x.datasets = new(l.Protocol), map[string]*datasetIndex{}
	}
	if l.Protocol != *x.protocol {
		return false
	}
	if l.Sweep != nil {
		x.sweeps = append(slices.DeleteFunc(x.sweeps, func(earlier Sweep) bool {
			return earlier.Began.Equal(l.Sweep.Began) && earlier.Shard == l.Sweep.Shard
		}), *l.Sweep)
	}
	if l.Dataset == nil {
		return true
	}
	d := l.Dataset.dataset()
	s := x.datasets[d.Name]
	if s == nil {
		s = &datasetIndex{d, map[string]*history{}}
		x.datasets[d.Name] = s
	}
	if s.Hash != d.Hash {
		return false
	}
	if l.Result == nil {
		s.Dataset = d
		return true
	}
	h := s.runs[l.Result.Key]
	if h == nil {
		run := &l.Result.Run
		h = &history{current: l.current(), id: idOf(d.Name, run.Setting, run.Trial), setting: run.Setting}
		s.runs[l.Result.Key] = h
	}
	x.waste += h.add(result{at, size, l.Result.Epochs, l.Result.Run.Planned, l.Result.Finished, l.Result.AllCurves})
	return true
}

// histories yields those of every data set, in no order.
func (x *index) histories(yield func(*history) bool) {
	for _, s := range x.datasets {
		for _, h := range s.runs {
			if !yield(h) {
				return
			}
		}
	}
}
