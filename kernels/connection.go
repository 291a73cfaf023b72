package kernels

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/cl"
)

// HungAfter is how long one call may wait for the device. A burst is meant to take 50 ms, so
// no working device comes near this, and it leaves time to save and exit within a minute.
const HungAfter = 45 * time.Second

// connection is a queue, and the calls to the driver that go with it, one at a time.
// It keeps the first error in err and does nothing after it, so that sequences of calls read plainly.
type connection struct {
	context  *cl.Context
	queue    *cl.Queue
	err      error
	releases []func() error
	// calls rises as each call begins and as it ends, so it is odd during one.
	calls atomic.Uint64
}

// connect opens a connection for the length of do, and then runs its releases.
// If any one call through it takes too long, the whole device is given up.
func (t *Trainer) connect(c *connection, do func() error) error {
	defer t.takeTurn()()
	if !t.quirks.simulator {
		watching, stop := context.WithCancel(t.background.ctx)
		defer stop()
		go t.watch(watching, c)
	}
	c.context = t.context
	c.call(func() (err error) {
		c.queue, err = t.context.NewQueue()
		return err
	})
	if c.err != nil {
		return c.err
	}
	err := do()
	for _, release := range append([]func() error{c.queue.Release}, c.releases...) {
		if failure := c.watched(release); !errors.Is(err, failure) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// watch counts ticks and not time, so that a process that was suspended does not blame the device when it wakes.
func (t *Trainer) watch(ctx context.Context, c *connection) {
	const ticksToGiveUp = 45
	ticker := time.NewTicker(t.hungAfter / ticksToGiveUp)
	defer ticker.Stop()
	var call uint64
	var firstLaunches int32
	for ticks := 0; ticks < ticksToGiveUp; ticks++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if callNow, launchesNow := c.calls.Load(), t.firstLaunches.Load(); callNow%2 == 0 || callNow != call || launchesNow != firstLaunches {
			call, firstLaunches, ticks = callNow, launchesNow, 0
		}
	}
	cause := fmt.Errorf("it has hung: it gave no answer for %v", t.hungAfter)
	t.background.cancel(cause)
	t.context.Abandon(cause)
}

func (c *connection) watched(call func() error) error {
	c.calls.Add(1)
	defer c.calls.Add(1)
	return call()
}

func (c *connection) call(call func() error) {
	if c.err == nil {
		c.err = c.watched(call)
	}
}

func (c *connection) wait() { c.call(c.queue.Wait) }

// newBuffer returns nil after an error. The caller must release the buffer.
func (c *connection) newBuffer(bytes int64) (buffer *cl.Buffer) {
	const least = 16 // OpenCL has no empty buffers
	c.call(func() (err error) {
		if buffer, err = c.context.NewBuffer(max(bytes, least)); err != nil {
			return fmt.Errorf("allocating %d bytes: %w", bytes, err)
		}
		return nil
	})
	return buffer
}

func write[T any](c *connection, to *cl.Buffer, at int, values []T) {
	c.call(func() error { return cl.Write(c.queue, to, int64(at), values) })
}

func read[T any](c *connection, from *cl.Buffer, at int, values []T) {
	c.call(func() error { return cl.Read(c.queue, from, int64(at), values) })
}
