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
	// needsTrial says that the move is undone unless the whole machine gets quicker.
	needsTrial bool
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

// rebalance gives out the runs that nobody owns, and makes the best move that there is. Moves
// that stop no trainer, or that a quick device needs no trial for, are all made at once.
func (t *training) rebalance() {
	if t.trial != nil && !t.judgeTrial() {
		return
	}
	for range 4 * len(t.kinds) {
		o := t.outlook()
		o.giveOutUnowned()
		m := o.bestMove()
		if m == nil || m.needsTrial && !t.beginTrial(m) {
			return
		}
		give(m.runs, m.to)
		if newPack := m.to.OnDevice() && t.running[place{m.to, m.kind}] == nil; m.needsTrial || !t.idle() && !newPack {
			return
		}
	}
}

func (o *outlook) giveOutUnowned() {
	for _, k := range o.kinds {
		for _, device := range o.Devices {
			if runs := o.owned[place{nil, k}]; len(runs) > 0 && o.hasRoom(device, k) {
				give(runs, device)
				o.owned[place{nil, k}], o.owned[place{device, k}] = nil, runs
				o.packs[device]++
			}
		}
	}
}

func (o *outlook) bestMove() (best *move) {
	workers := o.workers()
	for _, k := range o.kinds {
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
	return best
}

func give(runs []*run, to *Worker) {
	for _, r := range runs {
		r.owner = to
	}
}

// hasRoom reports whether a worker could take on runs of a kind.
func (o *outlook) hasRoom(w *Worker, k *kind) bool {
	if !w.OnDevice() {
		return o.coreRuns < w.Threads && !o.idle()
	}
	record := k.on(w)
	return record.status == built && (o.packs[w] < w.Device.PacksAtOnce() || len(o.owned[place{w, k}]) > 0)
}

// idle reports whether no trainer is running, as at the start of a round. A move then costs nothing.
func (t *training) idle() bool { return len(t.running) == 0 }

// judgeable reports whether enough is known of a worker's present runs of a kind to add to them or take from them.
func (t *training) judgeable(w *Worker, k *kind) bool {
	if t.idle() && w.OnDevice() {
		return len(k.on(w).speed) > 0
	} else if t.idle() {
		return t.perWork > 0
	}
	a := t.running[placeOf(w, k)]
	if a == nil || a.stopping {
		return false
	}
	_, overdue := a.atBest()
	uploading := w.OnDevice() && a.loaded.Load() == nil && time.Since(a.began) >= window
	return a.meter.rates != nil || overdue || uploading
}

// consider returns the best move of a kind between two workers, or nil if none is worth making.
func (o *outlook) consider(k *kind, from, to *Worker) *move {
	offered, held := o.owned[place{from, k}], o.owned[place{to, k}]
	if from == to || len(offered) == 0 {
		return nil
	}
	m := &move{kind: k, from: from, to: to, donorFinish: o.finish(from, k)(offered)}
	if to.OnDevice() && len(held) == 0 {
		return o.considerNewPack(m, offered)
	}
	if !o.judgeable(from, k) || to.OnDevice() && !o.judgeable(to, k) {
		return nil
	}
	return o.divide(m, offered, held)
}

// divide gives a move the runs with which its two workers would be done soonest. It returns nil if that saves too little.
func (o *outlook) divide(m *move, offered, held []*run) *move {
	donorFinish, takerFinish := o.finish(m.from, m.kind), o.finish(m.to, m.kind)
	soonest := m.donorFinish - o.savingNeeded(m, len(held) > 0)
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
		for _, n := range []int{crossing, max(1, crossing-1)} {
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

func (o *outlook) savingNeeded(m *move, takerIsBusy bool) (seconds float64) {
	if o.idle() {
		return leastShare * (m.donorFinish - o.finish(m.from, m.kind)(nil))
	}
	seconds = max(leastSaving, leastShare*m.donorFinish)
	if takerIsBusy && m.to.OnDevice() { // noise alone must not restart it
		seconds *= 2
	}
	if o.Cores == m.from || o.Cores == m.to {
		seconds += m.kind.cores.latency * m.kind.step // the cores lose all since their last scoring points
	}
	return seconds
}

func (t *training) worthLeft(runs []*run) (worth float64) {
	for _, r := range runs {
		worth += t.worth(r.kind) * r.left
	}
	return worth
}
