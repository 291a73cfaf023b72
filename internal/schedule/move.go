package schedule

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"
)

// A move must save at least this much time, and this share of what its donor has left, to repay stopping the trainers.
const (
	leastSaving = 0.25 // seconds
	leastShare  = 0.05
)

// move passes some runs of one kind from one worker to another.
type move struct {
	kind     *kind
	from, to *Worker
	runs     []*run
	// untried says that the taker's speed is unknown.
	untried bool
	// donorFinish is when the donor would be done without the move, and pace what the taker would get through in a second.
	donorFinish, pace float64
}

// better prefers a move that teaches something, then one that relieves the last to finish, then one that suits the taker.
func (m *move) better(other *move) bool {
	if other == nil || m.untried != other.untried {
		return other == nil || m.untried
	}
	return !m.untried && cmp.Or(cmp.Compare(m.donorFinish, other.donorFinish), cmp.Compare(m.pace, other.pace)) > 0
}

// rebalance gives out the runs that nobody owns, and makes the best move that there is.
func (t *training) rebalance() {
	if t.trial != nil && !t.judgeTrial() {
		return
	}
	o := t.outlook()
	for _, k := range t.kinds {
		for _, device := range t.Devices {
			if runs := o.owned[place{nil, k}]; len(runs) > 0 && o.hasRoom(device, k) {
				give(runs, device)
				o.owned[place{nil, k}], o.packs[device] = nil, o.packs[device]+1
			}
		}
	}
	workers := t.workers()
	var best *move
	for _, k := range t.kinds {
		for _, to := range workers {
			if !o.hasRoom(to, k) {
				continue
			}
			for _, from := range workers {
				if m := o.consider(k, from, to); m != nil && m.better(best) {
					best = m
				}
			}
		}
	}
	if best == nil {
		return
	}
	if best.to.OnDevice() && len(o.owned[place{best.to, best.kind}]) == 0 && !t.beginTrial(best) {
		return
	}
	give(best.runs, best.to)
}

func give(runs []*run, to *Worker) {
	for _, r := range runs {
		r.owner = to
	}
}

// hasRoom reports whether a worker could take on runs of a kind.
func (o *outlook) hasRoom(w *Worker, k *kind) bool {
	if !w.OnDevice() {
		return o.coreRuns < w.Threads
	}
	record := k.on(w)
	return record.status == built && (o.packs[w] < w.Device.PacksAtOnce() || len(o.owned[place{w, k}]) > 0)
}

// measured reports whether a worker has trained its present runs of a kind for long enough to be judged.
func (t *training) measured(w *Worker, k *kind) bool {
	a := t.running[placeOf(w, k)]
	return a != nil && !a.stopping && a.meter.rates != nil
}

// consider returns the best move of a kind between two workers, or nil if none is worth making.
func (o *outlook) consider(k *kind, from, to *Worker) *move {
	offered, held := o.owned[place{from, k}], o.owned[place{to, k}]
	if from == to || len(offered) == 0 || !o.measured(from, k) {
		return nil
	}
	if to.OnDevice() && (len(held) > 0 && !o.measured(to, k) || len(held) == 0 && time.Now().Before(k.on(to).retry)) {
		return nil
	}
	donorFinish, takerFinish := o.finish(from, k), o.finish(to, k)
	m := &move{kind: k, from: from, to: to, donorFinish: donorFinish(offered)}
	if to.OnDevice() && len(k.on(to).speed) == 0 {
		if m.donorFinish < 2*window.Seconds() {
			return nil
		}
		m.untried, m.runs = true, o.forFirstTrial(from, offered, donorFinish)
		return m
	}

	needed := max(leastSaving, leastShare*m.donorFinish)
	if len(held) > 0 && to.OnDevice() { // it is busy, and noise alone must not restart it
		needed *= 2
	}
	if o.Cores == from || o.Cores == to {
		needed += k.cores.latency // the cores lose the epochs that they are in
	}
	soonest := m.donorFinish - needed
	// Taking the longest runs shortens the donor's longest. Taking the shortest suits a taker that is slow at each.
	for _, split := range []func(n int) (taken, kept []*run){
		func(n int) ([]*run, []*run) { return offered[:n], offered[n:] },
		func(n int) ([]*run, []*run) { return offered[len(offered)-n:], offered[:len(offered)-n] },
	} {
		finishes := func(n int) (taker, donor float64) {
			taken, kept := split(n)
			all := slices.Concat(held, taken)
			slices.SortStableFunc(all, mostLeftFirst)
			return takerFinish(all), donorFinish(kept)
		}
		crossing := 1 + sort.Search(len(offered)-1, func(i int) bool {
			taker, donor := finishes(i + 1)
			return taker >= donor
		})
		for _, n := range []int{max(1, crossing-1), crossing} {
			if taker, donor := finishes(n); math.Max(taker, donor) < soonest {
				soonest = math.Max(taker, donor)
				m.runs, _ = split(n)
				m.pace = o.worthLeft(m.runs) / taker
			}
		}
	}
	if m.runs == nil {
		return nil
	}
	return m
}

// forFirstTrial takes all the runs of a kind, but for those that keep the donor busy meanwhile.
func (o *outlook) forFirstTrial(from *Worker, offered []*run, donorFinish func([]*run) float64) []*run {
	if from.OnDevice() {
		return offered[len(offered)/2:]
	}
	elsewhere := o.coreRuns - len(offered)
	kept := sort.Search(len(offered), func(n int) bool {
		return n+elsewhere >= from.Threads && donorFinish(offered[:n]) >= min(3*window.Seconds(), donorFinish(offered)/2)
	})
	if kept == len(offered) {
		return offered
	}
	return offered[kept:]
}

func (t *training) worthLeft(runs []*run) (worth float64) {
	for _, r := range runs {
		worth += t.worth(r.kind) * float64(r.left)
	}
	return worth
}
