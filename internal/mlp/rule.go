package mlp

import (
	"math"
	"sync"

	"github.com/gradsweep/gradsweep/host/api"
)

// Rule is a way to turn a gradient into a step. kernels/opencl/arithmetic.cl mirrors the values.
type Rule int

// The update rules.
const (
	DescentRule Rule = iota
	MomentumRule
	AdamRule
	QuickpropRule
	RpropRule
	NesterovRule
	AdamWRule
)

// Rule returns the setting's update rule. It is meaningful only if CheckAlgorithm passes.
func (s Setting) Rule() Rule {
	rule := s.algorithm().Rule
	switch {
	case rule != DescentRule || s.Momentum == 0:
		return rule
	case s.Nesterov:
		return NesterovRule
	}
	return MomentumRule
}

// Memories is how many numbers the rule keeps for each weight. All start at 0.
func (r Rule) Memories() int {
	return [...]int{
		DescentRule:   0,
		MomentumRule:  1, // the velocity
		NesterovRule:  1,
		AdamRule:      2, // the gradient's mean, and its mean square
		AdamWRule:     2,
		QuickpropRule: 2, // the last gradient, and the last move
		RpropRule:     2, // the last gradient, and the step size (0 before the first step)
	}[r]
}

// GradientScale multiplies the summed gradient of so many rows before the rule sees it.
func (s Setting) GradientScale(rows int) float32 {
	if s.Gradient == api.Mean {
		return float32(1 / float64(rows))
	}
	return 1
}

// AdamCorrections holds sqrt(1 - 0.999^t) / (1 - 0.9^t), by which Adam's rate
// is multiplied at step t, from 1. The table ends where that has rounded to 1
// for good, and later steps use its last entry. Made from running products and
// correctly rounded operations, it is the same on every processor.
var AdamCorrections = sync.OnceValue(func() []float32 {
	table := make([]float32, AdamCorrectedSteps)
	first, second := 1.0, 1.0
	for i := range table {
		first, second = float64(first*0.9), float64(second*0.999)
		table[i] = float32(math.Sqrt(1-second) / (1 - first))
	}
	return table
})

// AdamCorrectedSteps is the length of AdamCorrections.
const AdamCorrectedSteps = 17000
