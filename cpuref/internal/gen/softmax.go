package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func softmaxColumns() {
	routine("softmaxColumns", "values []float32, stride, rows int, classes []int32",
		`softmaxColumns turns whole vectors of columns of output sums into their deltas.
A lane is a pattern, so that each total keeps its order.

	for j, class := range classes {
		column := values[j], values[stride+j], ... for so many rows
		softmax(column, column, class)
	}`)
	values, stride, rows, classes := base("values"), inBytes("stride"), integer("rows"), base("classes")
	countUp(length("classes"), lanes, func(j Register) {
		downColumn := func(body func(cell Mem)) {
			cell := GP64()
			LEAQ(element(values, j), cell)
			countUp(rows, 1, func(Register) {
				body(vector(cell, 0))
				ADDQ(stride, cell)
			})
		}
		most, total, unit := loaded(element(values, j)), loaded(zero()), loaded(zero())
		downColumn(func(cell Mem) { VMAXPS(most, loaded(cell), most) }) // keeps most if either is NaN
		downColumn(func(cell Mem) {
			below := group{result(VSUBPS, cell, most)}
			below.apply(VMINPS, floats("softmaxLimit", 32))
			term := expMinus(below)[0]
			VMOVUPS(term, cell)
			VADDPS(term, total, total)
		})
		share := reciprocal(group{total})[0]
		downColumn(func(cell Mem) {
			delta := result(VANDPS, one(), result(VPCMPEQD, element(classes, j), unit))
			VFNMADD231PS(cell, share, delta)
			VMOVUPS(delta, cell)
			VPADDD(integers("integerOne", 1), unit, unit)
		})
	})
	finish()
}
