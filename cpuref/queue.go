package cpuref

import (
	"slices"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// queue holds the jobs that wait for a core, in order, and finds those that can share a core.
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
		t := &training{Job: job, kind: k, work: workLeft(job)}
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

// longer returns a waiting job that has clearly more work left than a core's own, which then waits in its place, or else that job itself.
// Cores that swap their last jobs in this way end together: five equal runs take two cores two and a half times as long as one run, and not three.
func (q *queue) longer(own *training) *training {
	const worthMoving = 1.1 // a job that moves must fill another core's cache
	own.work = workLeft(own.Job)
	best, most := -1, worthMoving*own.work
	for i, t := range q.all {
		if !t.taken && t.kind.perCore == 1 && t.work > most {
			best, most = i, t.work
		}
	}
	if best < 0 {
		return own
	}
	other := q.all[best]
	other.taken, other.kind.waiting = true, nil
	own.taken, own.kind.waiting, q.all[best] = false, []*training{own}, own
	return other
}

// workLeft is roughly in proportion to the time that a job still needs, unless it stops early.
func workLeft(t *mlp.Job) float64 {
	const rowsInAStep = 4 // a step takes about as long as so many rows, between plain descent's 1 and Adam's 10
	line, point := t.Timeline(), max(0, t.Epoch())
	rows, steps := line.Presentations(t.Until)-line.Presentations(point), line.Updates(t.Until)-line.Updates(point)
	return float64(t.Network().Weights()) * float64(rows+rowsInAStep*steps)
}
