package kernels

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// madeUp is a device and its cache, on a simulated clock. Its candidates are for training, and are named by their index.
type madeUp struct {
	// epochs has each candidate's time for an epoch. A candidate with 0 fails to build, and one with less is inexact.
	epochs    []time.Duration
	buildTime time.Duration
	noise     float64
	random    *rand.Rand

	records map[sizeClass]record
	built   []string
	clock   time.Duration
}

func newMadeUp(epochs ...time.Duration) *madeUp {
	return &madeUp{epochs: epochs, buildTime: 2 * time.Second, noise: 0.03, random: rand.New(rand.NewPCG(1, 2)), records: map[sizeClass]record{}}
}

func (m *madeUp) recall(class sizeClass) (record, bool) {
	r, there := m.records[class]
	return r, there
}

func (m *madeUp) remember(class sizeClass, r record) bool {
	m.records[class] = record{r.variant, slices.Clone(r.tried)}
	return true
}

func (m *madeUp) rememberSpeeds(map[sizeClass]packSpeed) {}

func (m *madeUp) challengers(variant, int) (list []candidate) {
	for i := range m.epochs {
		list = append(list, candidate{id: fmt.Sprint(i), runs: i})
	}
	return list
}

func done(p *builtVariant, err error) *task[*builtVariant] {
	t := &task[*builtVariant]{owner: context.Background(), done: make(chan struct{}), value: p, err: err}
	close(t.done)
	return t
}

func (m *madeUp) buildFirst(_ int, recalled *record) *task[*builtVariant] {
	if recalled != nil {
		return done(&builtVariant{variant: recalled.variant}, nil)
	}
	return done(&builtVariant{variant: variant{m.challengers(variant{}, 0)[0]}, took: m.buildTime}, nil)
}

// buildChallenger stops the training meanwhile, which is the worst that a driver can do.
func (m *madeUp) buildChallenger(holder variant, c candidate) *task[*builtVariant] {
	m.built, m.clock = append(m.built, c.id), m.clock+m.buildTime
	p := &builtVariant{variant: holder.with(c), took: m.buildTime}
	switch {
	case m.epochOf(p) == 0:
		return done(p, errors.New("the compiler refused"))
	case m.epochOf(p) < 0:
		p.exactness = exactness{inOrdinaryRuns, "it rounds otherwise"}
	}
	return done(p, nil)
}

func (m *madeUp) epochOf(p *builtVariant) time.Duration {
	return m.epochs[p.variant[trainingPhase].runs]
}

func (m *madeUp) jittered(d time.Duration) time.Duration {
	return time.Duration(float64(d) * math.Exp(m.noise*m.random.NormFloat64()))
}

// train is a wave that trains some of the epochs that are left, one in each burst. It returns the candidate that it ends on.
func (m *madeUp) train(t *testing.T, tuner *tuner, runs, epochs, left int) (last string) {
	t.Helper()
	best, err := tuner.prepare(t.Context(), runs, true)
	if err != nil {
		t.Fatal(err)
	}
	for ; epochs > 0; epochs, left = epochs-1, left-1 {
		a := tuner.advise(runs, time.Duration(left)*m.epochOf(best))
		best = a.variant
		working := best
		if a.contest != nil && a.contest.challengersTurn() {
			working = a.contest.challenger
		}
		took := m.jittered(m.epochOf(working))
		if m.clock += took; a.contest != nil {
			a.contest.timed(runs, 1, true, took)
		}
		tuner.report(a, m.epochOf(best))
	}
	return best.variant[trainingPhase].id
}

const ms = time.Millisecond

func TestTheTunerKeepsTheQuickestExactCandidate(t *testing.T) {
	m := newMadeUp(50*ms, 0, 40*ms, 400*ms, -ms, 30*ms, 45*ms)
	first := newTuner(m, false)
	if got := m.train(t, first, 40, 20_000, 20_000); got != "5" || !slices.Equal(m.built, []string{"1", "2", "3", "4", "5", "6"}) {
		t.Fatalf("it ends on candidate %s, having built %v", got, m.built)
	}
	if remembered, tuned := first.count(); remembered != 0 || tuned != 1 {
		t.Errorf("%d variants were remembered, and %d tuned", remembered, tuned)
	}

	m.built = nil
	second := newTuner(m, false)
	if got := m.train(t, second, 60, 1, 20_000); got != "5" || m.built != nil {
		t.Errorf("the next sweep starts on candidate %s, and builds %v", got, m.built)
	}
	if remembered, tuned := second.count(); remembered != 1 || tuned != 0 {
		t.Errorf("the next sweep has %d variants remembered, and %d tuned", remembered, tuned)
	}
	if got := m.train(t, newTuner(m, false), 1000, 1, 1); got != "0" {
		t.Errorf("a far larger pack starts on candidate %s", got)
	}
	if got := m.train(t, newTuner(m, true), 40, 1000, 20_000); got != "0" || m.built != nil {
		t.Errorf("a fixed trainer uses candidate %s, and builds %v", got, m.built)
	}
}

