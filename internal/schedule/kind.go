package schedule

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// kind is the runs that can share a pack, and so take the same time for an epoch.
type kind struct {
	example mlp.Run
	// work is an epoch's size, from its counts. It stands in for a speed until one is measured, and weighs the progress.
	work float64
	// runs are those of the current call of Train that are unfinished.
	runs []*run
	// finishedBy counts the runs that each worker finished, in the last call of Train that had any.
	finishedBy map[*Worker]int

	cores   coreSpeed
	devices map[*Worker]*deviceRecord
}

// deviceRecord is what is known of one kind on one device.
type deviceRecord struct {
	status buildStatus
	speed  packSpeed
	// After a failed trial there is no build and no other trial before retry, and each wait is longer than the last.
	retry time.Time
	wait  time.Duration
}

type buildStatus int

const (
	unbuilt buildStatus = iota
	building
	built
	unsuitable
)

// kindKey leaves out the parts of a setting that change neither the kernels nor the time of an epoch.
func kindKey(r mlp.Run) string {
	return fmt.Sprint(r.Algorithm, r.Rule(), r.Online(), r.Network(), r.Trial.Parts, r.Batch, r.Activation, r.Loss, r.ClassWeight,
		r.Pool, r.MaxHidden, r.StageEpochs, r.MaxPatterns, r.Passes, r.ScoresLosses(), r.AllCurves)
}

func newKind(job *mlp.Job) *kind {
	// Against a multiply-add in a vector loop, these take roughly so long on any processor.
	const perPattern, perUpdate, perOtherOperation = 900, 4800, 30
	epochs := max(1, job.Until)
	c := job.ClosedForm(epochs)
	work := float64(c.MultiplyAdds+c.ScoringCrossings) + perOtherOperation*float64(c.GlobalOperations) +
		perPattern*float64(c.Presentations) + perUpdate*float64(c.Updates)
	return &kind{example: job.Run, work: 1 + work/float64(epochs), finishedBy: map[*Worker]int{}, devices: map[*Worker]*deviceRecord{}}
}

// String names the kind in messages.
func (k *kind) String() string {
	s := k.example.Setting
	s.Rate = 0
	return s.String()
}

func (k *kind) on(device *Worker) *deviceRecord {
	if k.devices[device] == nil {
		k.devices[device] = &deviceRecord{}
	}
	return k.devices[device]
}

// run is a job as the scheduler sees it. While a trainer has the job, only the atomic fields follow it.
type run struct {
	job  *mlp.Job
	kind *kind
	// owner is nil only where there are no cores, until a device takes the run.
	owner *Worker
	// held is the assignment that has the job, or nil.
	held *assignment
	// left is the epochs to go, and tookSeen the job's time, at the last poll.
	left     int
	tookSeen time.Duration
	done     bool

	newEpochs, took atomic.Int64
	finished        atomic.Bool
}

// sync reads the job, which no trainer may have.
func (r *run) sync() {
	r.left, r.tookSeen = r.job.Until-max(0, r.job.Epoch()), r.job.Took
	r.newEpochs.Store(0)
	r.took.Store(int64(r.job.Took))
}

// ownedBy lists the kind's runs that a worker owns.
func (k *kind) ownedBy(w *Worker) (runs []*run) {
	for _, r := range k.runs {
		if r.owner == w {
			runs = append(runs, r)
		}
	}
	return runs
}
