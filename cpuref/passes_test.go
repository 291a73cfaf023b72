package cpuref

import (
	"testing"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
)

func TestRunPasses(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		var passes []simd.Pass
		var checks []func()
		pattern := o.IntN(3)
		for range 3 {
			like := simd.Pass{Lockstep: o.between(1, simd.MostInLockstep), Depth: o.between(1, 11), Ending: o.between(0, simd.SumEnding)}
			like.Width = o.vectors(1, min(simd.PanelVectors, o.PassVectors/like.Lockstep))
			for range like.Lockstep {
				pass, check := o.pass(like, pattern)
				passes, checks = append(passes, pass), append(checks, check)
			}
		}
		o.RunPasses(passes, pattern)
		for _, check := range checks {
			check()
		}
	})
}

// pass gives a pass its operands, and returns a check of what it writes.
func (o *operands) pass(p simd.Pass, pattern int) (_ simd.Pass, check func()) {
	p.FirstUnit, p.InputStride = o.vectors(0, 2), o.between(0, 5)
	row, classes, rate := pattern*p.InputStride, o.indices(pattern+1, p.FirstUnit+p.Width+1), o.float()
	start, x, u, v, values := o.floats(p.Width), o.floats(row+p.Depth), o.floats(row+p.Depth), o.floats(p.Width), o.floats(p.Width)
	gotOut, out := o.results(p.Width)
	gotSums, sums := o.results(p.Width)
	p.Sums = &gotSums[0]
	gotBiases, biases := o.results(p.Width)
	gotSteps, steps := o.results(p.Width)
	gotWeights, weights := o.results(p.Depth * p.Width)
	p.Weights, p.U, p.V, p.X, p.Start, p.Activations = &gotWeights[0], &u[0], &v[0], &x[0], &start[0], &values[0]
	p.Out, p.Biases, p.Steps, p.Rate, p.Classes = &gotOut[0], &gotBiases[0], &gotSteps[0], &rate, &classes[0]

	for j := range p.Width {
		sum := start[j]
		for k := range p.Depth {
			weights[k*p.Width+j] = fma(u[row+k], v[j], weights[k*p.Width+j])
			sum = fma(x[row+k], weights[k*p.Width+j], sum)
		}
		switch {
		case p.Ending == simd.SumEnding:
			out[j] = sum
			continue
		case p.Ending == simd.SquaredDeltaEnding:
			sums[j] = sum
			out[j] = squaredDelta(sigmoid(sum), target(p.FirstUnit+j, int(classes[pattern])), 0)
		case p.Ending >= simd.HiddenDeltaEnding:
			out[j] = hiddenDelta(activations[p.Ending-simd.HiddenDeltaEnding], sum, values[j])
		default:
			out[j] = activate(activations[p.Ending-simd.ActivateEnding], sum)
			continue
		}
		biases[j], steps[j] = fma(rate, out[j], biases[j]), rate*out[j]
	}
	return p, func() {
		o.same(gotWeights, weights)
		o.same(gotOut, out)
		o.same(gotSums, sums)
		o.same(gotBiases, biases)
		o.same(gotSteps, steps)
	}
}
