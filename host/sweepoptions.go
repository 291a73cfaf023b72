package host

import (
	"cmp"
	"time"
)

// SweepOptions are a sweep's choices besides its grid. None changes a run's bits.
type SweepOptions struct {
	Machine
	// Out is the folder for the store, the tables and the report. Runs that it
	// holds already are reused or carried on. If it is empty, nothing is written.
	Out string
	// Fresh first removes what Out holds of the grid, so all of it is trained again.
	// To carry on after an interrupt, leave it off.
	Fresh bool
	// SaveEvery is the most training that a kill can lose. 0 means 30 seconds.
	SaveEvery time.Duration
	// Extend trains settings that are still improving for up to this many times their epochs.
	Extend int
	// Target is the hold-out accuracy, from 0 to 1, at which costs are compared. 0 means the safe accuracy.
	Target float64
	// Shard is the part of the grid to train. The zero value is all of it.
	Shard Shard
	// Command is shown in the report as what made it.
	Command string
}

const defaultSaveEvery = 30 * time.Second

func (o SweepOptions) checked() (_ SweepOptions, err error) {
	if o.SaveEvery < 0 {
		return o, badInput("--save-every cannot be %v: give a time such as 30s", o.SaveEvery)
	}
	if err := cmp.Or(checkExtend(o.Extend), checkTarget(o.Target), o.Shard.check()); err != nil {
		return o, err
	}
	o.SaveEvery, o.Extend = cmp.Or(o.SaveEvery, defaultSaveEvery), max(1, o.Extend)
	o.Machine, err = o.Machine.checked(autoDevice)
	return o, err
}

func checkTarget(target float64) error {
	if !(target >= 0 && target <= 1) {
		return badInput("--target cannot be %g: give an accuracy from 0 to 1, such as 0.9", target)
	}
	return nil
}

func checkExtend(extend int) error { return checkRange("--extend", cmp.Or(extend, 1), 1, mostOfAKind) }
