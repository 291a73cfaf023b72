package study

import (
	"math"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	resamples = 1000
	// maxWorkers bounds memory, since each has its own copy of the mean curves.
	maxWorkers = 8
)

// bootstrap draws trials with replacement, the same ones for every setting, and gives the figure of
// each draw's mean curves. It returns nothing if the settings share fewer than minTrials.
func bootstrap[Figure any](groups []*Group, seed uint64, minTrials int, figure func([]Curve) Figure) []Figure {
	trials := sharedTrials(groups)
	if len(trials) < minTrials {
		return nil
	}
	holdouts := make([][]totals, len(groups))
	for i, g := range groups {
		for _, trial := range trials {
			holdouts[i] = append(holdouts[i], g.trial(trial).holdout)
		}
	}
	figures := make([]Figure, resamples)
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	var done sync.WaitGroup
	for first := range workers {
		done.Go(func() {
			curves := curvesOf(groups)
			for i := range curves {
				curves[i].Values = slices.Clone(curves[i].Values)
			}
			for r := first; r < resamples; r += workers {
				times := drawTrials(seed, r, len(trials))
				for i, g := range groups {
					weightedMean(curves[i].Values, g.divisor(Holdout), holdouts[i], times)
				}
				figures[r] = figure(curves)
			}
		})
	}
	done.Wait()
	return figures
}

// drawTrials says how many times a resample takes each trial.
func drawTrials(seed uint64, resample, trials int) []float64 {
	stream := mlp.Stream(mlp.Stream(^seed).At(uint64(resample)))
	times := make([]float64, trials)
	for i := range trials {
		times[stream.Below(uint64(i), trials)]++
	}
	return times
}

func sharedTrials(groups []*Group) []int {
	var trials []int
	for _, run := range groups[0].counted {
		if !slices.ContainsFunc(groups, func(g *Group) bool { return g.trial(run.Trial) == nil }) {
			trials = append(trials, run.Trial)
		}
	}
	return trials
}

// percentiles bounds the middle 95% of the ratios that are numbers.
func percentiles(ratios []float64) (low, high float64) {
	ratios = slices.DeleteFunc(ratios, math.IsNaN)
	if len(ratios) == 0 {
		return math.NaN(), math.NaN()
	}
	slices.Sort(ratios)
	return stat.Quantile(tail, stat.Empirical, ratios, nil), stat.Quantile(1-tail, stat.Empirical, ratios, nil)
}
