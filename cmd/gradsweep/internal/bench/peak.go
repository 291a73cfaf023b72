package bench

import (
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/cl"
)

// bestRate doubles some work's rounds until it is long enough to time, and
// returns the highest rate that it then shows within a time.
func bestRate(within, longEnough time.Duration, work func(rounds int) (done float64, err error)) (best float64, _ error) {
	if _, err := work(1); err != nil { // a driver may compile at the first launch
		return 0, err
	}
	for rounds, first := 16, time.Now(); best == 0 || time.Since(first) < within; {
		began := time.Now()
		done, err := work(rounds)
		if err != nil {
			return 0, err
		}
		if took := time.Since(began); took < longEnough {
			rounds *= 2
		} else {
			best = max(best, done/took.Seconds())
		}
	}
	return best, nil
}

// peakLoop does nothing but multiply-adds, with one kind of instruction.
type peakLoop struct {
	name      string
	supported bool
	perRound  int
	run       func(rounds int)
}

// peakLoops has those that this processor can run, the widest first, whichever the trainer uses.
func peakLoops() []peakLoop {
	all := append(slices.Clone(vectorLoops), peakLoop{"plain", true, 8, scalarMultiplyAdds})
	return slices.DeleteFunc(all, func(l peakLoop) bool { return !l.supported })
}

func (l peakLoop) peak(within time.Duration) float64 {
	const uninterrupted = 500 * time.Microsecond // even on a busy core, some rounds this short are
	peak, _ := bestRate(within, uninterrupted, func(rounds int) (float64, error) {
		l.run(rounds)
		return float64(rounds) * float64(l.perRound), nil
	})
	return peak
}

// sink keeps the compiler from dropping scalarMultiplyAdds' loop.
var sink float32

// scalarMultiplyAdds does rounds of eight independent multiply-adds.
func scalarMultiplyAdds(rounds int) {
	x := sink
	var a, b, c, d, e, f, g, h float32 = 1, 2, 3, 4, 5, 6, 7, 8
	for range rounds {
		a, b, c, d, e, f, g, h = a*x+a, b*x+b, c*x+c, d*x+d, e*x+e, f*x+f, g*x+g, h*x+h
	}
	sink = x * (a + b + c + d + e + f + g + h)
}

// Each work-item has 32 independent chains, and takes four steps of each in a round.
const (
	peakSource = `
__kernel void peak(__global float *out, float x, int rounds) {
  float8 a = (float8)(0, 1, 2, 3, 4, 5, 6, 7) + (float)get_global_id(0), b = a + 8.0f, c = a + 16.0f, d = a + 24.0f, y = x;
#define STEP a = fma(a, y, y), b = fma(b, y, y), c = fma(c, y, y), d = fma(d, y, y);
  for (int i = 0; i < rounds; i++) { STEP STEP STEP STEP }
  a += b + c + d;
  out[get_global_id(0)] = dot(a.lo, a.hi);
}`
	peakRound = 32 * 4
)

func devicePeak(d cl.Device, within time.Duration) (float64, error) {
	context, err := d.NewContext()
	if err != nil {
		return 0, err
	}
	defer context.Release()
	program, err := context.Build(peakSource, "")
	if err != nil {
		return 0, err
	}
	kernel, err := program.NewKernel("peak")
	if err != nil {
		return 0, err
	}
	groups, items := 16*max(1, d.ComputeUnits), min(kernel.MaxGroupSize, 256)
	out, err := context.NewBuffer(int64(4 * groups * items))
	if err != nil {
		return 0, err
	}
	queue, err := context.NewQueue()
	if err != nil {
		return 0, err
	}
	return bestRate(within, 20*time.Millisecond, func(rounds int) (float64, error) {
		if err := queue.Launch(kernel, [2]int{groups, 1}, items, out, float32(0.5), rounds); err != nil {
			return 0, err
		}
		return float64(groups*items) * float64(rounds) * peakRound, queue.Wait()
	})
}
