package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/cltest"
)

// scriptOpenCL skips the rest of a script, as cltest does, unless there is an OpenCL device:
//
//	opencl            any will do
//	opencl pocl       PoCL's is the only one, so that its variables decide what happens
//	opencl oclgrind   from here on the only device is Oclgrind, which claims to be a GPU
func scriptOpenCL(ts *testscript.TestScript, negated bool, args []string) {
	t := skipper{ts.Value(scriptTest{}).(testing.TB), ts}
	switch {
	case negated:
		ts.Fatalf("opencl cannot be negated")
	case len(args) == 0:
		cltest.Device(t)
	case args[0] == "pocl":
		cltest.Device(t)
		devices, _ := cl.Devices()
		if slices.ContainsFunc(devices, func(d cl.Device) bool { return d.Platform != "Portable Computing Language" }) {
			t.Skip("skipped: this script needs PoCL to be the only OpenCL driver")
		}
	case args[0] == "oclgrind":
		for _, variable := range cltest.Oclgrind(t) {
			name, value, _ := strings.Cut(variable, "=")
			ts.Setenv(name, value)
		}
	default:
		ts.Fatalf("usage: opencl [pocl|oclgrind]")
	}
}

// skipper fails at the script's line.
type skipper struct {
	testing.TB
	script *testscript.TestScript
}

func (s skipper) Fatalf(format string, args ...any) { s.script.Fatalf(format, args...) }
