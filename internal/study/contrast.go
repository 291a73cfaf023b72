package study

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Contrast compares full batch with on-line training within one family.
type Contrast struct {
	Setting       mlp.Setting // one of the family's
	Family        string
	Online, Batch Method
	// Searched says that --rates auto ended the runs at the target. Then Either is measured at
	// the target, and the peaks, the differences and Own are not available.
	Searched bool
	// Difference is batch's peak less on-line's, and TestDifference the same for those two settings' test scores.
	Difference, TestDifference Interval
	// Either measures both methods against the better of their peaks. Own measures each against its own peak.
	Either, Own SlowDownInterval
}

// Method is on-line or full-batch training at each of its rates.
type Method struct {
	Rates []*Result
	// Peak and Test are the scores of the rate with the best peak.
	Peak, Test float64
}

// SlowDownInterval is a slow-down of full batch against on-line, with a 95% bootstrap interval for Times.
type SlowDownInterval struct {
	SlowDown
	Low, High float64
}

func contrast(family string, online, batch []*Group, o Options, seed uint64) *Contrast {
	unknown := Interval{math.NaN(), math.NaN(), math.NaN()}
	c := &Contrast{Setting: online[0].Setting, Family: family, Searched: o.Searched, Difference: unknown, TestDifference: unknown}
	var a, b *Group
	c.Online, a = bestOfRates(online)
	c.Batch, b = bestOfRates(batch)
	levels := safeLevels
	if o.Searched {
		levels = func(_, _ []Curve) (either, ownOnline, ownBatch float64) { return o.Target, math.NaN(), math.NaN() }
		c.Online.Peak, c.Online.Test, c.Batch.Peak, c.Batch.Test = math.NaN(), math.NaN(), math.NaN(), math.NaN()
	} else if a != nil && b != nil {
		c.Difference = pairedDifference(Holdout, a, holdoutAt(a.result.Peak.Epoch), b, holdoutAt(b.result.Peak.Epoch))
		c.TestDifference = pairedDifference(Test, a, atBest(Test), b, atBest(Test))
		// The pairs' means differ from these only where one side has trials that the other lacks.
		c.Difference.Mean, c.TestDifference.Mean = c.Batch.Peak-c.Online.Peak, c.Batch.Test-c.Online.Test
	}

	either, ownOnline, ownBatch := levels(curvesOf(online), curvesOf(batch))
	c.Either.SlowDown = slowDown(curvesOf(online), curvesOf(batch), either, either)
	c.Own.SlowDown = slowDown(curvesOf(online), curvesOf(batch), ownOnline, ownBatch)
	var eitherRatios, ownRatios []float64
	for _, ratios := range bootstrap(slices.Concat(online, batch), seed, 2, func(curves []Curve) [2]float64 {
		small, large := curves[:len(online)], curves[len(online):]
		level, smallLevel, largeLevel := levels(small, large)
		return [2]float64{epochRatio(SafeRateOf(small, level), SafeRateOf(large, level)), epochRatio(SafeRateOf(small, smallLevel), SafeRateOf(large, largeLevel))}
	}) {
		eitherRatios, ownRatios = append(eitherRatios, ratios[0]), append(ownRatios, ratios[1])
	}
	c.Either.Low, c.Either.High = percentiles(eitherRatios)
	c.Own.Low, c.Own.High = percentiles(ownRatios)
	return c
}

// bestOfRates also returns the group with the best peak, or nil if none has a peak.
func bestOfRates(groups []*Group) (Method, *Group) {
	i, peak := bestPeak(curvesOf(groups))
	if i < 0 {
		return Method{resultsOf(groups), math.NaN(), math.NaN()}, nil
	}
	return Method{resultsOf(groups), peak.Value, groups[i].result.Test.Mean}, groups[i]
}

func safeLevels(online, batch []Curve) (either, ownOnline, ownBatch float64) {
	ownOnline, ownBatch = safeAmong(online), safeAmong(batch)
	return online[0].Metric.Best(ownOnline, ownBatch), ownOnline, ownBatch
}
