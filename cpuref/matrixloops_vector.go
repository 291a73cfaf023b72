package cpuref

import (
	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// vectorLoops is plainLoops with a column in each lane.
type vectorLoops struct {
	set            *simd.Set
	zeros, byClass matrix
	best           [mlp.Block]int32
}

func newVectorLoops(set *simd.Set, classes int) *vectorLoops {
	return &vectorLoops{
		set: set, zeros: newMatrix(1, simd.PanelVectors*set.Lanes, set.Lanes), byClass: newMatrix(mlp.RoundUp(classes, 4), mlp.Block, set.Lanes),
	}
}

func (m matrix) vectors() []float32 { return m.cells[:m.rows*m.stride] }

func (v *vectorLoops) newMatrix(rows, columns int) matrix {
	return newMatrix(rows, columns, v.set.Lanes)
}

func (v *vectorLoops) multiply(to, a, b matrix) { v.multiplyPanels(to, a.cells, a.stride, 1, b) }
func (v *vectorLoops) sumOuter(to, a, b matrix) { v.multiplyPanels(to, a.cells, 1, a.stride, b) }

func (v *vectorLoops) multiplyPanels(to matrix, a []float32, aRowStride, aDepthStride int, b matrix) {
	for j, widest := 0, v.zeros.columns; j < to.stride && to.rows > 0; j += widest {
		v.set.Product(&to.cells[j], to.stride, &v.zeros.cells[0], 0, &a[0], aRowStride, aDepthStride,
			&b.cells[j], b.stride, to.rows, b.rows, min(widest, to.stride-j))
	}
}

func (v *vectorLoops) add(to, from matrix)    { v.set.Add(to.vectors(), from.vectors()) }
func (v *vectorLoops) sigmoids(values matrix) { v.set.Activate[simd.Sigmoid](values.vectors()) }
func (v *vectorLoops) tanhs(values matrix)    { v.set.Activate[simd.Tanh](values.vectors()) }

func (v *vectorLoops) tanhDeltas(blames, values matrix) {
	v.set.HiddenDeltas[simd.Tanh](blames.vectors(), values.vectors())
}

func (v *vectorLoops) quickpropDeltas(deltas, outputs matrix, classes []int32) {
	v.set.SquaredDeltas(deltas.vectors(), outputs.vectors(), deltas.stride, classes[:deltas.rows], flatSpotOffset)
}

var unscaled float32 = 1

func (v *vectorLoops) quickpropSteps(weights, gradient, lastGradient, lastMove matrix, rate float32) {
	gradients := simd.Gradients{Cells: &gradient.cells[0], CellStride: simd.PanelVectors * v.set.Lanes, Scales: &unscaled}
	v.set.Steps[mlp.QuickpropRule](weights.vectors(), lastGradient.vectors(), lastMove.vectors(), gradients, simd.Step{Rate: rate})
}

func (v *vectorLoops) predict(classes []int32, sums matrix) {
	rows := mlp.RoundUp(sums.rows, v.set.Lanes)
	v.set.Transpose(&v.byClass.cells[0], v.byClass.stride, &sums.cells[:rows*sums.stride][0], sums.stride, rows, v.byClass.rows)
	v.set.LargestInColumns(v.best[:rows], v.byClass.cells, v.byClass.stride, sums.columns)
	copy(classes, v.best[:sums.rows])
}
