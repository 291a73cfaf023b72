package schedule

import (
	"cmp"
	"slices"
	"time"
)

// secondsPerWork turns a kind's work into a core's time. It is 0 if no kind is measured.
// It takes the median, since one stall can make a kind with tiny epochs seem a thousand times as slow.
func (t *training) secondsPerWork() float64 {
	var measured []float64
	for _, k := range t.kinds {
		if k.cores.cost > 0 {
			measured = append(measured, k.cores.cost/k.work)
		}
	}
	if len(measured) == 0 {
		return 0
	}
	slices.Sort(measured)
	return (measured[(len(measured)-1)/2] + measured[len(measured)/2]) / 2
}

// coreLoad is some runs' demand on the cores, in seconds.
type coreLoad struct{ longest, total float64 }

func (l coreLoad) with(other coreLoad) coreLoad {
	return coreLoad{max(l.longest, other.longest), l.total + other.total}
}

func (l coreLoad) finish(cores *Worker) float64 {
	return max(l.longest, l.total/float64(cores.Threads))
}

// loadOf takes runs of one kind, the most epochs left first.
func (t *training) loadOf(runs []*run) (load coreLoad) {
	for i, r := range runs {
		cost := t.coreCost(r.kind) * r.left
		// Some core must train so many runs that are at least as long as this one.
		inTurns := cost * float64(i/t.Cores.Threads+1)
		load = load.with(coreLoad{inTurns, cost})
	}
	return load
}

// outlook is the state of the workers at one moment, from which moves are judged.
type outlook struct {
	*training
	// owned lists each worker's runs of each kind, the most epochs left first.
	owned map[place][]*run
	// onCores is the load of each kind there, and packs counts each device's.
	onCores map[*kind]coreLoad
	packs   map[*Worker]int
	// leads has each device's lead over the cores.
	leads map[*Worker]float64
	// coreRuns counts the runs that the cores own.
	coreRuns int
}

func (t *training) outlook() *outlook {
	t.perWork = t.secondsPerWork()
	o := &outlook{training: t, owned: map[place][]*run{}, onCores: map[*kind]coreLoad{}, packs: map[*Worker]int{}}
	o.leads = map[*Worker]float64{}
	for _, device := range t.Devices {
		o.leads[device] = t.lead(device)
	}
	for _, k := range t.kinds {
		slices.SortStableFunc(k.runs, mostLeftFirst)
		for _, r := range k.runs {
			at := place{r.owner, k}
			if o.owned[at] = append(o.owned[at], r); len(o.owned[at]) == 1 {
				o.packs[r.owner]++
			}
		}
		if t.Cores != nil {
			runs := o.owned[place{t.Cores, k}]
			o.onCores[k], o.coreRuns = t.loadOf(runs), o.coreRuns+len(runs)
		}
	}
	return o
}

func mostLeftFirst(a, b *run) int { return cmp.Compare(b.left, a.left) }

// finish returns the function that estimates when a worker would be done, in seconds from now,
// if its runs of a kind were others. On a device that is at work, it is when the one pack would be.
func (o *outlook) finish(w *Worker, k *kind) func(runs []*run) float64 {
	if w.OnDevice() && !o.idle() {
		return func(runs []*run) float64 { return o.packFinish(w, k, runs) }
	}
	if w.OnDevice() {
		// No measurement yet shows how these packs will slow each other, so their shares of the device's time are added up.
		ownTime := func(k *kind, runs []*run) float64 { return o.packFinish(w, k, runs) * cmp.Or(k.on(w).share, 1) }
		var others float64
		for _, other := range o.kinds {
			if other != k {
				others += ownTime(other, o.owned[place{w, other}])
			}
		}
		return func(runs []*run) float64 { return others + ownTime(k, runs) }
	}
	var others coreLoad
	for _, other := range o.kinds {
		if other != k {
			others = others.with(o.onCores[other])
		}
	}
	return func(runs []*run) float64 { return others.with(o.loadOf(runs)).finish(w) }
}

// packFinish estimates the seconds until a pack of some runs would be done. With no known speed it counts only the start.
func (t *training) packFinish(device *Worker, k *kind, runs []*run) float64 {
	record, a := k.on(device), t.running[place{device, k}]
	switch {
	case len(runs) == 0:
		return 0
	case a == nil:
		return record.loading + record.speed.finish(runs)
	case a.loaded.Load() == nil: // an upload is taken to be half done
		return time.Since(a.began).Seconds() + record.speed.finish(runs)
	}
	if bound, overdue := a.atBest(); overdue && (len(record.speed) == 0 || record.speed.epoch(len(a.runs)) < bound.seconds) {
		return packSpeed{bound}.finish(runs)
	}
	return record.speed.finish(runs)
}

// lead is how many times quicker than all the cores a device has been, at the kind that suits it best. It is 0 if that is not known.
func (t *training) lead(device *Worker) (most float64) {
	if t.Cores == nil {
		return 0
	}
	for _, k := range t.kinds {
		for _, sample := range k.on(device).speed {
			most = max(most, t.coreCost(k)*sample.runs/float64(t.Cores.Threads)/sample.seconds)
		}
	}
	return most
}

// coreCost is a core's seconds for an epoch of one run. It is 0 while no kind is measured.
func (t *training) coreCost(k *kind) float64 { return cmp.Or(k.cores.cost, k.work*t.perWork) }

// secondsLeft estimates when all will be done. It is 0 while nothing is measured.
func (o *outlook) secondsLeft() (seconds float64) {
	if o.Cores != nil {
		seconds = o.finish(o.Cores, nil)(nil)
	}
	var packWork, packSeconds, unowned float64
	for at, runs := range o.owned {
		var work float64
		for _, r := range runs {
			work += r.kind.work * r.left
		}
		if at.worker == nil {
			unowned += work
		} else if at.worker.OnDevice() && len(at.kind.on(at.worker).speed) > 0 {
			packWork, packSeconds = packWork+work, max(packSeconds, o.finish(at.worker, at.kind)(runs))
		}
	}
	return max(seconds, packSeconds*(1+unowned/max(1, packWork)))
}

// worth is what an epoch of one run counts for in the machine's output.
func (t *training) worth(k *kind) float64 {
	if t.perWork == 0 {
		return k.work
	}
	return cmp.Or(k.cores.leastCost, k.work*t.perWork)
}
