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
	t.trial = &trial{move: m, began: time.Now(), before: before}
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
	if a == nil || a.stopping || time.Since(a.began) < window {
		return false
	}

	// Until the pack has a speed, the most that it can have is that of an epoch which ends just now.
	measured, gained := a.meter.rates != nil, t.output(a.meter.rates)
	if !measured {
		gained = t.worth(trial.kind) * (a.epochs + float64(len(runs))) / time.Since(a.began).Seconds()
	}
	var total, lost float64
	var crowdedOut []place
	for other, rates := range trial.before {
		was, now := t.output(rates), t.running[other]
		switch total += was; {
		case now == nil && other == placeOf(trial.from, trial.kind):
			lost += was
		case now != nil && now.meter.rates != nil:
			is := t.output(now.meter.rates)
			if lost += was - is; other.worker == at.worker && is < crowded*was {
				crowdedOut = append(crowdedOut, other)
			}
		case now != nil && time.Since(a.began) < 4*window: // its speed will be known in a moment
			return false
		}
	}
	// A move cannot make the others quicker, so if they seem so, that is noise.
	switch passed := gained-max(0, lost) > leastGain*total; {
	case passed && !measured:
		return false
	case passed && t.Cores != nil:
		// The device is full, and does more good with the new pack than with these.
		for _, other := range crowdedOut {
			give(other.kind.ownedBy(other.worker), t.Cores)
			trial.holdOff(other)
		}
	case !passed:
		if speed := &trial.kind.on(trial.to).speed; len(*speed) == 0 {
			speed.add(packSample{float64(len(runs)), float64(len(runs)) * t.worth(trial.kind) / gained})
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
	record.wait = max(2*record.wait, 10*time.Since(t.began))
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
