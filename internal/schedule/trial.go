package schedule

import (
	"slices"
	"time"
)

// trial watches a new pack on a device. Estimates cannot see that a device shares
// the processor, the memory or the power with others, or that it is full already.
type trial struct {
	*move
	began time.Time
	// before has every assignment's rates when the move was made.
	before map[place]map[*kind]float64
	// worth is as it was known then: a kind that the cores first meet during the trial may already be slowed by it.
	worth map[*kind]float64
}

// output is the worth of what is trained in a second.
func (t *trial) output(rates map[*kind]float64) (worth float64) {
	for k, rate := range rates {
		worth += rate * t.worth[k]
	}
	return worth
}

const (
	// leastGain is the share by which a move must raise the machine's output to stand.
	leastGain = 0.03
	// A pack whose output falls under this share is competing with the new one for the device.
	crowded = 0.67
)

// beginTrial reports false if some speed is not yet known that the trial would have to compare with.
func (t *training) beginTrial(m *move) bool {
	before := map[place]map[*kind]float64{}
	for at, a := range t.running {
		if before[at] = a.meter.rates; a.stopping || a.meter.rates == nil {
			return false
		}
	}
	t.trial = &trial{move: m, began: time.Now(), before: before, worth: map[*kind]float64{}}
	for _, k := range t.kinds {
		t.trial.worth[k] = t.worth(k)
	}
	t.restartMeters()
	return true
}

// restartMeters is for the start and the failure of a trial, which can change every speed.
func (t *training) restartMeters() {
	for _, a := range t.running {
		a.meter = meter{}
	}
}

// judgeTrial reports whether the trial is over. If it failed, the runs have gone back.
func (t *training) judgeTrial() (over bool) {
	trial := t.trial
	at := place{trial.to, trial.kind}
	runs := trial.kind.ownedBy(trial.to)
	if len(runs) == 0 { // they are finished, or the device is lost
		t.trial = nil
		return true
	}
	a := t.running[at]
	if a != nil && a.loaded.Load() == nil && t.running[placeOf(trial.from, trial.kind)] == nil {
		t.trial = nil // the donor has run out of work during the upload, and may be better off taking the runs back
		return true
	}
	if a == nil || a.stopping || a.trainingTime() < window {
		return false
	}

	// Until the pack has a speed, the most that it can have is that of an epoch which ends just now.
	measured, gained := a.meter.rates != nil, trial.output(a.meter.rates)
	bound, _ := a.atBest()
	if !measured {
		gained = trial.worth[trial.kind] * bound.runs / bound.seconds
	}
	var total, lost float64
	var crowdedOut []place
	for other, rates := range trial.before {
		was, now := trial.output(rates), t.running[other]
		switch total += was; {
		case now == nil && other == placeOf(trial.from, trial.kind):
			lost += was
		case now != nil && now.meter.rates != nil:
			is := trial.output(now.meter.rates)
			if lost += was - is; other.worker == at.worker && is < crowded*was {
				crowdedOut = append(crowdedOut, other)
			}
		case now != nil && a.trainingTime() < 4*window: // its speed will be known in a moment
			return false
		}
	}
	// A move cannot make the others quicker, so if they seem so, that is noise.
	passed := gained-max(0, lost) > leastGain*total
	if passed && !measured {
		return false
	}
	record := trial.kind.on(trial.to)
	switch record.passed = passed; {
	case passed && t.Cores != nil:
		// The device is full, and does more good with the new pack than with these.
		for _, other := range crowdedOut {
			give(other.kind.ownedBy(other.worker), t.Cores)
			trial.holdOff(other)
		}
	case !passed:
		if !a.hadWindow {
			record.measured(bound)
		}
		if slices.Contains(t.workers(), trial.from) {
			give(trial.runs, trial.from)
		}
		trial.holdOff(at)
		t.restIfUnused(at)
		t.restartMeters()
	}
	t.trial = nil
	return true
}

// holdOff delays the next trial of a kind on a device, so that failed ones take at most a tenth of the time, and ever less.
func (t *trial) holdOff(at place) {
	record := at.kind.on(at.worker)
	record.passed, record.wait = false, max(2*record.wait, 10*time.Since(t.began))
	record.retry = time.Now().Add(record.wait)
}

// restIfUnused makes every kind wait as long as the one that failed, if the device has no other pack.
// Otherwise a slow device would cost a build and a trial for each kind, one straight after another.
func (t *training) restIfUnused(failed place) {
	if slices.ContainsFunc(t.kinds, func(k *kind) bool { return len(k.ownedBy(failed.worker)) > 0 }) {
		return
	}
	retry := failed.kind.on(failed.worker).retry
	for _, k := range t.kinds {
		if record := k.on(failed.worker); record.retry.Before(retry) {
			record.retry = retry
		}
	}
}
