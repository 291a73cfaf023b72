package study

import (
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Chance is the score of the best constant guess. With no test rows to count, it takes the classes to be of equal size.
func Chance(d store.Dataset, s mlp.Setting) float64 { return chance(metric.Of(s), d, s) }

func chance(m metric.Metric, d store.Dataset, s mlp.Setting) float64 {
	return m.Chance(metric.Task{Classes: d.Classes, CommonestShare: float64(d.CommonestInTest) / float64(max(1, d.Parts.Test)), Loss: s.Loss})
}

// atChance allows a peak a fiftieth of the way from chance to a perfect score, or one row, since it is the best of many noisy points.
func atChance(m metric.Metric, chance, peak float64, rows int) bool {
	allowed := max(m.Gain(chance, m.Perfect())/50, 1/float64(rows))
	return m.Better(m.Perfect(), peak) && m.Gain(chance, peak) <= allowed+metric.Tolerance
}
