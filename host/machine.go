package host

import (
	"time"

	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/schedule"
)

// Machine says where to train, and who hears of it. The zero value chooses for itself, silently.
type Machine struct {
	// Device is "auto", "cpu", "plain", "gpu", "opencl", or indices from [Devices] such as "0,1".
	Device string
	// Threads is the most cores that train at a time. 0 means all.
	Threads int
	// Progress is called several times a second during training, and Notice with
	// each line that a person should see. Neither is called twice at the same time.
	Progress func(Progress)
	Notice   func(string)

	// drivers is nil but in tests.
	drivers machine.Drivers
}

// Progress says how far the training has come. It starts again from 0 with each round, as under Extend.
type Progress struct {
	// Fraction is the share of the work that is done, from 0 to 1.
	Fraction       float64
	RunsDone, Runs int
	// Left is an estimate of the time to go, and 0 until there is one.
	Elapsed, Left time.Duration
}

func (m Machine) internal() machine.Machine {
	return machine.Machine{Device: m.Device, Threads: m.Threads, Notice: m.Notice, Drivers: m.drivers, Progress: func(p schedule.Progress) {
		if m.Progress != nil {
			m.Progress(Progress(p))
		}
	}}
}
