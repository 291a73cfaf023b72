package study

import (
	"math"
	"slices"
)

// Point is one of the epochs of a mean hold-out curve that a chart draws.
type Point struct {
	Epoch      int
	Operations float64 // the mean over the runs, up to this epoch
	Accuracy   float64
	Deviation  float64 // the standard deviation across trials
}

// pointsADecade leaves about a point for every three pixels of a chart.
const pointsADecade = 32

// chartPoints samples the mean hold-out curve evenly on a log scale, and at the epochs to keep.
func (g *Group) chartPoints(keep ...int) []Point {
	last := len(g.holdout.accuracy) - 1
	epochs := append([]int{last}, keep...)
	for step := 0.0; math.Pow(10, step/pointsADecade) < float64(last); step++ {
		epochs = append(epochs, int(math.Round(math.Pow(10, step/pointsADecade))))
	}
	slices.Sort(epochs)
	var points []Point
	for _, epoch := range slices.Compact(epochs) {
		if epoch >= 1 {
			points = append(points, Point{
				Epoch:      epoch,
				Operations: float64(g.work(epoch).Operations),
				Accuracy:   g.holdout.accuracy[epoch],
				Deviation:  deviation(g.sample(g.holdoutAt(epoch))),
			})
		}
	}
	return points
}
