package schedule

import (
	"math"
	"slices"
	"sort"
	"time"
)

// In seconds of training that are left.
const (
	// A shorter round would be over before a trial had been judged.
	shortRound = 4
	// A speed from an earlier sweep may have been measured on a busy device, so a long sweep does not trust a poor one.
	worthMeasuringAgain = 30
)

// considerNewPack completes a move to a device that has no runs of the kind, or returns nil.
func (o *outlook) considerNewPack(m *move, offered []*run) *move {
	record, lead := m.kind.on(m.to), o.leads[m.to]
	fromCores := m.from == o.Cores && o.perWork > 0
	// A device that outruns all the cores makes the machine quicker, whatever it takes from them.
	quick := fromCores && lead >= 1 && m.donorFinish/(1+lead) < shortRound
	short := fromCores && m.donorFinish < shortRound
	if time.Now().Before(record.retry) || !quick && !short && !o.judgeable(m.from, m.kind) {
		return nil
	}
	hasPassed := slices.ContainsFunc(o.kinds, func(k *kind) bool { return k.on(m.to).passed })
	m.needsTrial = !quick && m.donorFinish >= shortRound && !(o.idle() && hasPassed)
	m.untried = len(record.speed) == 0 || record.remembered && !quick && m.donorFinish > worthMeasuringAgain
	switch {
	case m.needsTrial && o.idle(): // a trial compares with the speeds before the move
		return nil
	case !m.needsTrial && fromCores && o.isSlow(m.to):
		return nil
	case !m.untried:
		return o.divide(m, offered, nil)
	case lead == 0 && o.betterKindIsComing(m.to, m.kind):
		return nil
	case m.needsTrial:
		m.runs = o.forFirstTrial(m.from, offered, o.finish(m.from, m.kind))
	case m.donorFinish <= o.lastPack(m.to): // the device will be the last to finish already
		return nil
	case quick:
		m.runs = offered
	case !o.hasUntriedPack(m.to): // one kind at a time, with the cores kept busy
		m.runs = offered[len(offered)/2:]
	default:
		return nil
	}
	return m
}

// betterKindIsComing reports whether a kind with larger batches is being built. A device should first be judged at its best.
func (o *outlook) betterKindIsComing(device *Worker, than *kind) bool {
	return slices.ContainsFunc(o.kinds, func(k *kind) bool {
		return len(k.runs) > 0 && k.on(device).status == building && k.example.Batch > than.example.Batch
	})
}

// isSlow reports whether every pack that a device has trained took it over four times as long as it would take the cores.
// Such a device may well slow the cores by more than it adds, and only a trial can tell.
func (o *outlook) isSlow(device *Worker) (slow bool) {
	for _, k := range o.kinds {
		for _, sample := range k.on(device).speed {
			if slow = sample.seconds > 4*o.coreCost(k)*math.Ceil(sample.runs/float64(o.Cores.Threads)); !slow {
				return false
			}
		}
	}
	return slow
}

// hasUntriedPack reports whether a device has runs whose speed there is still unknown.
func (o *outlook) hasUntriedPack(device *Worker) bool {
	return slices.ContainsFunc(o.kinds, func(k *kind) bool { return len(o.owned[place{device, k}]) > 0 && len(k.on(device).speed) == 0 })
}

// lastPack estimates when a device's present packs will be done.
func (o *outlook) lastPack(device *Worker) (seconds float64) {
	for _, k := range o.kinds {
		seconds = max(seconds, o.packFinish(device, k, o.owned[place{device, k}]))
	}
	return seconds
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
