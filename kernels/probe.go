package kernels

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
)

// probeCase is a*b + c, by fma or by a product and a sum. It mirrors a case of probe.cl.
// If fused is over 1, a loop first adds b to a, fused - 1 times.
type probeCase struct{ a, b, c, fused float32 }

const (
	flushes      = "it flushes subnormal numbers to zero"
	flushesInFMA = "its fma flushes subnormal numbers to zero"
	cutsLoops    = "it cuts long loops short, so long launches give wrong results"
)

var probes = []struct {
	probeCase
	want  uint32
	fault string
}{
	{probeCase{1 + 0x1p-12, 1 + 0x1p-12, 0x1p-60, 1}, 0x3f801001, "its fma rounds twice"},
	{probeCase{1 + 0x1p-12, 1 + 0x1p-12, -1, 0}, 0x3a000000, "it fuses a product with a sum unasked"},
	{probeCase{0x1p-100, 0x1p-40, 0x1p-149, 0}, 0x00000201, flushes},
	// A subnormal result, a subnormal factor, and a subnormal term. An fma made in software may lose any one.
	{probeCase{0x1p-100, 0x1p-40, 0, 1}, 0x00000200, flushesInFMA},
	{probeCase{0x1p-140, 0x1p+40, 0, 1}, 0x0d800000, flushesInFMA},
	{probeCase{0x1p-63, 0x1p-63, 0x1p-149, 1}, 0x00800001, flushesInFMA},
	// Mesa's llvmpipe leaves a loop early, in silence. A self-test may be too short to show that.
	{probeCase{1, 1, 0, 66000}, 0x4780e800, cutsLoops},
}

// probed is what the probe kernel tells of a device.
type probed struct {
	// faults says how the arithmetic differs from the CPU's. It is empty if it does not.
	faults string
	// multiple is the number of work-items that the device likes a work-group to be a multiple of.
	multiple int
}

// Exact runs the arithmetic probes. The reason says how the device differs from
// the CPU, and is empty if it does not. Each kernel is still tested when it is built.
func (t *Trainer) Exact(ctx context.Context) (reason string, err error) {
	found, err := t.probed().wait(ctx)
	return found.faults, err
}

func (t *Trainer) probe(ctx context.Context) (found probed, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("probing the arithmetic: %w", err)
		}
	}()
	program, err := t.compile(include("probe.cl")).wait(ctx)
	if err != nil {
		return found, err
	}
	cases := make([]probeCase, len(probes))
	for i, p := range probes {
		cases[i] = p.probeCase
	}
	defer t.mayStall()()
	var c connection
	err = t.connect(&c, func() error {
		kernel, err := program.NewKernel("probe")
		if err != nil {
			return err
		}
		buffer := c.newBuffer(int64(16 * len(cases)))
		c.releases = append(c.releases, kernel.Release, buffer.Release)
		write(&c, buffer, 0, cases)
		c.call(func() error { return c.queue.Launch(kernel, [2]int{len(cases), 1}, 1, buffer) })
		read(&c, buffer, 0, cases)
		found = probed{faultsIn(cases), kernel.PreferredMultiple}
		return c.err
	})
	return found, err
}

// faultsIn names what is wrong with the device's answers, which are in each case's a.
func faultsIn(answers []probeCase) string {
	var faults []string
	for i, p := range probes {
		if math.Float32bits(answers[i].a) != p.want && !slices.Contains(faults, p.fault) {
			faults = append(faults, p.fault)
		}
	}
	return strings.Replace(strings.Join(faults, ", and "), flushes+", and "+flushesInFMA, flushes+", also in fma", 1)
}
