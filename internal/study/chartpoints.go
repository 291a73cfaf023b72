package study

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/store"
)

// Point is one of the epochs of a mean hold-out curve that a chart draws.
type Point struct {
	Epoch      int
	Operations float64 // the mean over the runs, up to this epoch
	Accuracy   float64
	Deviation  float64 // the standard deviation across trials
	// TrainLoss and HoldoutLoss are means of the runs' losses. They are NaN unless every run has one.
	TrainLoss, HoldoutLoss float64
}

// pointsADecade leaves about a point for every three pixels of a chart.
const pointsADecade = 32

// chartPoints samples the mean hold-out curve evenly on a log scale, at the least hold-out loss, and at the epochs to keep.
func (g *Group) chartPoints(keep ...int) []Point {
	last := len(g.holdout.accuracy) - 1
	trainLoss, holdoutLoss := g.meanLosses()
	epochs := append([]int{last, leastAt(holdoutLoss)}, keep...)
	for step := 0.0; math.Pow(10, step/pointsADecade) < float64(last); step++ {
		epochs = append(epochs, int(math.Round(math.Pow(10, step/pointsADecade))))
	}
	slices.Sort(epochs)
	var points []Point
	for _, epoch := range slices.Compact(epochs) {
		if epoch >= 1 {
			points = append(points, Point{
				Epoch:       epoch,
				Operations:  float64(g.work(epoch).Operations),
				Accuracy:    g.holdout.accuracy[epoch],
				Deviation:   deviation(g.sample(g.holdoutAt(epoch))),
				TrainLoss:   valueAt(trainLoss, epoch),
				HoldoutLoss: valueAt(holdoutLoss, epoch),
			})
		}
	}
	return points
}

// meanLosses counts a run that ended sooner at its last loss, as Mean does. A diverged run has none, and so ends the mean.
func (g *Group) meanLosses() (train, holdout []float64) {
	if slices.ContainsFunc(g.counted, func(run *store.Run) bool { return len(run.State.HoldoutLoss) == 0 }) {
		return nil, nil
	}
	train, holdout = make([]float64, g.epochs+1), make([]float64, g.epochs+1)
	for _, run := range g.counted {
		c := CurvesOf(run, g.parts)
		for epoch := range train {
			train[epoch] += valueAt(c.TrainLoss, min(epoch, run.State.Epoch()))
			holdout[epoch] += valueAt(c.HoldoutLoss, min(epoch, run.State.Epoch()))
		}
	}
	return divide(train, float64(len(g.counted))), divide(holdout, float64(len(g.counted)))
}

func valueAt(values []float64, epoch int) float64 {
	if epoch >= len(values) {
		return math.NaN()
	}
	return values[epoch]
}

// leastAt is the first epoch, from 1, with the least value, or 0 if there is none.
func leastAt(values []float64) (at int) {
	least := math.Inf(1)
	for epoch := 1; epoch < len(values); epoch++ {
		if values[epoch] < least {
			at, least = epoch, values[epoch]
		}
	}
	return at
}
