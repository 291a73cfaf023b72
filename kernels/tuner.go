package kernels

import (
	"context"
	"errors"
	"math/bits"
	"slices"
	"sync"
	"time"
)

// budget keeps tuning to a tenth of the training time.
type budget struct {
	// trained is what the training so far would have taken with no tuning.
	trained time.Duration
	// spent is the time of the challengers' builds, self-tests and contests.
	spent        time.Duration
	longestBuild time.Duration
}

const (
	tuningShare = 10
	// A build that came from the driver's own cache says nothing of the next, so none is expected to take less than this.
	usualBuild   = 3 * time.Second
	usualContest = 2 * roundsInASweep * burstTime
)

// remaining is what may still be spent, if the training is expected to go on for so long.
func (b budget) remaining(left time.Duration) time.Duration {
	return (b.trained+left)/tuningShare - b.spent
}

func (b budget) affordsChallenger(left time.Duration) bool {
	return b.remaining(left) >= max(b.longestBuild, usualBuild)+usualContest
}

// sizeClass is the rough number of runs that variants are tuned for: 1 to 3, 4 to 15, 16 to 63, and so on.
type sizeClass int

func classOf(runs int) sizeClass { return sizeClass((bits.Len(uint(runs)) - 1) / 2) }

// variantSource is what a tuner needs of a device and its cache, for one shape.
type variantSource interface {
	// recall returns what the cache holds for a class.
	recall(sizeClass) (record, bool)
	// remember stores a record, and reports whether it could.
	remember(sizeClass, record) bool
	// rememberSpeeds stores what was measured, in place of what the cache holds for those classes.
	rememberSpeeds(map[sizeClass]packSpeed)
	// buildFirst builds the recalled variant, if there is one, and failing that the first candidates that pass.
	buildFirst(runs int, recalled *record) *task[*builtVariant]
	// challengers lists the candidates that may replace a part of a variant, in the order to try them.
	challengers(holder variant, runs int) []candidate
	buildChallenger(holder variant, c candidate) *task[*builtVariant]
}

// tuner finds the quickest variants for one shape while its runs train. It reads
// no clock and launches nothing: waves ask it what to do, and tell it what they timed.
type tuner struct {
	source variantSource
	fixed  bool // it keeps the first variant that passes, and does not read the cache

	mutex    sync.Mutex
	budget   budget
	searches map[sizeClass]*search
	speeds   map[sizeClass]packSpeed
	// latest is the variant that a class borrows until it has its own.
	latest *builtVariant
}

func newTuner(source variantSource, fixed bool) *tuner {
	return &tuner{source: source, fixed: fixed, searches: map[sizeClass]*search{}, speeds: map[sizeClass]packSpeed{}}
}

// search is the state of the tuning for one class. It is kept from one wave to the next.
type search struct {
	class    sizeClass
	recalled *record
	// first builds the class's own first variant. It is nil if the class has only borrowed one.
	first *task[*builtVariant]
	best  *builtVariant
	// adopted says that first has ended, and best has been set from it.
	adopted bool

	tried   []string    // the ids of the candidates that have had their chance
	untried []candidate // nil until it is needed

	// A challenger is first built, then in a contest, which one wave at a time may borrow.
	challenger candidate
	building   *task[*builtVariant]
	contest    *contest
	lent       bool

	usedRecalled, stored bool
}

// searchFor must be called with the mutex held.
func (t *tuner) searchFor(runs int) *search {
	class := classOf(runs)
	if t.searches[class] != nil {
		return t.searches[class]
	}
	s := &search{class: class}
	t.searches[class] = s
	if t.fixed {
		return s
	}
	if r, there := t.source.recall(class); there {
		s.recalled, s.tried = &r, r.tried
		s.first = t.source.buildFirst(runs, &r)
	}
	return s
}

