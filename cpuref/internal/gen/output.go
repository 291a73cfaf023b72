package main

import . "github.com/mmcloughlin/avo/reg"

// The routines of the output layer.

func squaredDeltas() {
	deltas, outputs, stride, classes := base("deltas"), base("outputs"), word("stride"), base("classes")
	one, offset, rows := number(1), broadcast(parameter("slopeOffset")), length("classes")
	units := group{laneNumbers(0)}.copied()
	countUp(stride, set.lanes, func(j Register) {
		to, from := addressOf(element(deltas, j)), addressOf(element(outputs, j))
		countUp(rows, 1, func(i Register) {
			output := vectors(from, 1).copied()
			miss := choose(broadcast(element(classes, i)), sameInteger, units, one, nil).minus(output)
			vectors(to, 1).assign(miss.times(slope(output).plus(offset)))
			advance(to, stride)
			advance(from, stride)
		})
		units.assign(units.with(addIntegers, integer(uint32(set.lanes))))
	})
}

// alongColumns emits a loop over the vectors of columns in the parameter "values", for the length of some slices.
// It gives the body the columns' part of each slice, their top row, and a loop down their rows.
func alongColumns(names []string, body func(own []group, top group, down func(visit func(cells group)))) {
	values, stride, rows := base("values"), word("stride"), word("rows")
	alongSlices([]int{1}, names, func(s []group) {
		body(s, vectors(values, 1), func(visit func(group)) {
			cells := copyOfWord(values)
			times(copyOfWord(rows), func() {
				visit(vectors(cells, 1))
				advance(cells, stride)
			})
		})
		advanceVectors(1, values)
	})
}

func softmaxTerm(sums, most group) group { return expMinus(most.minus(sums).atMost(number(32))) }

func softmaxColumns() {
	rowStep := integer(1)
	alongColumns([]string{"classes"}, func(s []group, top group, down func(func(group))) {
		most, total, unit := top.copied(), zero(), zero()
		down(func(sums group) { most.assign(sums.atLeast(most)) })
		down(func(sums group) {
			term := softmaxTerm(sums, most)
			sums.assign(term)
			total.assign(total.plus(term))
		})
		share := reciprocal(total)
		down(func(terms group) {
			terms.assign(targets(unit, s[0]).minusProduct(share, terms))
			unit.assign(unit.with(addIntegers, rowStep))
		})
	})
}

func largestInColumns() {
	rowStep := integer(1)
	alongColumns([]string{"best"}, func(s []group, top group, down func(func(group))) {
		record, best, row := top.copied(), zero(), zero()
		down(func(cells group) {
			values := cells.copied()
			best.assign(choose(values, greater, record, row, best))
			record.assign(values.atLeast(record))
			row.assign(row.with(addIntegers, rowStep))
		})
		s[0].assign(best)
	})
}
