package machine

import (
	"context"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schedule"
	"github.com/gradsweep/gradsweep/kernels"
)

// Drivers is all that is asked of the hardware.
type Drivers interface {
	Cores(threads int) mlp.Trainer
	List() ([]cl.Device, error)
	Open(cl.Device, kernels.Options) (Device, error)
}

// Device is a [kernels.Trainer], which documents the methods.
type Device interface {
	schedule.Device
	Exact(context.Context) (reason string, err error)
	Variants() (remembered, tuned int)
	RememberedFor(mlp.Run) []mlp.Trainer
}

func (m Machine) drivers() Drivers {
	if m.FakeDrivers != nil {
		return m.FakeDrivers.(Drivers)
	}
	return installed{}
}

type installed struct{}

func (installed) Cores(threads int) mlp.Trainer { return cpuref.New(threads) }

func (installed) List() ([]cl.Device, error) { return cl.Devices() }

func (installed) Open(d cl.Device, o kernels.Options) (Device, error) {
	o.Reference, o.Cache = cpuref.New(1), kernels.DefaultCache()
	return kernels.New(d, o)
}
