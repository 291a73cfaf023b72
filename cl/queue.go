package cl

import (
	"errors"
	"sync/atomic"
	"time"
	"unsafe"
)

const (
	eventExecutionStatus = 0x11D3
	complete             = 0
)

// Between polls, Wait sleeps for a share of the time waited so far, within limits.
const (
	pauseShare    = 32
	shortestPause = 10 * time.Microsecond
	longestPause  = 2 * time.Millisecond
)

// Queue runs commands on a context's device, in order.
type Queue struct {
	object
	// queued counts the commands that nothing waited for, and finished those known to be over.
	queued, finished atomic.Uint64
}

// NewQueue makes an in-order queue.
func (c *Context) NewQueue() (*Queue, error) {
	if c == nil || c.hold() != nil {
		return nil, errReleased
	}
	defer c.drop()
	handle, err := clCreateCommandQueue.create(c.handle, c.device.handle, 0)
	if err != nil {
		return nil, err
	}
	q := new(Queue)
	return adopt(&c.object, q, &q.object, handle, clReleaseCommandQueue)
}

// Release waits for the queue's commands and frees it, even if one of them failed.
func (q *Queue) Release() error {
	if q == nil || q.hold() != nil {
		return nil
	}
	return errors.Join(q.drain(), q.release(), q.drop())
}

// Wait returns when the commands queued so far are over, with an error if one
// failed. It sleeps meanwhile, where some drivers' own waiting spins a core.
// [Context.Abandon] ends the wait.
func (q *Queue) Wait() error {
	if q == nil || q.hold() != nil {
		return errReleased
	}
	defer q.drop()
	return q.drain()
}

func (q *Queue) drain() error {
	queued := q.queued.Load()
	if q.finished.Load() == queued {
		return nil
	}
	var marker uintptr
	if err := clEnqueueMarkerWithWaitList.call(q.handle, 0, 0, uintptr(unsafe.Pointer(&marker))); err != nil {
		return err
	}
	defer clReleaseEvent.call(marker)
	if err := clFlush.call(q.handle); err != nil {
		return err
	}
	if err := q.await(marker); err != nil {
		return err
	}
	// A driver need not pass a command's failure on to the marker. With nothing left to run, this returns at once.
	if err := clFinish.call(q.handle); err != nil {
		return err
	}
	q.finished.Store(queued)
	return nil
}

func (q *Queue) await(event uintptr) error {
	began := time.Now()
	var status int32
	for {
		if cause := q.context.abandoned.Load(); cause != nil {
			return *cause
		}
		err := clGetEventInfo.call(event, eventExecutionStatus, unsafe.Sizeof(status), uintptr(unsafe.Pointer(&status)), 0)
		switch {
		case err != nil:
			return err
		case status < complete:
			return &Error{Call: "a queued command", Code: status}
		case status == complete:
			return nil
		}
		pause(min(max(time.Since(began)/pauseShare, shortestPause), longestPause))
	}
}
