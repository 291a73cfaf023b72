package schedule

import (
	"cmp"
	"slices"
	"time"
)

// poll takes in what the trainers have done since the last poll.
func (t *training) poll() {
	now := time.Now()
	for _, k := range t.kinds {
		k.runs = slices.DeleteFunc(k.runs, func(r *run) bool { return r.held != nil && t.pollRun(r) })
	}
	assignments := map[*Worker]float64{}
	for at := range t.running {
		assignments[at.worker]++
	}
	for _, a := range t.running {
		a.ownSeconds += now.Sub(cmp.Or(a.lastPoll, a.began)).Seconds() / assignments[a.worker]
		a.lastPoll = now
		t.measureWindow(a, now)
	}
}

func (t *training) pollRun(r *run) (finished bool) {
	a, k := r.held, r.kind
	r.done = r.finished.Load() // read first, so that none of its epochs is missed
	if points, took := int(r.newPoints.Swap(0)), time.Duration(r.took.Load()); points > 0 {
		seconds, leftBefore := (took - r.tookSeen).Seconds(), r.left
		r.reach(r.point + points)
		epochs := leftBefore - r.left
		r.tookSeen = took
		a.polled[k] += epochs
		a.epochs, a.seconds, a.mostEpochs = a.epochs+epochs, a.seconds+seconds, max(a.mostEpochs, r.leftAtStart-r.left)
		t.workDone += k.work * epochs
		if !a.worker.OnDevice() {
			k.cores.epochs, k.cores.seconds = k.cores.epochs+epochs, k.cores.seconds+seconds
		}
	}
	if r.done {
		t.runsDone++
		t.finishedOn[r.job] = a.worker
	}
	return r.done
}

func (t *training) measureWindow(a *assignment, now time.Time) {
	if len(a.polled) == 0 {
		return
	}
	defer clear(a.polled)
	if a.worker.OnDevice() {
		now = *a.lastEpoch.Load()
	}
	complete := a.meter.add(a.polled, now)
	a.hadWindow = a.hadWindow || complete
	switch {
	case a.worker.OnDevice():
		if runs := float64(len(a.kind.ownedBy(a.worker))); complete && runs > 0 && !a.stopping {
			a.kind.on(a.worker).measured(packSample{runs, runs / a.meter.rates[a.kind]})
		}
	case complete:
		var inTraining float64
		for k, rate := range a.meter.rates {
			if k.cores.epochs > 0 {
				inTraining += rate * k.cores.seconds / k.cores.epochs
			}
		}
		t.closeCoreWindows(inTraining)
	case t.secondsPerWork() == 0 && a.seconds >= (window/8).Seconds():
		// A first, rough figure is enough to decide whether to look for devices.
		t.closeCoreWindows(a.seconds / now.Sub(a.began).Seconds())
	}
}

// closeCoreWindows takes how many runs were in training at a time. That is more than there are cores if runs shared them.
func (t *training) closeCoreWindows(inTraining float64) {
	for _, k := range t.kinds {
		k.cores.closeWindow(min(1, float64(t.Cores.Threads)/inTraining))
	}
}

// measureWhole learns what it can from an assignment that has ended. In a search, most end within a window.
func (t *training) measureWhole(a *assignment) {
	if !a.worker.OnDevice() {
		if !a.hadWindow && a.seconds > 0 {
			t.closeCoreWindows(a.seconds / time.Since(a.began).Seconds())
		}
		return
	}
	record, loaded := a.kind.on(a.worker), a.loaded.Load()
	if loaded == nil {
		return
	}
	if took := time.Since(a.began).Seconds(); took > 0 {
		record.share = a.ownSeconds / took
	}
	if record.starts++; record.starts > 1 {
		record.loading = loaded.Sub(a.began).Seconds()
	}
	if bound, overdue := a.atBest(); overdue && a.stopping {
		record.measured(bound)
	} else if !a.hadWindow && !a.stopping && a.mostEpochs > 0 {
		record.measured(packSample{a.epochs / a.mostEpochs, time.Since(*loaded).Seconds() / a.mostEpochs})
	}
}

// trainingTime is how long a pack has been on its device, without the time that it took to get there.
func (a *assignment) trainingTime() time.Duration {
	if loaded := a.loaded.Load(); loaded != nil {
		return time.Since(*loaded)
	}
	return 0
}

// atBest is the speed of a pack that reaches its next scoring point just now. It is overdue if a quick pack would have been measured by now.
func (a *assignment) atBest() (bound packSample, overdue bool) {
	took, step := a.trainingTime(), 1.0
	if a.kind != nil {
		step = a.kind.step
	}
	return packSample{float64(len(a.runs)), took.Seconds() / (a.mostEpochs + step)}, !a.hadWindow && took >= window*5/4
}
