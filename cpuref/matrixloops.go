package cpuref

// matrixLoops are the loops in which a cascade spends its time.
type matrixLoops interface {
	newMatrix(rows, columns int) matrix
	// multiply sets to = a b.
	multiply(to, a, b matrix)
	// sumOuter sets to = a' b, the sum of the outer products of their rows.
	sumOuter(to, a, b matrix)
	add(to, from matrix)
	sigmoids(values matrix)
	tanhs(values matrix)
	tanhDeltas(blames, values matrix)
	// quickpropDeltas gives the deltas of squared error, with flatSpotOffset.
	quickpropDeltas(deltas, outputs matrix, classes []int32)
	quickpropSteps(weights, gradient, lastGradient, lastMove matrix, rate float32)
	// predict finds the largest in each row. The sums are the first rows of a matrix of mlp.Block rows.
	predict(classes []int32, sums matrix)
}

// plainLoops defines them.
type plainLoops struct{}

func (plainLoops) newMatrix(rows, columns int) matrix { return newMatrix(rows, columns, 1) }

// fill sets every cell to a function of its row and column.
func (m matrix) fill(cell func(i, j int) float32) {
	for i := range m.rows {
		for j := range m.columns {
			m.cells[i*m.stride+j] = cell(i, j)
		}
	}
}

func (m matrix) at(i, j int) float32 { return m.cells[i*m.stride+j] }

func (plainLoops) multiply(to, a, b matrix) {
	for i := range to.rows {
		clear(to.row(i))
		for k, factor := range a.row(i) {
			addMultiple(to.row(i), factor, b.row(k))
		}
	}
}

func (plainLoops) sumOuter(to, a, b matrix) {
	for i := range to.rows {
		clear(to.row(i))
		for k := range a.rows {
			addMultiple(to.row(i), a.at(k, i), b.row(k))
		}
	}
}

func addMultiple(to []float32, factor float32, of []float32) {
	for j := range to {
		to[j] = fma(factor, of[j], to[j])
	}
}

func (plainLoops) add(to, from matrix) {
	to.fill(func(i, j int) float32 { return to.at(i, j) + from.at(i, j) })
}

func (plainLoops) sigmoids(values matrix) {
	values.fill(func(i, j int) float32 { return sigmoid(values.at(i, j)) })
}

func (plainLoops) tanhs(values matrix) {
	values.fill(func(i, j int) float32 { return tanh(values.at(i, j)) })
}

func (plainLoops) tanhDeltas(blames, values matrix) {
	blames.fill(func(i, j int) float32 { return blames.at(i, j) * tanhSlope(values.at(i, j)) })
}

func (plainLoops) quickpropDeltas(deltas, outputs matrix, classes []int32) {
	deltas.fill(func(i, j int) float32 {
		return squaredDelta(outputs.at(i, j), target(j, int(classes[i])), flatSpotOffset)
	})
}

func (plainLoops) quickpropSteps(weights, gradient, lastGradient, lastMove matrix, rate float32) {
	weights.fill(func(i, j int) float32 {
		return quickpropStep(step{rate: rate}, weights.at(i, j), gradient.at(i, j), &lastGradient.row(i)[j], &lastMove.row(i)[j])
	})
}

func (plainLoops) predict(classes []int32, sums matrix) {
	for i := range sums.rows {
		classes[i] = int32(largest(sums.row(i)))
	}
}
