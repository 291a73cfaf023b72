package kernels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Tuning is the outcome of [Trainer.Tune].
type Tuning struct {
	// FirstVariant describes the variant that is used with no tuning, and Variant the winner.
	FirstVariant string `json:"first_plan"`
	Variant      string `json:"plan"`
	// These are their times, taken in turns, for an epoch of all the runs that fit on the device at once. They leave out all copying of data.
	FirstSecondsPerEpoch float64 `json:"first_seconds_per_epoch"`
	SecondsPerEpoch      float64 `json:"seconds_per_epoch"`
	// Timed counts the candidates that challenged the first variant, and Dropped those that failed to build, to fit or to pass their self-test.
	Timed   int `json:"timed"`
	Dropped int `json:"dropped"`
	// Remembered says that the winner is now in the cache.
	Remembered bool `json:"remembered"`
}

// Tune times every candidate for a pack of so many copies of a run, however long
// that takes, and remembers the best variant. It ignores what was remembered before.
func (t *Trainer) Tune(ctx context.Context, run mlp.Run, runs int) (Tuning, error) {
	if err := t.Suits(run); err != nil {
		return Tuning{}, err
	}
	if runs < 1 || runs > mostStoredRuns {
		return Tuning{}, fmt.Errorf("cannot tune for %d runs: give from 1 to %d", runs, mostStoredRuns)
	}
	if t.quirks.simulator {
		return Tuning{}, errors.New("the device is a simulator, so its timings cannot choose a variant: tune on another device")
	}
	run.WithinEpochs = false // whole epochs are timed
	b := t.builderFor(run)
	first, err := t.variantFor(ctx, newTuner(b, true), runs, false)
	if err != nil {
		return Tuning{}, err
	}
	// No run is to end, or to diverge, while it is timed.
	run.Rate, run.Patience, run.Schedule, run.Warmup = 1e-6, 0, "", 0
	pack := slices.Repeat([]*mlp.Job{{Run: run, Until: math.MaxInt32}}, min(runs, mostWaveRuns))
	w, err := nextWave(b.shape, first.scratch(), pack, t.room)
	if err != nil {
		return Tuning{}, err
	}
	s := &thoroughSearch{builder: b, first: first, best: first, loop: epochLoop{wave: w}}
	return start(t.background, func(context.Context) (Tuning, error) {
		if err := t.onDevice(ctx, w, first, func() error { return s.run(ctx, runs) }); err != nil {
			return Tuning{}, err
		}
		s.FirstVariant, s.Variant, s.Remembered = first.String(), s.best.String(), b.remember(classOf(runs), record{s.best.variant, s.tried})
		return s.Tuning, nil
	}).wait(ctx)
}

// thoroughSearch times its contests on runs whose results are discarded, so it can repeat one phase as often as it needs.
type thoroughSearch struct {
	builder
	Tuning
	loop        epochLoop
	first, best *builtVariant
	tried       []string
}

func (s *thoroughSearch) run(ctx context.Context, runs int) error {
	w, challengers := s.loop.wave, s.challengers(s.first.variant, runs)
	s.compileAll(ctx, challengers)
	w.upload(ctx)
	if ctx.Err() == nil {
		s.loop.burst(ctx) // scores the untrained networks
		w.drawOrder()
	}
	for _, c := range challengers {
		if err := cmp.Or(ctx.Err(), w.err); err != nil {
			return err
		}
		if s.tried = append(s.tried, c.id); c.id != s.first.variant[c.phase].id {
			s.challenge(ctx, c)
		}
	}
	s.compare(ctx)
	return cmp.Or(ctx.Err(), w.err)
}

// compileAll compiles side by side, and before any timing, which a compiler would disturb.
func (s *thoroughSearch) compileAll(ctx context.Context, candidates []candidate) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, c := range candidates {
		group.Go(func() error {
			unmark, ok := s.mark(c)
			defer unmark()
			if ok && ctx.Err() == nil {
				_, _ = s.compile(c.whole.text).wait(ctx) // challenge will meet a failure again
			}
			return nil
		})
	}
	_ = group.Wait()
}

func (s *thoroughSearch) challenge(ctx context.Context, c candidate) {
	w := s.loop.wave
	var challenger *loadedForm
	p, err := s.buildChallenger(s.best.variant, c).wait(ctx)
	if err == nil && s.best.admits(p) {
		challenger = w.load(p, c.phase)
	}
	if challenger == nil {
		s.Dropped++
		return
	}
	s.Timed++
	w.wait()
	match := contest{mostRounds: thoroughRounds}
	for !match.decided && ctx.Err() == nil && w.err == nil {
		k := w.inUse[c.phase]
		if match.challengersTurn() {
			k = challenger
		}
		piece := k.pace.inBurst()
		match.timed(w.live, piece, false, k.timePiece(0, piece))
	}
	if match.won && w.use(p) {
		s.best = p
	}
}

// compare times whole epochs of the first variant and the best, in turns. If the best is then no quicker, the first stays.
func (s *thoroughSearch) compare(ctx context.Context) {
	const leastRounds, leastTime = 3, time.Second
	for round, began := 0, time.Now(); round < leastRounds || time.Since(began) < leastTime; round++ {
		if ctx.Err() != nil || s.loop.err != nil {
			return
		}
		s.timeBurst(ctx, s.first, &s.FirstSecondsPerEpoch)
		if s.best != s.first {
			s.timeBurst(ctx, s.best, &s.SecondsPerEpoch)
		}
	}
	if s.best == s.first || s.SecondsPerEpoch >= s.FirstSecondsPerEpoch {
		s.best, s.SecondsPerEpoch = s.first, s.FirstSecondsPerEpoch
	}
}

// timeBurst keeps the least time for an epoch: whatever else the machine does can only slow one down.
func (s *thoroughSearch) timeBurst(ctx context.Context, p *builtVariant, least *float64) {
	s.loop.use(p)
	if epochs, took := s.loop.trainPoints(ctx, mostBurstPoints); epochs > 0 {
		each := (took / time.Duration(epochs)).Seconds()
		*least = min(each, cmp.Or(*least, each))
	}
}
