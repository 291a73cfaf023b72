package cl

import (
	"errors"
	"fmt"
	"sync"
)

const (
	platformName = 0x0902

	deviceType              = 0x1000
	deviceVendorID          = 0x1001
	deviceMaxComputeUnits   = 0x1002
	deviceMaxWorkGroupSize  = 0x1004
	deviceMaxWorkItemSizes  = 0x1005
	deviceMaxClock          = 0x100C
	deviceMaxMemAllocSize   = 0x1010
	deviceSingleFPConfig    = 0x101B
	deviceGlobalMemSize     = 0x101F
	deviceLocalMemSize      = 0x1023
	deviceAvailable         = 0x1027
	deviceName              = 0x102B
	deviceVendor            = 0x102C
	driverVersion           = 0x102D
	deviceVersion           = 0x102F
	deviceExtensions        = 0x1030
	deviceHostUnifiedMemory = 0x1035

	fpSubnormals = 1 << 0
	fpFMA        = 1 << 5

	typeCPU = 1 << 1
	typeGPU = 1 << 2
	typeAll = 0xFFFFFFFF
)

// The types of device. One that claims several is a GPU if that is one of them.
const (
	GPU   = "GPU"
	CPU   = "CPU"
	Other = "other"
)

// Device describes an OpenCL device. Only those from [Devices] can be used.
type Device struct {
	// Index is its place in the list of [Devices].
	Index int    `json:"index"`
	Name  string `json:"name"`
	// Type is [GPU], [CPU] or [Other].
	Type     string `json:"type"`
	Vendor   string `json:"vendor"`
	Platform string `json:"platform"`
	// Version is that of OpenCL, and Driver the driver's own.
	Version      string `json:"version"`
	Driver       string `json:"driver"`
	ComputeUnits int    `json:"compute_units"`
	// Memory is the whole device's, LocalMemory what a work-group may use, and MaxAllocation the largest buffer. All are in bytes.
	Memory        int64 `json:"memory"`
	LocalMemory   int64 `json:"local_memory"`
	MaxAllocation int64 `json:"-"`
	// Subnormals and FMA are what the device claims for float32: that it keeps
	// subnormal numbers, and that it has a fused multiply-add.
	Subnormals bool `json:"subnormals"`
	FMA        bool `json:"fma"`
	ClockMHz   int  `json:"-"`
	// MaxGroupSize is the most work-items in a one-dimensional work-group.
	MaxGroupSize int `json:"-"`
	// SharesMemory says that the device works in the host's memory, as an integrated GPU does.
	SharesMemory bool `json:"-"`
	// These serve [Device.SameCard]. UUID and PCIAddress are empty unless the driver gives them.
	VendorID         uint32 `json:"-"`
	UUID, PCIAddress string `json:"-"`

	handle, platform uintptr
}

// Simulated reports whether the device is Oclgrind, a simulator that calls itself a GPU.
func (d Device) Simulated() bool { return d.Platform == "Oclgrind" }

// Some drivers set themselves up when first listed, and do not guard that against other threads.
var listing sync.Mutex

// Devices lists the available devices of all platforms, in platform order.
// The list is empty if no platform has one. A platform or device that fails
// is left out, and is an error only if nothing else is left.
func Devices() ([]Device, error) {
	if err := loadLibrary(); err != nil {
		return nil, err
	}
	listing.Lock()
	defer listing.Unlock()
	defer blockInterrupts()()
	platforms, err := handles(clGetPlatformIDs)
	if err != nil && !hasStatus(err, statusPlatformNotFound) {
		return nil, fmt.Errorf("%w (%w): %s", ErrNoPlatform, err, thisSystem().getPlatform)
	}
	if len(platforms) == 0 {
		return nil, fmt.Errorf("%w (the OpenCL library found no driver): %s", ErrNoPlatform, thisSystem().getPlatform)
	}
	devices := []Device{}
	var failures error
	for _, platform := range platforms {
		found, err := platformDevices(platform)
		devices, failures = append(devices, found...), errors.Join(failures, err)
	}
	if len(devices) == 0 && failures != nil {
		return nil, fmt.Errorf("the OpenCL driver cannot list its devices, so reinstall or update it: %w", failures)
	}
	for i := range devices {
		devices[i].Index = i
	}
	return devices, nil
}

// platformDevices returns the devices that answer, beside the errors of those that do not.
func platformDevices(platform uintptr) (devices []Device, failures error) {
	about := ask(clGetPlatformInfo, platform)
	name := text(about, platformName)
	if about.err != nil {
		return nil, about.err
	}
	found, err := handles(clGetDeviceIDs, platform, typeAll)
	if err != nil && !hasStatus(err, statusDeviceNotFound) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, handle := range found {
		q := ask(clGetDeviceInfo, handle)
		available := number[uint32](q, deviceAvailable) != 0
		d := describe(q)
		d.Platform, d.handle, d.platform = name, handle, platform
		d.UUID, d.PCIAddress = identify(handle)
		// OpenCL 2.0 deprecated this question, so a driver that refuses it is not at fault.
		d.SharesMemory = number[uint32](ask(clGetDeviceInfo, handle), deviceHostUnifiedMemory) != 0
		if q.err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", name, q.err))
		} else if available {
			devices = append(devices, d)
		}
	}
	return devices, failures
}

func describe(q *query) Device {
	d := Device{
		Name:          text(q, deviceName),
		Vendor:        text(q, deviceVendor),
		Version:       text(q, deviceVersion),
		Driver:        text(q, driverVersion),
		ComputeUnits:  int(number[uint32](q, deviceMaxComputeUnits)),
		ClockMHz:      int(number[uint32](q, deviceMaxClock)),
		MaxGroupSize:  int(number[uintptr](q, deviceMaxWorkGroupSize)),
		LocalMemory:   int64(number[uint64](q, deviceLocalMemSize)),
		Memory:        int64(number[uint64](q, deviceGlobalMemSize)),
		MaxAllocation: int64(number[uint64](q, deviceMaxMemAllocSize)),
		VendorID:      number[uint32](q, deviceVendorID),
	}
	claims := number[uint64](q, deviceSingleFPConfig)
	d.Subnormals, d.FMA = claims&fpSubnormals != 0, claims&fpFMA != 0
	if sizes := list[uintptr](q, deviceMaxWorkItemSizes); len(sizes) > 0 {
		d.MaxGroupSize = min(d.MaxGroupSize, int(sizes[0]))
	}
	switch types := number[uint64](q, deviceType); {
	case types&typeGPU != 0:
		d.Type = GPU
	case types&typeCPU != 0:
		d.Type = CPU
	default:
		d.Type = Other
	}
	return d
}
