package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func gather() {
	routine("gather", "to []float32, stride int, raw []float32, rows, upcoming []int32, offset, factor, fill []float32",
		`gather scales some rows of the raw data, as mlp.Trial.Pattern does. It reads
no cell beyond a row, and fills out the last vector that it writes with zeros.
For each row it asks the cache for one of the upcoming rows, while those last.

	for i, row := range rows {
		for j := range offset {
			cell := raw[int(row)*len(offset)+j]
			if cell != cell {
				cell = fill[j]
			}
			to[i*stride+j] = (cell - offset[j]) * factor[j]
		}
	}`)
	to, stride, raw := base("to"), integer("stride"), base("raw")
	offset, factor, fill, inputs := base("offset"), base("factor"), base("fill"), length("offset")

	whole, tail, tailMask := copied(inputs), copied(inputs), YMM()
	ANDQ(I8(-lanes), whole)
	SUBQ(whole, tail)
	VMOVQ(tail, tailMask.AsX())
	VPBROADCASTD(tailMask.AsX(), tailMask)
	VPCMPGTD(laneNumbers(), tailMask, tailMask)
	loadedTail := func(from Op) Register {
		v := YMM()
		VMASKMOVPS(from, tailMask, v)
		return v
	}

	rowAt := func(list, i Register) Register {
		row := GP64()
		MOVLQSX(element(list, i), row)
		IMULQ(inputs, row)
		LEAQ(element(raw, row), row)
		return row
	}

	countUp(length("rows"), 1, func(i Register) {
		CMPQ(i, length("upcoming"))
		JGE(LabelRef("asked"))
		ahead := rowAt(base("upcoming"), i)
		PREFETCHT1(vector(ahead, 0))
		PREFETCHT1(element(ahead, inputs).Offset(-floatBytes))
		Label("asked")

		row := rowAt(base("rows"), i)
		scaleVector := func(j Register, load func(Op) Register) {
			cells, missing := load(element(row, j)), YMM()
			VCMPPS(unordered, cells, cells, missing)
			VBLENDVPS(missing, load(element(fill, j)), cells, cells)
			VSUBPS(load(element(offset, j)), cells, cells)
			VMULPS(load(element(factor, j)), cells, cells)
			VMOVUPS(cells, element(to, j))
		}
		countUp(whole, lanes, func(j Register) { scaleVector(j, loaded) })
		CMPQ(whole, inputs)
		JE(LabelRef("scaled"))
		scaleVector(whole, loadedTail)
		Label("scaled")
		LEAQ(element(to, stride), to)
	})
	finish()
}
