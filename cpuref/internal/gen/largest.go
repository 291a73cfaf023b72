package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/reg"
)

func largestInColumns() {
	routine("largestInColumns", "best []int32, values []float32, stride, rows int",
		`largestInColumns finds what largest would in each of whole vectors of columns.

	for j := range best {
		best[j] = 0
		for i := range rows {
			if values[i*stride+j] > values[best[j]*stride+j] {
				best[j] = i
			}
		}
	}`)
	to, values, stride, rows := base("best"), base("values"), inBytes("stride"), integer("rows")
	rowStep := loaded(integers("integerOne", 1))
	countUp(length("best"), lanes, func(j Register) {
		cell, row := GP64(), YMM()
		LEAQ(element(values, j), cell)
		VPXOR(rowStep, rowStep, row)
		best, record := loaded(row), loaded(vector(cell, 0))
		countUp(rows, 1, func(Register) {
			value, beats := loaded(vector(cell, 0)), YMM()
			VCMPPS(greater, record, value, beats)
			VMAXPS(record, value, record) // keeps the record if either is NaN
			VBLENDVPS(beats, row, best, best)
			VPADDD(rowStep, row, row)
			ADDQ(stride, cell)
		})
		VMOVDQU(best, element(to, j))
	})
	finish()
}
