package cl_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/cltest"
)

// inChild reports whether this is the child. If not, it runs the test again in
// one, since a process loads its library and drivers only once.
func inChild(t *testing.T, environment func() []string) bool {
	t.Helper()
	const marker = "GRADSWEEP_TEST_CHILD"
	if os.Getenv(marker) != "" {
		return true
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
	child.Env = append(append(os.Environ(), marker+"=1"), environment()...)
	output, err := child.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("the child process failed (%v):\n%s", err, output)
	}
	return false
}

func TestNoLibrary(t *testing.T) {
	if !inChild(t, func() []string { return []string{"GRADSWEEP_OPENCL_LIBRARY=" + filepath.Join(t.TempDir(), "absent")} }) {
		return
	}
	_, err := cl.Devices()
	if !errors.Is(err, cl.ErrNoLibrary) || errors.Is(err, cl.ErrNoPlatform) {
		t.Errorf("got %v, want only ErrNoLibrary", err)
	}
	wantError(t, err, "absent")
	wantError(t, err, "correct GRADSWEEP_OPENCL_LIBRARY")
}

func TestLibraryThatIsNotOpenCL(t *testing.T) {
	other := map[string]string{"linux": "libc.so.6", "darwin": "/usr/lib/libSystem.B.dylib", "windows": "kernel32.dll"}[runtime.GOOS]
	if !inChild(t, func() []string { return []string{"GRADSWEEP_OPENCL_LIBRARY=" + other} }) {
		return
	}
	_, err := cl.Devices()
	if !errors.Is(err, cl.ErrNoLibrary) {
		t.Errorf("got %v, want ErrNoLibrary", err)
	}
	wantError(t, err, "not an OpenCL 1.2 library")
}

func TestNoPlatform(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux's loader can be told to find no driver")
	}
	if !inChild(t, func() []string {
		if _, err := cl.Devices(); errors.Is(err, cl.ErrNoLibrary) {
			cltest.Missing(t, err.Error())
		}
		return []string{"OCL_ICD_VENDORS=" + t.TempDir(), "OCL_ICD_FILENAMES="}
	}) {
		return
	}
	_, err := cl.Devices()
	if !errors.Is(err, cl.ErrNoPlatform) || errors.Is(err, cl.ErrNoLibrary) {
		t.Errorf("got %v, want only ErrNoPlatform", err)
	}
	wantError(t, err, "OCL_ICD_VENDORS")
}

// Beside Oclgrind are a driver that is not there and, where it is installed, PoCL with no device.
func TestGoodPlatformBesideBadOnes(t *testing.T) {
	if !inChild(t, func() []string {
		environment := cltest.Oclgrind(t)
		vendors := strings.TrimPrefix(environment[0], "OCL_ICD_VENDORS=")
		check(t, os.WriteFile(filepath.Join(vendors, "absent.icd"), []byte(filepath.Join(vendors, "absent.so")), 0o644))
		check(t, os.WriteFile(filepath.Join(vendors, "empty.icd"), []byte("libpocl.so.2"), 0o644))
		return append(environment, "POCL_DEVICES=none")
	}) {
		return
	}
	devices, err := cl.Devices()
	check(t, err)
	if len(devices) != 1 || devices[0].Platform != "Oclgrind" || devices[0].Type != "GPU" {
		t.Fatalf("got %+v, want only Oclgrind, as a GPU", devices)
	}
	r := newRig(t)
	check(t, cl.Write(r.queue, r.buffer, 0, make([]int32, rampLength)))
	check(t, r.ramp(r.buffer, 7, 2, 0.25))
	if r.kernel.LocalMemory != 16 {
		t.Errorf("the kernel has %d bytes of local memory, want 16", r.kernel.LocalMemory)
	}
}
