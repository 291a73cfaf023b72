package cpuref

import (
	"context"
	"iter"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// learner holds one run's weights, in whatever layout suits it.
type learner interface {
	// train presents the training rows at the given positions, in that order, at the epoch's rate.
	// After an error the weights are void.
	train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error
	// score sums the worth, by class, of those in a block of rows that are classified rightly.
	score(rows mlp.Span, worth []int32, counts *mlp.Counts) int32
	// export writes the weights and the memory, and sets Stopped if the algorithm is done.
	export(to *mlp.State)
}

// layeredLearner is a learner whose network keeps its shape.
type layeredLearner interface {
	learner
	// load replaces the weights.
	load(weights []float32)
}

// learnerMaker copies what it needs of the state.
type learnerMaker func(run mlp.Run, from *mlp.State) learner

// learnersOf builds every algorithm from the plain parts, or from the vector ones.
func learnersOf(newLayered func(mlp.Run, *mlp.State) layeredLearner, newLoops func() gridLoops) learnerMaker {
	return func(run mlp.Run, from *mlp.State) learner {
		switch run.Algorithm {
		case mlp.Cascade:
			return newCascade(run, from, newLoops())
		case mlp.Growing:
			return newGrowing(run, from, newLayered(run, from))
		}
		return newLayered(run, from)
	}
}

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

// InstructionSet names the vector instructions that New uses: "avx512", "avx2", "neon" or "plain".
// Unless the notice is empty, it tells the user why they are not those that were expected.
func InstructionSet() (name, notice string) {
	if Vectorised() {
		return "avx2", ""
	}
	return "plain", ""
}

// RunsPerCore is how many runs of this shape are worth training in turns on one core: 1 if sharing gains nothing.
func RunsPerCore(mlp.Run) int { return 1 }

// NewPlain is like New, but never uses vector code.
func NewPlain(threads int) mlp.Trainer {
	return trainer{threads, learnersOf(newPlain, func() gridLoops { return plainLoops{} })}
}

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
	if err := job.CheckAlgorithm(); err != nil {
		return err
	}
	began, tookBefore := time.Now(), job.Took
	if job.Begin(); job.Finished() {
		return nil
	}
	l, exams := t.newLearner(job.Run, &job.State), examsOf(job.Run)
	positions := make([]int32, job.Trial.Parts.Train)
	for !job.Finished() {
		var counts mlp.Counts
		if epoch := job.Epoch() + 1; epoch > 0 {
			order := positions[:job.EpochRows(epoch)]
			job.Positions(epoch, order)
			if err := l.train(ctx, order, job.RateAt(epoch), &counts); err != nil {
				return err
			}
			counts.Epochs++
		}
		if err := closeEpoch(ctx, job, l, exams, counts); err != nil {
			return err
		}
		job.Took = tookBefore + time.Since(began)
		observer.Advanced(job, int(counts.Epochs))
	}
	return nil
}

// exam is the rows behind one curve, and what a right answer is worth in each class.
type exam struct {
	rows  mlp.Span
	worth []int32
}

func examsOf(run mlp.Run) [2]exam {
	holdout, test := exam{rows: run.Trial.Parts.HoldoutSpan()}, exam{rows: run.Trial.Parts.TestSpan()}
	for _, w := range run.ClassWeights() {
		holdout.worth, test.worth = append(holdout.worth, w.Holdout), append(test.worth, w.Test)
	}
	return [...]exam{holdout, test}
}

// closeEpoch scores the learner's weights and moves the job's state on to them.
func closeEpoch(ctx context.Context, job *mlp.Job, l learner, exams [2]exam, counts mlp.Counts) error {
	var scores [2]int32
	for i, e := range exams {
		for block := range blocks(e.rows) {
			if err := ctx.Err(); err != nil {
				return err
			}
			scores[i] += l.score(block, e.worth, &counts)
		}
	}
	job.Record(scores[0], scores[1], counts)
	l.export(&job.State)

	epoch := job.Epoch()
	if job.Diverged = epoch > 0 && !mlp.Finite(job.Weights); job.Diverged {
		return nil
	}
	if epoch <= 1 || job.Trial.Parts.Holdout == 0 || scores[0] > job.Holdout[job.BestEpoch] {
		job.BestEpoch = epoch
		job.BestWeights = append(job.BestWeights[:0], job.Weights...)
	}
	if job.Patience > 0 && epoch-job.BestEpoch >= job.Patience {
		job.Stopped = true
	}
	return nil
}

// blocks cuts some rows into blocks of at most mlp.Block.
func blocks(rows mlp.Span) iter.Seq[mlp.Span] {
	return func(yield func(mlp.Span) bool) {
		for from := rows.From; from < rows.To; from += mlp.Block {
			if !yield(mlp.Span{From: from, To: min(from+mlp.Block, rows.To)}) {
				return
			}
		}
	}
}
