package cpuref

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Each test here sets a routine beside its plain Go twin.

const (
	guardCells = 128
	guardValue = 12345
)

var awkwardValues = []float32{0, minusZero, 1, -1, 16, -16, 0x1p-50, -0x1.fffffep-51, -1e-16, 0x1p-100, 0x1.fffffep-101, -5e-31, 1e-40, -1e-45, 3e38, -3e38, infinity, -infinity, nan}

// operands makes slices with guard values on both sides.
type operands struct {
	*rand.Rand
	*simd.Set
	t *testing.T
	// awkward is the share of values that come from awkwardValues.
	awkward float64
	rooms   [][]float32
}

func forManyOperands(t *testing.T, check func(o *operands)) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 300 {
			o := &operands{Rand: random, Set: set, t: t, awkward: []float64{0, 0.02, 0.7}[round%3]}
			check(o)
			for _, room := range o.rooms {
				checkGuards(t, room)
			}
		}
	})
}

func guarded[T int32 | float32](n int) (room, inside []T) {
	room = slices.Repeat([]T{guardValue}, n+2*guardCells)
	return room, room[guardCells:][:n:n]
}

func checkGuards[T int32 | float32](t *testing.T, room []T) {
	t.Helper()
	for i := range guardCells {
		if room[i] != guardValue || room[len(room)-1-i] != guardValue {
			t.Fatalf("a guard beside %d cells was overwritten", len(room)-2*guardCells)
		}
	}
}

func (o *operands) float() float32 {
	if o.Float64() < o.awkward {
		return awkwardValues[o.IntN(len(awkwardValues))]
	}
	return float32(o.NormFloat64() * 6)
}

func (o *operands) floats(n int) []float32 {
	room, inside := guarded[float32](n)
	o.rooms = append(o.rooms, room)
	for i := range inside {
		inside[i] = o.float()
	}
	return inside
}

// results returns equal slices for a routine and its twin to write.
func (o *operands) results(n int) (got, want []float32) {
	got = o.floats(n)
	return got, slices.Clone(got)
}

func (o *operands) between(low, high int) int { return low + o.IntN(high-low+1) }
func (o *operands) vectors(low, high int) int { return o.Lanes * o.between(low, high) }

func (o *operands) indices(n, below int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(o.IntN(below))
	}
	return indices
}

func (o *operands) same(got, want []float32) {
	o.t.Helper()
	for i := range want {
		if mlp.Bits(got[i]) != mlp.Bits(want[i]) {
			o.t.Fatalf("cell %d of %d is %g (%08x), want %g (%08x)",
				i, len(want), got[i], mlp.Bits(got[i]), want[i], mlp.Bits(want[i]))
		}
	}
}

func TestGather(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		const dataRows = 6
		inputs, rows := o.between(1, 50), o.indices(o.between(0, 5), dataRows)
		stride := mlp.RoundUp(inputs, o.Lanes) + o.between(0, 9)
		trial := mlp.Trial{
			Data: &mlp.Data{Inputs: inputs, Raw: o.floats(dataRows * inputs), Labels: make([]int32, dataRows)},
			Rows: rows,
		}
		trial.Offset, trial.Factor, trial.Fill = o.floats(inputs), o.floats(inputs), o.floats(inputs)
		got, want := o.results(len(rows) * stride)
		upcoming := []*int32{nil, unsafe.SliceData(o.indices(len(rows), dataRows))}[o.IntN(2)]
		o.Gather(got, stride, trial.Data.Raw, rows, upcoming, trial.Offset, &trial.Factor[0], &trial.Fill[0])
		for i := range rows {
			clear(want[i*stride:][:mlp.RoundUp(inputs, o.Lanes)])
			trial.Pattern(i, want[i*stride:])
		}
		o.same(got, want)
	})
}

func TestProduct(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows, depth, width := o.between(0, 27), o.between(1, 9), o.vectors(1, 4)
		cStride, bStride := width+o.between(0, 9), width+o.between(0, 9)
		aRowStride, aDepthStride := o.between(0, 11), o.between(0, 11)
		a, b := o.floats(rows*aRowStride+depth*aDepthStride+1), o.floats(depth*bStride)
		got, want := o.results(rows * cStride)
		start, startStride := got, cStride
		if o.IntN(2) == 0 {
			start, startStride = o.floats(width), 0
		}
		for i := range rows {
			for j := range width {
				sum := start[i*startStride+j]
				for k := range depth {
					sum = fma(a[i*aRowStride+k*aDepthStride], b[k*bStride+j], sum)
				}
				want[i*cStride+j] = sum
			}
		}
		o.Product(unsafe.SliceData(got), cStride, unsafe.SliceData(start), startStride, &a[0], aRowStride, aDepthStride, &b[0], bStride, rows, depth, width)
		o.same(got, want)
	})
}

