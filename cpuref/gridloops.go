package cpuref

// gridLoops are the loops in which a cascade spends its time.
type gridLoops interface {
	// multiply sets to = a b.
	multiply(to, a, b grid)
	// sumOuter sets to = a' b, the sum of the outer products of their rows.
	sumOuter(to, a, b grid)
	add(to, from grid)
	sigmoids(values grid)
	tanhs(values grid)
	tanhDeltas(blames, values grid)
	// quickpropDeltas gives the deltas of squared error, with flatSpotOffset.
	quickpropDeltas(deltas, outputs grid, classes []int32)
	quickpropSteps(weights, gradient, lastGradient, lastMove grid, rate float32)
	// predict finds the largest in each row. There may be no more than mlp.Block.
	predict(classes []int32, sums grid)
}

// plainLoops defines them.
type plainLoops struct{}

// fill sets every cell to a function of its row and column.
func (g grid) fill(cell func(i, j int) float32) {
	for i := range g.rows {
		for j := range g.columns {
			g.cells[i*g.stride+j] = cell(i, j)
		}
	}
}

func (g grid) at(i, j int) float32 { return g.cells[i*g.stride+j] }

func (plainLoops) multiply(to, a, b grid) {
	for i := range to.rows {
		clear(to.row(i))
		for k, factor := range a.row(i) {
			addMultiple(to.row(i), factor, b.row(k))
		}
	}
}

func (plainLoops) sumOuter(to, a, b grid) {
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

func (plainLoops) add(to, from grid) {
	to.fill(func(i, j int) float32 { return to.at(i, j) + from.at(i, j) })
}

func (plainLoops) sigmoids(values grid) {
	values.fill(func(i, j int) float32 { return sigmoid(values.at(i, j)) })
}

func (plainLoops) tanhs(values grid) {
	values.fill(func(i, j int) float32 { return tanh(values.at(i, j)) })
}

func (plainLoops) tanhDeltas(blames, values grid) {
	blames.fill(func(i, j int) float32 { return blames.at(i, j) * tanhSlope(values.at(i, j)) })
}

func (plainLoops) quickpropDeltas(deltas, outputs grid, classes []int32) {
	deltas.fill(func(i, j int) float32 {
		return squaredDelta(outputs.at(i, j), target(j, int(classes[i])), flatSpotOffset)
	})
}

func (plainLoops) quickpropSteps(weights, gradient, lastGradient, lastMove grid, rate float32) {
	weights.fill(func(i, j int) float32 {
		return quickpropStep(step{rate: rate}, weights.at(i, j), gradient.at(i, j), &lastGradient.row(i)[j], &lastMove.row(i)[j])
	})
}

func (plainLoops) predict(classes []int32, sums grid) {
	for i := range sums.rows {
		classes[i] = int32(largest(sums.row(i)))
	}
}
