package sweep

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/study"
)

const (
	// firstUpdates is the length of a race's first round, if no other size has been measured. Each round is longer by half.
	firstUpdates = 16
	// A size is given up after patienceFactor times the work that its neighbour needed, but not before these many updates or presentations.
	patienceFactor, leastUpdates, leastPresentations = 5, 100, 20_000
	// With no neighbour, a plateau ends the race. The pilot may find one after pilotUpdates. A curve may rest for a
	// while before it climbs, so one that is still at chance, or short of the user's target, gets patientUpdates.
	pilotUpdates, patientUpdates = 256, 2000
	// The pilot is on a plateau once doubling the updates adds less than this share to its gain on chance.
	plateauShare = 0.02
	// The pilot's target lies this far on the way from chance to its peak.
	targetShare = 0.95
)

// farSmallerRates are a 100th, a 1,000th and a 10,000th of a rate, in steps of plan.SearchedRates.
var farSmallerRates = []int{6, 9, 12}

// race finds the rate at which a batch size reaches a target in the fewest updates. It returns nil if the budget does not allow that.
// A guide, if there is one, is the nearest of the measured sizes.
func (l *ladder) race(r *rung, target float64, guide *study.ScalingSize, measured []study.ScalingSize, ceiling float64) *study.Course {
	if !r.Search {
		if r.tried = l.trainListed(r.listed); r.tried == nil {
			return nil
		}
		return r.leader(target).course
	}
	line := r.Timeline(l.task.Parts)
	rate, updates, last := r.LikelyRate(), float64(firstUpdates), r.PointAfterEpochs(r.Limit)
	if guide != nil {
		var most float64
		rate, updates, most = r.firstGuess(guide, measured)
		last = min(last, line.PointAfterUpdates(int64(most)))
	}
	for ; ; updates *= 1.5 {
		until := min(last, line.PointAfterUpdates(int64(math.Ceil(updates))))
		if len(r.tried) == 0 && !l.try(r, rate, rate, until, ceiling) || !l.bracket(r, target, until, ceiling) {
			return nil
		}
		if guide == nil && updates >= pilotUpdates/4 && !l.beatsChance(r.leader(target).course.Best(), 3) {
			// On unscaled inputs all the usual rates may kill the units, without diverging.
			for _, steps := range farSmallerRates {
				if !l.try(r, rate-steps, rate-steps, until, ceiling) {
					return nil
				}
			}
			if !l.bracket(r, target, until, ceiling) {
				return nil
			}
		}
		leader := r.leader(target)
		if reached := leader.course.Reach(target); reached > 0 {
			// Some trials are slower than the mean, and the intervals need their curves. Without the budget they do without.
			further := min(r.PointAfterEpochs(r.Limit), line.PointAfterUpdates(2+line.Updates(reached)*3/2))
			if l.record.Trials >= study.MinScalingTrials {
				l.train(ceiling, Goal{leader.Point, further})
			}
			return r.leader(target).course
		}
		if until == last || guide == nil && l.onPlateau(r, target, until) {
			return leader.course
		}
	}
}

// firstGuess gives the rate with which to start, the updates of the first round, and the most that are worth training.
func (r *rung) firstGuess(guide *study.ScalingSize, measured []study.ScalingSize) (rate int, first, most float64) {
	larger := float64(r.Batch) / float64(guide.Batch)
	// Under the critical size the best rate grows as the batch does for plain descent, and as its root for Adam. Over it, it stays.
	growth := math.Sqrt(larger)
	if larger > 1 && guide.Presentations > study.MostWaste*study.FewestPresentations(measured) {
		growth = 1
	} else if r.Algorithm == api.Backprop && larger < 1 {
		growth = larger
	}
	if r.Algorithm == api.Backprop && r.Gradient == api.Sum {
		growth /= larger
	}
	first, most = 0.7*guide.Updates/larger, max(patienceFactor*guide.Updates, leastUpdates)
	if larger < 1 {
		most = max(patienceFactor*guide.Presentations, leastPresentations) / float64(r.Batch)
	}
	return plan.NearestRate(guide.Rate * growth), first, most
}

// leader is, on a tie, the rate that began first.
func (r *rung) leader(target float64) *entrant {
	return slices.MinFunc(r.tried, func(a, b *entrant) int { return study.LeaderFirst(a.course, b.course, target) })
}

