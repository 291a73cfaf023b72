package cltest

import (
	"bytes"
	_ "embed"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

//go:embed testdata/faulty_gpu.c
var faultyGPU []byte

// FaultyGPU returns the entry of a child process's environment that has it
// load the stand-in of testdata/faulty_gpu.c, which lists its own variables.
func FaultyGPU(t testing.TB) string {
	t.Helper()
	Device(t)
	if _, err := exec.LookPath("cc"); err != nil || runtime.GOOS != "linux" {
		Missing(t, "this test needs a C compiler on Linux")
	}
	library := filepath.Join(t.TempDir(), "faulty_gpu.so")
	// The real loader is linked in, so that it answers for the functions that the stand-in lacks.
	compiler := exec.Command("cc", "-shared", "-fPIC", "-o", library, "-xc", "-", "-Wl,--no-as-needed", "-l:libOpenCL.so.1", "-ldl")
	compiler.Stdin = bytes.NewReader(faultyGPU)
	if output, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("compiling the stand-in for OpenCL: %v\n%s", err, output)
	}
	return "GRADSWEEP_OPENCL_LIBRARY=" + library
}
