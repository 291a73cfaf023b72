package cl

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
)

const (
	memReadWrite = 1 << 0
	blocking     = 1
)

var errOtherContext = errors.New("OpenCL objects from different contexts cannot be used together")

// Buffer is global memory on a device.
type Buffer struct {
	object
	bytes int64
}

// NewBuffer makes a buffer whose contents are undefined. A driver may put off
// the allocation, and so its failure, until the buffer is first used.
func (c *Context) NewBuffer(bytes int64) (*Buffer, error) {
	if c == nil || c.hold() != nil {
		return nil, errReleased
	}
	defer c.drop()
	handle, err := clCreateBuffer.create(c.handle, memReadWrite, uintptr(max(bytes, 0)), 0)
	if err != nil {
		return nil, err
	}
	b := &Buffer{bytes: bytes}
	return adopt(&c.object, b, &b.object, handle, clReleaseMemObject)
}

// Release frees the buffer, once the commands that use it are over.
func (b *Buffer) Release() error {
	if b == nil {
		return nil
	}
	return b.release()
}

func (b *Buffer) holdFor(c *Context) error {
	if b == nil || b.hold() != nil {
		return errReleased
	}
	if b.context != c {
		return errors.Join(errOtherContext, b.drop())
	}
	return nil
}

// Write waits for the queue and copies from into the buffer, starting at element at. T must hold no pointers.
func Write[T any](q *Queue, b *Buffer, at int64, from []T) error {
	return transfer(clEnqueueWriteBuffer, q, b, at, from)
}

// Read waits for the queue and fills to from the buffer, starting at element at. T must hold no pointers.
func Read[T any](q *Queue, b *Buffer, at int64, to []T) error {
	return transfer(clEnqueueReadBuffer, q, b, at, to)
}

// Copy queues a copy of some bytes from one buffer to another, on the device, and does not wait.
func (q *Queue) Copy(to *Buffer, toByte int64, from *Buffer, fromByte, bytes int64) error {
	if q == nil || q.hold() != nil {
		return errReleased
	}
	defer q.drop()
	for _, b := range []*Buffer{to, from} {
		if err := b.holdFor(q.context); err != nil {
			return err
		}
		defer b.drop()
	}
	defer q.queued.Add(1)
	return clEnqueueCopyBuffer.call(q.handle, from.handle, to.handle, uintptr(fromByte), uintptr(toByte), uintptr(bytes), 0, 0, 0)
}

func transfer[T any](enqueue *function, q *Queue, b *Buffer, at int64, values []T) error {
	if q == nil || q.hold() != nil {
		return errReleased
	}
	defer q.drop()
	if err := b.holdFor(q.context); err != nil {
		return err
	}
	defer b.drop()
	element := reflect.TypeFor[T]()
	if !plainData(element) {
		return fmt.Errorf("%s: %v holds pointers, and only plain numbers can be copied", enqueue.name, element)
	}
	size, count := int64(element.Size()), int64(len(values))
	if size*count == 0 {
		return nil
	}
	if at < 0 || at > b.bytes/size-count {
		return fmt.Errorf("%s: %d elements at %d do not fit a buffer of %d", enqueue.name, count, at, b.bytes/size)
	}
	// A blocking copy would wait for earlier commands by spinning.
	if err := q.drain(); err != nil {
		return err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	return enqueue.call(q.handle, b.handle, blocking, uintptr(at*size), uintptr(count*size), pin(&pinner, &values[0]), 0, 0, 0)
}

func plainData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plainData(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !plainData(field.Type) {
				return false
			}
		}
		return true
	}
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
}
