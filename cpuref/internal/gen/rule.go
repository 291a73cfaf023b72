package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// stepper points at the first vector of a group of weights, and of their memory.
type stepper struct{ weights, first, second Register }

// rule mirrors the function of its name in cpuref's rule.go: it turns gradients into the next weights.
type rule func(s stepper, gradients group) group

// decayRule applies weight decay to a vector of weights, or to their gradients.
type decayRule func(weights Mem, gradients Register)

func decayGradient(weights Mem, gradients Register) {
	VFNMADD231PS(weights, broadcastParameter("decay"), gradients)
}

func decayWeight(weights Mem, _ Register) {
	w := loaded(weights)
	VFNMADD231PS(w, broadcastParameter("shrink"), w)
	VMOVUPS(w, weights)
}

// stepRoutine emits step.stepped for one rule, on groups of the given sizes.
func stepRoutine(name string, decay decayRule, next rule, sizes ...int) {
	routine(name, "weights, gradients, first, second []float32, rate, momentum, decay, gradientScale, shrink float32",
		fmt.Sprintf(`%s steps whole vectors of weights by its rule, whose memory is first and second.

	for i := range weights {
		weights[i] = s.stepped(i, false, weights[i], gradients[i], memory)
	}`, name))
	s := stepper{weights: base("weights"), first: base("first"), second: base("second")}
	gradients, left, decays := base("gradients"), length("weights"), GP32()
	MOVL(parameter("decay"), decays)
	SHLL(U8(1), decays) // -0 is no decay either
	whenDecaying := func(body func()) {
		skip := newLabel("undecayed")
		TESTL(decays, decays)
		JZ(LabelRef(skip))
		body()
		Label(skip)
	}
	for _, size := range sizes {
		countDown(left, size*lanes, func() {
			g := make(group, size)
			for i := range g {
				g[i] = broadcastParameter("gradientScale")
				VMULPS(vector(gradients, i), g[i], g[i])
			}
			whenDecaying(func() {
				for i := range g {
					decay(vector(s.weights, i), g[i])
				}
			})
			g = next(s, g)
			whenDecaying(func() {
				for _, weight := range g {
					flushed(weight)
				}
			})
			for i, weight := range g {
				VMOVUPS(weight, vector(s.weights, i))
			}
			for _, pointer := range []Register{s.weights, gradients, s.first, s.second} {
				ADDQ(U32(size*vectorBytes), pointer)
			}
		})
	}
	finish()
}

func negligible() Mem { return floats("negligible", 0x1p-100) }

func magnitude(x Register) Register { return result(VANDPS, integers("magnitudeBits", 1<<31-1), x) }

// zeroBelow overwrites with +0 the values whose magnitude is under a limit.
func zeroBelow(x Register, limit Mem) Register {
	VANDNPS(x, is(magnitude(x), less, limit), x)
	return x
}

func flushed(x Register) Register { return zeroBelow(x, negligible()) }

func descentStep(s stepper, gradients group) group {
	for i, g := range gradients {
		VFMADD213PS(vector(s.weights, i), broadcastParameter("rate"), g)
	}
	return gradients
}

func momentumStep(s stepper, gradients group) group {
	for i, g := range gradients {
		VFMADD213PS(result(VMULPS, vector(s.first, i), broadcastParameter("momentum")), broadcastParameter("rate"), g)
		VMOVUPS(flushed(g), vector(s.first, i))
		VADDPS(vector(s.weights, i), g, g)
	}
	return gradients
}

func nesterovStep(s stepper, gradients group) group {
	rate, momentum := broadcastParameter("rate"), broadcastParameter("momentum")
	for i, g := range gradients {
		velocity := result(VMULPS, vector(s.first, i), momentum)
		VFMADD231PS(rate, g, velocity)
		VMOVUPS(flushed(velocity), vector(s.first, i))
		VFMADD213PS(result(VMULPS, velocity, momentum), rate, g)
		VADDPS(vector(s.weights, i), g, g)
	}
	return gradients
}

