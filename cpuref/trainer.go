package cpuref

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// learner holds one run's weights, in whatever layout suits it.
type learner interface {
	// train presents the training rows at the given positions, in that order. After an error the weights are void.
	train(ctx context.Context, order []int32, counts *mlp.Counts) error
	// score returns how many of the rows are classified rightly.
	score(rows mlp.Span, counts *mlp.Counts) int32
	// export writes the weights in mlp.Network's order.
	export(weights []float32)
}

type learnerMaker func(run mlp.Run, weights []float32) learner

type trainer struct {
	threads    int
	newLearner learnerMaker
}

// New returns the fastest trainer that this processor can run, which trains up to threads runs at a time.
func New(threads int) mlp.Trainer {
	if !Vectorised() {
		return NewPlain(threads)
	}
	return trainer{threads, vectorLearner()}
}

// Vectorised reports whether New uses vector code on this processor, and so differs from NewPlain.
func Vectorised() bool { return vectorLearner() != nil }

// NewPlain is like New, but never uses vector code.
func NewPlain(threads int) mlp.Trainer { return trainer{threads, newPlain} }

func (t trainer) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, t.threads))
	for _, job := range jobs {
		group.Go(func() error {
			if err := t.advance(ctx, job, observer); err != nil {
				return err
			}
			return observer.Finished(job)
		})
	}
	return group.Wait()
}

func (t trainer) advance(ctx context.Context, job *mlp.Job, observer mlp.Observer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer func(began time.Time) { job.Took += time.Since(began) }(time.Now())
	job.Begin()
	l := t.newLearner(job.Run, job.Weights)
	order := make([]int32, job.Trial.Parts.Train)
	for !job.Finished() {
		var counts mlp.Counts
		if epoch := job.Epoch() + 1; epoch > 0 {
			job.Positions(epoch, order)
			if err := l.train(ctx, order, &counts); err != nil {
				return err
			}
			counts.Epochs++
		}
		if err := closeEpoch(ctx, job, l, counts); err != nil {
			return err
		}
		observer.Advanced(job, int(counts.Epochs))
	}
	return nil
}

// closeEpoch scores the learner's weights and moves the job's state on to them.
func closeEpoch(ctx context.Context, job *mlp.Job, l learner, counts mlp.Counts) error {
	parts := job.Trial.Parts
	var right [2]int32
	for i, rows := range [...]mlp.Span{parts.HoldoutSpan(), parts.TestSpan()} {
		for from := rows.From; from < rows.To; from += mlp.Block {
			if err := ctx.Err(); err != nil {
				return err
			}
			right[i] += l.score(mlp.Span{From: from, To: min(from+mlp.Block, rows.To)}, &counts)
		}
	}
	job.Record(right[0], right[1], counts)
	l.export(job.Weights)

	epoch := job.Epoch()
	job.Diverged = epoch > 0 && !mlp.Finite(job.Weights)
	if !job.Diverged && (epoch <= 1 || parts.Holdout == 0 || right[0] > job.Holdout[job.BestEpoch]) {
		job.BestEpoch = epoch
		job.BestWeights = append(job.BestWeights[:0], job.Weights...)
	}
	return nil
}
