package kernels

import (
	"context"
	"fmt"

	"github.com/gradsweep/gradsweep/cl"
)

type builtProgram struct {
	*cl.Program
	items map[string]int
}

// buildFor plans a pack and builds its programs. The limits of a built kernel
// can be tighter than its device's, so a plan that breaks them is made again.
func (t *Trainer) buildFor(ctx context.Context, s shape, runs int) (plan, []builtProgram, error) {
	const leastLocalFloats = 1 << 9
	for l := t.limits; l.items >= 1 && l.localFloats >= leastLocalFloats; {
		p := t.choosePlan(s, runs, l)
		programs, err := t.build(ctx, p)
		if err != nil {
			return plan{}, nil, err
		}
		tighter, err := t.tightened(l, programs)
		if err != nil || tighter == l {
			return p, programs, err
		}
		l = tighter
	}
	return plan{}, nil, fmt.Errorf("no kernel for %v fits the device's work-groups and local memory", s.net)
}

// build compiles the plan's programs side by side.
func (t *Trainer) build(ctx context.Context, p plan) ([]builtProgram, error) {
	programs := p.programs()
	for _, one := range programs {
		t.compile(p.source(one, t.quirks))
	}
	built := make([]builtProgram, len(programs))
	for i, one := range programs {
		compiled, err := t.compile(p.source(one, t.quirks)).wait(ctx)
		if err != nil {
			return nil, fmt.Errorf("building the kernels for %v: %w", p.net, err)
		}
		built[i] = builtProgram{compiled, one.items}
	}
	return built, nil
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

// tightened returns the limits, lowered if a built kernel cannot be launched as planned.
func (t *Trainer) tightened(l limits, programs []builtProgram) (limits, error) {
	tighter := l
	for _, p := range programs {
		for name, items := range p.items {
			k, err := p.NewKernel(name)
			if err != nil {
				return l, fmt.Errorf("kernel %s: %w", name, err)
			}
			if k.MaxGroupSize < items {
				tighter.items = min(tighter.items, k.MaxGroupSize)
			}
			if k.LocalMemory > t.device.LocalMemory {
				tighter.localFloats = l.localFloats * 3 / 4
			}
			if err := k.Release(); err != nil {
				return l, err
			}
		}
	}
	return tighter, nil
}
