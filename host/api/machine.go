package api

// Machine says where to train, and who hears of it. The zero value chooses for itself, silently.
type Machine struct {
	// Device is "auto", "cpu", "plain", "gpu", "opencl", or indices from host.Devices such as "0,1".
	Device string
	// Threads is the most cores that train at a time. 0 means all.
	Threads int
	// Progress is called several times a second during training, and Notice with
	// each line that a person should see. Neither is called twice at the same time.
	Progress func(Progress)
	Notice   func(string)

	forTests
}

// forTests lets this module's tests stand in for the hardware. It is embedded so that the documentation does not list it.
type forTests struct {
	// FakeDrivers is nil, or a Drivers of package internal/machine.
	FakeDrivers any
}
