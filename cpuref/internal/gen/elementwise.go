package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// elementwise emits the rest of a routine that loads each vector of one slice,
// lets combine change it, and stores it in another.
func elementwise(to, from string, combine func(old Op, value Register)) {
	toBase, fromBase := base(to), base(from)
	countUp(length(to), lanes, func(i Register) {
		value := loaded(element(fromBase, i))
		combine(element(toBase, i), value)
		VMOVUPS(value, element(toBase, i))
	})
	finish()
}

func add() {
	routine("add", "to, from []float32",
		`add adds whole vectors.

	for i := range to {
		to[i] += from[i]
	}`)
	elementwise("to", "from", func(old Op, value Register) { VADDPS(old, value, value) })
}

func scale() {
	routine("scale", "values []float32, factor float32",
		`scale multiplies whole vectors.

	for i := range values {
		values[i] *= factor
	}`)
	factor := broadcastParameter("factor")
	elementwise("values", "values", func(_ Op, value Register) { VMULPS(factor, value, value) })
}

func stepBiases() {
	routine("stepBiases", "biases, steps, deltas []float32, rate float32",
		`stepBiases moves whole vectors of biases on-line, and gives the steps for their units' other weights.

	for i := range biases {
		biases[i] = fma(rate, deltas[i], biases[i])
		steps[i] = rate * deltas[i]
	}`)
	biases, steps, deltas, rate := base("biases"), base("steps"), base("deltas"), broadcastParameter("rate")
	countUp(length("biases"), lanes, func(i Register) {
		delta, step := loaded(element(deltas, i)), YMM()
		VMULPS(rate, delta, step)
		VMOVUPS(step, element(steps, i))
		VFMADD213PS(element(biases, i), rate, delta)
		VMOVUPS(delta, element(biases, i))
	})
	finish()
}
