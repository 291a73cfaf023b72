package main

// These mirror cpuref/loss.go.

const mostLoss = 1024

func logarithm(x group) group {
	one, shift := number(1), number(0x1.8p+23)
	e := x.with(subtractIntegers, integer(0x3F3504F3)).shifted(-23)
	m := x.with(subtractIntegers, e.shifted(23))
	s := m.minus(one).times(reciprocal(m.plus(one)))
	square, series := s.times(s), number(2.0/7)
	for _, term := range []float32{2.0 / 5, 2.0 / 3, 2} {
		series = series.timesPlus(square, number(term))
	}
	return series.times(s).plusProduct(shift.with(addIntegers, e).minus(shift), number(0x1.62e43p-1))
}

func squaredLosses() {
	rowStep := integer(1)
	alongColumns([]string{"losses", "classes"}, func(s []group, _ group, down func(func(group))) {
		total, unit := zero(), zero()
		down(func(sums group) {
			miss := targets(unit, s[1]).minus(sigmoid(sums))
			total.assign(total.plus(miss.times(miss)))
			unit.assign(unit.with(addIntegers, rowStep))
		})
		s[0].assign(total.times(number(0.5)).atMost(number(mostLoss)))
	})
}

func crossEntropies() {
	rowStep := integer(1)
	alongColumns([]string{"losses", "classes"}, func(s []group, top group, down func(func(group))) {
		most, ofClass, total, unit := top.copied(), zero(), zero(), zero()
		down(func(cells group) {
			sums := cells.copied()
			most.assign(sums.atLeast(most))
			ofClass.assign(choose(unit, sameInteger, s[1], sums, ofClass))
			unit.assign(unit.with(addIntegers, rowStep))
		})
		down(func(sums group) { total.assign(total.plus(softmaxTerm(sums, most))) })
		s[0].assign(most.minus(ofClass).plus(logarithm(total)).atMost(number(mostLoss)))
	})
}
