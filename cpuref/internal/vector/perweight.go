package vector

import "github.com/gradsweep/gradsweep/internal/mlp"

// perWeight holds a number for each weight of a network: the weight itself, its gradient, or a memory.
type perWeight struct {
	// For the routines that treat weights alike: all is every matrix, and then every bias.
	all, biases []float32
	layers      []perLayerWeight
}

type perLayerWeight struct {
	matrix // inputs by units, unless it is a gradient in the form byUnit
	bias   []float32
}

// newPerWeight returns zeros that begin where the weights do in a page, plus so many quarters of one. A step reads
// and writes several such arrays together, and a load waits for an earlier store whose address ends in the same 12 bits.
func (n *Network) newPerWeight(quarters int, firstByUnit bool) perWeight {
	return n.layOut(n.layers, firstByUnit, func(size int) []float32 {
		return alignedTo(size, pageFloats, floatAddress(n.weights.all)+uintptr(quarters)*pageFloats/4)
	})
}

func (r routines) layOut(layers []mlp.Layer, firstByUnit bool, allocate func(size int) []float32) perWeight {
	size := func(k int) int {
		if k == 0 && !firstByUnit { // it is never transposed
			return layers[k].In * r.padded(layers[k].Out)
		}
		return r.padded(layers[k].In) * r.padded(layers[k].Out)
	}
	var inMatrices, inBiases int
	for k, l := range layers {
		inMatrices, inBiases = inMatrices+size(k), inBiases+r.padded(l.Out)
	}
	all := allocate(inMatrices + inBiases)
	matrices, biases := all[:inMatrices], all[inMatrices:]
	w := perWeight{all: all, biases: biases}
	for k, l := range layers {
		rows, columns := l.In, l.Out
		if k == 0 && firstByUnit {
			rows, columns = columns, rows
		}
		w.layers = append(w.layers, perLayerWeight{r.newMatrix(matrices[:size(k)], rows, columns), biases[:r.padded(l.Out)]})
		matrices, biases = matrices[size(k):], biases[r.padded(l.Out):]
	}
	return w
}

// load takes numbers that are in mlp.Network's order.
func (w *perWeight) load(layers []mlp.Layer, from []float32) {
	for k, l := range layers {
		for _, p := range w.layers[k].panels {
			for j := range min(p.width, l.Out-p.column) {
				for input, weight := range from[l.Weight(p.column+j, 0):][:l.In] {
					p.cells[input*p.width+j] = weight
				}
			}
		}
		copy(w.layers[k].bias, from[l.Bias(0):][:l.Out])
	}
}

// store undoes load. It follows every epoch, however short, so it transposes whole vectors and copies only the edges one by one.
func (w *perWeight) store(r routines, layers []mlp.Layer, to []float32) {
	for k, l := range layers {
		for _, p := range w.layers[k].panels {
			units := min(p.width, l.Out-p.column)
			unitRows := to[l.Weight(p.column, 0):][:units*l.In]
			wholeInputs, wholeUnits := l.In&-r.Lanes, units&-4
			r.Transpose(&unitRows[0], l.In, &p.cells[0], p.width, wholeInputs, wholeUnits)
			for j := range units {
				done := 0
				if j < wholeUnits {
					done = wholeInputs
				}
				if done < l.In {
					copyColumn(unitRows[j*l.In:][done:l.In], p.cells[done*p.width+j:], p.width)
				}
			}
		}
		copy(to[l.Bias(0):][:l.Out], w.layers[k].bias)
	}
}

// copyColumn is unrolled because it copies all of a layer with few inputs.
func copyColumn(to, from []float32, stride int) {
	at := 0
	for ; len(to) >= 4; to, at = to[4:], at+4*stride {
		to[0], to[1], to[2], to[3] = from[at], from[at+stride], from[at+2*stride], from[at+3*stride]
	}
	for i := range to {
		to[i] = from[at+i*stride]
	}
}