// try trains the rates from one index of plan.SearchedRates to another.
func (l *ladder) try(r *rung, from, to, until int, ceiling float64) bool {
	var goals []Goal
	for _, rate := range plan.SearchedRates[max(0, from):min(max(1, to+1), len(plan.SearchedRates))] {
		p := r.AtRate(rate)
		p.Epochs = 0 // no length was asked for, so none is short
		goals = append(goals, Goal{p, until})
	}
	entrants := l.train(ceiling, goals...)
	for _, e := range entrants {
		if !slices.Contains(r.tried, e) {
			r.tried = append(r.tried, e)
		}
	}
	return entrants != nil
}

// bracket trains the leader up to a point, and then its neighbours, but never past the leader's arrival at the target. It follows the lead until that stays put.
func (l *ladder) bracket(r *rung, target float64, until int, ceiling float64) bool {
	for {
		leader, before := r.leader(target), l.rounds
		rate, enough, reach := slices.Index(plan.SearchedRates, leader.Rate), cmp.Or(leader.course.Reach(target), until), 1
		if leader.until < enough {
			reach = 0
		} else if !l.beatsChance(leader.course.Best(), 0) { // rates that all fail show no direction, so look further
			reach = 3
		}
		if !l.try(r, rate-reach, rate+reach, enough, ceiling) {
			return false
		}
		if l.rounds == before && r.leader(target) == leader {
			return true
		}
	}
}

// onPlateau looks at what the last doubling of the updates has gained. At that pace, a target must be within four more.
func (l *ladder) onPlateau(r *rung, target float64, until int) bool {
	line, m := r.Timeline(l.task.Parts), l.Metric
	updates := line.Updates(until)
	before, now := m.Failed(), m.Failed()
	for _, e := range r.tried {
		before, now = m.Best(before, e.course.BestThrough(line.PointAfterUpdates(updates/2))), m.Best(now, e.course.BestThrough(until))
	}
	switch gained := m.Gain(before, now); {
	case target != m.Perfect() || l.record.Climbs != nil:
		return updates >= patientUpdates && 4*gained < m.Gain(now, target)
	case !l.beatsChance(now, 3):
		return updates >= patientUpdates
	default:
		return updates >= pilotUpdates && gained < plateauShare*m.Gain(l.Chance, now)
	}
}

// noise is roughly the standard error of a mean score over some trials of a setting.
func (l *ladder) noise(score float64, s mlp.Setting, trials int) float64 {
	scored, _ := s.ScoredRows(l.task.Parts)
	variance := score * (1 - score)
	if l.Metric == metric.Loss {
		variance = score * l.Chance
	}
	return math.Sqrt(variance / float64(min(scored*trials, l.task.Parts.Rows())))
}

// beatsChance reports whether a score does so by so many standard errors.
func (l *ladder) beatsChance(score, errors float64) bool {
	return l.Metric.Gain(l.Chance, score) > metric.Tolerance+float64(errors*l.noise(score, l.record.Family, l.record.Trials))
}

// pilot races the starting size for the best score, and sets a target that the other sizes can reach too.
// If its epochs end while it is at chance, a smaller size takes over.
func (l *ladder) pilot() {
	var r *rung
	m := l.Metric
	l.stage = l.record.Dataset + ", pilot"
	for _, r = range slices.Backward(l.rungs[:l.start+1]) {
		leader := l.race(r, m.Perfect(), nil, nil, pilotShare*l.Budget)
		if l.record.PilotCut = leader == nil; leader == nil || l.beatsChance(leader.Best(), 3) || !r.endedByEpochs() {
			break
		}
	}
	l.record.Piloted, l.pilotTarget = true, math.NaN()
	if len(r.tried) == 0 {
		return
	}
	// The peak is the best of many noisy points. So it must be far from chance, and the target keeps a standard error away from what was held.
	if best := r.leader(m.Perfect()).course; l.beatsChance(best.Best(), 3) {
		peak, held := best.Best(), best.Held()
		if math.IsNaN(held) {
			held = peak
		}
		nearPeak := m.Worsen(peak, float64((1-targetShare)*m.Gain(l.Chance, peak)))
		target := slices.MaxFunc([]float64{nearPeak, m.Worsen(held, l.noise(held, l.record.Family, l.record.Trials))}, m.BetterFirst)
		target = study.Significant(target, 3)
		if !l.beatsChance(target, 0) || m.Better(target, peak) { // the margin or the rounding has spoilt it
			target = (l.Chance + peak) / 2
		}
		l.pilotTarget = target
	}
}

// sharedTarget is the easiest that a peer's pilot has set, so that each family can reach it. There is none if no pilot learnt anything.
func (l *ladder) sharedTarget() (targets []float64) {
	for _, peer := range *l.peers {
		if !math.IsNaN(peer.pilotTarget) && (targets == nil || l.Metric.Better(targets[0], peer.pilotTarget)) {
			targets = []float64{peer.pilotTarget}
		}
	}
	return targets
}
