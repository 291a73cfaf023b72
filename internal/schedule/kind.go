package schedule

import (
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// kind is the runs that can share a pack, and so take the same time for an epoch.
// The scheduler counts epochs as mlp.Run.Effort does, so training that is scored within an epoch is a share of one.
type kind struct {
	example mlp.Run
	// work is an epoch's size, from its counts. It stands in for a speed until one is measured, and weighs the progress.
	work float64
	// step is the epochs to the next scoring point, for the run that was last heard of.
	step float64
	// runs are those of the current call of Train that are unfinished.
	runs []*run
	// expected are the jobs that later calls of Train are likely to bring.
	expected []*mlp.Job

	cores   coreSpeed
	devices map[*Worker]*deviceRecord
}

// deviceRecord is what is known of one kind on one device.
type deviceRecord struct {
	status buildStatus
	speed  packSpeed
	// share is how much of the device its last pack had, beside the others. It is 0 until a pack has ended.
	share float64
	// remembered says that the speed is from an earlier sweep, and has not been measured in this one.
	remembered bool
	// loading is the seconds that a pack takes to start. The first of the starts may pay one-off costs, and is left out.
	loading float64
	starts  int
	// passed says that the last trial found the machine quicker for it.
	passed bool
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

// measured takes a measurement, which replaces all that was only remembered.
func (r *deviceRecord) measured(sample packSample) {
	if r.remembered {
		r.speed, r.remembered = nil, false
	}
	r.speed.add(sample)
}

func newKind(job *mlp.Job) *kind {
	last := max(1, job.Until)
	work := float64(mlp.Work(job.ClosedForm(last))) / float64(last)
	if job.ScoresWithinEpochs() {
		work = job.EpochWork()
	}
	return &kind{example: job.Run, work: work, devices: map[*Worker]*deviceRecord{}}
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
	// point is the job's scoring point, left the epochs to go, and tookSeen its time, at the last poll.
	point    int
	left     float64
	tookSeen time.Duration
	done     bool
	// leftAtStart is the epochs that were to go when it was last given to a trainer.
	leftAtStart float64

	newPoints, took atomic.Int64
	finished        atomic.Bool
}

// sync reads the job, which no trainer may have.
func (r *run) sync() {
	r.tookSeen = r.job.Took
	r.reach(max(0, r.job.Epoch()))
	r.newPoints.Store(0)
	r.took.Store(int64(r.job.Took))
}

// reach notes that the run has come to a scoring point.
func (r *run) reach(point int) {
	done := r.job.Effort(point)
	r.point, r.left, r.kind.step = point, max(0, r.job.Effort(r.job.Until)-done), r.job.Effort(point+1)-done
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
