package cl

import (
	"fmt"
	"runtime"
	"unsafe"
)

const programBuildLog = 0x1183

// Program is OpenCL C, built for a context's device.
type Program struct{ object }

// Build compiles the source. If the compiler refuses, the error has its log on the lines after the first.
func (c *Context) Build(source, options string) (*Program, error) {
	if c == nil || c.hold() != nil {
		return nil, errReleased
	}
	defer c.drop()
	defer blockInterrupts()()
	var pinner runtime.Pinner
	defer pinner.Unpin()
	sources := [...]uintptr{pin(&pinner, cString(source))}
	handle, err := clCreateProgramWithSource.create(c.handle, 1, uintptr(unsafe.Pointer(&sources)), 0)
	if err != nil {
		return nil, err
	}
	if err := clBuildProgram.call(handle, 0, 0, uintptr(unsafe.Pointer(cString(options))), 0, 0); err != nil {
		defer clReleaseProgram.call(handle)
		if log := text(ask(clGetProgramBuildInfo, handle, c.device.handle), programBuildLog); log != "" {
			err = fmt.Errorf("%w\n%s", err, log)
		}
		return nil, err
	}
	p := new(Program)
	return adopt(&c.object, p, &p.object, handle, clReleaseProgram)
}

// Release frees the program. Its kernels stay usable.
func (p *Program) Release() error {
	if p == nil {
		return nil
	}
	return p.release()
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }
