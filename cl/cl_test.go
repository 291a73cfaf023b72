package cl_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/cltest"
)

const source = `
kernel void ramp(global float *out, int from, uint step, float scale) {
	local int mirror[4];
	int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
	mirror[3 - get_local_id(0)] = i;
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = (from + mirror[3 - get_local_id(0)] * (int)step) * scale + OFFSET;
}`

const rampLength = 24

// rig is a context with the ramp kernel and a buffer that fits it.
type rig struct {
	context *cl.Context
	program *cl.Program
	kernel  *cl.Kernel
	queue   *cl.Queue
	buffer  *cl.Buffer
}

func newRig(t testing.TB) *rig {
	t.Helper()
	var r rig
	var err error
	r.context, err = cltest.Device(t).NewContext()
	check(t, err)
	t.Cleanup(func() { check(t, r.context.Release()) })
	r.program, err = r.context.Build(source, "-D OFFSET=100")
	check(t, err)
	r.kernel, err = r.program.NewKernel("ramp")
	check(t, err)
	r.queue, err = r.context.NewQueue()
	check(t, err)
	r.buffer, err = r.context.NewBuffer(4 * rampLength)
	check(t, err)
	return &r
}

func (r *rig) launch(args ...any) error { return r.queue.Launch(r.kernel, [2]int{2, 3}, 4, args...) }

// ramp runs the kernel and compares its output with Go's.
func (r *rig) ramp(buffer *cl.Buffer, from int, step uint32, scale float32) error {
	got := make([]float32, rampLength)
	if err := r.launch(buffer, from, step, scale); err != nil {
		return err
	}
	if err := cl.Read(r.queue, buffer, 0, got); err != nil {
		return err
	}
	for i, value := range got {
		if want := float32(from+i*int(step))*scale + 100; value != want {
			return fmt.Errorf("element %d is %g, want %g", i, value, want)
		}
	}
	return nil
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one with %q", err, words)
	}
}

func TestDeviceIsDescribed(t *testing.T) {
	d := cltest.Device(t)
	if d.Name == "" || d.Platform == "" || d.Driver == "" || !strings.HasPrefix(d.Version, "OpenCL ") ||
		strings.Contains(d.Name+d.Vendor+d.Platform+d.Version+d.Driver, "\x00") ||
		d.ComputeUnits < 1 || d.MaxGroupSize < 1 || d.LocalMemory < 1024 || d.MaxAllocation < 1<<20 || d.Memory < d.MaxAllocation {
		t.Errorf("implausible device: %+v", d)
	}
	if k := newRig(t).kernel; k.MaxGroupSize < 4 || k.MaxGroupSize > d.MaxGroupSize || k.LocalMemory > d.LocalMemory {
		t.Errorf("the kernel has groups of %d and %d bytes of local memory on %+v", k.MaxGroupSize, k.LocalMemory, d)
	}
	_, err := cl.Device{Name: d.Name}.NewContext()
	wantError(t, err, "cl.Devices")
}

func TestRoundTrip(t *testing.T) {
	r := newRig(t)
	type pair struct{ A, B [2]int16 }
	sent := []pair{{A: [2]int16{1, -2}}, {B: [2]int16{3, 4}}}
	check(t, cl.Write(r.queue, r.buffer, 0, make([]int32, rampLength)))
	check(t, cl.Write(r.queue, r.buffer, 10, sent))
	got := make([]pair, 3)
	check(t, cl.Read(r.queue, r.buffer, 9, got))
	if want := append([]pair{{}}, sent...); !slices.Equal(got, want) {
		t.Errorf("read %v, want %v", got, want)
	}
	check(t, cl.Write[int32](r.queue, r.buffer, rampLength, nil))
	check(t, cl.Read(r.queue, r.buffer, 0, []int32{}))
	for _, at := range []int64{-1, 11, math.MaxInt64} {
		wantError(t, cl.Write(r.queue, r.buffer, at, sent), "do not fit")
	}
	wantError(t, cl.Read(r.queue, r.buffer, 0, make([]struct{ Names [1]string }, 1)), "pointers")
}

func TestLaunchSeesChangedArguments(t *testing.T) {
	r := newRig(t)
	check(t, r.ramp(r.buffer, 0, 0, 0))
	check(t, r.ramp(r.buffer, -5, 2, 0.5))
	check(t, r.ramp(r.buffer, -5, 3, 0.5))
	check(t, r.program.Release())
	for range 8 { // a driver is likely to give each buffer the last one's handle
		buffer, err := r.context.NewBuffer(4 * rampLength)
		check(t, err)
		check(t, r.ramp(buffer, -5, 3, 0.5))
		check(t, buffer.Release())
		wantError(t, r.ramp(buffer, -5, 3, 0.5), "after its release")
	}
}

