package schedule

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// assignment is one call of a trainer's Advance: all the runs that the cores own, or one pack on a device.
type assignment struct {
	place
	runs     map[*mlp.Job]*run
	listener Listener
	began    time.Time
	stop     context.CancelFunc
	stopping bool
	err      error // of Advance, once it has ended

	// Only a device sets these: when its training began, and when a run last reached a scoring point.
	loaded, lastEpoch atomic.Pointer[time.Time]
	meter             meter
	// hadWindow says that the meter has completed a window, though it may have been restarted since.
	hadWindow bool
	// ownSeconds is its time so far, with any time that it shared its device divided among the packs.
	ownSeconds float64
	lastPoll   time.Time
	// polled counts the epochs since the last poll.
	polled map[*kind]float64
	// epochs and seconds add up those of all its runs, and mostEpochs is the most of any one.
	epochs, seconds, mostEpochs float64
}

// place is where an assignment can be. The kind is nil for the cores.
type place struct {
	worker *Worker
	kind   *kind
}

func placeOf(w *Worker, k *kind) place {
	if w != nil && w.OnDevice() {
		return place{w, k}
	}
	return place{worker: w}
}

// Loaded starts the clock by which a device is judged. A pack that goes in waves calls it for each.
func (a *assignment) Loaded() { a.loaded.CompareAndSwap(nil, new(time.Now())) }

// Advanced takes no lock, since on small data the cores call it every few microseconds.
func (a *assignment) Advanced(job *mlp.Job, points int) {
	r := a.runs[job]
	if a.worker.OnDevice() {
		a.Loaded()
		a.lastEpoch.Store(new(time.Now()))
	}
	r.took.Store(int64(job.Took))
	r.newPoints.Add(int64(points))
	a.listener.Advanced(a.worker, job)
}

func (a *assignment) Finished(job *mlp.Job) error {
	a.listener.Finished(job)
	a.runs[job].finished.Store(true)
	return nil
}

// enact starts and stops trainers until each has the runs that its worker owns.
func (t *training) enact(ctx context.Context) {
	owned := map[place][]*run{}
	var places []place
	waiting := map[place]bool{}
	for _, k := range t.kinds {
		for _, r := range k.runs {
			at := placeOf(r.owner, k)
			if r.held != nil && r.held.place != at {
				r.held.recall()
				waiting[at] = true
			}
			if a := t.running[at]; a != nil && r.held != a {
				a.recall()
			}
			if owned[at] == nil {
				places = append(places, at)
			}
			owned[at] = append(owned[at], r)
		}
	}
	for _, at := range places {
		if at.worker != nil && t.running[at] == nil && !waiting[at] {
			t.start(ctx, at, owned[at])
		}
	}
}

func (a *assignment) recall() {
	a.stopping = true
	a.stop()
}

func (t *training) start(ctx context.Context, at place, runs []*run) {
	a := &assignment{place: at, runs: map[*mlp.Job]*run{}, listener: t.listener, began: time.Now(), polled: map[*kind]float64{}}
	// The longest go first, so that the cores end together.
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.kind.work*b.left, a.kind.work*a.left) })
	jobs, from := make([]*mlp.Job, len(runs)), make([]int, len(runs))
	for i, r := range runs {
		r.held, r.leftAtStart = a, r.left
		a.runs[r.job], jobs[i], from[i] = r, r.job, r.job.Epoch()
	}
	if len(t.running) == 0 {
		t.busySince = a.began
	}
	ctx, a.stop = context.WithCancel(ctx)
	t.running[at] = a
	go func() {
		a.err = at.worker.Trainer().Advance(ctx, slices.Clone(jobs), a)
		for i, r := range runs {
			// A trainer that is stopped hands its states back without a word.
			if !r.finished.Load() && r.job.Epoch() > from[i] {
				if t.listener.Advanced(at.worker, r.job); r.job.Finished() {
					_ = a.Finished(r.job)
				}
			}
		}
		t.ended <- a
	}()
}

// settle takes back the runs of an assignment that has ended.
func (t *training) settle(ended *assignment) {
	t.poll()
	if ended.err == nil || ended.stopping {
		t.measureWhole(ended)
	}
	ended.stop()
	if delete(t.running, ended.place); len(t.running) == 0 {
		t.trained += time.Since(t.busySince)
	}
	for _, r := range ended.runs {
		if r.held = nil; !r.done {
			r.sync()
		}
	}
	for at, a := range t.running {
		if at.worker == ended.worker { // it has more of the device now
			a.meter = meter{}
		}
	}
	if ended.worker.OnDevice() && !ended.stopping && ended.err == nil {
		for _, k := range t.kinds {
			k.on(ended.worker).retry = time.Time{} // the device has more room now
		}
	}
}
