package kernels

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/cl"
)

type builtProgram struct {
	*cl.Program
	items map[string]int
}

// once computes each key's value one time, however many goroutines ask.
type once[V any] struct{ values sync.Map }

func (o *once[V]) get(key string, compute func() (V, error)) (V, error) {
	value, _ := o.values.LoadOrStore(key, sync.OnceValues(compute))
	v, err := value.(func() (V, error))()
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		o.values.Delete(key) // that says nothing of the next try
	}
	return v, err
}

// buildFor plans a pack and builds its programs. The limits of a built kernel
// can be tighter than its device's, so a plan that breaks them is made again.
func (t *Trainer) buildFor(s shape, runs int) (plan, []builtProgram, error) {
	const leastLocalFloats = 1 << 9
	for l := t.limits; l.items >= 1 && l.localFloats >= leastLocalFloats; {
		p := t.choosePlan(s, runs, l)
		programs, err := t.build(p)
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

// build compiles the plan's programs side by side, each text once.
func (t *Trainer) build(p plan) ([]builtProgram, error) {
	programs := p.programs()
	built := make([]builtProgram, len(programs))
	var group errgroup.Group
	group.SetLimit(t.builders)
	for i, one := range programs {
		group.Go(func() (err error) {
			source := p.source(one, t.quirks)
			built[i].items = one.items
			built[i].Program, err = t.programs.get(source, func() (*cl.Program, error) {
				return t.context.Build(source, t.buildOptions)
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("building the kernels for %v: %w", p.net, err)
	}
	return built, nil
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
