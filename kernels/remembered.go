package kernels

import (
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Variants returns how many packs have trained on a remembered variant, and how many variants were newly tuned and stored.
// Packs of one shape and about the same number of runs count as one.
func (t *Trainer) Variants() (remembered, tuned int) {
	for _, value := range t.tuners.Range {
		r, n := value.(*tuner).count()
		remembered, tuned = remembered+r, tuned+n
	}
	return remembered, tuned
}

// RememberedFor returns a trainer for each distinct variant that the cache holds for the run's shape on this device,
// even if [Options.Fixed] is set. Each uses that variant and no other, names it by its String method, and lasts until t is closed.
func (t *Trainer) RememberedFor(run mlp.Run) (trainers []mlp.Trainer) {
	if t.Suits(run) != nil {
		return nil
	}
	b, seen := t.builderFor(run), []string{}
	for class := range classOf(mostStoredRuns) + 1 {
		if r, there := b.recall(class); there && !slices.Contains(seen, r.variant.id()) {
			seen, trainers = append(seen, r.variant.id()), append(trainers, oneVariant{b, r.variant})
		}
	}
	return trainers
}

// oneVariant is a trainer, and a tuner's variantSource, with a single variant for a single shape.
type oneVariant struct {
	builder
	variant variant
}

func (o oneVariant) String() string { return o.variant.String() }

func (o oneVariant) buildFirst(int, *record) *task[*builtVariant] {
	return start(o.background, func(ctx context.Context) (*builtVariant, error) { return o.build(ctx, o.variant) })
}

// Advance is that of [mlp.Trainer].
func (o oneVariant) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	for _, job := range jobs {
		if shapeOf(job.Run).key() != o.shape.key() {
			return fmt.Errorf("a variant that was remembered for another shape cannot train %v", job.Run)
		}
	}
	only := newTuner(o, true)
	return o.advance(ctx, jobs, observer, func(mlp.Run) *tuner { return only })
}
