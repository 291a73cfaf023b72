package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schedule"
)

// locate finds the first scoring point at which a run differs, by training it again a point at a time.
func locate(ctx context.Context, r reference, other *schedule.Worker, theirs *mlp.Job) (string, error) {
	net := theirs.Network()
	if r.by != nil {
		a, b := &mlp.Job{Run: theirs.Run}, &mlp.Job{Run: theirs.Run}
		for epoch := range theirs.Until + 1 {
			a.Until, b.Until = epoch, epoch
			if err := errors.Join(
				r.by.Trainer().Advance(ctx, []*mlp.Job{a}, mlp.Unobserved{}),
				other.Trainer().Advance(ctx, []*mlp.Job{b}, mlp.Unobserved{})); err != nil {
				return "", cmp.Or(context.Cause(ctx), err)
			}
			if difference := mlp.Difference(net, &a.State, &b.State); difference != "" {
				return fmt.Sprintf("first at %s: %s", theirs.PointName(epoch), difference), nil
			}
		}
	}
	// Only the last weights are at hand, but the curves may show an earlier epoch.
	epoch := 0
	for last := min(r.job.Epoch(), theirs.Epoch()); epoch < last; epoch++ {
		if r.job.Holdout[epoch] != theirs.Holdout[epoch] || r.job.Test[epoch] != theirs.Test[epoch] || r.job.DifferenceAt(epoch, &theirs.LossCurves) != "" {
			break
		}
	}
	return fmt.Sprintf("first seen at %s: at the end, %s", theirs.PointName(epoch), mlp.Difference(net, &r.job.State, &theirs.State)), nil
}
