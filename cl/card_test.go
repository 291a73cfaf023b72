package cl_test

import (
	"testing"

	"github.com/gradsweep/gradsweep/cl"
)

func TestSameCard(t *testing.T) {
	gpu := func(platform, pci, uuid string, units int) cl.Device {
		return cl.Device{Platform: platform, Type: cl.GPU, VendorID: 0x1002, PCIAddress: pci, UUID: uuid, ComputeUnits: units}
	}
	for _, c := range []struct {
		name string
		a, b cl.Device
		same bool
	}{
		{"twins on one platform", gpu("A", "", "", 60), gpu("A", "", "", 60), false},
		{"slices of one card on one platform", gpu("A", "0000:03:00.0", "", 60), gpu("A", "0000:03:00.0", "", 60), false},
		{"one address", gpu("A", "0000:03:00.0", "1", 60), gpu("B", "0000:03:00.0", "2", 30), true},
		{"two addresses", gpu("A", "0000:03:00.0", "1", 60), gpu("B", "0000:04:00.0", "1", 60), false},
		{"one UUID", gpu("A", "0000:03:00.0", "1", 60), gpu("B", "", "1", 30), true},
		{"alike, with no identifiers", gpu("A", "", "", 60), gpu("B", "", "", 60), true},
		{"unlike, with no identifiers", gpu("A", "", "", 60), gpu("B", "", "", 12), false},
		{"two vendors", gpu("A", "", "", 60), cl.Device{Platform: "B", Type: cl.GPU, VendorID: 0x8086, ComputeUnits: 60}, false},
		{"two CPU runtimes", cl.Device{Platform: "A", Type: cl.CPU, VendorID: 1}, cl.Device{Platform: "B", Type: cl.CPU}, true},
		{"a CPU and a GPU", gpu("A", "", "", 8), cl.Device{Platform: "B", Type: cl.CPU, VendorID: 0x1002, ComputeUnits: 8}, false},
	} {
		if c.a.SameCard(c.b) != c.same || c.b.SameCard(c.a) != c.same {
			t.Errorf("%s: the answer should be %t", c.name, c.same)
		}
	}
}
