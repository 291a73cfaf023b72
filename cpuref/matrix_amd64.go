package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

const (
	panelWidth = 4 * lanes
	// panelDepth rows of a panel fill half of a first-level cache.
	panelDepth = 128
)

// zeros starts the sums that have no bias.
var zeros [panelWidth]float32

// strip holds a value for each of some patterns and each unit of a layer, a pattern in a row.
type strip struct {
	cells  []float32
	stride int
}

func newStrip(patterns, units int) strip {
	stride := padded(units)
	if stride%(8*lineFloats) == 0 { // a column would crowd into a few of the cache's sets
		stride += lineFloats
	}
	return strip{aligned(patterns * stride), stride}
}

func (s strip) row(i int) []float32      { return s.cells[i*s.stride:][:s.stride] }
func (s strip) first(rows int) []float32 { return s.cells[:rows*s.stride] }

// matrix is cut into panels of columns, each stored whole, so that the
// routines read memory in order however wide a layer is. Rows and columns are
// both padded.
type matrix struct {
	rows   int // without padding
	panels []panel
}

type panel struct {
	column, width int
	cells         []float32
}

func matrixSize(rows, columns int) int { return padded(rows) * padded(columns) }

func newMatrix(cells []float32, rows, columns int) matrix {
	m := matrix{rows: rows}
	for column := 0; column < columns; column += panelWidth {
		width := min(panelWidth, padded(columns)-column)
		m.panels = append(m.panels, panel{column, width, cells[column*padded(rows):][:width*padded(rows)]})
	}
	return m
}

// column returns the cells from the top of a column on, and the stride between its rows.
func (m *matrix) column(j int) (cells []float32, stride int) {
	p := &m.panels[j/panelWidth]
	return p.cells[j-p.column:], p.width
}

// multiply sets the first rows of to, one for each pattern, to bias + from m. A nil bias is zero.
func (m *matrix) multiply(to, from strip, bias []float32, patterns int) {
	for _, p := range m.panels {
		sums, start, startStride := to.cells[p.column:], p.start(bias), 0
		for k := 0; k < m.rows; k += panelDepth {
			product(sums, to.stride, start, startStride, from.cells[k:], from.stride, 1,
				p.cells[k*p.width:], p.width, patterns, min(panelDepth, m.rows-k), p.width)
			start, startStride = sums, to.stride
		}
	}
}

func (p *panel) start(bias []float32) []float32 {
	if bias == nil {
		return zeros[:]
	}
	return bias[p.column:]
}

func (m *matrix) transposeInto(to *matrix) {
	for _, p := range m.panels {
		for _, q := range to.panels {
			transpose(q.cells[p.column*q.width:], q.width, p.cells[q.column*p.width:], p.width, q.width, p.width)
		}
	}
}

// perWeight holds a number for each weight of a network: the weight itself, its gradient, or a memory.
type perWeight struct {
	// For the routines that treat weights alike: all is every matrix, and then every bias.
	all, matrices, biases []float32
	layers                []perLayerWeight
}

type perLayerWeight struct {
	matrix // inputs by units
	bias   []float32
}

func newPerWeight(layers []mlp.Layer) perWeight {
	var inMatrices, inBiases int
	for _, l := range layers {
		inMatrices, inBiases = inMatrices+matrixSize(l.In, l.Out), inBiases+padded(l.Out)
	}
	all := aligned(inMatrices + inBiases)
	matrices, biases := all[:inMatrices], all[inMatrices:]
	w := perWeight{all: all, matrices: matrices, biases: biases}
	for _, l := range layers {
		w.layers = append(w.layers, perLayerWeight{newMatrix(matrices, l.In, l.Out), biases[:padded(l.Out)]})
		matrices, biases = matrices[matrixSize(l.In, l.Out):], biases[padded(l.Out):]
	}
	return w
}

// load takes numbers that are in mlp.Network's order.
func (w *perWeight) load(layers []mlp.Layer, from []float32) {
	for k, l := range layers {
		for unit := range l.Out {
			cells, stride := w.layers[k].column(unit)
			for input, weight := range from[l.Weight(unit, 0):][:l.In] {
				cells[input*stride] = weight
			}
		}
		copy(w.layers[k].bias, from[l.Bias(0):][:l.Out])
	}
}

// store undoes load.
func (w *perWeight) store(layers []mlp.Layer, to []float32) {
	for k, l := range layers {
		for unit := range l.Out {
			cells, stride := w.layers[k].column(unit)
			weights := to[l.Weight(unit, 0):][:l.In]
			for input := range weights {
				weights[input] = cells[input*stride]
			}
		}
		copy(to[l.Bias(0):][:l.Out], w.layers[k].bias)
	}
}
