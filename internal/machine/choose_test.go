package machine

import (
	"errors"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
)

// The figures are of the kind that each driver reports. OpenCLOn12 gives every card 1 unit at 12 MHz, and no address.
var (
	pocl     = cl.Device{Platform: "Portable Computing Language", Type: cl.CPU, VendorID: 0x10006, ComputeUnits: 128, ClockMHz: 4000, SharesMemory: true}
	oclgrind = cl.Device{Platform: "Oclgrind", Type: cl.GPU, ComputeUnits: 1, ClockMHz: 1}
	irisXe   = cl.Device{Platform: "Intel(R) OpenCL Graphics", Type: cl.GPU, VendorID: 0x8086, ComputeUnits: 96, ClockMHz: 1400, SharesMemory: true}
	rtx3050  = cl.Device{Platform: "NVIDIA CUDA", Type: cl.GPU, VendorID: 0x10de, ComputeUnits: 16, ClockMHz: 1500, PCIAddress: "0000:01:00.0"}
	h100     = cl.Device{Platform: "NVIDIA CUDA", Type: cl.GPU, VendorID: 0x10de, ComputeUnits: 132, ClockMHz: 1980, PCIAddress: "0000:02:00.0"}

	irisXeOn12   = on12(0x8086, true)
	rtx3050On12  = on12(0x10de, false)
	adrenoOn12   = on12(0x4d4f4351, true)
	basicDisplay = on12(0x1414, true)
)

func on12(vendor uint32, sharesMemory bool) cl.Device {
	return cl.Device{Platform: "OpenCLOn12", Type: cl.GPU, VendorID: vendor, ComputeUnits: 1, ClockMHz: 12, SharesMemory: sharesMemory}
}

// named returns the indices of the devices that a word stands for.
func named(word string, devices []cl.Device) (indices []int, err error) {
	for i := range devices {
		devices[i].Index = i
	}
	chosen, err := Machine{Device: word}.Named(devices)
	for _, d := range chosen {
		indices = append(indices, d.Index)
	}
	return indices, err
}

func TestWhichDevicesAreChosen(t *testing.T) {
	for name, c := range map[string]struct {
		devices []cl.Device
		best    int
		gpus    []int
	}{
		"a laptop":                 {[]cl.Device{pocl, irisXe, rtx3050}, 2, []int{1, 2}},
		"two cards":                {[]cl.Device{rtx3050, h100}, 1, []int{0, 1}},
		"integrated only":          {[]cl.Device{pocl, irisXe}, 1, []int{1}},
		"a simulator":              {[]cl.Device{oclgrind, irisXe}, 1, []int{0, 1}},
		"Windows":                  {[]cl.Device{rtx3050On12, irisXeOn12, basicDisplay, irisXe, rtx3050}, 4, []int{3, 4}},
		"Windows, a driver absent": {[]cl.Device{rtx3050On12, irisXeOn12, basicDisplay, irisXe}, 0, []int{0, 3}},
		"Windows on Arm":           {[]cl.Device{basicDisplay, adrenoOn12}, 1, []int{1}},
		"Windows with no card":     {[]cl.Device{basicDisplay}, 0, nil},
	} {
		if got, err := named(OpenCL, c.devices); err != nil || !slices.Equal(got, []int{c.best}) {
			t.Errorf("%s: opencl is %v (%v), want %d", name, got, err, c.best)
		}
		if got, err := named(GPU, c.devices); errors.Is(err, ErrNoGPU) != (c.gpus == nil) || !slices.Equal(got, c.gpus) {
			t.Errorf("%s: gpu is %v (%v), want %v", name, got, err, c.gpus)
		}
	}
}
