package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/store"
)

// KeepShard leaves the plan only the points of one of count shards, and returns
// what merging needs to know of it. Shard 0 of 0 is the whole plan.
func (p *Plan) KeepShard(index, count int) (store.Shard, error) {
	if index == 0 && count == 0 {
		return store.Shard{}, nil
	}
	if index < 0 || index >= count || count > parameter.MostCount {
		return store.Shard{}, badinput.New("--shard cannot be %d/%d: give I/N with I from 0 to N-1, such as 0/4", index, count)
	}
	identity, all := p.ShardIdentity(count), p.heaviestFirst()
	loads, mine := make([]int64, min(count, len(all))), map[*Point]bool{}
	for _, point := range all {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += point.weight
		mine[point.Point] = lightest == index
	}
	for _, t := range p.Tasks {
		t.Points = slices.DeleteFunc(t.Points, func(point *Point) bool { return !mine[point] })
	}
	p.Tasks = slices.DeleteFunc(p.Tasks, func(t *Task) bool { return len(t.Points) == 0 })
	return store.Shard{Index: index, Count: count, Grid: identity}, nil
}

// ShardIdentity is the hash that all of so many shards of the whole plan would carry.
func (p *Plan) ShardIdentity(count int) string {
	identity := sha256.New()
	fmt.Fprintln(identity, p.Grid.Trials, p.Extend, count)
	if p.Grid.AutoRates {
		fmt.Fprintln(identity, "rates auto", p.SearchTarget)
	}
	for _, point := range p.heaviestFirst() {
		fmt.Fprintln(identity, point.name)
	}
	return hex.EncodeToString(identity.Sum(nil)[:8])
}

type weighed struct {
	*Point
	weight int64
	name   string
}

// heaviestFirst does not depend on the order of the data sets or of the grid's lists.
func (p *Plan) heaviestFirst() (all []weighed) {
	for _, point := range p.Points() {
		set := point.Task.Set
		name := fmt.Sprintf("%q %s %s %d", set.Name, set.Hash, store.Canonical(point.Setting), point.Epochs)
		epochs := point.Epochs
		if point.Search { // it ends at the target, which larger batches reach later
			epochs = min(epochs, 20+point.Batch/2)
		}
		all = append(all, weighed{point, mlp.Work(point.Cost(epochs).Counts), name})
	}
	slices.SortFunc(all, func(a, b weighed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.name, b.name)) })
	return all
}