func TestBadLaunchesAreErrors(t *testing.T) {
	r, other := newRig(t), newRig(t)
	one, step := float32(1), uint32(1)
	check(t, r.launch(r.buffer, int32(1), step, one))
	wantError(t, r.launch(r.buffer), "takes 4 arguments and was given 1")
	wantError(t, r.launch(r.buffer, 1<<31, step, one), "kernel ramp: argument 1: 2147483648 does not fit")
	wantError(t, r.launch(r.buffer, 1, step, 1.0), "float64")
	wantError(t, r.launch(nil, 1, step, one), "argument 0")
	wantError(t, r.launch((*cl.Buffer)(nil), 1, step, one), "never created")
	wantError(t, r.launch(r.buffer, r.buffer, step, one), "CL_INVALID_ARG")
	wantError(t, r.launch(other.buffer, 1, step, one), "different contexts")
	wantError(t, r.queue.Launch(other.kernel, [2]int{1, 1}, 4, other.buffer, 1, step, one), "different contexts")
	wantError(t, r.queue.Launch(r.kernel, [2]int{1, 0}, 4, r.buffer, 1, step, one), "1 by 0 groups")
	wantError(t, r.queue.Launch(r.kernel, [2]int{1, 1}, 1<<20, r.buffer, 1, step, one), "CL_INVALID_WORK_")
	check(t, r.ramp(r.buffer, 1, step, one))
}

func TestFailedBuildCarriesItsLog(t *testing.T) {
	_, err := newRig(t).context.Build("kernel void k(global int *a) { a[0] = misspelt; }", "")
	if cause, ok := errors.AsType[*cl.Error](err); !ok || cause.Code != -11 {
		t.Errorf("the cause is %v", err)
	}
	wantError(t, err, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE")
	wantError(t, err, "misspelt")
}

func TestErrorsCarryTheirNames(t *testing.T) {
	wantError(t, &cl.Error{Call: "clFinish", Code: -5}, "clFinish: CL_OUT_OF_RESOURCES")
	wantError(t, &cl.Error{Call: "clFinish", Code: -9999}, "clFinish: OpenCL error -9999")
	r := newRig(t)
	for _, size := range []int64{0, -1} {
		_, err := r.context.NewBuffer(size)
		wantError(t, err, "clCreateBuffer: CL_INVALID_BUFFER_SIZE")
	}
	_, err := r.program.NewKernel("absent")
	wantError(t, err, "kernel absent: clCreateKernel: CL_INVALID_KERNEL_NAME")
}

func TestUseAfterReleaseIsAnError(t *testing.T) {
	released := newRig(t)
	check(t, released.launch(released.buffer, 1, uint32(1), float32(1)))
	check(t, released.context.Release())
	neverMade := &rig{new(cl.Context), new(cl.Program), new(cl.Kernel), new(cl.Queue), new(cl.Buffer)}
	for _, r := range []*rig{released, neverMade, {}} {
		_, build := r.context.Build(source, "")
		_, buffer := r.context.NewBuffer(4)
		_, queue := r.context.NewQueue()
		_, kernel := r.program.NewKernel("ramp")
		for _, err := range []error{
			build, buffer, queue, kernel, r.queue.Wait(), r.ramp(r.buffer, 1, 1, 1),
			cl.Read(r.queue, r.buffer, 0, []byte{0}), cl.Write(r.queue, r.buffer, 0, []byte{0}),
		} {
			wantError(t, err, "after its release")
		}
		check(t, errors.Join(r.buffer.Release(), r.kernel.Release(), r.program.Release(), r.queue.Release(), r.context.Release()))
	}
}

func TestReleaseDuringConcurrentUse(t *testing.T) {
	shared := newRig(t)
	var warm, over sync.WaitGroup
	for worker := range 4 {
		r := *shared
		var err error
		r.queue, err = r.context.NewQueue()
		check(t, err)
		warm.Add(1)
		over.Go(func() {
			warmed := sync.OnceFunc(warm.Done)
			defer warmed()
			for round := 0; ; round++ {
				buffer, err := r.context.NewBuffer(4 * rampLength)
				if err == nil {
					err = errors.Join(r.ramp(buffer, round%100, uint32(worker), 2), buffer.Release())
				}
				if err != nil {
					wantError(t, err, "after its release")
					return
				}
				if round == 50 {
					warmed()
				}
			}
		})
	}
	warm.Wait()
	err := shared.context.Release()
	over.Wait()
	check(t, err)
}

func BenchmarkLaunch(b *testing.B) {
	r := newRig(b)
	check(b, r.ramp(r.buffer, 1, 1, 1))
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		check(b, r.launch(r.buffer, i, uint32(1), float32(1)))
		if i%256 == 255 {
			check(b, r.queue.Wait())
		}
	}
}
