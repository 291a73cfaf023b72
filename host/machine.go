package host

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/machine"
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

// Progress says how far the training has come. [api.Progress] lists its fields.
type Progress = api.Progress

func (m Machine) internal() machine.Machine {
	return machine.Machine{Device: m.Device, Threads: m.Threads, Progress: m.Progress, Notice: m.Notice, Drivers: m.drivers}
}
