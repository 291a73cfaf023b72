package main

import (
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// gather takes a vector of columns at a time down all the rows, so that the scaling stays in registers.
func gather() {
	to, stride, raw, inputs := base("to"), word("stride"), base("raw"), length("offset")
	rows, upcoming, count := base("rows"), word("upcoming"), length("rows")
	column, left := code.GP64(), copyOfWord(inputs)
	set.clearWord(column)

	scaleColumns := func(load func(Mem) Register) {
		scaling := func(pointer Register) group { return group{load(Mem{Base: addressOf(element(pointer, column))})} }
		offset, factor, fill := scaling(base("offset")), scaling(word("factor")), scaling(word("fill"))
		cells := addressOf(element(to, column))
		countUp(count, 1, func(i Register) {
			rowIn := func(list Register) Mem {
				row := int32At(element(list, i))
				set.multiplyWord(row, inputs)
				return element(raw, row)
			}
			unless(upcoming, "EQ", 0, func() {
				ahead := rowIn(upcoming)
				set.prefetch(ahead)
				set.prefetch(ahead.Offset((set.lanes - 1) * floatBytes))
			})
			values := group{load(rowIn(rows))}
			vectors(cells, 1).assign(choose(values, equal, values, values, fill).minus(offset).times(factor))
			advance(cells, stride)
		})
	}
	countDown(left, set.lanes, func() {
		scaleColumns(func(from Mem) Register { return copyOf(from) })
		increase(column, set.lanes)
		advanceVectors(1, raw)
	})
	unless(left, "EQ", 0, func() { scaleColumns(set.firstLanes(left)) })
}
