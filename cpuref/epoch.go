package cpuref

import (
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// training is a job in the trainer's hands.
type training struct {
	*mlp.Job
	kind  *kind
	taken bool // from the queue

	learner   learner
	positions []int32
	// The hold-out rows, and the test rows.
	parts [2]scoredRows
	// counts are those of the epoch under way.
	counts mlp.Counts
	// presented sums its training rows.
	presented mlp.LossSum
}

// scoredRows is the rows behind one curve.
type scoredRows struct {
	mlp.Span
	// points has what a right answer earns in each class.
	points []int32
	sum    mlp.LossSum
}

// advance takes the jobs of one core a step further: it scores one that has not
// begun, or else trains them all for an epoch. A job that is on its own may use more cores.
func (t trainer) advance(ctx context.Context, jobs []*training, cores int, observer mlp.Observer) error {
	began := time.Now()
	if i := slices.IndexFunc(jobs, func(job *training) bool { return job.Epoch() < 0 || job.Finished() }); i >= 0 {
		jobs = jobs[i : i+1]
	}
	for _, job := range jobs {
		if job.learner == nil {
			if job.Begin(); job.Finished() {
				return nil
			}
			job.prepare(t.newLearner(t.set, job.Run, &job.State))
		}
		job.counts = mlp.Counts{}
		if l, ok := job.learner.(interface{ UseCores(int) }); ok && !job.Alone {
			l.UseCores(cores)
		}
	}
	if err := trainEpoch(ctx, jobs); err != nil {
		return err
	}
	for _, job := range jobs {
		if err := job.score(ctx); err != nil {
			return err
		}
	}
	// All are recorded before the observer hears of any, since it may cancel.
	for _, job := range jobs {
		job.record()
	}
	took := time.Since(began)
	for _, job := range jobs {
		job.Took, job.SharedCore = job.Took+took, job.SharedCore || len(jobs) > 1
		observer.Advanced(job.Job, int(job.counts.Epochs))
	}
	return nil
}

func (t *training) prepare(l learner) {
	t.learner, t.positions = l, make([]int32, t.Trial.Parts.Train)
	holdout, test := &t.parts[0], &t.parts[1]
	holdout.Span, test.Span = t.Trial.Parts.HoldoutSpan(), t.Trial.Parts.TestSpan()
	for _, w := range t.ClassWeights() {
		holdout.points, test.points = append(holdout.points, w.Holdout), append(test.points, w.Test)
	}
}

// trainEpoch trains nothing at epoch 0, which is the scoring of the untrained network.
func trainEpoch(ctx context.Context, jobs []*training) error {
	if jobs[0].Epoch() < 0 {
		return nil
	}
	var inTurns []vector.Epoch
	var order []int32
	for i, job := range jobs {
		epoch := job.Epoch() + 1
		// The on-line runs of one trial have the same order in the same epoch.
		if i == 0 || job.Trial != jobs[i-1].Trial || job.Epoch() != jobs[i-1].Epoch() {
			order = job.positions[:job.EpochRows(epoch)]
			job.Positions(epoch, order)
		}
		job.counts.Epochs++
		if len(jobs) == 1 {
			return job.learner.Train(ctx, order, job.RateAt(epoch), &job.counts)
		}
		inTurns = append(inTurns, vector.Epoch{Learner: job.learner.(*vector.Online), Order: order, Rate: job.RateAt(epoch), Counts: &job.counts})
	}
	return vector.TrainInTurns(ctx, inTurns)
}

func (t *training) score(ctx context.Context) (err error) {
	t.presented = t.learner.TakeLosses()
	for i := range t.parts {
		part := &t.parts[i]
		if part.sum.Right, err = t.learner.Score(ctx, part.Span, part.points, &t.counts); err != nil {
			return err
		}
		part.sum.Loss = t.learner.TakeLosses().Loss
	}
	return nil
}

// record moves the job's state on to the learner's weights and their scores.
func (t *training) record() {
	t.RecordEpoch(t.presented, t.parts[0].sum, t.parts[1].sum, t.counts)
	t.learner.Export(&t.State)

	epoch := t.Epoch()
	if t.Diverged = epoch > 0 && !mlp.Finite(t.Weights); t.Diverged {
		return
	}
	if epoch <= 1 || t.Trial.Parts.Holdout == 0 || t.beatsBest(epoch) {
		t.BestEpoch = epoch
		t.BestWeights = append(t.BestWeights[:0], t.Weights...)
	}
	if t.Patience > 0 && epoch-t.BestEpoch >= t.Patience {
		t.Stopped = true
	}
}

func (t *training) beatsBest(epoch int) bool {
	if t.Metric == api.ByLoss {
		return t.HoldoutLoss[epoch] < t.HoldoutLoss[t.BestEpoch]
	}
	return t.Holdout[epoch] > t.Holdout[t.BestEpoch]
}
