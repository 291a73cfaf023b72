package dataset

// FORWARD: use packages split and transform; this whole file goes.

import (
	"context"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Scalings lists the values of --scale.
var Scalings = []string{"standard", "range", "none", Clipped, Bins, WeightedBins}

// moments summarises the training values of one input.
type moments struct {
	count, mean, squares float64 // squares sums the squared distances from the mean
	low, high            float64
}

// fitScaling sets a trial's offsets, factors and fills from its training rows, taken in the trial's order.
// It leaves them unfinished if the context ends.
func fitScaling(ctx context.Context, t *mlp.Trial, scale string) {
	inputs := t.Data.Inputs
	t.Offset, t.Factor, t.Fill = make([]float32, inputs), make([]float32, inputs), make([]float32, inputs)
	for i, m := range measure(ctx, t.Data, t.Rows[:t.Parts.Train]) {
		t.Fill[i] = float32(m.mean)
		switch {
		case scale == "none":
			t.Factor[i] = 1
		case m.low >= m.high: // constant, or never present
		case scale == "standard":
			t.Offset[i], t.Factor[i] = t.Fill[i], reciprocal(math.Sqrt(m.squares/m.count))
		default:
			t.Offset[i], t.Factor[i] = float32(m.low), reciprocal(m.high-m.low)
		}
	}
	keepFinite(ctx, t)
}

func measure(ctx context.Context, data *mlp.Data, rows []int32) []moments {
	all := make([]moments, data.Inputs)
	for i := range all {
		all[i].low, all[i].high = math.Inf(1), math.Inf(-1)
	}
	for _, row := range rows {
		if ctx.Err() != nil {
			break
		}
		for i, raw := range data.Row(int(row)) {
			if m, x := &all[i], float64(raw); !math.IsNaN(x) {
				m.count++
				m.mean += x
				m.low, m.high = min(m.low, x), max(m.high, x)
			}
		}
	}
	for i := range all {
		all[i].mean /= max(all[i].count, 1)
	}
	for _, row := range rows {
		if ctx.Err() != nil {
			break
		}
		for i, raw := range data.Row(int(row)) {
			if distance := float64(raw) - all[i].mean; !math.IsNaN(distance) {
				all[i].squares += float64(distance * distance) // converted, so that it is never fused
			}
		}
	}
	return all
}

// reciprocal stays among float32's normal numbers, since a device may flush the others to zero.
func reciprocal(spread float64) float32 { return float32(min(max(1/spread, 0x1p-126), 0x1p126)) }

// keepFinite drops an offset or halves a factor where scaling a value near float32's limits would overflow.
func keepFinite(ctx context.Context, t *mlp.Trial) {
	for row := 0; row < len(t.Data.Labels) && ctx.Err() == nil; row++ {
		for i, raw := range t.Data.Row(row) {
			if infinite(raw - t.Offset[i]) {
				t.Offset[i] = 0
			}
		}
	}
	for row := 0; row < len(t.Data.Labels) && ctx.Err() == nil; row++ {
		for i, raw := range t.Data.Row(row) {
			for infinite((raw - t.Offset[i]) * t.Factor[i]) {
				t.Factor[i] /= 2
			}
		}
	}
}

func infinite(x float32) bool { return x > math.MaxFloat32 || x < -math.MaxFloat32 }
