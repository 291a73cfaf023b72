package sweep

import (
	"maps"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/study"
)

const (
	// firstLength is the epochs of a search's first round.
	firstLength = 4
	// firstReach is how many rates on each side of the likely one are in that round.
	firstReach = 4
	// widening is how many new rates are tried at once, when the best is the largest or the smallest so far.
	widening = 2
	// A rate is dropped once it needs more than mostLag times the leader's epochs for the same score.
	mostLag = 3
)

// rateSearch looks for the best rate of one data set, family and batch size. Rates are indices into plan.SearchedRates.
//
// It trains the rates that may still win to a length. Then it brings the leader's neighbours to
// that length too, and follows the lead if it moves. Only then does it double the length.
type rateSearch struct {
	likely int
	metric metric.Metric
	// target is the score to reach in the fewest epochs. With a perfect target, the search is for the best score.
	target float64
	// length is the epochs of the rates that are still in, and limit the most that it may be.
	length, limit int
	// keepAll is for a rate that follows a schedule, whose early epochs say little of its last.
	keepAll bool
	// asked has the epochs that each rate that was tried has been asked to train.
	asked map[int]int
}

// meanCurve gives a rate's mean hold-out curve, as far as it was asked to train.
type meanCurve func(rate int) metric.Curve

func newRateSearch(p *plan.Point) *rateSearch {
	return &rateSearch{likely: p.LikelyRate(), metric: metric.Of(p.Setting), length: firstLength + p.Warmup, keepAll: p.Schedule != "", asked: map[int]int{}}
}

// aim sets the target and the most epochs. Neither the limit nor what was trained may shrink.
func (s *rateSearch) aim(target float64, limit int) { s.target, s.limit = target, limit }

// next returns the rates that must train further, and notes their new lengths in asked. It returns none once the search is over.
func (s *rateSearch) next(curve meanCurve) (rates []int) {
	ask := func(from, to, epochs int) {
		for rate := max(0, from); rate <= min(to, len(plan.SearchedRates)-1); rate++ {
			if s.asked[rate] < epochs {
				s.asked[rate], rates = epochs, append(rates, rate)
			}
		}
	}
	if s.length = min(s.length, s.limit); len(s.asked) == 0 {
		ask(s.likely-firstReach, s.likely+firstReach, s.length)
		return rates
	}
	tried := slices.Sorted(maps.Keys(s.asked))
	smallest, largest := tried[0], tried[len(tried)-1]
	leader, best := s.best(curve)
	if leader < 0 { // every rate diverged at once
		ask(smallest-2*firstReach, smallest-1, s.length)
		return rates
	}

	enough, peak := s.length, curve(leader).Peak().Value
	if best.Reached {
		enough = best.Epoch
	}
	// Rates that are far too large or small all score as a constant guess does, so a tie shows no direction.
	for _, rate := range tried {
		if rate != leader && (best.Reached || curve(rate).Peak().Value != peak) {
			continue
		}
		ask(rate-1, rate+1, enough)
		if rate == smallest {
			ask(rate-widening, rate, enough)
		}
		if rate == largest {
			ask(rate, rate+widening, enough)
		}
	}
	switch {
	case len(rates) > 0:
	case best.Reached && s.target != s.metric.Perfect():
		// Some trials are slower than the mean, and an interval over trials needs their curves too.
		ask(leader, leader, min(s.limit, 2*best.Epoch+2))
	case !best.Reached && s.length < s.limit:
		before := s.length
		leaderEarlier := curve(leader).Through(before / mostLag).Peak().Value
		s.length = min(2*before, s.limit)
		for _, rate := range tried {
			if s.asked[rate] >= before && (s.keepAll || !s.metric.Better(leaderEarlier, curve(rate).Peak().Value)) {
				ask(rate, rate, s.length)
			}
		}
		ask(leader-1, leader+1, s.length)
	}
	return rates
}

// best returns the leading rate, or -1 if no rate has a usable epoch.
func (s *rateSearch) best(curve meanCurve) (leader int, best study.SafeRate) {
	var curves []study.Curve
	for _, rate := range slices.Sorted(maps.Keys(s.asked)) {
		curves = append(curves, study.Curve{Rate: plan.SearchedRates[rate], Curve: curve(rate)})
	}
	best = study.SafeRateOf(curves, s.target)
	return slices.Index(plan.SearchedRates, best.Rate), best
}
