package mlp

import (
	"math"

	"github.com/gradsweep/gradsweep/host/api"
)

// RateVaries reports whether some epochs have another rate than Rate.
func (s Setting) RateVaries() bool { return s.Schedule != "" || s.Warmup > 0 }

// RateAt is the learning rate of an epoch, counted from 1. Every operation is
// correctly rounded and none is fused, so it is the same on every processor.
func (s Setting) RateAt(epoch int) float32 {
	if epoch <= s.Warmup {
		return float32(s.Rate * (float64(epoch) / float64(s.Warmup+1)))
	}
	if s.Schedule == "" {
		return float32(s.Rate)
	}
	// The share of the falling part that is still to come, this epoch included.
	left := float64(max(0, s.ScheduleEpochs-epoch+1)) / float64(max(1, s.ScheduleEpochs-s.Warmup))
	if s.Schedule == api.Cosine {
		// (1 + cos(pi (1 - left))) / 2, in a form that stays accurate near 0.
		sine := sineToQuarterTurn(left * (math.Pi / 2))
		left = sine * sine
	}
	return float32(s.Rate * left)
}

// sineToQuarterTurn sums the sine's Taylor series. math.Sin differs between processors in its last bit.
func sineToQuarterTurn(x float64) float64 {
	sum := 1.0
	for n := 22.0; n > 0; n -= 2 {
		sum = 1 - x*x*sum/(n*(n+1))
	}
	return x * sum
}
