package study

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
)

// Point is one of the epochs of a mean hold-out curve that a chart draws.
type Point struct {
	Epoch      int
	Operations float64 // the mean over the runs, up to this epoch
	Score      float64
	Deviation  float64 // the standard deviation across trials
	// TrainLoss and HoldoutLoss are means of the runs' losses. They are NaN unless every run has one.
	TrainLoss, HoldoutLoss float64
}

// pointsPerDecade leaves about a point for every three pixels of a chart.
const pointsPerDecade = 32

// chartPoints samples the mean hold-out curve evenly on a log scale, at the least hold-out loss, and at the epochs to keep.
func (g *Group) chartPoints(keep ...int) []Point {
	last := len(g.holdout.Values) - 1
	trainLoss, holdoutLoss := g.meanLosses()
	epochs := append([]int{last, metric.Curve{Metric: metric.Loss, Values: holdoutLoss}.Peak().Epoch}, keep...)
	for step := 0.0; math.Pow(10, step/pointsPerDecade) < float64(last); step++ {
		epochs = append(epochs, int(math.Round(math.Pow(10, step/pointsPerDecade))))
	}
	slices.Sort(epochs)
	var points []Point
	for _, epoch := range slices.Compact(epochs) {
		if epoch >= 1 {
			points = append(points, Point{
				Epoch:       epoch,
				Operations:  float64(g.work(epoch).Operations),
				Score:       g.holdout.Values[epoch],
				Deviation:   deviation(g.sample(holdoutAt(epoch))),
				TrainLoss:   valueAt(trainLoss, epoch),
				HoldoutLoss: valueAt(holdoutLoss, epoch),
			})
		}
	}
	return points
}

// meanLosses counts a run that ended sooner at its last loss, as Mean does. A diverged run has none, and so ends the mean.
func (g *Group) meanLosses() (train, holdout []float64) {
	if slices.ContainsFunc(g.counted, func(run *Run) bool { return len(run.State.HoldoutLoss) == 0 }) {
		return nil, nil
	}
	train, holdout = make([]float64, g.epochs+1), make([]float64, g.epochs+1)
	for _, run := range g.counted {
		c := Scorer{parts: g.parts}.Curves(run.Run)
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
