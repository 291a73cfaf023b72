package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

// hiddenRoutines are activate and hiddenDelta for whole vectors.
type hiddenRoutines struct {
	activate     func(sums []float32)
	hiddenDeltas func(blames, activations []float32)
}

func hiddenRoutinesFor(activation string) hiddenRoutines {
	switch activation {
	case mlp.ReLU:
		return hiddenRoutines{rectify, rectifierDeltas}
	case mlp.Tanh:
		return hiddenRoutines{tanhs, tanhDeltas}
	}
	return hiddenRoutines{sigmoids, sigmoidDeltas}
}

// outputRoutines works on a strip of output sums, which it may overwrite.
type outputRoutines struct {
	outputs     int
	softmax     bool
	slopeOffset float32
	// classWeights is nil if they are all 1.
	classWeights []mlp.ClassWeight
	// byClass and its classes have a pattern in a lane, for what runs over one pattern's outputs.
	byClass     []float32
	laneClasses [stripRows]int32
}

func newOutputRoutines(run mlp.Run) outputRoutines {
	outputs := run.Trial.Data.Classes
	o := outputRoutines{
		outputs: outputs, softmax: run.Loss == mlp.CrossEntropy, slopeOffset: slopeOffset(&run.Setting),
		byClass: aligned(padded(outputs) * stripRows),
	}
	if run.ClassWeight == mlp.Balanced {
		o.classWeights = run.ClassWeights()
	}
	return o
}

// outputDeltas gives the deltas of up to stripRows patterns of the given classes. Both strips hold whole vectors of rows.
func (o *outputRoutines) outputDeltas(deltas, sums strip, classes []int32) {
	patterns := len(classes)
	if o.softmax {
		copy(o.laneClasses[:], classes)
		transpose(o.byClass, stripRows, sums.cells, sums.stride, padded(patterns), padded(o.outputs))
		softmaxColumns(o.byClass, stripRows, o.outputs, o.laneClasses[:padded(patterns)])
		transpose(deltas.cells, deltas.stride, o.byClass, stripRows, padded(o.outputs), padded(patterns))
	} else {
		sigmoids(sums.first(patterns))
		squaredDeltas(deltas.cells, sums.cells, sums.stride, classes, o.slopeOffset)
	}
	if o.classWeights != nil {
		for i, class := range classes {
			scale(deltas.row(i), o.classWeights[class].Training)
		}
	}
}

// predict returns the classes of up to stripRows patterns. They last until the next call.
func (o *outputRoutines) predict(sums strip, patterns int) []int32 {
	transpose(o.byClass, stripRows, sums.cells, sums.stride, padded(patterns), padded(o.outputs))
	largestInColumns(o.laneClasses[:padded(patterns)], o.byClass, stripRows, o.outputs)
	return o.laneClasses[:patterns]
}
