package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

// vectorLoops is plainLoops with a column in each lane.
type vectorLoops struct {
	byClass []float32
	best    [mlp.Block]int32
}

func (g grid) vectors() []float32 { return g.cells[:g.rows*g.stride] }

func (*vectorLoops) multiply(to, a, b grid) { multiplyPanels(to, a.cells, a.stride, 1, b) }
func (*vectorLoops) sumOuter(to, a, b grid) { multiplyPanels(to, a.cells, 1, a.stride, b) }

func multiplyPanels(to grid, a []float32, aRowStride, aDepthStride int, b grid) {
	for j := 0; j < to.stride; j += panelWidth {
		product(to.cells[j:], to.stride, zeros[:], 0, a, aRowStride, aDepthStride,
			b.cells[j:], b.stride, to.rows, b.rows, min(panelWidth, to.stride-j))
	}
}

func (*vectorLoops) add(to, from grid)              { add(to.vectors(), from.vectors()) }
func (*vectorLoops) sigmoids(values grid)           { sigmoids(values.vectors()) }
func (*vectorLoops) tanhs(values grid)              { tanhs(values.vectors()) }
func (*vectorLoops) tanhDeltas(blames, values grid) { tanhDeltas(blames.vectors(), values.vectors()) }

func (*vectorLoops) quickpropDeltas(deltas, outputs grid, classes []int32) {
	squaredDeltas(deltas.vectors(), outputs.vectors(), deltas.stride, classes[:deltas.rows], flatSpotOffset)
}

func (*vectorLoops) quickpropSteps(weights, gradient, lastGradient, lastMove grid, rate float32) {
	quickpropSteps(weights.vectors(), gradient.vectors(), lastGradient.vectors(), lastMove.vectors(), rate, 0, 0, 1, 0)
}

func (v *vectorLoops) predict(classes []int32, sums grid) {
	rows := padded(sums.rows)
	if len(v.byClass) < rows*sums.stride {
		v.byClass = aligned(rows * sums.stride)
	}
	transpose(v.byClass, rows, sums.cells[:rows*sums.stride], sums.stride, rows, sums.stride)
	largestInColumns(v.best[:rows], v.byClass, rows, sums.columns)
	copy(classes, v.best[:sums.rows])
}
