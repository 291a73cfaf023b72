package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/operand"
)

// columnCounts are how many columns are taken at a time, from a vector's worth of rows.
func columnCounts() []int { return slices.Compact([]int{set.lanes, 4}) }

func transpose() {
	to, toStride, from, fromStride := word("to"), word("toStride"), word("from"), word("fromStride")
	threeRows := addressOf(Mem{Base: fromStride, Index: fromStride, Scale: 2})
	fourRows := addressOf(Mem{Base: threeRows, Index: fromStride, Scale: 1})
	countDown(word("rows"), set.lanes, func() {
		toRow, corner, left := copyOfWord(to), copyOfWord(from), word("columns")
		for _, count := range columnCounts() {
			countDown(left, count, func() {
				var places [4][]Mem
				next := Mem{Base: corner}
				for range set.lanes / 4 {
					first := addressOf(next)
					for n, row := range []Mem{
						{Base: first}, element(first, fromStride), {Base: first, Index: fromStride, Scale: 2 * floatBytes}, element(first, threeRows),
					} {
						places[n] = append(places[n], row)
					}
					next = element(first, fourRows)
				}
				eachColumn(count, func(n int) []Mem { return places[n] }, func(_ int, column Op) {
					set.move(vector(toRow, 0), column)
					advance(toRow, toStride)
				})
				increase(corner, count*floatBytes)
			})
		}
		advanceVectors(1, to)
		for range set.lanes / 4 {
			advance(from, fourRows)
		}
	})
}

// rowProducts turns the rows into columns as it goes, so that each lane sums along one row.
// Its inner loop is over the rows, since one vector of sums would wait for itself.
func rowProducts() {
	matrix, factors, left := word("matrix"), word("factors"), word("depth")
	addColumns := func(count int) {
		alongSlices([]int{1}, []string{"sums", "offsets"}, func(s []group) {
			sums, offsets := s[0].copied(), s[1][0].(Mem)
			eachColumn(max(4, count), func(n int) (rows []Mem) {
				for ; n < set.lanes; n += 4 {
					rows = append(rows, element(matrix, int32At(offsets.Offset(n*floatBytes))))
				}
				return rows
			}, func(j int, column Op) {
				if j < count {
					set.addMultiple(sums.register(0), factorFor(true, Mem{Base: factors, Disp: j * floatBytes}), column)
				}
			})
			s[0].assign(sums)
		})
	}
	for _, count := range columnCounts() {
		countDown(left, count, func() {
			addColumns(count)
			increase(matrix, count*floatBytes)
			increase(factors, count*floatBytes)
		})
	}
	unless(left, "EQ", 0, func() { oneOf(left, []int{1, 2, 3}, addColumns) })
}

// eachColumn visits so many columns of a vector's worth of rows. everyFourth addresses rows n, n+4 and so on.
// Those share a register, so that after loading no value has to leave its four lanes.
func eachColumn(count int, everyFourth func(n int) []Mem, visit func(j int, column Op)) {
	quads := make([]group, count/4)
	for n := range 4 {
		for i, v := range set.loadQuads(everyFourth(n), count) {
			quads[i] = append(quads[i], v)
		}
	}
	for i, rows := range quads {
		for j, column := range interleave(interleave(rows)) {
			visit(4*i+j, column)
		}
	}
}

// interleave is a perfect shuffle of four vectors, within each four lanes. Two of them transpose 4 x 4.
func interleave(g group) group {
	low, high := g[:2].with(interleaveLow, g[2:]), g[:2].with(interleaveHigh, g[2:])
	return group{low[0], high[0], low[1], high[1]}
}