func TestRowProducts(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		const furthest = 99
		got, want := o.results(o.vectors(0, 3))
		offsets, depth := o.indices(len(got), furthest), o.between(1, 13)
		matrix, factors := o.floats(furthest+mlp.RoundUp(depth, 4)), o.floats(depth)
		o.RowProducts(got, offsets, &matrix[0], &factors[0], depth)
		for i, offset := range offsets {
			for k, factor := range factors {
				want[i] = fma(factor, matrix[int(offset)+k], want[i])
			}
		}
		o.same(got, want)
	})
}

func TestSparseProduct(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows, width := o.between(0, 5), simd.PanelVectors*o.Lanes
		cHalf, bHalf, aRowStride, aDepthStride := width+o.between(0, 9), o.between(0, 99), o.between(0, 11), o.between(0, 11)
		cStride, bStride := cHalf+width+o.between(0, 9), o.between(0, 20)
		a, b := o.floats(rows*aRowStride+simd.MaskBits*aDepthStride+1), o.floats(simd.MaskBits*bStride+bHalf+width)
		got, want := o.results(rows * cStride)
		start, startStride, startHalf := got, cStride, cHalf
		if o.IntN(2) == 0 {
			start, startStride, startHalf = o.floats(width+3), 0, 3
		}
		masks := make([]uint32, rows)
		for i := range masks {
			masks[i] = o.Uint32() & o.Uint32() >> (8 * o.IntN(5))
			for n := range 2 * width {
				half, j := n/width, n%width
				sum := start[i*startStride+half*startHalf+j]
				for k := range simd.MaskBits {
					if masks[i]>>k&1 == 1 {
						sum = fma(a[i*aRowStride+k*aDepthStride], b[k*bStride+half*bHalf+j], sum)
					}
				}
				want[i*cStride+half*cHalf+j] = sum
			}
		}
		o.SparseProduct(unsafe.SliceData(got), cStride, cHalf, unsafe.SliceData(start), startStride, startHalf,
			&a[0], aRowStride, aDepthStride, &b[0], bStride, bHalf, masks)
		o.same(got, want)
	})
}

func TestNonzeros(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows, stride := o.between(1, simd.MaskBits), simd.MaskBits+o.between(0, 9)
		values := o.floats(rows * stride)
		wantRows, wantColumns := make([]uint32, rows+1), make([]uint32, simd.MaskBits+1) // the last is a guard
		for i := range rows {
			for j := range simd.MaskBits {
				if values[i*stride+j] != 0 {
					wantRows[i], wantColumns[j] = wantRows[i]|1<<j, wantColumns[j]|1<<i
				}
			}
		}
		gotRows, gotColumns := make([]uint32, len(wantRows)), make([]uint32, len(wantColumns))
		o.NonzerosInRows(gotRows[:rows], values, stride)
		o.NonzerosInColumns(gotColumns[:simd.MaskBits], values, stride, rows)
		if !slices.Equal(gotRows, wantRows) || !slices.Equal(gotColumns, wantColumns) {
			t.Fatalf("the masks are %x and %x, want %x and %x", gotRows, gotColumns, wantRows, wantColumns)
		}
	})
}

func TestTranspose(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows, columns := o.vectors(0, 3), 4*o.between(0, 9)
		toStride, fromStride := rows+o.between(0, 9), columns+o.between(0, 9)
		from := o.floats(rows * fromStride)
		got, want := o.results(columns * toStride)
		o.Transpose(unsafe.SliceData(got), toStride, unsafe.SliceData(from), fromStride, rows, columns)
		for i := range rows {
			for j := range columns {
				want[j*toStride+i] = from[i*fromStride+j]
			}
		}
		o.same(got, want)
	})
}

func TestSquaredDeltas(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		stride, offset := o.vectors(1, 5), o.float()
		classes := o.indices(o.between(0, 5), stride)
		outputs := o.floats(len(classes) * stride)
		got, want := o.results(len(outputs))
		o.SquaredDeltas(got, outputs, stride, classes, offset)
		for i, output := range outputs {
			want[i] = squaredDelta(output, target(i%stride, int(classes[i/stride])), offset)
		}
		o.same(got, want)
	})
}

func TestSoftmaxColumns(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows := o.between(1, 27)
		classes := o.indices(o.vectors(0, 3), rows)
		stride := len(classes) + o.between(0, 9)
		got, want := o.results(rows * stride)
		o.SoftmaxColumns(got, stride, rows, classes)
		column := make([]float32, rows)
		for j, class := range classes {
			for i := range column {
				column[i] = want[i*stride+j]
			}
			softmax(column, column, int(class))
			for i, delta := range column {
				want[i*stride+j] = delta
			}
		}
		o.same(got, want)
	})
}

