package mlp

import (
	"context"
	"time"
)

// Job is a run on its way to the scoring point Until.
type Job struct {
	Run
	State
	Until int
	// Took is the wall time of training and scoring. Runs that share their launches each get the whole.
	Took time.Duration
	// Alone asks the CPU trainer not to share a core between this run and others, so that Took is the run's own.
	Alone bool
	// SharedCore is set by the CPU trainer once the run has shared a core, and so its Took, with others.
	SharedCore bool
}

// Finished reports whether no training is left.
func (j *Job) Finished() bool { return j.Diverged || j.Stopped || j.Epoch() >= j.Until }

// Begin gives a job that has no weights yet its initial ones, and its rule a blank memory.
func (j *Job) Begin() {
	if j.Weights == nil {
		j.Weights = j.InitialWeights()
	}
	if size := j.Rule().Memories() * len(j.Weights); j.Memory == nil && size > 0 {
		j.Memory = make([]float32, size)
	}
}

// Observer hears how jobs get on. Calls for different jobs may come at the same time.
type Observer interface {
	// Advanced says that a job has passed some more scoring points. Its state may be
	// read during the call; a device brings it up to date only now and then.
	Advanced(job *Job, points int)
	// Finished hands a finished job back. An error stops the training.
	Finished(job *Job) error
}

// Unobserved is the Observer that does nothing.
type Unobserved struct{}

// Advanced does nothing.
func (Unobserved) Advanced(*Job, int) {}

// Finished does nothing.
func (Unobserved) Finished(*Job) error { return nil }

// Trainer advances runs. All trainers give the same bits and the same counts.
type Trainer interface {
	// Advance trains each job until it is finished, starting them in the order
	// given. Whatever it returns, every job's state is that of a scoring
	// point, or of a run not begun.
	Advance(ctx context.Context, jobs []*Job, observer Observer) error
}
