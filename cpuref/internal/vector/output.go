package vector

import (
	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// outputLayer works on a strip of output sums, which it may overwrite. The strips hold whole vectors of rows.
type outputLayer struct {
	routines
	units   int
	softmax bool
	linear  bool // the one output of a regression
	// byClass and its classes have a pattern in a lane, for what runs over one pattern's outputs.
	byClass strip
	classes []int32
}

func (n *Network) newOutputLayer(patterns int) outputLayer {
	units := n.Trial.Data.Classes
	return outputLayer{
		routines: n.routines, units: units, softmax: n.Loss == api.CrossEntropy, linear: n.Regression(),
		byClass: n.newStrip(n.padded(units), patterns), classes: make([]int32, n.padded(patterns)),
	}
}

// byColumns fills byClass, and returns its whole number of columns.
func (o *outputLayer) byColumns(sums strip, patterns int) int {
	columns := o.padded(patterns)
	o.Transpose(&o.byClass.cells[0], o.byClass.stride, &sums.first(columns)[0], sums.stride, columns, mlp.RoundUp(o.units, 4))
	return columns
}

// deltas gives the deltas of patterns of the given classes.
func (o *outputLayer) deltas(deltas, sums strip, classes []int32, slopeOffset float32) {
	patterns := len(classes)
	if o.linear {
		for i, label := range classes {
			deltas.cells[i*deltas.stride] = miss(sums, i, label)
		}
		return
	}
	if !o.softmax {
		o.Activate[simd.Sigmoid](sums.first(patterns))
		o.SquaredDeltas(deltas.cells, sums.cells, sums.stride, classes, slopeOffset)
		return
	}
	copy(o.classes, classes)
	columns := o.byColumns(sums, patterns)
	o.SoftmaxColumns(o.byClass.cells, o.byClass.stride, o.units, o.classes[:columns])
	o.Transpose(&deltas.first(columns)[0], deltas.stride, &o.byClass.cells[0], o.byClass.stride, o.padded(o.units), mlp.RoundUp(patterns, 4))
}

// miss is how far a regression's output falls short of a pattern's target.
func miss(sums strip, pattern int, label int32) float32 {
	return mlp.TargetOfLabel(label) - sums.cells[pattern*sums.stride]
}

// predict returns the classes of some patterns. They last until the next call.
func (o *outputLayer) predict(sums strip, patterns int) []int32 {
	o.LargestInColumns(o.classes[:o.byColumns(sums, patterns)], o.byClass.cells, o.byClass.stride, o.units)
	return o.classes[:patterns]
}

// weighClasses multiplies each pattern's output deltas by the weight of its class.
func (n *Network) weighClasses(deltas strip, classes []int32) {
	if n.classWeights == nil {
		return
	}
	for i, class := range classes {
		n.Scale(deltas.row(i), n.classWeights[class].Training)
	}
}
