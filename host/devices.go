package host

import (
	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/machine"
)

// Device describes an OpenCL device.
type Device struct {
	// Index is what Machine.Device takes.
	Index int    `json:"index"`
	Name  string `json:"name"`
	// Type is "GPU", "CPU" or "other".
	Type         string `json:"type"`
	Vendor       string `json:"vendor"`
	Platform     string `json:"platform"`
	Version      string `json:"version"`
	Driver       string `json:"driver"`
	ComputeUnits int    `json:"compute_units"`
	// Memory and LocalMemory are in bytes.
	Memory      int64 `json:"memory"`
	LocalMemory int64 `json:"local_memory"`
	// Subnormals and FMA are what the device claims for float32. The CPU's bits need both.
	Subnormals bool `json:"subnormals"`
	FMA        bool `json:"fma"`
}

// ErrNoGPU is wrapped by the error that says that OpenCL works, but has no GPU.
// For the other two ways to lack one, see [cl.ErrNoLibrary] and [cl.ErrNoPlatform].
var ErrNoGPU = machine.ErrNoGPU

// Devices lists the OpenCL devices. Unless one is a GPU it also returns an
// error that says why not, and what to install.
func Devices() ([]Device, error) {
	found, err := cl.Devices()
	devices := make([]Device, len(found))
	for i, d := range found {
		devices[i] = Device{i, d.Name, d.Type.String(), d.Vendor, d.Platform, d.Version, d.Driver, d.ComputeUnits, d.GlobalMemory, d.LocalMemory, d.Subnormals, d.FMA}
	}
	if err == nil {
		err = machine.CheckForGPU(found)
	}
	return devices, err
}
