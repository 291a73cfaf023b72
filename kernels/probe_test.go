package kernels

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func TestTheProbesNameEachFault(t *testing.T) {
	flush := func(x float32) float32 { return x * float32(flag(math.Abs(float64(x)) >= 0x1p-126)) }
	apart := func(c probeCase) float32 { return float32(c.a*c.b) + c.c }
	twice := func(c probeCase) float32 { return float32(math.FMA(float64(c.a), float64(c.b), float64(c.c))) }
	right := func(c probeCase) float32 {
		if c.c == 0x1p-60 {
			return math.Float32frombits(0x3f801001)
		}
		return twice(c)
	}
	flushing := func(f func(probeCase) float32) func(probeCase) float32 {
		return func(c probeCase) float32 { return flush(f(probeCase{flush(c.a), flush(c.b), flush(c.c), c.fused})) }
	}
	for _, c := range []struct {
		fma, productAndSum func(probeCase) float32
		want               string
	}{
		{right, apart, ""},
		{right, apart, cutsLoops},
		{apart, apart, "its fma rounds twice"},
		{twice, apart, "its fma rounds twice"},
		{right, right, "it fuses a product with a sum unasked"},
		{flushing(right), apart, "its fma flushes subnormal numbers to zero"},
		{right, flushing(apart), "it flushes subnormal numbers to zero"},
		{flushing(right), flushing(apart), "it flushes subnormal numbers to zero, also in fma"},
	} {
		answers := make([]probeCase, len(probes))
		for i, p := range probes {
			turns := max(0, p.fused-1)
			if c.want == cutsLoops {
				turns = min(turns, 65535)
			}
			if turns > 0 {
				p.a += turns * p.b
			}
			if answers[i].a = c.productAndSum(p.probeCase); p.fused != 0 {
				answers[i].a = c.fma(p.probeCase)
			}
		}
		if got := faultsIn(answers); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestADeviceThatClaimsSubnormalsIsExact(t *testing.T) {
	device := open(t)
	if reason, err := device.Exact(t.Context()); err != nil || strings.Contains(reason, "subnormal") == device.device.Subnormals {
		t.Errorf("its claim is %t, the reason %q and the error %v", device.device.Subnormals, reason, err)
	}
}

func TestExactOnlyRefusesWhatIsOnlyClose(t *testing.T) {
	t.Parallel()
	flushing, rounding := openWith(t, Options{ExactOnly: true}), openWith(t, Options{ExactOnly: true})
	flushing.buildOptions += " -cl-denorms-are-zero"
	tamper(rounding, "fma(x[k], scale, mine[4 * i + k])", "x[k] * scale + mine[4 * i + k]")
	for _, device := range []*Trainer{flushing, rounding} {
		jobs := mixedJobs(1)[:1]
		for _, err := range []error{device.Prepare(t.Context(), jobs), device.Advance(t.Context(), jobs, mlp.Unobserved{})} {
			if !errors.Is(err, ErrInexact) || jobs[0].Epoch() >= 0 {
				t.Errorf("the run is at epoch %d, and the error is %v", jobs[0].Epoch(), err)
			}
		}
	}
}
