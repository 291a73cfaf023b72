package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// elementwise emits the rest of a routine that loads each vector of one slice,
// lets combine change it, and stores it in another.
func elementwise(to, from string, combine func(old Mem, value Register)) {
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
	elementwise("to", "from", func(old Mem, value Register) { VADDPS(old, value, value) })
}

func addScaled() {
	routine("addScaled", "to, from []float32, factor float32",
		`addScaled adds a multiple of whole vectors.

	for i := range to {
		to[i] = fma(factor, from[i], to[i])
	}`)
	factor := broadcastParameter("factor")
	elementwise("to", "from", func(old Mem, value Register) { VFMADD213PS(old, factor, value) })
}

func scale() {
	routine("scale", "to, from []float32, factor float32",
		`scale multiplies whole vectors.

	for i := range to {
		to[i] = factor * from[i]
	}`)
	factor := broadcastParameter("factor")
	elementwise("to", "from", func(_ Mem, value Register) { VMULPS(factor, value, value) })
}
