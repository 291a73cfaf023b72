package cl

import (
	"errors"
	"sync/atomic"
)

var errReleased = errors.New("an OpenCL object was used after its release, or was never created")

// object is something that the driver holds for us. Its handle goes back only
// when no call is using it and all that was made from it has gone, so a
// release can neither crash another goroutine nor block it.
type object struct {
	handle  uintptr
	destroy *function
	context *Context
	parent  *object
	// holders counts the owner, the calls in progress and the living children.
	holders  atomic.Int32
	released atomic.Bool
}

// hold keeps the handle valid until drop.
func (o *object) hold() error {
	for {
		n := o.holders.Load()
		if n == 0 || o.released.Load() {
			return errReleased
		}
		if o.holders.CompareAndSwap(n, n+1) {
			return nil
		}
	}
}

func (o *object) drop() error {
	if o.holders.Add(-1) > 0 {
		return nil
	}
	err := o.destroy.call(o.handle)
	if o.parent != nil {
		err = errors.Join(err, o.parent.drop())
	}
	return err
}

// release gives up the owner's hold, once.
func (o *object) release() error {
	if o.context == nil || o.released.Swap(true) {
		return nil
	}
	o.context.forget(o)
	return o.drop()
}
