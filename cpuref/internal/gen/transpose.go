package main

import (
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// transpose takes four columns of a vector's worth of rows at a time. It loads
// every fourth row into one register, so no value has to leave its four lanes.
func transpose() {
	to, toStride, from, fromStride := word("to"), word("toStride"), word("from"), word("fromStride")
	columns, threeRows := word("columns"), addressOf(Mem{Base: fromStride, Index: fromStride, Scale: 2})
	fourRows := addressOf(Mem{Base: threeRows, Index: fromStride, Scale: 1})
	countDown(word("rows"), set.lanes, func() {
		toRow := copyOfWord(to)
		countUp(columns, 4, func(j Register) {
			var places [4][]Mem
			next := element(from, j)
			for range set.lanes / 4 {
				first := addressOf(next)
				for n, row := range []Mem{
					{Base: first}, element(first, fromStride), {Base: first, Index: fromStride, Scale: 2 * floatBytes}, element(first, threeRows),
				} {
					places[n] = append(places[n], row)
				}
				next = element(first, fourRows)
			}
			rows := generate(func(n int) Op { return set.loadQuads(places[n]) }, make(group, len(places)))
			for _, column := range interleave(interleave(rows)) {
				set.move(vector(toRow, 0), column)
				advance(toRow, toStride)
			}
		})
		advanceVectors(1, to)
		for range set.lanes / 4 {
			advance(from, fourRows)
		}
	})
}

// interleave is a perfect shuffle of four vectors, within each four lanes. Two of them transpose 4 x 4.
func interleave(g group) group {
	low, high := g[:2].with(interleaveLow, g[2:]), g[:2].with(interleaveHigh, g[2:])
	return group{low[0], high[0], low[1], high[1]}
}
