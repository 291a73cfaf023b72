package study

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// tail is the probability that a 95% interval leaves on each side.
const tail = 0.025

// Interval is a mean over trials with its 95% interval, whose ends are NaN for a single trial.
type Interval struct{ Mean, Low, High float64 }

// widestTie is how far from zero the interval of a difference may reach, and still mean that two settings are alike.
const widestTie = 0.1

func (i Interval) includesZero() bool {
	return i.Low <= metric.Tolerance && -metric.Tolerance <= i.High
}

// TooWide reports whether the interval of a difference allows both none and one of over ten points.
func (i Interval) TooWide() bool { return i.includesZero() && max(-i.Low, i.High) > widestTie }

func mean(values []float64) float64 {
	var sum float64 // not gonum's sum, whose order depends on the slice's alignment
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// deviation is the sample standard deviation, and 0 for a single value.
func deviation(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	return math.Sqrt(max(0, stat.Variance(values, nil)))
}

// correctedInterval is Nadeau and Bengio's resampled t interval. Trials draw on the
// same rows, so the variance of their mean is taken as (1/trials + overlap) times theirs.
func correctedInterval(values []float64, overlap float64) Interval {
	centre, n := mean(values), float64(len(values))
	if n < 2 {
		return Interval{centre, math.NaN(), math.NaN()}
	}
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1 - tail)
	half := t * deviation(values) * math.Sqrt(1/n+overlap)
	return Interval{centre, centre - half, centre + half}
}

// overlap is the scored rows over the training rows. The training rows
// themselves, when they are what is scored, need no correction.
func (p Part) overlap(parts mlp.Parts) float64 {
	if p == Test {
		return float64(parts.Test) / float64(parts.Train)
	}
	return float64(parts.Holdout) / float64(parts.Train)
}

func (i Interval) within(low, high float64) Interval {
	return Interval{i.Mean, max(low, i.Low), min(high, i.High)}
}

// meanAtBest is the mean of the runs' scores at their best epochs.
func (g *Group) meanAtBest(p Part) Interval {
	return correctedInterval(g.sample(atBest(p)), p.overlap(g.parts)).within(g.metric.Range())
}

// pairedDifference is b's score less a's, over the trials that both have.
func pairedDifference(p Part, a *Group, ofA measure, b *Group, ofB measure) Interval {
	var differences []float64
	for _, run := range a.counted {
		if other := b.trial(run.Trial); other != nil {
			if d := ofB(other) - ofA(run); !math.IsNaN(d) {
				differences = append(differences, d)
			}
		}
	}
	low, high := a.metric.Range()
	return correctedInterval(differences, p.overlap(a.parts)).within(low-high, high-low)
}

// Significant rounds to so many significant digits.
func Significant(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // FormatFloat's output always parses
	return rounded
}