func TestTuningTakesAtMostATenth(t *testing.T) {
	for _, buildTime := range []time.Duration{10 * ms, 2 * time.Second, 20 * time.Second} {
		for _, epochs := range []int{10, 500, 1000, 3000, 10_000} {
			m := newMadeUp(append([]time.Duration{50 * ms}, slices.Repeat([]time.Duration{90 * ms, 0, 600 * ms, 51 * ms}, 10)...)...)
			m.buildTime, m.noise = buildTime, 0
			// Runs end as the training goes on, so it passes through three classes.
			tuner := newTuner(m, false)
			for i, runs := range []int{40, 10, 2, 2} {
				m.train(t, tuner, runs, epochs/4, epochs-i*epochs/4)
			}
			if untuned := time.Duration(epochs) * 50 * ms; m.clock > untuned*11/10 || epochs == 10_000 && len(m.built) < 2 {
				t.Errorf("with builds of %v, %v of training took %v, and tried %d candidates", buildTime, untuned, m.clock, len(m.built))
			}
		}
	}
}

func TestASearchOutlastsItsWavesAndItsSweep(t *testing.T) {
	m := newMadeUp(50*ms, 45*ms, 40*ms, 35*ms, 30*ms)
	tuner, got := newTuner(m, false), ""
	for left := 1000; left > 0; left -= 2 { // each wave is too short for a contest
		got = m.train(t, tuner, 40, 2, left)
	}
	if got != "1" || len(m.built) != 1 {
		t.Fatalf("a sweep with time for one challenger ends on candidate %s, having built %v", got, m.built)
	}
	if got := m.train(t, newTuner(m, false), 40, 10_000, 10_000); got != "4" || len(m.built) != 4 {
		t.Errorf("the next sweep ends on candidate %s, and the two built %v", got, m.built)
	}
}

func TestAnotherNumberOfRunsBorrowsTheBuiltVariant(t *testing.T) {
	m := newMadeUp(50*ms, 40*ms)
	tuner := newTuner(m, false)
	prepared, _ := tuner.prepare(t.Context(), 40, false)
	if borrowed, err := tuner.prepare(t.Context(), 1000, true); err != nil || borrowed != prepared {
		t.Errorf("1,000 runs wait for a build of their own (%v)", err)
	}
}

func TestOneWaveAtATimeHasTheContest(t *testing.T) {
	m := newMadeUp(50*ms, 40*ms)
	tuner := newTuner(m, false)
	m.train(t, tuner, 40, 1, 10_000)
	first, second := tuner.advise(40, time.Hour), tuner.advise(40, time.Hour)
	if first.contest == nil || second.contest != nil {
		t.Fatalf("the contests are %v and %v", first.contest, second.contest)
	}
	if tuner.report(first, 0); tuner.advise(40, time.Hour).contest == nil {
		t.Error("the contest was not given back")
	}
}

func TestContestsSeeThroughNoise(t *testing.T) {
	for _, c := range []struct {
		share, noise        float64
		rounds              int
		leastWins, mostWins int // of 1,000
	}{
		{1, 0.01, roundsInASweep, 0, 10},
		{1, 0.1, roundsInASweep, 0, 80},
		{1.1, 0.1, roundsInASweep, 0, 5},
		{0.95, 0.01, roundsInASweep, 990, 1000},
		{0.8, 0.1, roundsInASweep, 950, 1000},
		{0.9, 0.1, thoroughRounds, 900, 1000},
	} {
		m, wins := newMadeUp(), 0
		m.noise = c.noise
		for range 1000 {
			match := contest{mostRounds: c.rounds}
			for !match.decided {
				share := 1.0
				if match.challengersTurn() {
					share = c.share
				}
				match.timed(40, 1, true, m.jittered(time.Duration(share*float64(burstTime))))
			}
			wins += flag(match.won)
		}
		if wins < c.leastWins || wins > c.mostWins {
			t.Errorf("%+v: the challenger won %d times", c, wins)
		}
	}
}

func TestAContestComparesLikeWithLike(t *testing.T) {
	c := contest{mostRounds: roundsInASweep}
	if c.timed(40, 1, false, ms); !c.challengersTurn() || c.round[0].blocks != 0 || c.spent != ms {
		t.Fatalf("a short piece was counted, or not paid for: %+v", c)
	}
	c.timed(40, 10, false, burstTime)
	if c.timed(20, 10, false, burstTime/2); len(c.shares) != 0 || !c.challengersTurn() {
		t.Errorf("40 runs were held against 20: %+v", c)
	}
}
