package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

// The update rules: from a weight and its batch's gradient to the next weight.
// Gradients point downhill, so a step adds them. kernels/opencl/rule.cl mirrors this file.

// step is what all the weights of one update share.
type step struct {
	rule                                 mlp.Rule
	rate, momentum, decay, gradientScale float32
	// shrink is the share of a weight that AdamW's decay takes away.
	shrink float32
}

// stepAt returns the step for a batch of so many rows at an epoch's rate, after so many updates.
func stepAt(setting *mlp.Setting, rate float32, rows int, updates int64) step {
	s := step{
		rule: setting.Rule(), rate: rate, momentum: float32(setting.Momentum),
		decay: float32(setting.WeightDecay), gradientScale: setting.GradientScale(rows),
	}
	s.shrink = rate * s.decay
	if s.rule == mlp.AdamRule || s.rule == mlp.AdamWRule {
		s.rate *= mlp.AdamCorrections()[min(updates, mlp.AdamCorrectedSteps-1)]
	}
	return s
}

// stepped returns the next value of weight number at. The memory is the rule's arrays, one after the other.
func (s step) stepped(at int, bias bool, weight, gradient float32, memory []float32) float32 {
	second := len(memory)/2 + at
	decays := s.decay != 0 && !bias
	gradient = float32(gradient * s.gradientScale)
	if decays && s.rule == mlp.AdamWRule {
		weight = fma(-s.shrink, weight, weight)
	} else if decays {
		gradient = fma(-s.decay, weight, gradient)
	}
	switch s.rule {
	case mlp.DescentRule:
		weight = fma(s.rate, gradient, weight)
	case mlp.MomentumRule:
		weight = momentumStep(s, weight, gradient, &memory[at])
	case mlp.NesterovRule:
		weight = nesterovStep(s, weight, gradient, &memory[at])
	case mlp.AdamRule, mlp.AdamWRule:
		weight = adamStep(s, weight, gradient, &memory[at], &memory[second])
	case mlp.QuickpropRule:
		weight = quickpropStep(s, weight, gradient, &memory[at], &memory[second])
	case mlp.RpropRule:
		weight = rpropStep(s, weight, gradient, &memory[at], &memory[second])
	}
	if decays {
		return flushed(weight)
	}
	return weight
}

const negligible = 0x1p-100

// flushed keeps a shrinking number out of the subnormals, which are slow on some processors and absent from others.
func flushed(x float32) float32 {
	if magnitude(x) < negligible {
		return 0
	}
	return x
}

func momentumStep(s step, weight, gradient float32, velocity *float32) float32 {
	*velocity = flushed(fma(s.rate, gradient, s.momentum**velocity))
	return weight + *velocity
}

// nesterovStep moves the weight by the velocity that one more step with this gradient would give.
func nesterovStep(s step, weight, gradient float32, velocity *float32) float32 {
	*velocity = flushed(fma(s.rate, gradient, s.momentum**velocity))
	return weight + fma(s.rate, gradient, s.momentum**velocity)
}

// faintGradient is the square root of negligible. Adam squares nothing smaller.
const faintGradient = 0x1p-50

func adamStep(s step, weight, gradient float32, mean, square *float32) float32 {
	if magnitude(gradient) < faintGradient {
		gradient = 0
	}
	*mean = flushed(fma(0.9, *mean, 0.1*gradient))
	*square = flushed(fma(0.999, *square, 0.001*gradient*gradient))
	return fma(s.rate**mean, reciprocal(squareRoot(*square)+1e-8), weight)
}

const (
	growthLimit = 1.75
	growthSlope = 0x1.45d174p-1 // growthLimit / (1 + growthLimit)
	// quickpropDecay is Fahlman's. A saturated unit's slope hardly changes, so
	// without it the moves grow by growthLimit until the weights overflow.
	quickpropDecay = 1e-4
	// flatSpotOffset is added to the outputs' slope under quickprop, so that one stuck at the wrong end still learns.
	flatSpotOffset = 0.1
)

// parabolaRatio is how many times its last move a weight must go to reach the parabola's lowest point.
func parabolaRatio(gradient, previous float32, rose bool) float32 {
	if rose && gradient > growthSlope*previous || !rose && gradient < growthSlope*previous {
		return growthLimit
	}
	change := previous - gradient
	if magnitude(change) < negligible {
		return 0
	}
	ratio := gradient * reciprocal(magnitude(change))
	if change < 0 {
		ratio = -ratio
	}
	return min(max(ratio, -growthLimit), growthLimit) // NaN stays NaN
}

func quickpropStep(s step, weight, gradient float32, lastGradient, lastMove *float32) float32 {
	gradient = fma(-quickpropDecay, weight, gradient)
	var move float32
	last, rose := *lastMove, *lastMove > 0
	if last != 0 {
		move = float32(last * parabolaRatio(gradient, *lastGradient, rose))
	}
	if last == 0 || rose && gradient > 0 || !rose && gradient < 0 {
		move = fma(s.rate, gradient, move)
	}
	*lastGradient, *lastMove = gradient, flushed(move)
	return weight + *lastMove
}

// signOf is 0 for NaN.
func signOf(x float32) int {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return -1
	}
	return 0
}

func rpropStep(s step, weight, gradient float32, lastGradient, stride *float32) float32 {
	size := *stride
	if size == 0 {
		size = s.rate
	}
	switch signOf(gradient) * signOf(*lastGradient) {
	case 1:
		size = atMost(float32(size*1.2), 50)
	case -1:
		size, gradient = atLeast(float32(size*0.5), 1e-6), 0
	}
	*lastGradient, *stride = gradient, size
	switch signOf(gradient) {
	case 1:
		return weight + size
	case -1:
		return weight - size
	}
	return weight
}
