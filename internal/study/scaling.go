package study

import (
	"math"
	"slices"
)

const (
	// A size that gets to the target within easyPoints scoring points is left out of the fit: they are too coarse to time it.
	easyPoints = 2
	// MinFittedSizes is the fewest sizes that can test a model with two parameters.
	MinFittedSizes = 3
	// MinScalingTrials is the fewest trials whose resamples give an interval.
	MinScalingTrials = 3
	// maxMisfit is the factor by which a size's updates may differ from the model's.
	// Neighbouring rates differ by as much, so a smaller misfit may be the search's own.
	maxMisfit = 2
)

// Scaling fits updates = Least × (1 + Critical / batch) to the updates that a family's batch sizes
// need to reach the target, each at its best rate (McCandlish et al. 2018).
type Scaling struct {
	Sizes []ScalingSize // rising
	// Least and Critical are NaN with fewer than MinFittedSizes sizes in the fit.
	Least, Critical float64
	// Bound says that Critical lies outside the fitted sizes, so that only Nearest of them is known to be a limit.
	Bound   Bound
	Nearest int
	// Low and High bound a 95% bootstrap interval for Critical. They are NaN with too few Trials, or if many resamples have no fit.
	Low, High float64
	Trials    int
	// Misfit is the largest factor between a fitted size's updates and the model's, which is at the size Worst.
	Misfit float64
	Worst  int
}

// ScalingSize is one batch size at its best rate.
type ScalingSize struct {
	Batch int
	Rate  float64
	// These are the work to the target, and NaN if it was never reached. Outside a ladder they are interpolated between epochs.
	Points, Epochs, Updates, Presentations, Operations float64
	// Only a ladder gives the rest. Low and High bound a 95% interval for the updates, and may be NaN. Rates are rising.
	Low, High float64
	Rates     []RateCost
}

// Reached reports whether the size got to the target.
func (s ScalingSize) Reached() bool { return !math.IsNaN(s.Points) }

// TooEasy reports whether it got there too soon to be measured.
func (s ScalingSize) TooEasy() bool { return s.Points <= easyPoints }

// Fitted reports whether the fit uses the size.
func (s ScalingSize) Fitted() bool { return s.Points > easyPoints }

// Updates is what the model gives for a batch size.
func (s *Scaling) Updates(batch float64) float64 { return s.Least * (1 + s.Critical/batch) }

// FitsBadly reports whether some size is far from the model.
func (s *Scaling) FitsBadly() bool { return s.Misfit > maxMisfit }

func fitAfterSearch(bySize [][]*Group, target float64, seed uint64) *Scaling {
	var sizes []ScalingSize
	var fitted []*Group
	for _, groups := range bySize {
		best := SafeRateOf(curvesOf(groups), target)
		size := groups[best.index].toTarget(groups[best.index].holdout, target)
		if size.Rate = best.Rate; size.Fitted() {
			fitted = append(fitted, groups[best.index])
		}
		sizes = append(sizes, size)
	}
	s := fitSizes(sizes)
	if !math.IsNaN(s.Critical) {
		s.Trials = len(sharedTrials(fitted))
		s.Low, s.High = criticalInterval(fitted, target, seed)
	}
	return s
}

// fitSizes leaves out the interval.
func fitSizes(sizes []ScalingSize) *Scaling {
	s := &Scaling{Sizes: sizes, Low: math.NaN(), High: math.NaN(), Misfit: math.NaN()}
	fitted := slices.DeleteFunc(slices.Clone(sizes), func(size ScalingSize) bool { return !size.Fitted() })
	if s.Least, s.Critical = fitScaling(fitted); math.IsNaN(s.Critical) {
		return s
	}
	if smallest := fitted[0].Batch; s.Critical < float64(smallest) {
		s.Bound, s.Nearest = Upper, smallest
	} else if largest := fitted[len(fitted)-1].Batch; s.Critical > float64(largest) {
		s.Bound, s.Nearest = Lower, largest
	}
	s.Misfit = 0
	for _, size := range fitted {
		times := size.Updates / s.Updates(float64(size.Batch))
		if misfit := max(times, 1/times); misfit > s.Misfit {
			s.Misfit, s.Worst = misfit, size.Batch
		}
	}
	return s
}

// toTarget is the group's work until a mean curve of its trials gets to the target.
func (g *Group) toTarget(c Curve, target float64) ScalingSize {
	epochs := c.ReachBetween(target)
	size := ScalingSize{Batch: g.Batch, Rate: g.Rate, Points: epochs, Epochs: epochs, Updates: epochs, Presentations: epochs, Operations: epochs}
	if math.IsNaN(epochs) {
		return size
	}
	whole, share := math.Modf(epochs)
	before, after := g.work(int(whole)), g.work(int(whole)+1)
	between := func(before, after int64) float64 { return float64(before) + float64(share*float64(after-before)) }
	size.Updates, size.Presentations = between(before.Updates, after.Updates), between(before.Presentations, after.Presentations)
	size.Operations = between(before.Operations, after.Operations)
	return size
}

// criticalInterval fits each resample at the same rates, with the sizes that reach the target in it.
func criticalInterval(fitted []*Group, target float64, seed uint64) (low, high float64) {
	criticals := bootstrap(fitted, seed, MinScalingTrials, func(curves []Curve) float64 {
		var sizes []ScalingSize
		for i, g := range fitted {
			if size := g.toTarget(curves[i], target); size.Reached() {
				sizes = append(sizes, size)
			}
		}
		_, critical := fitScaling(sizes)
		return critical
	})
	if criticals = slices.DeleteFunc(criticals, math.IsNaN); len(criticals) < resamples*3/4 {
		return math.NaN(), math.NaN()
	}
	return percentiles(criticals)
}

// fitScaling is least squares on the logarithm of the updates. Given the critical size, the best least has a closed
// form, so it scans critical sizes, more finely each time, from a sixteenth of the smallest size to 16 times the largest.
func fitScaling(sizes []ScalingSize) (least, critical float64) {
	const reach, steps, scans = 16, 16, 6
	if len(sizes) < MinFittedSizes {
		return math.NaN(), math.NaN()
	}
	logLeasts := make([]float64, len(sizes))
	spread := func(logCritical float64) float64 {
		for i, size := range sizes {
			logLeasts[i] = math.Log(size.Updates / (1 + math.Exp(logCritical)/float64(size.Batch)))
		}
		return deviation(logLeasts)
	}
	from, to := math.Log(float64(sizes[0].Batch)/reach), math.Log(float64(sizes[len(sizes)-1].Batch)*reach)
	best, leastSpread := from, math.Inf(1)
	for range scans {
		step := (to - from) / steps
		for i := range steps + 1 {
			at := from + float64(float64(i)*step)
			if s := spread(at); s < leastSpread {
				best, leastSpread = at, s
			}
		}
		from, to = max(from, best-step), min(to, best+step)
	}
	spread(best)
	return math.Exp(mean(logLeasts)), math.Exp(best)
}
