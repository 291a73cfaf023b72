package sweep

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/schedule"
	"github.com/gradsweep/gradsweep/internal/store"
)

// quickRunsPerSave is how many of a search's runs must fit between two saves, for them to be stored without weights.
const quickRunsPerSave = 10

// entry is one run of a sweep.
type entry struct {
	point *plan.Point
	job   *mlp.Job
	// device last trained the run, and packed says that it ever shared its time with other runs.
	device      string
	gpu, packed bool
	// trained says that not all of the run came from the store.
	trained bool
	// digest and weights are those of a finished run, whose weights may be gone.
	digest  string
	weights int
	// savedEpoch is that of the last state in the store.
	savedEpoch int
	// unsavedSince is when the run was last saved in training, or else began it.
	unsavedSince time.Time
}

// runTable keeps a sweep's runs, and saves them as they are trained.
// A trainer tells of one job from one goroutine at a time, so entries need no lock.
type runTable struct {
	options Options
	// ownTimes says that no run may share a core, since algorithms are to be compared by their seconds.
	ownTimes bool
	points   []*plan.Point // in the order of their first rounds
	byJob    map[*mlp.Job]*entry
	jobs     map[*plan.Point][]*mlp.Job // by trial
	saver    *store.Saver               // nil if nothing is stored
}

func newRunTable(p *plan.Plan, options Options) *runTable {
	algorithms := p.Grid.Algorithms
	return &runTable{
		options: options, ownTimes: slices.ContainsFunc(algorithms, func(name string) bool { return name != algorithms[0] }),
		jobs: map[*plan.Point][]*mlp.Job{}, byJob: map[*mlp.Job]*entry{},
	}
}

// aim sets the runs' lengths for a round, and returns those with training left.
func (r *runTable) aim(goals []Goal) (jobs []*mlp.Job) {
	for _, goal := range goals {
		if r.jobs[goal.Point] == nil {
			r.add(goal.Point)
		}
		for trial, job := range r.jobs[goal.Point] {
			if job.Until, r.byJob[job].unsavedSince = goal.PointOfTrial(trial, goal.Until), (time.Time{}); !job.Finished() {
				if job.Epoch() >= 0 && job.Weights == nil { // only its curves were stored
					job.State, job.Took = mlp.State{}, 0
				}
				jobs = append(jobs, job)
			}
		}
	}
	return jobs
}

func (r *runTable) add(p *plan.Point) {
	r.points = append(r.points, p)
	for trial := range p.TrialCount() {
		e := &entry{point: p, job: p.Job(trial), savedEpoch: -1}
		e.job.Weights, e.job.Alone = slices.Clone(r.options.InitialWeights), r.ownTimes
		r.byJob[e.job], r.jobs[p] = e, append(r.jobs[p], e.job)
	}
}

func (e *entry) dataset() string { return e.point.Task.Set.Name }

// unusualParts is zero if the run's parts are those of trial 0.
func (e *entry) unusualParts() (parts mlp.Parts) {
	if e.job.Trial.Parts != e.point.Task.Parts {
		return e.job.Trial.Parts
	}
	return parts
}

// record returns the run as the store keeps it. It shares the job's slices.
func (e *entry) record() *store.Run {
	job := e.job
	planned := max(job.Until, job.Epoch()) // a search may have reused a longer run
	run := &store.Run{
		Setting: e.point.Setting, Trial: job.Trial.Index, Parts: e.unusualParts(), Planned: planned, Short: planned < job.Timeline().PointAfterEpochs(e.point.Epochs), State: job.State,
		Device: e.device, GPU: e.gpu, Seconds: job.Took.Seconds(), Packed: e.packed, Digest: e.digest, Weights: e.weights,
	}
	if job.Weights != nil && job.Epoch() >= 0 {
		run.Digest, run.Weights = mlp.Digest(job.Weights), len(job.Weights)
	}
	if !job.CountsRows() {
		run.FullHoldout, run.FullTest = job.FullScores()
	}
	return run
}

// curves is a [Curves].
func (r *runTable) curves(p *plan.Point) (runs []*store.Run) {
	for _, job := range r.jobs[p] {
		run := &store.Run{Setting: p.Setting, Trial: job.Trial.Index, Parts: r.byJob[job].unusualParts(), Planned: job.Until, State: mlp.State{
			Holdout: job.Holdout, LossCurves: mlp.LossCurves{HoldoutLoss: job.HoldoutLoss},
			BestEpoch: job.BestEpoch, Ledger: job.Ledger, Diverged: job.Diverged, Stopped: job.Stopped,
		}}
		if job.Epoch() > job.Until { // a longer run was reused, which must change no decision
			run.State = mlp.State{Holdout: job.Holdout[:job.Until+1], Ledger: job.Ledger}
			run.State.HoldoutLoss = job.HoldoutLoss[:min(len(job.HoldoutLoss), job.Until+1)]
		}
		if !job.CountsRows() {
			run.FullHoldout, _ = job.FullScores()
		}
		runs = append(runs, run)
	}
	return runs
}

