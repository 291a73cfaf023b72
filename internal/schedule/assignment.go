package schedule

import (
	"cmp"
	"context"
	"maps"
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

	// lastEpoch is when an epoch last ended, as a time since began. Only a device sets it.
	lastEpoch atomic.Int64
	meter     meter
	// epochs counts those of all its runs, and polled those since the last poll.
	epochs float64
	polled map[*kind]float64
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

// Advanced takes no lock, since on small data the cores call it every few microseconds.
func (a *assignment) Advanced(job *mlp.Job, epochs int) {
	r := a.runs[job]
	if a.worker.OnDevice() {
		a.lastEpoch.Store(int64(time.Since(a.began)))
	}
	r.took.Store(int64(job.Took))
	r.newEpochs.Add(int64(epochs))
	a.listener.Advanced(a.worker, job)
}

func (a *assignment) Finished(job *mlp.Job) error {
	a.listener.Finished(job)
	a.runs[job].finished.Store(true)
	return nil
}

// ended is the outcome of an assignment.
type ended struct {
	*assignment
	err error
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
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.kind.work*float64(b.left), a.kind.work*float64(a.left)) })
	jobs, from := make([]*mlp.Job, len(runs)), make([]int, len(runs))
	for i, r := range runs {
		r.held, a.runs[r.job], jobs[i], from[i] = a, r, r.job, r.job.Epoch()
	}
	if len(t.running) == 0 {
		t.busySince = a.began
	}
	ctx, a.stop = context.WithCancel(ctx)
	t.running[at] = a
	go func() {
		err := at.worker.Trainer().Advance(ctx, slices.Clone(jobs), a)
		for i, r := range runs {
			// A trainer that is stopped hands its states back without a word.
			if !r.finished.Load() && r.job.Epoch() > from[i] {
				if t.listener.Advanced(at.worker, r.job); r.job.Finished() {
					_ = a.Finished(r.job)
				}
			}
		}
		t.ended <- ended{a, err}
	}()
}

// poll takes in what the trainers have done since the last poll.
func (t *training) poll() {
	now := time.Now()
	for _, k := range t.kinds {
		k.runs = slices.DeleteFunc(k.runs, func(r *run) bool {
			if r.held == nil {
				return false
			}
			finished := r.finished.Load() // read first, so that none of its epochs is missed
			epochs, took := int(r.newEpochs.Swap(0)), time.Duration(r.took.Load())
			if epochs > 0 {
				r.left, r.held.polled[k] = max(0, r.left-epochs), r.held.polled[k]+float64(epochs)
				t.workDone += k.work * float64(epochs)
				if !r.held.worker.OnDevice() {
					k.cores.epochs, k.cores.seconds = k.cores.epochs+float64(epochs), k.cores.seconds+(took-r.tookSeen).Seconds()
				}
				r.tookSeen = took
			}
			if r.done = finished; finished {
				t.count(r)
			}
			return finished
		})
	}
	for _, a := range t.running {
		t.measure(a, now)
	}
}

func (t *training) measure(a *assignment, now time.Time) {
	if len(a.polled) == 0 {
		return
	}
	defer clear(a.polled)
	for epochs := range maps.Values(a.polled) {
		a.epochs += epochs
	}
	if a.worker.OnDevice() {
		now = a.began.Add(time.Duration(a.lastEpoch.Load()))
	}
	if !a.meter.add(a.polled, now) {
		return
	}
	if a.worker.OnDevice() {
		if runs := float64(len(a.kind.ownedBy(a.worker))); runs > 0 && !a.stopping {
			a.kind.on(a.worker).speed.add(packSample{runs, runs / a.meter.rates[a.kind]})
		}
		return
	}
	// The runs' own times add up to more than the cores' if they shared cores.
	var inTraining float64
	for k, rate := range a.meter.rates {
		if k.cores.epochs > 0 {
			inTraining += rate * k.cores.seconds / k.cores.epochs
		}
	}
	coresEach := min(1, float64(a.worker.Threads)/inTraining)
	for _, k := range t.kinds {
		k.cores.closeWindow(coresEach)
	}
}

// settle takes back the runs of an assignment that has ended.
func (t *training) settle(e ended) {
	t.poll()
	e.stop()
	if delete(t.running, e.place); len(t.running) == 0 {
		t.trained += time.Since(t.busySince)
	}
	for _, r := range e.runs {
		if r.held = nil; !r.done {
			r.sync()
		}
	}
	for at, a := range t.running {
		if at.worker == e.worker { // it has more of the device now
			a.meter = meter{}
		}
	}
	if !e.worker.OnDevice() || e.stopping || e.err != nil {
		return
	}
	if speed := &e.kind.on(e.worker).speed; len(*speed) == 0 && e.epochs > 0 { // it was over within a window
		runs := float64(len(e.runs))
		speed.add(packSample{runs, runs * time.Since(e.began).Seconds() / e.epochs})
	}
	for _, k := range t.kinds {
		k.on(e.worker).retry = time.Time{} // the device has more room now
	}
}
