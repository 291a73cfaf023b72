package host

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// entry is one run of a sweep.
type entry struct {
	point *point
	job   *mlp.Job
	// device last trained the run, and packed says that it ever shared launches.
	device      string
	gpu, packed bool
	// trained says that not all of the run came from the store.
	trained bool
	// digest and weights are those of a finished run, whose weights may be gone.
	digest  string
	weights int
	// savedEpoch and savedUntil are those of the last state in the store.
	savedEpoch, savedUntil int
	// unsavedSince is when the run was last saved in training, or else began it.
	unsavedSince time.Time
}

// roster keeps a sweep's runs, and saves them as trainers get on.
// A trainer tells of one job from one goroutine at a time, so entries need no lock.
type roster struct {
	entries   map[*mlp.Job]*entry
	byPoint   map[*point][]*entry
	saver     *saver // nil if nothing is stored
	saveEvery time.Duration
	// keepWeights says that finished runs may be wanted again.
	keepWeights bool
}

func newRoster(points []*point) *roster {
	r := &roster{entries: map[*mlp.Job]*entry{}, byPoint: map[*point][]*entry{}}
	for _, p := range points {
		for trial := range p.task.trials {
			e := &entry{point: p, job: p.newJob(trial), savedEpoch: -1}
			r.entries[e.job], r.byPoint[p] = e, append(r.byPoint[p], e)
		}
	}
	return r
}

func (e *entry) dataset() string { return e.point.task.data.set.Name }

// record returns the run as the store keeps it. It shares the job's slices.
func (e *entry) record() *store.Run {
	job := e.job
	run := &store.Run{
		Setting: job.Setting, Trial: job.Trial.Index, Planned: job.Until, State: job.State,
		Device: e.device, GPU: e.gpu, Seconds: job.Took.Seconds(), Packed: e.packed, Digest: e.digest, Weights: e.weights,
	}
	if job.Weights != nil && job.Epoch() >= 0 {
		run.Digest, run.Weights = mlp.Digest(job.Weights), len(job.Weights)
	}
	if job.Metric == mlp.Balanced {
		run.FullHoldout, run.FullTest = job.FullScores()
	}
	return run
}

// adopt takes over a stored state if that has come further, and reports whether it had.
func (r *roster) adopt(e *entry, stored *store.Run) bool {
	epoch := stored.State.Epoch()
	if epoch == e.job.Epoch() {
		e.savedUntil = stored.Planned
	}
	if epoch <= e.job.Epoch() {
		return false
	}
	e.job.State, e.job.Took = stored.State, time.Duration(stored.Seconds*float64(time.Second))
	e.device, e.gpu, e.packed, e.savedEpoch, e.savedUntil = stored.Device, stored.GPU, stored.Packed, epoch, stored.Planned
	if e.job.Finished() {
		if stored.Status() == store.Interrupted {
			r.save(e) // a checkpoint that happens to be as long as is now asked
		}
		r.retire(e)
	}
	return true
}

// owe stores how far a run is meant to go, so that a report can tell that it has not got there.
func (r *roster) owe(e *entry) {
	if e.savedUntil != e.job.Until {
		r.save(e)
	}
	e.unsavedSince = time.Time{}
}

// reused counts the finished runs that took no training.
func (r *roster) reused() (runs int) {
	for _, e := range r.entries {
		if e.job.Finished() && !e.trained {
			runs++
		}
	}
	return runs
}

func (r *roster) advanced(w *worker, job *mlp.Job) {
	e := r.entries[job]
	if job.Epoch() <= e.savedEpoch {
		return
	}
	e.device, e.gpu, e.packed, e.trained = w.name, w.isGPU(), e.packed || w.onDevice(), true
	if r.saver == nil || job.Finished() {
		return
	}
	now := time.Now()
	e.unsavedSince = cmp.Or(e.unsavedSince, now)
	// A device hands its states over at this very interval.
	if w.onDevice() || now.Sub(e.unsavedSince) >= r.saveEvery {
		r.save(e)
	}
}

func (r *roster) finished(job *mlp.Job) {
	r.save(r.entries[job])
	r.retire(r.entries[job])
}

func (r *roster) save(e *entry) {
	e.savedEpoch, e.savedUntil, e.unsavedSince = e.job.Epoch(), e.job.Until, time.Now()
	if r.saver != nil {
		run := e.record()
		run.State = run.State.Clone()
		r.saver.add(e.dataset(), run)
	}
}

// saveUnfinished saves what an interrupt or a fault has cut short.
func (r *roster) saveUnfinished() {
	for _, e := range r.entries {
		if e.job.Epoch() > e.savedEpoch {
			r.save(e)
		}
	}
}

// retire frees a finished run's weights, so that memory goes with the runs in training.
func (r *roster) retire(e *entry) {
	e.digest, e.weights = mlp.Digest(e.job.Weights), len(e.job.Weights)
	if !r.keepWeights {
		e.job.Weights, e.job.BestWeights, e.job.Memory = nil, nil, nil
	}
}

func (r *roster) records(points ...*point) (runs []*store.Run) {
	for _, p := range points {
		for _, e := range r.byPoint[p] {
			runs = append(runs, e.record())
		}
	}
	return runs
}

// devices names where the runs were trained.
func (r *roster) devices() []string {
	names := map[string]bool{}
	for _, e := range r.entries {
		names[e.device] = true
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}