// adopt takes over a stored state if that has come further, and reports whether it had.
func (r *runTable) adopt(e *entry, stored *store.Run) bool {
	further := mlp.Job{State: stored.State, Until: e.job.Until}
	if further.Epoch() <= e.job.Epoch() || stored.CurvesOnly() && !further.Finished() {
		return false
	}
	e.digest, e.weights = stored.Digest, stored.Weights
	e.job.State, e.job.Took = stored.State, time.Duration(stored.Seconds*float64(time.Second))
	e.job.AllCurves = e.job.HasAllCurves() // a run that has them goes on recording them
	e.device, e.gpu, e.packed, e.savedEpoch = stored.Device, stored.GPU, stored.Packed, stored.State.Epoch()
	if e.job.Finished() {
		if stored.Status() == store.Interrupted {
			r.save(e) // a checkpoint that happens to be as long as is now asked
		}
		r.retire(e)
	}
	return true
}

// Advanced notes where a run is, and saves it if it is time to.
func (r *runTable) Advanced(w *schedule.Worker, job *mlp.Job) {
	e := r.byJob[job]
	if job.Epoch() <= e.savedEpoch {
		return
	}
	e.device, e.gpu, e.packed, e.trained = w.Name, w.GPU, e.packed || w.OnDevice() || job.SharedCore, true
	if r.saver == nil || job.Finished() {
		return
	}
	now := time.Now()
	e.unsavedSince = cmp.Or(e.unsavedSince, now)
	// A device hands its states over at this very interval.
	if w.OnDevice() || now.Sub(e.unsavedSince) >= r.options.SaveEvery {
		r.save(e)
	}
}

// Finished saves a run.
func (r *runTable) Finished(job *mlp.Job) {
	r.save(r.byJob[job])
	r.retire(r.byJob[job])
}

func (r *runTable) save(e *entry) {
	e.savedEpoch, e.unsavedSince = e.job.Epoch(), time.Now()
	if r.saver != nil {
		run := e.record()
		// A search ends hundreds of short runs, several times each. Their weights would fill the disk, and are quickly trained again.
		if run.WithinEpochs && e.job.Finished() && e.job.Took < r.options.SaveEvery/quickRunsPerSave {
			run.State.Weights, run.State.BestWeights, run.State.Memory = nil, nil, nil
		}
		run.State = run.State.Clone()
		r.saver.Add(e.dataset(), run)
	}
}

// saveUnfinished saves what an interrupt or a fault has cut short.
func (r *runTable) saveUnfinished() {
	for _, e := range r.byJob {
		if e.job.Epoch() > e.savedEpoch {
			r.save(e)
		}
	}
}

// retire frees the weights of a run that no round can take further, so that memory goes with the runs in training.
func (r *runTable) retire(e *entry) {
	job := e.job
	if job.Weights != nil {
		e.digest, e.weights = mlp.Digest(job.Weights), len(job.Weights)
	}
	if !r.options.KeepWeights && (job.Until >= job.Timeline().PointAfterEpochs(e.point.Limit) || job.Diverged || job.Stopped) {
		job.Weights, job.BestWeights, job.Memory = nil, nil, nil
	}
}

// free lets go of the weights of points whose runs are finished.
func (r *runTable) free(points []*plan.Point) {
	for _, p := range points {
		for _, job := range r.jobs[p] {
			job.Weights, job.BestWeights, job.Memory = nil, nil, nil
		}
	}
}

// records returns a task's runs, without their weights.
func (r *runTable) records(t *plan.Task) (runs []*store.Run) {
	for _, p := range r.points {
		if p.Task == t {
			for _, job := range r.jobs[p] {
				run := r.byJob[job].record()
				run.State.Weights, run.State.BestWeights, run.State.Memory = nil, nil, nil
				runs = append(runs, run)
			}
		}
	}
	return runs
}

func (r *runTable) reused() (runs int) {
	for _, e := range r.byJob {
		if e.job.Finished() && !e.trained {
			runs++
		}
	}
	return runs
}

// devices names where the runs were trained.
func (r *runTable) devices() []string {
	names := map[string]bool{}
	for _, e := range r.byJob {
		names[e.device] = true
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}
