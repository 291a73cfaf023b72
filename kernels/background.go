package kernels

import (
	"context"
	"errors"
	"sync"
	"time"
)

var errClosed = errors.New("the OpenCL trainer was used after Close")

// background runs calls that cannot be interrupted, such as a compiler's, so
// that whoever asked for them is free to stop waiting.
type background struct {
	// ctx ends at close, or when the device is given up.
	ctx    context.Context
	cancel context.CancelCauseFunc

	mutex   sync.Mutex
	running int
	release func() error // set by close, if a task is still running
}

func newBackground() *background {
	b := &background{}
	b.ctx, b.cancel = context.WithCancelCause(context.Background())
	return b
}

// task is a result that may not be there yet.
type task[V any] struct {
	owner context.Context // that of its background
	done  chan struct{}
	value V
	err   error
}

func start[V any](b *background, compute func(context.Context) (V, error)) *task[V] {
	t := &task[V]{owner: b.ctx, done: make(chan struct{})}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.ctx.Err() != nil {
		t.err = context.Cause(b.ctx)
		close(t.done)
		return t
	}
	b.running++
	go func() {
		defer close(t.done)
		defer b.taskEnded()
		t.value, t.err = compute(b.ctx)
	}()
	return t
}

func (t *task[V]) ended() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// wait returns the result, the context's error, or the reason that the device is gone. The task goes on regardless.
func (t *task[V]) wait(ctx context.Context) (value V, err error) {
	select {
	case <-t.done:
	case <-t.owner.Done():
	case <-ctx.Done():
	}
	switch {
	case t.owner.Err() != nil:
		return value, context.Cause(t.owner)
	case t.ended():
		return t.value, t.err
	}
	return value, ctx.Err()
}

func (b *background) taskEnded() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.running--; b.running == 0 && b.release != nil {
		go b.release() // close has returned, so nobody is left to tell of a failure
	}
}

// close calls release now if no task is running, and otherwise when the last one ends.
func (b *background) close(release func() error) error {
	const mostWait = time.Second // a release blocks on a device that has hung
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.cancel(errClosed)
	if b.running > 0 {
		b.release = release
		return nil
	}
	released := make(chan error, 1)
	go func() { released <- release() }()
	select {
	case err := <-released:
		return err
	case <-time.After(mostWait):
		return nil
	}
}

// once runs one task for each key, however many goroutines ask.
type once[V any] struct{ tasks sync.Map }

func (o *once[V]) get(b *background, key string, compute func(context.Context) (V, error)) *task[V] {
	begin, _ := o.tasks.LoadOrStore(key, sync.OnceValue(func() *task[V] { return start(b, compute) }))
	return begin.(func() *task[V])()
}
