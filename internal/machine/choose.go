package machine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/badinput"
)

// ErrNoGPU is wrapped by the error that says that OpenCL works, but has no GPU.
var ErrNoGPU = errors.New("no GPU")

// CheckForGPU says what to install, unless one of the devices is a GPU.
func CheckForGPU(devices []cl.Device) error {
	if len(gpus(devices)) > 0 {
		return nil
	}
	var others []string
	for _, d := range devices {
		others = append(others, d.Name)
	}
	offered := "no device"
	if len(others) > 0 {
		offered = "only " + strings.Join(others, ", ")
	}
	return fmt.Errorf("%w: OpenCL offers %s; if this machine has a GPU, install its vendor's OpenCL driver (Mesa's may need RUSTICL_ENABLE), "+
		"or set OCL_ICD_VENDORS to a folder whose .icd file names that driver", ErrNoGPU, offered)
}

// Named returns the devices that the machine's Device stands for.
func (m Machine) Named(devices []cl.Device) (named []cl.Device, err error) {
	switch {
	case m.Device == GPU, len(devices) == 0:
		for _, d := range gpus(devices) {
			if !slices.ContainsFunc(named, d.SameCard) {
				named = append(named, d)
			}
		}
		return named, CheckForGPU(devices)
	case m.Device == OpenCL:
		return []cl.Device{best(devices)}, nil
	}
	indices, err := m.indices()
	for _, i := range indices {
		if i >= len(devices) {
			return nil, badinput.New("there is no device %d: `gradsweep devices` lists them, from 0 to %d", i, len(devices)-1)
		}
		named = append(named, devices[i])
	}
	return named, err
}

// gpus returns the GPUs, without those that a layer over Direct3D lists a second time.
// A card's own driver cannot be told by its name, but it serves all the cards of its vendor.
func gpus(devices []cl.Device) (cards []cl.Device) {
	for _, d := range devices {
		ownDriver := func(other cl.Device) bool {
			return other.Type == cl.GPU && !overDirect3D(other) && other.VendorID == d.VendorID
		}
		if d.Type == cl.GPU && !(overDirect3D(d) && (isSoftware(d) || slices.ContainsFunc(devices, ownDriver))) {
			cards = append(cards, d)
		}
	}
	return cards
}

func overDirect3D(d cl.Device) bool { return d.Platform == "OpenCLOn12" }

// isSoftware finds Microsoft's Basic Render Driver, which runs on the CPU and calls itself a GPU.
func isSoftware(d cl.Device) bool {
	const microsoft = 0x1414
	return d.VendorID == microsoft
}

// best returns the device that is likely to be quickest. Compute units times MHz
// come last, since vendors mean very different things by a unit.
func best(devices []cl.Device) cl.Device {
	cards := gpus(devices)
	rank := func(d cl.Device) []int {
		const simulator, notGPU, integrated, ownMemory = 0, 1, 2, 3
		class := ownMemory
		switch {
		case d.Simulated():
			class = simulator
		case !slices.Contains(cards, d):
			class = notGPU
		case d.SharesMemory:
			class = integrated
		}
		return []int{class, d.ComputeUnits * max(1, d.ClockMHz)}
	}
	return slices.MaxFunc(devices, func(a, b cl.Device) int { return slices.Compare(rank(a), rank(b)) })
}