func adamStep(s stepper, gradients group) group {
	average := func(at Mem, keep Mem, news Register) Register {
		VFMADD231PS(at, loaded(keep), news)
		VMOVUPS(flushed(news), at)
		return news
	}
	var squares group
	for i, g := range gradients {
		zeroBelow(g, floats("faintGradient", 0x1p-50))
		average(vector(s.first, i), floats("meanKept", 0.9), result(VMULPS, floats("meanTaken", 0.1), g))
		VMULPS(result(VMULPS, floats("squareTaken", 0.001), g), g, g)
		squares = append(squares, average(vector(s.second, i), floats("squareKept", 0.999), g))
	}
	roots := squareRoot(squares)
	roots.apply(VADDPS, floats("adamEpsilon", 1e-8))
	weights := reciprocal(roots)
	for i, weight := range weights {
		VFMADD213PS(vector(s.weights, i), result(VMULPS, vector(s.first, i), broadcastParameter("rate")), weight)
	}
	return weights
}

// parabolaRatio mirrors the function of that name in cpuref.
func parabolaRatio(gradient, previous, rose Register) Register {
	limit, change := floats("growthLimit", 1.75), result(VSUBPS, gradient, previous)
	flat := is(magnitude(change), less, negligible())
	ratio := result(VMULPS, gradient, reciprocal(group{magnitude(change)})[0])
	VXORPS(result(VANDPS, signBit(), change), ratio, ratio)
	// With the limit as their second operand, these keep a NaN.
	VMINPS(ratio, loaded(limit), ratio)
	VMAXPS(ratio, loaded(floats("minusGrowthLimit", -1.75)), ratio)
	VANDNPS(ratio, flat, ratio)
	edge := result(VMULPS, floats("growthSlope", 0x1.45d174p-1), previous)
	return choose(beyond(gradient, edge, rose), limit, ratio)
}

// beyond says whether x lies above edge where rose is set, and below it elsewhere.
func beyond(x Register, edge Op, rose Register) Register {
	return choose(rose, is(x, greater, edge), is(x, less, edge))
}

func quickpropStep(s stepper, gradients group) group {
	for i, g := range gradients {
		VFNMADD231PS(vector(s.weights, i), loaded(floats("quickpropDecay", 1e-4)), g)
		last := loaded(vector(s.second, i))
		rose, rested := is(last, greater, zero()), is(last, equal, zero())
		move := result(VANDNPS, result(VMULPS, last, parabolaRatio(g, loaded(vector(s.first, i)), rose)), rested)
		pushed := loaded(move)
		VFMADD231PS(broadcastParameter("rate"), g, pushed)
		move = flushed(choose(result(VORPS, rested, beyond(g, zero(), rose)), pushed, move))
		VMOVUPS(g, vector(s.first, i))
		VMOVUPS(move, vector(s.second, i))
		VADDPS(vector(s.weights, i), move, g)
	}
	return gradients
}

// signOf mirrors the function of that name in cpuref: a true comparison is -1.
func signOf(x Register) Register {
	return result(VPSUBD, is(x, greater, zero()), is(x, less, zero()))
}

func rpropStep(s stepper, gradients group) (weights group) {
	for i, g := range gradients {
		size, weight := loaded(vector(s.second, i)), loaded(vector(s.weights, i))
		size = choose(is(size, equal, zero()), broadcastParameter("rate"), size)
		agreement := result(VPMULLD, signOf(loaded(vector(s.first, i))), signOf(g))
		agrees, disagrees := result(VPCMPGTD, zero(), agreement), result(VPCMPGTD, agreement, loaded(zero()))
		longer := result(VMINPS, floats("longestStride", 50), result(VMULPS, floats("strideGrowth", 1.2), size))
		shorter := result(VMAXPS, floats("shortestStride", 1e-6), result(VMULPS, half(), size))
		size = choose(agrees, longer, choose(disagrees, shorter, size))
		VANDNPS(g, disagrees, g)
		VMOVUPS(g, vector(s.first, i))
		VMOVUPS(size, vector(s.second, i))
		weights = append(weights, choose(is(g, greater, zero()), result(VADDPS, size, weight),
			choose(is(g, less, zero()), result(VSUBPS, size, weight), weight)))
	}
	return weights
}
