package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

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
	for _, unit := range all {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += unit.work
		for _, point := range unit.points {
			mine[point] = lightest == index
		}
	}
	for _, t := range p.Tasks {
		t.Points = slices.DeleteFunc(t.Points, func(point *Point) bool { return !mine[point] })
		for _, l := range t.Ladders {
			l.Elsewhere = !mine[l.Points[0]]
		}
	}
	p.Tasks = slices.DeleteFunc(p.Tasks, func(t *Task) bool { return len(t.Points) == 0 })
	return store.Shard{Index: index, Count: count, Grid: identity}, nil
}

// ShardIdentity is the hash that all of so many shards of the whole plan would carry.
func (p *Plan) ShardIdentity(count int) string {
	identity := sha256.New()
	fmt.Fprintln(identity, p.Grid.Trials, p.Extend, count)
	if p.Grid.Ladder {
		fmt.Fprintln(identity, "ladders", p.Targets, p.budget, p.SearchesBatches)
	} else if p.Grid.AutoRates {
		fmt.Fprintln(identity, "rates auto", cmp.Or(p.Targets...))
	}
	for _, unit := range p.heaviestFirst() {
		fmt.Fprintln(identity, unit.name)
	}
	return hex.EncodeToString(identity.Sum(nil)[:8])
}

// shardUnit is what a shard takes whole: a point, or a ladder.
type shardUnit struct {
	points []*Point
	work   int64
	name   string
}

// heaviestFirst does not depend on the order of the data sets or of the grid's lists.
func (p *Plan) heaviestFirst() (all []shardUnit) {
	for _, l := range p.Ladders() {
		all = append(all, newShardUnit(l.Points...))
	}
	if !p.Grid.Ladder {
		for _, point := range p.Points() {
			all = append(all, newShardUnit(point))
		}
	}
	slices.SortFunc(all, func(a, b shardUnit) int { return cmp.Or(cmp.Compare(b.work, a.work), cmp.Compare(a.name, b.name)) })
	return all
}

func newShardUnit(points ...*Point) shardUnit {
	var work int64
	var names []string
	for _, point := range points {
		set, epochs := point.Task.Set, point.Epochs
		names = append(names, fmt.Sprintf("%q %s %s %d", set.Name, set.Hash, store.Canonical(point.Setting), epochs))
		if point.Search { // it ends at the target, which larger batches reach later
			epochs = min(epochs, 20+point.Batch/2)
		}
		work += mlp.Work(point.Cost(epochs).Counts)
	}
	slices.Sort(names)
	return shardUnit{points, work, strings.Join(names, "\n")}
}
