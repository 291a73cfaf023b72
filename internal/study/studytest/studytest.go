// Package studytest makes up runs for the tests of studies and reports.
package studytest

import (
	"math"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Set has 1,000 hold-out and test rows, so a score is an accuracy in tenths of a point.
var Set = store.Dataset{Name: "set", Inputs: 4, Classes: 2, Parts: mlp.Parts{Train: Full, Holdout: 1000, Test: 1000}, CommonestInTest: 600}

// Full is Set's full batch.
const Full = 3000

// EpochOperations is what an epoch of a made-up run costs.
const EpochOperations = 600_000

// Run makes up a finished run from its hold-out scores, from epoch 0 on. Its test scores are a tenth lower.
func Run(batch int, rate float64, trial int, scores ...int32) *store.Run {
	run := &store.Run{
		Setting: mlp.Setting{Algorithm: api.Backprop, Hidden: []int{14}, Batch: batch, Rate: rate},
		Trial:   trial, Planned: max(1, len(scores)-1), Device: "cpu", Seconds: 1,
	}
	for epoch, score := range scores {
		var counts mlp.Counts
		if epoch > 0 {
			counts = mlp.Counts{Epochs: 1, Presentations: Full, Updates: int64(mlp.CeilDiv(Full, batch))}
			counts.Cross(EpochOperations)
		}
		run.State.Record(score, score-score/10, counts)
		if epoch == 1 || score > run.State.Holdout[run.State.BestEpoch] {
			run.State.BestEpoch = epoch
		}
	}
	return run
}

// RegressionSet has the parts of Set.
var RegressionSet = store.Dataset{Name: "set", Inputs: 4, Classes: 1, Parts: Set.Parts, Regression: true}

// Regression makes up an on-line run from its R² by epoch, for targets that have so much variation. Its best epoch is the first.
func Regression(rate float64, trial int, variation float64, r2 ...float64) *store.Run {
	const fullScore = 1 << 30
	run := Run(1, rate, trial, make([]int32, len(r2))...)
	run.Loss, run.FullHoldout, run.FullTest = api.MSE, fullScore, fullScore
	s := &run.State
	for epoch, value := range r2 {
		s.Holdout[epoch] = int32(max(0, value) * fullScore)
		s.HoldoutLoss = append(s.HoldoutLoss, int64((1-value)*variation/2*mlp.LossScale))
	}
	s.Test, s.TestLoss = s.Holdout, s.HoldoutLoss
	return run
}

// Diverged makes a run's last epoch the one at which it diverged.
func Diverged(run *store.Run) *store.Run {
	run.State.Diverged, run.Planned = true, run.Planned+5
	run.State.BestEpoch = max(0, min(run.State.BestEpoch, run.State.Epoch()-1))
	return run
}

// Learning is a curve that climbs from 300 towards 900, and is half-way at epoch half.
// Its noise, of up to so many right answers, depends on the seed.
func Learning(epochs int, half, noise float64, seed uint64) []int32 {
	scores := make([]int32, epochs+1)
	for epoch := range scores {
		climbed := float64(epoch) / (float64(epoch) + half)
		scores[epoch] = int32(math.Round(300 + float64(600*climbed) + float64(noise*float64(mlp.Stream(seed).Signed(uint64(epoch))))))
	}
	return scores
}

// Awkward draws a tiny data set with runs that ended in every way, or never began.
func Awkward(t *rapid.T) (store.Dataset, []*store.Run) {
	d := Set
	d.Parts = mlp.Parts{
		Train:   rapid.SampledFrom([]int{1, 2, 30}).Draw(t, "train"),
		Holdout: rapid.SampledFrom([]int{0, 1, 500}).Draw(t, "holdout"),
		Test:    rapid.SampledFrom([]int{0, 1, 500}).Draw(t, "test"),
	}
	d.CommonestInTest = d.Parts.Test / 2
	var runs []*store.Run
	type identity struct {
		algorithm    string
		batch, trial int
		rate         float64
	}
	seen := map[identity]bool{}
	for range rapid.IntRange(0, 24).Draw(t, "runs") {
		id := identity{
			rapid.SampledFrom([]string{api.Backprop, "other"}).Draw(t, "algorithm"),
			min(d.Parts.Train, rapid.SampledFrom([]int{1, 30, 7}).Draw(t, "batch")),
			rapid.IntRange(0, 2).Draw(t, "trial"),
			rapid.SampledFrom([]float64{0.1, 0, 1e-30, 250}).Draw(t, "rate"),
		}
		if seen[id] {
			continue
		}
		seen[id] = true
		scores := rapid.SliceOfN(rapid.Int32Range(0, int32(d.Parts.HoldoutSpan().Len())), 0, 7).Draw(t, "scores")
		run := Run(id.batch, id.rate, id.trial, scores...)
		run.Algorithm, run.Packed, run.Seconds = id.algorithm, rapid.Bool().Draw(t, "packed"), float64(id.trial)
		for epoch, score := range run.State.Test {
			run.State.Test[epoch] = min(score, int32(d.Parts.Test))
		}
		switch ending := rapid.IntRange(0, 3).Draw(t, "ending"); {
		case ending == 1 && len(scores) > 1:
			Diverged(run)
		case ending == 2:
			run.Planned += 5
		}
		runs = append(runs, run)
	}
	return d, runs
}

// ScalingTarget is the accuracy that the runs of Scaling reach.
const ScalingTarget = 0.5

// Scaling makes up runs of seven batch sizes, whose accuracy rises in a straight line and reaches ScalingTarget after so many updates.
func Scaling(trials int, updates func(batch, trial int) float64) (runs []*store.Run) {
	for _, batch := range []int{1, 10, 50, 100, 300, 1000, Full} {
		for trial := range trials {
			epochs := updates(batch, trial) * float64(batch) / Full
			scores := make([]int32, 2+int(1.8*epochs))
			for epoch := range scores {
				scores[epoch] = int32(min(1000, math.Round(1000*ScalingTarget*float64(epoch)/epochs)))
			}
			runs = append(runs, Run(batch, 1/float64(batch), trial, scores...))
		}
	}
	return runs
}
