package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/cl"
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
var ErrNoGPU = errors.New("no GPU")

// Devices lists the OpenCL devices. Unless one is a GPU it also returns an
// error that says why not, and what to install.
func Devices() ([]Device, error) {
	found, err := cl.Devices()
	devices := make([]Device, len(found))
	for i, d := range found {
		devices[i] = Device{i, d.Name, d.Type.String(), d.Vendor, d.Platform, d.Version, d.Driver, d.ComputeUnits, d.GlobalMemory, d.LocalMemory, d.Subnormals, d.FMA}
	}
	if err == nil {
		err = checkForGPU(found)
	}
	return devices, err
}

func checkForGPU(devices []cl.Device) error {
	var others []string
	for _, d := range devices {
		if d.Type == cl.GPU {
			return nil
		}
		others = append(others, d.Name)
	}
	offered := "no device"
	if len(others) > 0 {
		offered = "only " + strings.Join(others, ", ")
	}
	return fmt.Errorf("%w: OpenCL offers %s; if this machine has a GPU, install its vendor's OpenCL driver, "+
		"or set OCL_ICD_VENDORS to a folder whose .icd file names that driver", ErrNoGPU, offered)
}

// openCLWorkers returns the devices that the machine's Device stands for.
func (m Machine) openCLWorkers() ([]*worker, error) {
	devices, err := m.drivers.list()
	if err != nil {
		return nil, err
	}
	all := make([]*worker, len(devices))
	for i, d := range devices {
		all[i] = &worker{name: d.Name, device: d, index: i}
	}
	switch {
	case m.Device == autoDevice, m.Device == gpuDevice, len(all) == 0:
		return slices.DeleteFunc(all, func(w *worker) bool { return w.device.Type != cl.GPU }), checkForGPU(devices)
	case m.Device == openCLDevice:
		return []*worker{slices.MaxFunc(all, func(a, b *worker) int { return byPromise(a.device, b.device) })}, nil
	}
	indices, err := m.indices()
	chosen := make([]*worker, len(indices))
	for i, index := range indices {
		if index >= len(all) {
			return nil, badInput("there is no device %d: `gradsweep devices` lists them, from 0 to %d", index, len(all)-1)
		}
		chosen[i] = all[index]
	}
	return chosen, err
}

// byPromise puts GPUs above other devices, and larger ones above smaller.
func byPromise(a, b cl.Device) int {
	if (a.Type == cl.GPU) != (b.Type == cl.GPU) {
		if a.Type == cl.GPU {
			return 1
		}
		return -1
	}
	return cmp.Compare(a.ComputeUnits*max(1, a.ClockMHz), b.ComputeUnits*max(1, b.ClockMHz))
}
