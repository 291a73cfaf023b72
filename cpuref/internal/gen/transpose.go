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
			for _, column := range fourColumns(func(n int) []Mem { return places[n] }) {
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

// rowProducts turns the rows into columns as it goes, so that each lane sums along one row.
// Its inner loop is over the rows, since one vector of sums would wait for itself.
func rowProducts() {
	matrix, factors, left := word("matrix"), word("factors"), word("depth")
	addColumns := func(count int) {
		var factor []Register
		for j := range count {
			factor = append(factor, set.loadFactor(Mem{Base: factors, Disp: j * floatBytes}))
		}
		alongSlices([]int{1}, []string{"sums", "offsets"}, func(s []group) {
			columns := fourColumns(func(n int) (rows []Mem) {
				for ; n < set.lanes; n += 4 {
					rows = append(rows, element(matrix, int32At(s[1][0].(Mem).Offset(n*floatBytes))))
				}
				return rows
			})
			sums := s[0].copied()
			for j := range count {
				set.addMultiple(sums.register(0), factor[j], columns[j])
			}
			s[0].assign(sums)
		})
	}
	countDown(left, 4, func() {
		addColumns(4)
		increase(matrix, 4*floatBytes)
		increase(factors, 4*floatBytes)
	})
	unless(left, "EQ", 0, func() { oneOf(left, []int{1, 2, 3}, addColumns) })
}

// fourColumns loads four values from each of a vector's worth of rows, and returns the columns.
// everyFourth addresses rows n, n+4 and so on.
func fourColumns(everyFourth func(n int) []Mem) group {
	return interleave(interleave(generate(func(n int) Op { return set.loadQuads(everyFourth(n)) }, make(group, 4))))
}

// interleave is a perfect shuffle of four vectors, within each four lanes. Two of them transpose 4 x 4.
func interleave(g group) group {
	low, high := g[:2].with(interleaveLow, g[2:]), g[:2].with(interleaveHigh, g[2:])
	return group{low[0], high[0], low[1], high[1]}
}
