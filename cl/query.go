package cl

import (
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

// pin returns the address of Go memory, which stays valid until the pinner lets go.
func pin[T any](pinner *runtime.Pinner, p *T) uintptr {
	pinner.Pin(p)
	return uintptr(unsafe.Pointer(p))
}

// query asks one of the clGet...Info functions about one subject. It keeps the
// first error, so that a series of questions needs one check.
type query struct {
	get     *function
	subject []uintptr
	err     error
}

func ask(get *function, subject ...uintptr) *query { return &query{get: get, subject: subject} }

// fill reads a parameter into the slice, and returns its size in bytes.
func fill[T any](q *query, parameter uintptr, into []T) int {
	if q.err != nil {
		return 0
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var room, address, size uintptr
	if len(into) > 0 {
		room, address = uintptr(len(into))*unsafe.Sizeof(into[0]), pin(&pinner, &into[0])
	}
	q.err = q.get.call(append(slices.Clip(q.subject), parameter, room, address, pin(&pinner, &size))...)
	return int(size)
}

func number[T int32 | uint32 | uint64 | uintptr](q *query, parameter uintptr) T {
	value := make([]T, 1)
	fill(q, parameter, value)
	return value[0]
}

func list[T byte | uintptr](q *query, parameter uintptr) []T {
	size := fill[T](q, parameter, nil)
	if q.err != nil {
		return nil
	}
	values := make([]T, size/int(unsafe.Sizeof(T(0))))
	fill(q, parameter, values)
	return values
}

func text(q *query, parameter uintptr) string {
	value, _, _ := strings.Cut(string(list[byte](q, parameter)), "\x00")
	return strings.TrimSpace(value)
}

// handles runs clGetPlatformIDs or clGetDeviceIDs.
func handles(get *function, subject ...uintptr) ([]uintptr, error) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var count uint32
	if err := get.call(append(subject, 0, 0, pin(&pinner, &count))...); err != nil || count == 0 {
		return nil, err
	}
	found := make([]uintptr, count)
	if err := get.call(append(subject, uintptr(count), pin(&pinner, &found[0]), 0)...); err != nil {
		return nil, err
	}
	return found, nil
}
