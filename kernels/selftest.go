package kernels

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// closeEnough is how far a weight may lie from the CPU's, as a share of the
// way that training moved the weights, before the device counts as broken.
const closeEnough = 0.01

// departure says how widely a variant's bits differ from the CPU's.
type departure int

const (
	nowhere departure = iota
	inRareCases
	inOrdinaryRuns
	departures
)

// exactness is the outcome of a self-test.
type exactness struct {
	departure departure
	// inexact says why the bits are not the CPU's. It is empty if they are.
	inexact string
}

// selfTest trains a few made-up patterns on the kernels just built, and on the CPU. It fails if they are not even close.
func (b builder) selfTest(ctx context.Context, p *builtVariant) (found exactness, err error) {
	starts, err := b.selfTestStarts(ctx)
	if err != nil {
		return found, err
	}
	ours, theirs := copies(starts), copies(starts)
	if err := b.options.Reference.Advance(ctx, theirs, mlp.Unobserved{}); err != nil {
		return found, err
	}
	if found.inexact, err = b.Exact(ctx); err != nil {
		return found, err
	}
	defer b.memory.forget(ours[0].Trial)
	for _, pack := range packs(ours) {
		if err := b.trainWith(ctx, p, pack); err != nil {
			return found, err
		}
	}
	for i, job := range ours {
		difference := mlp.Difference(b.shape.net, &job.State, &theirs[i].State)
		if difference == "" {
			continue
		}
		if !nearlyEqual(job, theirs[i], starts[i].Weights) {
			return found, blame(errors.New("it failed its self-test: against the CPU, "+difference), trainedAlike(job, theirs[i]))
		}
		switch ordinary := job.InitRange == 0; {
		case ordinary && found.inexact != "":
			// What the probes found may never show in an ordinary run, so it must not hide this.
			found = exactness{inOrdinaryRuns, found.inexact + ", and an ordinary run differs too: against the CPU, " + difference}
		case ordinary:
			found = exactness{inOrdinaryRuns, "an ordinary run differs: against the CPU, " + difference}
		case found.inexact == "":
			found.inexact = "a run on subnormal numbers differs: against the CPU, " + difference
		}
	}
	if found.inexact != "" {
		found.departure = max(found.departure, inRareCases)
	}
	return found, nil
}

// trainWith trains a pack on one variant, with no tuner.
func (b builder) trainWith(ctx context.Context, p *builtVariant, pack []*mlp.Job) error {
	for len(pack) > 0 {
		w, err := nextWave(shapeOf(pack[0].Run), p.scratch(), pack, b.room)
		if err != nil {
			return err
		}
		loop := &epochLoop{wave: w, handover: &handover{jobs: pack, observer: mlp.Unobserved{}}}
		if err := b.onDevice(ctx, w, p, func() error { return loop.run(ctx) }); err != nil {
			// The untrained network is scored before anything is trained.
			return blame(fmt.Errorf("self-test: %w", err), w.jobs[0].Epoch() < 0)
		}
		pack = pack[w.runCount:]
	}
	return nil
}

func copies(jobs []*mlp.Job) (all []*mlp.Job) {
	for _, job := range jobs {
		all = append(all, &mlp.Job{Run: job.Run, State: job.Clone(), Until: job.Until})
	}
	return all
}

// selfTestStarts adds two runs that are scored within epochs, since one program serves both ways of scoring.
// They share a launch: one for the first lesson of an epoch, and the other for the last.
func (b builder) selfTestStarts(ctx context.Context) ([]*mlp.Job, error) {
	jobs := selfTestJobs(b.shape, b.like)
	within := copies([]*mlp.Job{jobs[0], jobs[0]})
	for _, job := range within {
		if job.WithinEpochs = true; b.shape.scoresLosses && !b.shape.regression {
			job.Metric, job.TieBreak = api.Accuracy, api.ByLoss
		}
	}
	within[0].Until, within[1].Until = 0, within[1].Timeline().PointAfterEpochs(1)-1
	err := b.options.Reference.Advance(ctx, within, mlp.Unobserved{})
	for _, job := range within {
		job.Until++
	}
	return append(jobs, within...), err
}