// prepare returns a variant for so many runs, and waits for its build. With mayBorrow, any variant that is built will do.
func (t *tuner) prepare(ctx context.Context, runs int, mayBorrow bool) (*builtVariant, error) {
	t.mutex.Lock()
	s := t.searchFor(runs)
	if best := t.bestOf(s); best != nil && mayBorrow {
		t.mutex.Unlock()
		return best, nil
	}
	if s.first == nil && s.best == nil {
		s.first = t.source.buildFirst(runs, nil)
	}
	first := s.first
	t.mutex.Unlock()
	if first != nil {
		if _, err := first.wait(ctx); err != nil {
			return nil, err
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.bestOf(s), nil
}

// bestOf returns the variant that a class should use now, or nil if none is built.
func (t *tuner) bestOf(s *search) *builtVariant {
	for _, other := range t.searches {
		if other.first == nil || other.adopted || !other.first.ended() {
			continue
		}
		other.adopted = true
		if p := other.first.value; other.first.err == nil && (t.latest == nil || t.latest.admits(p)) {
			other.best, t.latest = p, p
			t.budget.longestBuild = max(t.budget.longestBuild, p.took)
		}
	}
	if s.best != nil {
		return s.best
	}
	return t.latest
}

// advice is what a wave should do in its next burst.
type advice struct {
	variant *builtVariant
	// contest, unless nil, is to be timed. It is the wave's alone until it calls report.
	contest *contest
	search  *search
}

// advise is called before each burst of so many runs, whose training is expected to go on for so long.
func (t *tuner) advise(runs int, left time.Duration) advice {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	s := t.searchFor(runs)
	a := advice{variant: t.bestOf(s), search: s}
	s.usedRecalled = s.usedRecalled || s.recalled != nil && s.recalled.variant.id() == a.variant.id()
	if t.fixed || s.first != nil && !s.adopted {
		return a
	}
	if !t.stillBuilding() && s.contest == nil && t.budget.affordsChallenger(left) {
		s.best = a.variant
		t.buildNext(s, runs)
	}
	if s.contest != nil && !s.lent && t.budget.remaining(left) > 0 {
		a.contest, s.lent = s.contest, true
	}
	return a
}

// stillBuilding reports whether a challenger is being built, for any class. One that is done goes on to its contest.
func (t *tuner) stillBuilding() bool {
	for _, s := range t.searches {
		if s.building != nil && s.building.ended() {
			t.openContest(s)
		} else if s.building != nil {
			return true
		}
	}
	return false
}

func (t *tuner) buildNext(s *search, runs int) {
	if s.untried == nil {
		s.untried = t.source.challengers(s.best.variant, runs)
		s.tried = append(s.tried, s.best.variant[trainingPhase].id, s.best.variant[scoringPhase].id)
	}
	s.untried = slices.DeleteFunc(s.untried, func(c candidate) bool { return slices.Contains(s.tried, c.id) })
	if len(s.untried) > 0 {
		s.challenger = s.untried[0]
		s.building = t.source.buildChallenger(s.best.variant, s.challenger)
	}
}

// openContest follows a challenger's build. One that failed is dropped.
func (t *tuner) openContest(s *search) {
	p, err := s.building.value, s.building.err
	s.building = nil
	if p != nil {
		t.budget.spent, t.budget.longestBuild = t.budget.spent+p.took, max(t.budget.longestBuild, p.took)
	}
	if errors.Is(err, errMarked) {
		// It has not had its chance, so it is not remembered as tried.
		s.untried = s.untried[1:]
		return
	}
	if err != nil || !s.best.admits(p) {
		s.tried = append(s.tried, s.challenger.id)
		return
	}
	s.contest = &contest{challenger: p, phase: s.challenger.phase, mostRounds: roundsInASweep}
}

// report follows each burst. trained is the time that its epochs take with no tuning.
func (t *tuner) report(a advice, trained time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.budget.trained += trained
	s, c := a.search, a.contest
	if c == nil {
		return
	}
	t.budget.spent, c.spent, s.lent = t.budget.spent+c.spent, 0, false
	if !c.decided {
		return
	}
	if c.won {
		s.best, t.latest = c.challenger, c.challenger
	}
	s.contest, s.tried = nil, append(s.tried, s.challenger.id)
	s.stored = t.source.remember(s.class, record{s.best.variant, s.tried}) || s.stored
}

// count returns how many classes trained on a remembered variant, and how many have had a variant stored.
func (t *tuner) count() (remembered, tuned int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, s := range t.searches {
		remembered, tuned = remembered+flag(s.usedRecalled), tuned+flag(s.stored)
	}
	return remembered, tuned
}
