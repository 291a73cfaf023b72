package host

import (
	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/machine"
)

type (
	// Machine says where to train, and who hears of it. [api.Machine] lists its fields.
	Machine = api.Machine
	// Progress says how far the training has come. [api.Progress] lists its fields.
	Progress = api.Progress
	// Device describes an OpenCL device. [cl.Device] lists its fields, of which Index is what Machine.Device takes.
	Device = cl.Device
)

// ErrNoGPU is wrapped by the error that says that OpenCL works, but has no GPU.
// For the other two ways to lack one, see [cl.ErrNoLibrary] and [cl.ErrNoPlatform].
var ErrNoGPU = machine.ErrNoGPU

// Devices lists the OpenCL devices. Unless one is a GPU it also returns an
// error that says why not, and what to install.
func Devices() ([]Device, error) {
	devices, err := cl.Devices()
	if err != nil {
		return []Device{}, err // JSON then has [], not null
	}
	return devices, machine.CheckForGPU(devices)
}
