package host

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// Shard is one of Count parts of a grid, numbered from 0. The parts take about
// the same work, and all the trials of a setting are in one of them.
type Shard struct{ Index, Count int }

func (s Shard) check() error {
	if s != (Shard{}) && (s.Index < 0 || s.Index >= s.Count || s.Count > mostOfAKind) {
		return badInput("--shard cannot be %d/%d: give I/N with I from 0 to N-1, such as 0/4", s.Index, s.Count)
	}
	return nil
}

// narrow leaves the tasks only the shard's points, and returns what merging needs to know of it.
func (s Shard) narrow(tasks []*task, g Grid, extend int) store.Shard {
	if s == (Shard{}) {
		return store.Shard{}
	}
	type costed struct {
		*point
		cost int64
		key  string
	}
	var all []costed
	for _, p := range pointsOf(tasks) {
		counts, _ := p.closedForm()
		set := p.task.data.set
		all = append(all, costed{p, coreNanoseconds(counts), fmt.Sprintf("%q %s %s %d", set.Name, set.Hash, shardName(p.Setting), p.epochs)})
	}
	// The order of the arguments must not matter.
	slices.SortFunc(all, func(a, b costed) int { return cmp.Or(cmp.Compare(b.cost, a.cost), cmp.Compare(a.key, b.key)) })

	identity := sha256.New()
	fmt.Fprintln(identity, g.Trials, extend, s.Count)
	loads, mine := make([]int64, min(s.Count, len(all))), map[*point]bool{}
	for _, p := range all {
		fmt.Fprintln(identity, p.key)
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += p.cost
		mine[p.point] = lightest == s.Index
	}
	for _, t := range tasks {
		t.points = slices.DeleteFunc(t.points, func(p *point) bool { return !mine[p] })
	}
	return store.Shard{Index: s.Index, Count: s.Count, Grid: hex.EncodeToString(identity.Sum(nil)[:8])}
}

// shardName spells a setting as the first release did.
func shardName(s mlp.Setting) string {
	return fmt.Sprintf("mlp.Setting{Algorithm:%q, Hidden:%#v, Batch:%d, Rate:%#v, Activation:%q, Loss:%q, Momentum:%#v, WeightDecay:%#v, "+
		"Gradient:%q, ClassWeight:%q, Metric:%q, Patience:%d, InitRange:%#v, Pool:%d, MaxHidden:%d, StageEpochs:%d, MaxPatterns:%d, Passes:%d}",
		s.Algorithm, s.Hidden, s.Batch, s.Rate, s.Activation, s.Loss, s.Momentum, s.WeightDecay,
		s.Gradient, s.ClassWeight, s.Metric, s.Patience, s.InitRange, s.Pool, s.MaxHidden, s.StageEpochs, s.MaxPatterns, s.Passes)
}
