// Package cltest finds OpenCL for tests, and skips them where it is absent.
// Importing it also keeps the tests, and their child processes, away from the user's remembered variants.
package cltest

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
)

// No folder can be made under the null device, so nothing is remembered. A test that wants a cache sets its own.
func init() {
	if err := os.Setenv("GRADSWEEP_CACHE", os.DevNull); err != nil {
		panic(err)
	}
}

// Missing skips the test with a notice, or fails it if GRADSWEEP_REQUIRE_OPENCL is set.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("GRADSWEEP_REQUIRE_OPENCL") != "" {
		t.Fatalf("GRADSWEEP_REQUIRE_OPENCL is set, but this test cannot run: %s", why)
	}
	t.Skipf("skipped for want of OpenCL: %s", why)
}

// Device returns the device whose index is in GRADSWEEP_TEST_DEVICE, or else the first GPU, or else the first device.
func Device(t testing.TB) cl.Device {
	t.Helper()
	devices, err := cl.Devices()
	if err != nil {
		Missing(t, err.Error())
	}
	if len(devices) == 0 {
		Missing(t, "no OpenCL platform has a device")
	}
	if choice := os.Getenv("GRADSWEEP_TEST_DEVICE"); choice != "" {
		index, err := strconv.Atoi(choice)
		if err != nil || index < 0 || index >= len(devices) {
			t.Fatalf("GRADSWEEP_TEST_DEVICE is %q: set it to an index from 0 to %d", choice, len(devices)-1)
		}
		return devices[index]
	}
	return devices[max(0, slices.IndexFunc(devices, func(d cl.Device) bool { return d.Type == cl.GPU }))]
}