func TestHiddenRoutines(t *testing.T) {
	for index, activation := range activations {
		forManyOperands(t, func(o *operands) {
			gotValues, values := o.results(o.vectors(0, 13))
			gotDeltas, deltas := o.results(len(values))
			o.HiddenDeltas[index](gotDeltas, gotValues)
			o.Activate[index](gotValues)
			for i, value := range values {
				deltas[i], values[i] = hiddenDelta(activation, deltas[i], value), activate(activation, value)
			}
			o.same(gotDeltas, deltas)
			o.same(gotValues, values)
		})
	}
}

func TestStepRoutines(t *testing.T) {
	for rule := range (simd.Set{}).Steps {
		forManyOperands(t, func(o *operands) {
			n, width := o.vectors(0, 31), simd.PanelVectors*o.Lanes
			s := step{rule: mlp.Rule(rule), rate: o.float(), momentum: o.float(), decay: []float32{0, o.float()}[o.IntN(2)], shrink: o.float()}
			cellStride, scaleStride := o.between(0, 2*width), o.between(0, 2)
			cells, scales := o.floats(n/width*cellStride+width), o.floats(n/width*scaleStride+1)
			scales[0] = []float32{1, scales[0]}[o.IntN(2)]
			gotWeights, weights := o.results(n)
			gotMemory, memory := o.results(2 * n)
			if s.rule == mlp.AdamRule || s.rule == mlp.AdamWRule {
				for i := n; i < 2*n; i++ {
					gotMemory[i], memory[i] = magnitude(memory[i]), magnitude(memory[i])
				}
			}
			gradients := simd.Gradients{Cells: &cells[0], CellStride: cellStride, Scales: &scales[0], ScaleStride: scaleStride}
			o.Steps[rule](gotWeights, gotMemory[:n], gotMemory[n:], gradients, s.forRoutines())
			for i := range weights {
				s.gradientScale = scales[i/width*scaleStride]
				weights[i] = s.stepped(i, false, weights[i], cells[i/width*cellStride+i%width], memory)
			}
			o.same(gotMemory, memory)
			o.same(gotWeights, weights)
		})
	}
}

func TestElementwiseRoutines(t *testing.T) {
	for name, c := range map[string]struct {
		routine func(set *simd.Set, to, from []float32, factor float32)
		twin    func(to, from, factor float32) float32
	}{
		"add": {
			func(set *simd.Set, to, from []float32, _ float32) { set.Add(to, from) },
			func(to, from, _ float32) float32 { return to + from },
		},
		"scale": {
			func(set *simd.Set, to, _ []float32, factor float32) { set.Scale(to, factor) },
			func(to, _, factor float32) float32 { return to * factor },
		},
	} {
		t.Run(name, func(t *testing.T) {
			forManyOperands(t, func(o *operands) {
				got, want := o.results(o.vectors(0, 13))
				from, factor := o.floats(len(got)), o.float()
				c.routine(o.Set, got, from, factor)
				for i := range want {
					want[i] = c.twin(want[i], from[i], factor)
				}
				o.same(got, want)
			})
		})
	}
}

func TestClamp(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		got, want := o.results(o.vectors(0, 5))
		low, high := o.floats(len(got)), o.floats(len(got))
		o.Clamp(got, low, high)
		mlp.Clamp(want, low, high)
		o.same(got, want)
	})
}

func TestStepBiases(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		deltas, rate := o.floats(o.vectors(0, 5)), o.float()
		gotBiases, biases := o.results(len(deltas))
		gotSteps, steps := o.results(len(deltas))
		o.StepBiases(gotBiases, gotSteps, deltas, rate)
		for i, delta := range deltas {
			biases[i], steps[i] = fma(rate, delta, biases[i]), rate*delta
		}
		o.same(gotBiases, biases)
		o.same(gotSteps, steps)
	})
}

func TestLargestInColumns(t *testing.T) {
	forManyOperands(t, func(o *operands) {
		rows, columns := o.between(1, 27), o.vectors(0, 3)
		stride := columns + o.between(0, 9)
		values := o.floats(rows * stride)
		room, got := guarded[int32](columns)
		o.LargestInColumns(got, values, stride, rows)
		checkGuards(t, room)
		column := make([]float32, rows)
		for j := range got {
			for i := range column {
				column[i] = values[i*stride+j]
			}
			if want := largest(column); int(got[j]) != want {
				t.Fatalf("the largest of %v is at %d, want %d", column, got[j], want)
			}
		}
	})
}
