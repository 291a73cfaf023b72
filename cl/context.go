package cl

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

const contextPlatform = 0x1084

// Context is the use of one device. It owns all that is made from it.
type Context struct {
	object
	device Device
	// abandoned holds the cause that was given to Abandon.
	abandoned atomic.Pointer[error]

	mutex sync.Mutex
	owned map[*object]owned // nil once released
}

type owned interface{ Release() error }

// NewContext opens the device.
func (d Device) NewContext() (*Context, error) {
	if d.handle == 0 {
		return nil, errors.New("the OpenCL device is not one that cl.Devices listed")
	}
	// The loader would jump to a function that such a driver does not have.
	if strings.HasPrefix(d.Version, "OpenCL 1.0") || strings.HasPrefix(d.Version, "OpenCL 1.1") {
		return nil, fmt.Errorf("%s has %s, and 1.2 is needed: update its driver or use another device", d.Name, d.Version)
	}
	defer blockInterrupts()()
	properties := [...]uintptr{contextPlatform, d.platform, 0}
	devices := [...]uintptr{d.handle}
	handle, err := clCreateContext.create(uintptr(unsafe.Pointer(&properties)), 1, uintptr(unsafe.Pointer(&devices)), 0, 0)
	if err != nil {
		return nil, err
	}
	c := &Context{device: d, owned: map[*object]owned{}}
	c.handle, c.destroy, c.context = handle, clReleaseContext, c
	c.holders.Store(1)
	return c, nil
}

// Abandon gives up on a device that has hung: every wait for its queues, now or later, fails with the cause.
// OpenCL cannot cancel a command, so a call that is blocked inside the driver stays blocked.
func (c *Context) Abandon(cause error) { c.abandoned.Store(&cause) }

// Release waits for the context's queues, and then releases it and all that was made from it.
func (c *Context) Release() error {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	left := c.owned
	c.owned = nil
	c.mutex.Unlock()
	var err error
	for _, thing := range left {
		if queue, ok := thing.(*Queue); ok {
			err = errors.Join(err, queue.Release())
		}
	}
	for _, thing := range left {
		err = errors.Join(err, thing.Release())
	}
	return errors.Join(err, c.release())
}

// adopt gives the handle to o, the object embedded in thing, and makes the context its owner. The caller holds the parent.
func adopt[T owned](parent *object, thing T, o *object, handle uintptr, destroy *function) (none T, err error) {
	c := parent.context
	o.handle, o.destroy, o.context, o.parent = handle, destroy, c, parent
	o.holders.Store(1)
	parent.holders.Add(1)
	c.mutex.Lock()
	alive := c.owned != nil
	if alive {
		c.owned[o] = thing
	}
	c.mutex.Unlock()
	if !alive {
		return none, errors.Join(errReleased, o.release())
	}
	return thing, nil
}

func (c *Context) forget(o *object) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.owned, o)
}
