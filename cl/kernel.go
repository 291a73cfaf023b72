package cl

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync"
	"unsafe"
)

const (
	kernelNumArgs           = 0x1191
	kernelWorkGroupSize     = 0x11B0
	kernelLocalMemSize      = 0x11B2
	kernelPreferredMultiple = 0x11B3
)

// Kernel is one kernel function of a program.
type Kernel struct {
	// MaxGroupSize is the largest work-group that the kernel, as built, can have on its device.
	MaxGroupSize int
	// PreferredMultiple is the number of work-items that the driver would like a work-group to be a multiple of.
	PreferredMultiple int
	// LocalMemory is the bytes of local memory that a work-group takes.
	LocalMemory int64

	object
	name string

	// The driver keeps arguments in the kernel, so one launch at a time may set them.
	launching sync.Mutex
	arguments []argument // as the driver has them
	// The driver reads these during a launch. They are here so that a launch need not allocate them.
	scalar        uint32
	memory        uintptr
	global, local [2]uintptr
}

// argument is a buffer or a 32-bit scalar. It names the Buffer and not its handle, which a later buffer may get too.
type argument struct {
	set    bool
	scalar uint32
	buffer *Buffer
}

// NewKernel returns the program's kernel of that name.
func (p *Program) NewKernel(name string) (*Kernel, error) {
	if p == nil || p.hold() != nil {
		return nil, errReleased
	}
	defer p.drop()
	handle, err := clCreateKernel.create(p.handle, uintptr(unsafe.Pointer(cString(name))))
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", name, err)
	}
	device := &p.context.device
	about, built := ask(clGetKernelInfo, handle), ask(clGetKernelWorkGroupInfo, handle, device.handle)
	k := &Kernel{
		MaxGroupSize:      min(int(number[uintptr](built, kernelWorkGroupSize)), device.MaxGroupSize),
		LocalMemory:       int64(number[uint64](built, kernelLocalMemSize)),
		PreferredMultiple: max(1, int(number[uintptr](built, kernelPreferredMultiple))),
		name:              name,
		arguments:         make([]argument, number[uint32](about, kernelNumArgs)),
	}
	if err := errors.Join(about.err, built.err); err != nil {
		return nil, fmt.Errorf("kernel %s: %w", name, errors.Join(err, clReleaseKernel.call(handle)))
	}
	return adopt(&p.object, k, &k.object, handle, clReleaseKernel)
}

// Release frees the kernel, once its launches are over.
func (k *Kernel) Release() error {
	if k == nil {
		return nil
	}
	return k.release()
}

// Launch queues the kernel on groups[0] by groups[1] work-groups, each of
// groupSize by 1 work-items, and does not wait. An argument is a *Buffer, an
// int32, a uint32, a float32, or an int that fits an int32.
func (q *Queue) Launch(k *Kernel, groups [2]int, groupSize int, args ...any) error {
	if k == nil || k.hold() != nil {
		return errReleased
	}
	defer k.drop()
	if err := q.launch(k, groups, groupSize, args); err != nil {
		return fmt.Errorf("kernel %s: %w", k.name, err)
	}
	return nil
}

func (q *Queue) launch(k *Kernel, groups [2]int, groupSize int, args []any) error {
	if q == nil || q.hold() != nil {
		return errReleased
	}
	defer q.drop()
	switch {
	case k.context != q.context:
		return errOtherContext
	case len(args) != len(k.arguments):
		return fmt.Errorf("it takes %d arguments and was given %d", len(k.arguments), len(args))
	case min(groups[0], groups[1], groupSize) < 1 || groups[0] > math.MaxInt/groupSize:
		return fmt.Errorf("cannot launch %d by %d groups of %d work-items", groups[0], groups[1], groupSize)
	}
	k.launching.Lock()
	defer k.launching.Unlock()
	held := 0 // a defer for each buffer would allocate
	defer func() {
		for _, value := range args[:held] {
			if buffer, ok := value.(*Buffer); ok {
				buffer.drop()
			}
		}
	}()
	for i, value := range args {
		if buffer, ok := value.(*Buffer); ok {
			if err := buffer.holdFor(k.context); err != nil {
				return fmt.Errorf("argument %d: %w", i, err)
			}
		}
		held++
		if err := k.setArgument(i, value); err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	k.global = [2]uintptr{uintptr(groups[0] * groupSize), uintptr(groups[1])}
	k.local = [2]uintptr{uintptr(groupSize), 1}
	defer q.queued.Add(1)
	return clEnqueueNDRangeKernel.call(q.handle, k.handle, 2, 0,
		uintptr(unsafe.Pointer(&k.global)), uintptr(unsafe.Pointer(&k.local)), 0, 0, 0)
}

// setArgument does nothing if the driver has the value already.
func (k *Kernel) setArgument(index int, value any) error {
	next, err := newArgument(value)
	if err != nil || next == k.arguments[index] {
		return err
	}
	if next.buffer != nil {
		k.memory = next.buffer.handle
		err = clSetKernelArg.call(k.handle, uintptr(index), unsafe.Sizeof(k.memory), uintptr(unsafe.Pointer(&k.memory)))
	} else {
		k.scalar = next.scalar
		err = clSetKernelArg.call(k.handle, uintptr(index), unsafe.Sizeof(k.scalar), uintptr(unsafe.Pointer(&k.scalar)))
	}
	if err != nil {
		next = argument{}
	}
	k.arguments[index] = next
	return err
}

func newArgument(value any) (argument, error) {
	a := argument{set: true}
	switch v := value.(type) {
	case *Buffer:
		a.buffer = v
	case int32:
		a.scalar = uint32(v)
	case uint32:
		a.scalar = v
	case float32:
		a.scalar = math.Float32bits(v)
	case int:
		if a.scalar = uint32(v); v != int(int32(v)) {
			return a, fmt.Errorf("%d does not fit a 32-bit int", v)
		}
	default:
		// Only the type is printed: formatting the value would move every launch's scalars to the heap.
		return a, fmt.Errorf("its type is %v, not *cl.Buffer, int, int32, uint32 or float32", reflect.TypeOf(value))
	}
	return a, nil
}
