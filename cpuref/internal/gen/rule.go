package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
)

// These mirror the functions of the same names in cpuref/rule.go.

type rule struct {
	name string
	// decay applies weight decay to the gradients or to the weights.
	decay func(s stepper, gradients group)
	// next turns gradients into the next weights.
	next  func(s stepper, gradients group) group
	sizes []int
}

// rules are in the order of mlp's constants.
var rules = []rule{
	{"Descent", decayGradients, descentStep, groupSizes},
	{"Momentum", decayGradients, momentumStep, groupSizes},
	{"Adam", decayGradients, adamStep, adamSizes},
	{"Quickprop", decayGradients, quickpropStep, []int{1}},
	{"Rprop", decayGradients, rpropStep, []int{1}},
	{"Nesterov", decayGradients, nesterovStep, groupSizes},
	{"AdamW", decayWeights, adamStep, adamSizes},
}

// adamSizes start higher than groupSizes, because Adam's step is one chain of over twenty operations.
var adamSizes = []int{6, 4, 1}

// stepper addresses a group of weights, and their memory.
type stepper struct{ weights, first, second group }

// step loads a field of simd.Step.
func step(field string) group { return broadcast(parameter("step." + field)) }

func steps(r rule) {
	decay := int32At(parameter("step.Decay"))
	unless(decay, "NE", math.MinInt32, func() { set.clearWord(decay) }) // -0 is no decay either
	alongSlices(r.sizes, []string{"weights", "gradients", "first", "second"}, func(in []group) {
		s, gradients := stepper{in[0], in[2], in[3]}, step("GradientScale").times(in[1])
		unless(decay, "EQ", 0, func() { r.decay(s, gradients) })
		weights := r.next(s, gradients)
		unless(decay, "EQ", 0, func() { weights.assign(flushed(weights)) })
		s.weights.assign(weights)
	})
}

func decayGradients(s stepper, gradients group) { gradients.minusProduct(step("Decay"), s.weights) }

func decayWeights(s stepper, _ group) {
	weights := s.weights.copied()
	s.weights.assign(weights.minusProduct(step("Shrink"), weights))
}

const negligible = 0x1p-100

// zeroBelow gives +0 for the values whose magnitude is under a limit, which is a power of two.
func zeroBelow(x group, limit float32) group {
	magnitudes, edge := magnitude(x), number(limit)
	return generate(func(i int) Op { return set.zeroBelow(x.register(i), magnitudes.register(i), edge.register(i)) }, x)
}

func flushed(x group) group { return zeroBelow(x, negligible) }

func descentStep(s stepper, gradients group) group {
	return gradients.timesPlus(step("Rate"), s.weights)
}

// accelerated is fma(rate, gradient, momentum*velocity).
func accelerated(velocity, gradients group) group {
	return step("Momentum").times(velocity).plusProduct(step("Rate"), gradients)
}

func nextVelocity(s stepper, gradients group) group {
	velocity := flushed(accelerated(s.first, gradients))
	s.first.assign(velocity)
	return velocity
}

func momentumStep(s stepper, gradients group) group {
	return nextVelocity(s, gradients).plus(s.weights)
}

func nesterovStep(s stepper, gradients group) group {
	return accelerated(nextVelocity(s, gradients), gradients).plus(s.weights)
}

func adamStep(s stepper, gradients group) group {
	square := gradients.inPieces(func(piece func(group) group) group {
		g, first, second := zeroBelow(piece(gradients), 0x1p-50), piece(s.first), piece(s.second)
		first.assign(flushed(g.times(number(0.1)).plusProduct(number(0.9), first)))
		square := flushed(g.times(number(0.001)).times(g).plusProduct(number(0.999), second))
		second.assign(square)
		return square
	})
	root := reciprocalRoot(square).times(s.second) // from memory, since AVX2 has too few registers to keep it
	return reciprocal(root.plus(number(1e-8))).timesPlus(step("Rate").times(s.first), s.weights)
}

// ifBeyond gives yes where x lies above the edge after a move up, or below it after any other.
func ifBeyond(x, edge, lastMove, yes, no group) group {
	return choose(lastMove, greater, zero(), choose(x, greater, edge, yes, no), choose(x, less, edge, yes, no))
}

func parabolaRatio(gradient, previous, lastMove group) group {
	limit, change := number(1.75), previous.minus(gradient)
	ratio := gradient.times(reciprocal(magnitude(change))).with(xorBits, integer(1<<31).with(andBits, change))
	ratio = number(-1.75).atLeast(limit.atMost(ratio)) // in this order, NaN stays NaN
	ratio = choose(magnitude(change), less, number(negligible), nil, ratio)
	return ifBeyond(gradient, number(0x1.45d174p-1).times(previous), lastMove, limit, ratio)
}

func quickpropStep(s stepper, gradients group) group {
	g, last := gradients.minusProduct(number(1e-4), s.weights), s.second.copied()
	move := choose(last, equal, zero(), nil, last.times(parabolaRatio(g, s.first, last)))
	pushed := move.copied().plusProduct(step("Rate"), g)
	move = flushed(choose(last, equal, zero(), pushed, ifBeyond(g, zero(), last, pushed, move)))
	s.first.assign(g)
	s.second.assign(move)
	return move.plus(s.weights)
}

func signOf(x group) group {
	return choose(x, greater, zero(), number(1), choose(x, less, zero(), number(-1), nil))
}

func rpropStep(s stepper, g group) group {
	size, weight, agreement := s.second.copied(), s.weights.copied(), signOf(s.first.copied()).times(signOf(g))
	size = choose(size, equal, zero(), step("Rate"), size)
	longer, shorter := size.times(number(1.2)).atMost(number(50)), size.times(number(0.5)).atLeast(number(1e-6))
	size = choose(agreement, greater, zero(), longer, choose(agreement, less, zero(), shorter, size))
	g = choose(agreement, less, zero(), nil, g)
	s.first.assign(g)
	s.second.assign(size)
	return choose(g, greater, zero(), weight.plus(size), choose(g, less, zero(), weight.minus(size), weight))
}
