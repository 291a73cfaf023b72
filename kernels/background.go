package kernels

import (
	"context"
	"errors"
	"sync"
)

var errClosed = errors.New("the OpenCL trainer was used after Close")

// background runs calls that cannot be interrupted, such as a compiler's, so
// that whoever asked for them is free to stop waiting.
type background struct {
	// ctx ends at close.
	ctx    context.Context
	cancel context.CancelFunc

	mutex   sync.Mutex
	running int
	release func() error // set by close, if a task is still running
}

func newBackground() *background {
	b := &background{}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	return b
}

// task is a result that may not be there yet.
type task[V any] struct {
	done  chan struct{}
	value V
	err   error
}

func start[V any](b *background, compute func(context.Context) (V, error)) *task[V] {
	t := &task[V]{done: make(chan struct{})}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.ctx.Err() != nil {
		t.err = errClosed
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

// wait returns the result, or the context's error. The task goes on regardless.
func (t *task[V]) wait(ctx context.Context) (value V, err error) {
	select {
	case <-t.done:
		return t.value, t.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (b *background) taskEnded() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.running--; b.running == 0 && b.release != nil {
		_ = b.release() // close has returned, so nobody is left to tell
	}
}

// close calls release now if no task is running, and otherwise when the last one ends.
func (b *background) close(release func() error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.cancel()
	if b.running > 0 {
		b.release = release
		return nil
	}
	return release()
}

// once runs one task for each key, however many goroutines ask.
type once[V any] struct{ tasks sync.Map }

func (o *once[V]) get(b *background, key string, compute func(context.Context) (V, error)) *task[V] {
	begin, _ := o.tasks.LoadOrStore(key, sync.OnceValue(func() *task[V] { return start(b, compute) }))
	return begin.(func() *task[V])()
}
