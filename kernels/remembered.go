package kernels

import (
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Plans returns how many packs have trained on a remembered plan, and how many plans were newly tuned and stored.
// Packs of one shape and about the same number of runs count as one.
func (t *Trainer) Plans() (remembered, tuned int) {
	for _, value := range t.tuners.Range {
		r, n := value.(*tuner).count()
		remembered, tuned = remembered+r, tuned+n
	}
	return remembered, tuned
}

// RememberedFor returns a trainer for each distinct plan that the cache holds for the run's shape on this device,
// even if [Options.Fixed] is set. Each uses that plan and no other, names it by its String method, and lasts until t is closed.
func (t *Trainer) RememberedFor(run mlp.Run) (trainers []mlp.Trainer) {
	if t.Suits(run) != nil {
		return nil
	}
	b, seen := t.builderFor(run), []string{}
	for class := range classOf(mostStoredRuns) + 1 {
		if r, there := b.recall(class); there && !slices.Contains(seen, r.plan.id()) {
			seen, trainers = append(seen, r.plan.id()), append(trainers, onePlan{b, r.plan})
		}
	}
	return trainers
}

// onePlan is a trainer, and a tuner's planSource, with a single plan for a single shape.
type onePlan struct {
	builder
	plan plan
}

func (o onePlan) String() string { return o.plan.String() }

func (o onePlan) buildFirst(int, *record) *task[*builtPlan] {
	return start(o.background, func(ctx context.Context) (*builtPlan, error) { return o.build(ctx, o.plan) })
}

// Advance is that of [mlp.Trainer].
func (o onePlan) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	for _, job := range jobs {
		if shapeOf(job.Run).key() != o.shape.key() {
			return fmt.Errorf("a plan that was remembered for another shape cannot train %v", job.Run)
		}
	}
	only := newTuner(o, true)
	return o.advance(ctx, jobs, observer, func(mlp.Run) *tuner { return only })
}
