package study

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Contrast compares full batch with on-line training within one family.
type Contrast struct {
	Setting       mlp.Setting // one of the family's
	Family        string
	Online, Batch Method
	// Difference is batch's peak less on-line's, and TestDifference the same for those two settings' test accuracies.
	Difference, TestDifference Interval
	// Either measures both methods against the higher of their peaks. Own measures each against its own peak.
	Either, Own SlowDownInterval
}

// Method is on-line or full-batch training at each of its rates.
type Method struct {
	Rates []*Result
	// Peak and Test are the accuracies of the rate with the highest peak.
	Peak, Test float64
}

// SlowDownInterval is a slow-down of full batch against on-line, with a 95% bootstrap interval for Times.
type SlowDownInterval struct {
	SlowDown
	Low, High float64
}

func contrast(f *Family, seed uint64) *Contrast {
	parts := f.Groups[0].parts
	online, batch := f.withBatch(1), f.withBatch(parts.Train)
	if len(online) == 0 || len(batch) == 0 || parts.Train == 1 {
		return nil
	}
	unknown := Interval{math.NaN(), math.NaN(), math.NaN()}
	c := &Contrast{Setting: online[0].result.Setting, Family: f.Label, Difference: unknown, TestDifference: unknown}
	var a, b *Group
	c.Online, a = method(online)
	c.Batch, b = method(batch)
	if a != nil && b != nil {
		c.Difference = pairedDifference(Holdout, a, a.holdoutAt(a.result.Peak.Epoch), b, b.holdoutAt(b.result.Peak.Epoch))
		c.TestDifference = pairedDifference(Test, a, a.atBest(Test), b, b.atBest(Test))
		// The pairs' means differ from these only where one side has trials that the other lacks.
		c.Difference.Mean, c.TestDifference.Mean = c.Batch.Peak-c.Online.Peak, c.Batch.Test-c.Online.Test
	}

	either, ownOnline, ownBatch := safeLevels(curvesOf(online), curvesOf(batch))
	c.Either.SlowDown = slowDown(curvesOf(online), curvesOf(batch), either, either)
	c.Own.SlowDown = slowDown(curvesOf(online), curvesOf(batch), ownOnline, ownBatch)
	eitherRatios, ownRatios := bootstrap(online, batch, seed)
	c.Either.Low, c.Either.High = percentiles(eitherRatios)
	c.Own.Low, c.Own.High = percentiles(ownRatios)
	return c
}

// method also returns the most accurate of the groups, or nil if none has a peak.
func method(groups []*Group) (Method, *Group) {
	m := Method{Peak: math.NaN(), Test: math.NaN()}
	for _, g := range groups {
		m.Rates = append(m.Rates, g.result)
	}
	i, peak := mostAccurate(curvesOf(groups))
	if i < 0 {
		return m, nil
	}
	m.Peak, m.Test = peak.Accuracy, groups[i].result.Test.Mean
	return m, groups[i]
}

// Peak is the higher of the two methods' peaks.
func (c *Contrast) Peak() float64 { return higher(c.Online.Peak, c.Batch.Peak) }

func safeLevels(online, batch []curve) (either, ownOnline, ownBatch float64) {
	ownOnline, ownBatch = safeBelow(highestPeak(online)), safeBelow(highestPeak(batch))
	return higher(ownOnline, ownBatch), ownOnline, ownBatch
}

// higher is max, but ignores a NaN.
func higher(a, b float64) float64 {
	if math.IsNaN(a) || b > a {
		return b
	}
	return a
}
