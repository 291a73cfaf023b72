package main

import . "github.com/mmcloughlin/avo/operand"

// These mirror the functions of the same names in cpuref/rule.go.

type rule struct {
	name string
	// decay applies weight decay to the gradients or to the weights.
	decay func(s stepper, gradients group)
	// next turns so many vectors of gradients at once into the next weights.
	next   func(s stepper, gradients group) group
	atOnce int
	// finish is nil unless next only updates the memory. It then gives the next weights.
	finish func(s stepper) group
}

// rules are in the order of mlp's constants.
var rules = []rule{
	{"Descent", decayGradients, descentStep, 4, nil},
	{"Momentum", decayGradients, momentumStep, 4, nil},
	{"Adam", decayGradients, adamMoments, 1, adamStep},
	{"Quickprop", decayGradients, quickpropStep, 1, nil},
	{"Rprop", decayGradients, rpropStep, 1, nil},
	{"Nesterov", decayGradients, nesterovStep, 4, nil},
	{"AdamW", decayWeights, adamMoments, 1, adamStep},
}

// stepper addresses a group of weights, and their memory.
type stepper struct{ weights, first, second group }

// step loads a field of simd.Step.
func step(field string) group { return broadcast(parameter("step." + field)) }

func decayGradients(s stepper, gradients group) { gradients.minusProduct(step("Decay"), s.weights) }

func decayWeights(s stepper, _ group) {
	weights := s.weights.copied()
	s.weights.assign(weights.minusProduct(step("Shrink"), weights))
}

const negligible = 0x1p-100

// zeroBelow gives +0 for the values whose magnitude is under a limit, which is a power of two.
func zeroBelow(x, magnitudes group, limit float32) group {
	edge := number(limit)
	return generate(func(i int) Op { return set.zeroBelow(x.register(i), magnitudes.register(i), edge.register(i)) }, x)
}

func flushed(x group) group { return zeroBelow(x, magnitude(x), negligible) }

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

func adamMoments(s stepper, gradients group) group {
	g := zeroBelow(gradients, magnitude(gradients), 0x1p-50)
	s.first.assign(flushed(g.times(number(0.1)).plusProduct(number(0.9), s.first)))
	square := g.times(number(0.001)).times(g).plusProduct(number(0.999), s.second)
	s.second.assign(zeroBelow(square, square, negligible)) // it is never negative
	return nil
}

func adamStep(s stepper) group {
	root, scale := scaledRoot(s.second)
	divisor := root.timesPlus(number(1/scale), number(1e-8))
	return reciprocalInPieces(divisor, 1).timesPlus(step("Rate").times(s.first), s.weights)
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
