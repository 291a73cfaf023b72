package cpuref

import (
	"slices"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// queue holds the jobs that have not started, in order, and finds those that can share a core.
type queue struct {
	// all may still list jobs that were taken out of turn.
	all     []*training
	waiting int
}

// kind is a list of waiting jobs that can train in turns with each other.
type kind struct {
	perCore int
	waiting []*training
}

// shape is what such jobs have in common.
type shape struct {
	network, activation, loss, classWeight string
	timeline                               mlp.Timeline
}

func newQueue(set *simd.Set, jobs []*mlp.Job) *queue {
	q, kinds := &queue{waiting: len(jobs)}, map[shape]*kind{}
	for _, job := range jobs {
		k := &kind{perCore: 1}
		if perCore := runsPerCore(set, job.Run); perCore > 1 && !job.Alone {
			s := shape{job.Network().String(), job.Activation, job.Loss, job.ClassWeight, job.Timeline()}
			if kinds[s] == nil {
				kinds[s] = &kind{perCore: perCore}
			}
			k = kinds[s]
		}
		t := &training{Job: job, kind: k}
		q.all, k.waiting = append(q.all, t), append(k.waiting, t)
	}
	for _, k := range kinds {
		k.groupByTrial()
	}
	return q
}

// groupByTrial brings together the jobs that present the same patterns at the same time, which then are fetched once for all.
func (k *kind) groupByTrial() {
	type group struct {
		trial       *mlp.Trial
		from, until int
	}
	groupOf := func(t *training) group { return group{t.Trial, t.Epoch(), t.Until} }
	firstAt := map[group]int{}
	for i, t := range slices.Backward(k.waiting) {
		firstAt[groupOf(t)] = i
	}
	slices.SortStableFunc(k.waiting, func(a, b *training) int { return firstAt[groupOf(a)] - firstAt[groupOf(b)] })
}

// take adds at most the given number of waiting jobs to a core's, if they can share it.
// An empty core gets jobs of the same kind as the first that is waiting.
func (q *queue) take(core []*training, most int) []*training {
	if q.waiting == 0 {
		return core
	}
	for q.all[0].taken {
		q.all = q.all[1:]
	}
	k := q.all[0].kind
	if len(core) > 0 {
		k = core[0].kind
	}
	for range min(most, k.perCore-len(core), len(k.waiting)) {
		k.waiting[0].taken = true
		core, k.waiting, q.waiting = append(core, k.waiting[0]), k.waiting[1:], q.waiting-1
	}
	return core
}