func blame(err error, scoring bool) error {
	if scoring {
		return candidateError{error: err, phase: scoringPhase}
	}
	return candidateError{error: err, phase: trainingPhase}
}

// trainedAlike reports whether two jobs can differ only by their scoring. The weights of the subnormal run prove nothing.
func trainedAlike(ours, theirs *mlp.Job) bool {
	counts := ours.Counts()
	counts.ScoringCrossings = theirs.Counts().ScoringCrossings
	return counts == theirs.Counts() && slices.Equal(ours.TrainLoss, theirs.TrainLoss) &&
		(ours.InitRange != 0 || mlp.Digest(ours.Weights) == mlp.Digest(theirs.Weights))
}

// selfTestJobs returns an ordinary run, and one whose weights and steps are subnormal.
// Their batches are no larger than it takes to pass through every part of the kernels.
func selfTestJobs(s shape, like mlp.Setting) []*mlp.Job {
	const shortBatch, leastPatterns = 3, 12 // with fewer steps, another rounding can go unseen
	like.Batch = min(s.batch, mlp.Block+shortBatch)
	like.Rate, like.InitRange, like.Patience, like.Metric = 0.06, 0, 0, api.Accuracy
	like.TieBreak, like.WithinEpochs = "", false
	if s.scoresLosses {
		like.Metric = api.ByLoss
	}
	like.Schedule, like.Warmup = "", 1 // the one epoch has half the rate, which tests the table of rates
	classes := s.net[len(s.net)-1]
	trial := mlp.SyntheticFor(s.net, like.Loss, mlp.Parts{Train: max(like.Batch, leastPatterns) + shortBatch, Holdout: 40, Test: 30}, 1)
	run := mlp.Run{Setting: like, Trial: trial, AllCurves: s.allCurves}
	ordinary, tiny := &mlp.Job{Run: run, Until: 1}, &mlp.Job{Run: run, Until: 1}
	tiny.Rate, tiny.InitRange = 0x1p-134, 0x1p-130
	ordinary.Begin()
	tiny.Begin()
	// A score of 0 would hide a broken scorer, so half the rows get the last class, and the network leans to it.
	for row := 0; row < len(trial.Data.Labels); row += 2 {
		trial.Data.Labels[row] = int32(classes - 1)
	}
	ordinary.Weights[len(ordinary.Weights)-1] = 1
	return []*mlp.Job{ordinary, tiny}
}

// nearlyEqual allows rounding to differ, and so a close call or two in a score, but nothing that is counted.
func nearlyEqual(ours, theirs *mlp.Job, start []float32) bool {
	const closeCalls = 2
	if ours.Counts() != theirs.Counts() {
		return false
	}
	if ours.InitRange != 0 { // the subnormal run: on a device that flushes, nothing else of it is left
		return true
	}
	closeLosses := func(a, b int64) bool { return math.Abs(float64(a-b)) <= closeEnough*float64(b) }
	closeScores := func(a, b int32) bool { return max(a-b, b-a) <= closeCalls || ours.Regression() } // R² follows from the loss
	if !slices.EqualFunc(slices.Concat(ours.TrainLoss, ours.HoldoutLoss, ours.TestLoss), slices.Concat(theirs.TrainLoss, theirs.HoldoutLoss, theirs.TestLoss), closeLosses) ||
		!slices.EqualFunc(slices.Concat(ours.TrainRight, ours.Holdout, ours.Test), slices.Concat(theirs.TrainRight, theirs.Holdout, theirs.Test), closeScores) {
		return false
	}
	var apart, moved float64
	for i := range start {
		apart += math.Abs(float64(ours.Weights[i] - theirs.Weights[i]))
		moved += math.Abs(float64(theirs.Weights[i] - start[i]))
	}
	return apart <= closeEnough*moved
}
