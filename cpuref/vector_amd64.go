package cpuref

//go:generate go run ./internal/gen -pkg cpuref -out avx2_amd64.s -stubs avx2_amd64.go

import (
	"golang.org/x/sys/cpu"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// vectorLearner is nil where the processor cannot run it.
func vectorLearner() learnerMaker {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	return learnersOf(newVectorLayered, func() gridLoops { return &vectorLoops{} })
}

func newVectorLayered(run mlp.Run, from *mlp.State) layeredLearner {
	if run.Online() {
		return newVectorOnline(newVector(run, from.Weights))
	}
	return newVectorBatch(newVector(run, from.Weights), from)
}

// stripRows is how many patterns go through the layers together: few enough to
// stay in the cache, and a whole number of every tile's rows.
const stripRows = 48

// vector is what the on-line and the batch learner share: the weights, and the forward pass.
//
// A lane is a unit, so each sum keeps plain's order. Padding lanes compute
// rubbish, which stays there because no sum runs over a padding row.
type vector struct {
	mlp.Run
	hiddenRoutines
	outputRoutines
	layers  []mlp.Layer
	weights perWeight
	// transposed[k] is layer k's weights as units by inputs, to carry errors back. Layer 0 has none.
	transposed []matrix
	// values[k] feeds layer k: the inputs, then each layer's activations.
	values    []strip
	classes   [stripRows]int32 // of the patterns in values
	epochRows []int32
}

func newVector(run mlp.Run, weights []float32) *vector {
	net := run.Network()
	v := &vector{Run: run, layers: net.Layers(), epochRows: make([]int32, run.Trial.Parts.Train)}
	v.weights = newPerWeight(v.layers)
	v.transposed = make([]matrix, len(v.layers))
	for k, l := range v.layers[1:] {
		v.transposed[k+1] = newMatrix(aligned(matrixSize(l.Out, l.In)), l.Out, l.In)
	}
	v.load(weights)
	for _, width := range net {
		v.values = append(v.values, newStrip(stripRows, width))
	}
	v.hiddenRoutines, v.outputRoutines = hiddenRoutinesFor(run.Activation), newOutputRoutines(run)
	return v
}

func (v *vector) load(weights []float32) {
	v.weights.load(v.layers, weights)
	v.transposeWeights()
}

func (v *vector) transposeWeights() {
	for k := 1; k < len(v.layers); k++ {
		v.weights.layers[k].transposeInto(&v.transposed[k])
	}
}

// rowsAt returns the rows of the data at an epoch's positions.
func (v *vector) rowsAt(order []int32) []int32 {
	rows, rowAt := v.epochRows[:len(order)], v.Trial.Rows
	for i, position := range order {
		rows[i] = rowAt[position]
	}
	return rows
}

// fetch fills the first strip of values, and classes, from the first few in a queue of the data's rows.
func (v *vector) fetch(queue []int32, patterns int) {
	rows, upcoming := queue[:patterns], queue[min(stripRows, len(queue)):]
	t, inputs := v.Trial, v.Trial.Data.Inputs
	// These slicings and look-ups check the bounds, which gather does not.
	classes, labels := v.classes[:len(rows)], t.Data.Labels
	for i, row := range rows {
		classes[i] = labels[row]
	}
	gather(v.values[0].cells, v.values[0].stride, t.Data.Raw[:len(labels)*inputs], rows, upcoming,
		t.Offset[:inputs], t.Factor[:inputs], t.Fill[:inputs])
}

// forward takes the fetched patterns as far as the outputs before activation, and returns the connections crossed.
func (v *vector) forward(patterns int) (crossed int) {
	for k, l := range v.layers {
		if k > 0 {
			v.activate(v.values[k].first(patterns))
		}
		w := &v.weights.layers[k]
		w.multiply(v.values[k+1], v.values[k], w.bias, patterns)
		crossed += patterns * l.Size()
	}
	return crossed
}

func (v *vector) score(span mlp.Span, worth []int32, counts *mlp.Counts) (score int32) {
	for from := span.From; from < span.To; from += stripRows {
		patterns := min(stripRows, span.To-from)
		v.fetch(v.Trial.Rows[from:], patterns)
		counts.ScoringCrossings += int64(v.forward(patterns))
		for i, class := range v.predict(v.values[len(v.layers)], patterns) {
			if class == v.classes[i] {
				score += worth[class]
			}
		}
	}
	return score
}

func (v *vector) export(to *mlp.State) { v.weights.store(v.layers, to.Weights) }
