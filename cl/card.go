package cl

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

const (
	deviceUUID        = 0x106A
	devicePCIBusInfo  = 0x410F
	nvidiaPCIBus      = 0x4008
	nvidiaPCISlot     = 0x4009
	nvidiaPCIDomain   = 0x400A
	amdTopology       = 0x4037
	amdTopologyIsPCIe = 1
)

// SameCard reports whether two devices are one piece of hardware, as when two
// drivers serve one GPU. Different devices of one platform never are.
//
// Between platforms, PCI addresses decide if both have one, and equal UUIDs say
// yes. Unequal UUIDs prove nothing, since each driver may make up its own.
// With no such evidence, it errs towards using a card once: CPUs are the same,
// and so are other devices with the same type, vendor ID and compute units.
func (d Device) SameCard(other Device) bool {
	switch {
	case d.platform == other.platform && d.Platform == other.Platform:
		return d.handle != 0 && d.handle == other.handle
	case d.PCIAddress != "" && other.PCIAddress != "":
		return d.PCIAddress == other.PCIAddress
	case d.UUID != "" && d.UUID == other.UUID:
		return true
	case d.Type != other.Type:
		return false
	}
	return d.Type == CPU || d.VendorID == other.VendorID && d.ComputeUnits == other.ComputeUnits
}

// identify returns the device's UUID and PCI address. Each is empty if the driver does not give it.
func identify(handle uintptr) (uuid, pciAddress string) {
	extensions := strings.Fields(text(ask(clGetDeviceInfo, handle), deviceExtensions))
	if slices.Contains(extensions, "cl_khr_device_uuid") {
		q, id := ask(clGetDeviceInfo, handle), make([]byte, 16)
		if fill(q, deviceUUID, id); q.err == nil && slices.Max(id) > 0 {
			uuid = hex.EncodeToString(id)
		}
	}
	q := ask(clGetDeviceInfo, handle)
	place := make([]uint32, 4) // domain, bus, device, function
	switch {
	case slices.Contains(extensions, "cl_khr_pci_bus_info"):
		fill(q, devicePCIBusInfo, place)
	case slices.Contains(extensions, "cl_nv_device_attribute_query"):
		slot := number[uint32](q, nvidiaPCISlot)
		// Old drivers do not know the domain, which is then taken as 0.
		place = []uint32{number[uint32](ask(clGetDeviceInfo, handle), nvidiaPCIDomain), number[uint32](q, nvidiaPCIBus), slot >> 3, slot & 7}
	case slices.Contains(extensions, "cl_amd_device_attribute_query"):
		topology := make([]byte, 24)
		if fill(q, amdTopology, topology); topology[0] == amdTopologyIsPCIe {
			place = []uint32{0, uint32(topology[21]), uint32(topology[22]), uint32(topology[23])}
		}
	}
	// Address 0 is the host bridge's, so it means that the driver does not know.
	if q.err == nil && slices.Max(place) > 0 {
		pciAddress = fmt.Sprintf("%04x:%02x:%02x.%x", place[0], place[1], place[2], place[3])
	}
	return uuid, pciAddress
}
