package kernels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// builtVariant is a variant that has been built, and has passed its self-test.
type builtVariant struct {
	variant
	programs [phases]*cl.Program
	exactness
	// took is the time of the build and the self-test, even if they failed.
	took time.Duration
}

// admits reports whether another variant may replace this one. It must be no further from the CPU's bits.
func (p *builtVariant) admits(other *builtVariant) bool {
	return other.departure <= p.departure
}

var errMarked = errors.New("two other processes are building this candidate, or died of it")

// candidateError blames a failure on the candidate for one phase.
type candidateError struct {
	error
	phase phase
	// tighter, unless zero, holds the limits that the built kernels turned out to need.
	tighter limits
}

func (e candidateError) Unwrap() error { return e.error }

// builder builds and tests the variants for one shape. It is a tuner's variantSource.
type builder struct {
	*Trainer
	shape shape
	like  mlp.Setting // of some run of the shape, for the self-test
}

func (t *Trainer) builderFor(run mlp.Run) builder { return builder{t, shapeOf(run), run.Setting} }

func (b builder) buildFirst(runs int, recalled *record) *task[*builtVariant] {
	return start(b.background, func(ctx context.Context) (*builtVariant, error) {
		found, err := b.probed().wait(ctx)
		if err = cmp.Or(err, b.refuseInexact(found.faults)); err != nil {
			return nil, err
		}
		if recalled != nil {
			if p, err := b.build(ctx, recalled.variant); err == nil && p.inexact == found.faults {
				return p, nil
			}
		}
		return b.firstThatPasses(ctx, runs, found)
	})
}

func (t *Trainer) refuseInexact(reason string) error {
	if reason != "" && t.options.ExactOnly {
		return fmt.Errorf("%w: %s", ErrInexact, reason)
	}
	return nil
}

// firstThatPasses goes down the lists of candidates, dropping each that fails. A variant that
// is inexact for no reason that the probes found is kept only if the next few are no better.
func (b builder) firstThatPasses(ctx context.Context, runs int, found probed) (*builtVariant, error) {
	const mostMultiple, mostInexactTries = 64, 3 // a CPU runtime may ask for a multiple of 128 and more
	l := b.limits
	l.multiple = min(found.multiple, mostMultiple, l.items)
	lists := b.lists(runs, l)
	var firstErr error
	var inexact []*builtVariant
	for len(lists[trainingPhase]) > 0 && len(lists[scoringPhase]) > 0 && len(inexact) < mostInexactTries {
		p, err := b.build(ctx, variant{lists[trainingPhase][0], lists[scoringPhase][0]})
		failure, blamed := errors.AsType[candidateError](err)
		switch {
		case err == nil && p.inexact == found.faults:
			return p, nil
		case err == nil:
			inexact, lists[trainingPhase] = append(inexact, p), lists[trainingPhase][1:]
		case !blamed || ctx.Err() != nil:
			return nil, err
		case failure.tighter.items >= 1 && failure.tighter.localFloats >= leastLocalFloats:
			lists = b.lists(runs, failure.tighter)
		default:
			firstErr, lists[failure.phase] = cmp.Or(firstErr, err), lists[failure.phase][1:]
		}
	}
	if len(inexact) > 0 {
		return inexact[0], nil
	}
	return nil, firstErr
}

func (b builder) lists(runs int, l limits) [phases][]candidate {
	return [phases][]candidate{b.candidates(trainingPhase, b.shape, runs, l), b.candidates(scoringPhase, b.shape, runs, l)}
}

// challengers alternates two training candidates with one scoring candidate, since scoring is the smaller part of an epoch.
func (b builder) challengers(holder variant, runs int) []candidate {
	lists, all := b.lists(runs, holder[trainingPhase].limits), []candidate{}
	for len(lists[trainingPhase])+len(lists[scoringPhase]) > 0 {
		for _, ph := range []phase{trainingPhase, trainingPhase, scoringPhase} {
			if len(lists[ph]) > 0 {
				all, lists[ph] = append(all, lists[ph][0]), lists[ph][1:]
			}
		}
	}
	return all
}

func (b builder) buildChallenger(holder variant, c candidate) *task[*builtVariant] {
	return start(b.background, func(ctx context.Context) (*builtVariant, error) {
		unmark, ok := b.mark(c)
		if !ok {
			return nil, errMarked
		}
		defer unmark()
		return b.build(ctx, holder.with(c))
	})
}

// mark notes in the cache that a candidate is being built on this device. See cacheFolder.mark.
func (b builder) mark(c candidate) (unmark func(), ok bool) {
	name := digest(b.identity() + c.id)
	if !b.cache.mark(name) {
		return func() {}, false
	}
	return func() { b.cache.unmark(name) }, true
}

// build compiles a variant's programs side by side, and tests them. Whatever the error, the result says how long that took.
func (b builder) build(ctx context.Context, p variant) (built *builtVariant, err error) {
	built = &builtVariant{variant: p}
	defer func(began time.Time) { built.took = time.Since(began) }(time.Now())
	defer b.mayStall()()
	for _, c := range p {
		b.compile(c.whole.text)
	}
	for _, c := range p {
		if built.programs[c.phase], err = b.compile(c.whole.text).wait(ctx); err != nil {
			return built, candidateError{error: fmt.Errorf("building the kernels for %v: %w", b.shape.net, err), phase: c.phase}
		}
		if err := b.checkFit(c, built.programs[c.phase]); err != nil {
			return built, err
		}
	}
	tested := *built
	built.exactness, err = b.selfTests.get(b.background, p.id(), func(ctx context.Context) (exactness, error) {
		return b.selfTest(ctx, &tested)
	}).wait(ctx)
	return built, err
}

// compile builds each text once.
func (t *Trainer) compile(source string) *task[*cl.Program] {
	return t.programs.get(t.background, source, func(ctx context.Context) (*cl.Program, error) {
		if err := t.compilers.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer t.compilers.Release(1)
		defer t.takeTurn()()
		return t.context.Build(source, t.buildOptions)
	})
}

// checkFit fails if a kernel cannot be launched as planned. Once built, its limits can be tighter than its device's.
func (b builder) checkFit(c candidate, built *cl.Program) error {
	defer b.takeTurn()()
	tighter := c.limits
	for name, items := range c.whole.items {
		k, err := built.NewKernel(name)
		if err != nil {
			return candidateError{error: err, phase: c.phase}
		}
		if k.MaxGroupSize < items {
			tighter.items, tighter.multiple = min(tighter.items, k.MaxGroupSize), min(tighter.multiple, k.MaxGroupSize)
		}
		if k.LocalMemory > b.device.LocalMemory {
			tighter.localFloats = c.limits.localFloats * 3 / 4
		}
		if err := k.Release(); err != nil {
			return err
		}
	}
	if tighter != c.limits {
		return candidateError{fmt.Errorf("no kernel for %v fits the device's work-groups and local memory", b.shape.net), c.phase, tighter}
	}
	return nil
}
