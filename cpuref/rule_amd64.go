package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

var stepRoutines = [...]func(weights, gradients, first, second []float32, rate, momentum, decay, gradientScale, shrink float32){
	mlp.DescentRule:   descentSteps,
	mlp.MomentumRule:  momentumSteps,
	mlp.NesterovRule:  nesterovSteps,
	mlp.AdamWRule:     adamWSteps,
	mlp.AdamRule:      adamSteps,
	mlp.QuickpropRule: quickpropSteps,
	mlp.RpropRule:     rpropSteps,
}

// stepAll is stepped for every weight. Biases do not decay.
func (s step) stepAll(weights, gradient *perWeight, memory *[2]perWeight) {
	steps, first, second := stepRoutines[s.rule], &memory[0], &memory[1]
	steps(weights.matrices, gradient.matrices, first.matrices, second.matrices, s.rate, s.momentum, s.decay, s.gradientScale, s.shrink)
	steps(weights.biases, gradient.biases, first.biases, second.biases, s.rate, s.momentum, 0, s.gradientScale, s.shrink)
}
