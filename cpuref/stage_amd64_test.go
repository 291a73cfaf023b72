package cpuref

import (
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func TestRunStages(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		depth, width, firstUnit, class, rate := o.between(1, 11), o.vectors(1, 4), o.vectors(0, 2), o.between(0, 48), o.float()
		start, x, u, v, activations := o.floats(width), o.floats(depth), o.floats(depth), o.floats(width), o.floats(width)
		gotOut, out := o.results(width)
		gotBiases, biases := o.results(width)
		gotSteps, steps := o.results(width)
		gotM, m := o.results(depth * width)
		activation := []string{mlp.Sigmoid, mlp.Tanh, mlp.ReLU}[o.IntN(3)]
		forward, backward := hiddenEndings(activation)
		ending := []int{forward, backward, squaredDeltaEnding, sumEnding}[o.IntN(4)]
		runStages([]stage{{
			&gotM[0], &u[0], &v[0], &x[0], &start[0], &gotOut[0], &activations[0], &gotBiases[0], &gotSteps[0], depth, width, firstUnit, ending,
		}}, int32(class), rate)

		for j := range width {
			sum := start[j]
			for k := range depth {
				m[k*width+j] = fma(u[k], v[j], m[k*width+j])
				sum = fma(x[k], m[k*width+j], sum)
			}
			switch out[j] = sum; ending {
			case forward:
				out[j] = activate(activation, sum)
			case backward:
				out[j] = hiddenDelta(activation, sum, activations[j])
			case squaredDeltaEnding:
				out[j] = squaredDelta(sigmoid(sum), target(firstUnit+j, class), 0)
			}
			if ending == backward || ending == squaredDeltaEnding {
				biases[j], steps[j] = fma(rate, out[j], biases[j]), rate*out[j]
			}
		}
		o.same(gotM, m)
		o.same(gotOut, out)
		o.same(gotBiases, biases)
		o.same(gotSteps, steps)
	})
}
