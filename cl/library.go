package cl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
)

const libraryVariable = "GRADSWEEP_OPENCL_LIBRARY"

// function is an entry point of the OpenCL library.
type function struct {
	name    string
	address uintptr
}

var functions []*function

func declare(name string) *function {
	f := &function{name: name}
	functions = append(functions, f)
	return f
}

var (
	clBuildProgram              = declare("clBuildProgram")
	clCreateBuffer              = declare("clCreateBuffer")
	clCreateCommandQueue        = declare("clCreateCommandQueue")
	clCreateContext             = declare("clCreateContext")
	clCreateKernel              = declare("clCreateKernel")
	clCreateProgramWithSource   = declare("clCreateProgramWithSource")
	clEnqueueCopyBuffer         = declare("clEnqueueCopyBuffer")
	clEnqueueMarkerWithWaitList = declare("clEnqueueMarkerWithWaitList")
	clEnqueueNDRangeKernel      = declare("clEnqueueNDRangeKernel")
	clEnqueueReadBuffer         = declare("clEnqueueReadBuffer")
	clEnqueueWriteBuffer        = declare("clEnqueueWriteBuffer")
	clFinish                    = declare("clFinish")
	clFlush                     = declare("clFlush")
	clGetDeviceIDs              = declare("clGetDeviceIDs")
	clGetDeviceInfo             = declare("clGetDeviceInfo")
	clGetEventInfo              = declare("clGetEventInfo")
	clGetKernelInfo             = declare("clGetKernelInfo")
	clGetKernelWorkGroupInfo    = declare("clGetKernelWorkGroupInfo")
	clGetPlatformIDs            = declare("clGetPlatformIDs")
	clGetPlatformInfo           = declare("clGetPlatformInfo")
	clGetProgramBuildInfo       = declare("clGetProgramBuildInfo")
	clReleaseCommandQueue       = declare("clReleaseCommandQueue")
	clReleaseContext            = declare("clReleaseContext")
	clReleaseEvent              = declare("clReleaseEvent")
	clReleaseKernel             = declare("clReleaseKernel")
	clReleaseMemObject          = declare("clReleaseMemObject")
	clReleaseProgram            = declare("clReleaseProgram")
	clSetKernelArg              = declare("clSetKernelArg")
)

// call runs a function that returns a status. A pointer must be converted to
// uintptr in the argument list itself: only then does the directive keep its
// target alive, and off the stack, which moves, until the call returns.
//
//go:uintptrescapes
func (f *function) call(args ...uintptr) error {
	status, _, _ := purego.SyscallN(f.address, args...)
	return f.check(int32(status))
}

// create runs a function that returns a handle and takes a pointer to its
// status after the given arguments. Pointers are passed as for call.
//
//go:uintptrescapes
func (f *function) create(args ...uintptr) (uintptr, error) {
	status := new(int32)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	handle, _, _ := purego.SyscallN(f.address, append(args, pin(&pinner, status))...)
	return handle, f.check(*status)
}

func (f *function) check(status int32) error {
	if status != 0 {
		return &Error{Call: f.name, Code: status}
	}
	return nil
}

// poclRemat switches an optimisation in which PoCL 7.1's compiler crashes, and the process with it, on some sound kernels.
const poclRemat = "POCL_PREGION_VALUE_REMAT"

var loadLibrary = sync.OnceValue(func() error {
	if os.Getenv(poclRemat) == "" {
		_ = os.Setenv(poclRemat, "0") // it fails only on a malformed name
	}
	if name := os.Getenv(libraryVariable); name != "" {
		if err := bind(name); err != nil {
			return fmt.Errorf("%w (%v): correct %s, or unset it to use the system's library", ErrNoLibrary, err, libraryVariable)
		}
		return nil
	}
	system := thisSystem()
	var first error
	for _, name := range system.libraries {
		err := bind(name)
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return fmt.Errorf("%w (%v): %s, or set %s to the library's path", ErrNoLibrary, first, system.getLibrary, libraryVariable)
})

func bind(name string) error {
	library, err := openLibrary(name)
	if err != nil {
		return err
	}
	for _, f := range functions {
		if f.address, err = findSymbol(library, f.name); err != nil || f.address == 0 {
			return errors.New(name + " has no " + f.name + ", so it is not an OpenCL 1.2 library")
		}
	}
	return nil
}
