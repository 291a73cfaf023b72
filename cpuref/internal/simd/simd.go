// Package simd holds the CPU trainer's vector routines, in assembly, for each instruction set.
//
// This file declares every routine once, and gives its meaning as a plain loop
// over the functions of package cpuref, whose tests compare the two. go generate
// reads the declarations here, and writes the other files from ../gen.
//
// No routine checks bounds. A length or a stride counts float32 values.
package simd

//go:generate go run ../gen

// PanelVectors is the most vectors in a row of a panel, which is a matrix that is narrow enough for the registers.
const PanelVectors = 4

// MaskBits is the depth of a sparse product: one word says which of so many factors are not zero.
const MaskBits = 32

// The activations, which index Set.Activate and Set.HiddenDeltas.
const (
	Sigmoid = iota
	Tanh
	ReLU
	activations
)

// rules is the number of values of mlp.Rule, which index Set.Steps.
const rules = 7

// Set is the routines of one instruction set.
type Set struct {
	Name string
	// Supported says whether this processor can run it.
	Supported bool
	// Lanes is the number of values in a vector. A "whole" length is a multiple of it.
	Lanes int
	// PassVectors is the most vectors of sums that passes in lockstep may have between them.
	PassVectors int
	// SparsePercent is the largest share of terms that SparseProduct can keep and still be quicker than Product, on this processor.
	// It is 0 where no gain has been measured. A sparse product loads a vector for every multiply-add, and so takes longer over each.
	SparsePercent int

	// Gather scales some rows of the raw data, as mlp.Trial.Pattern does. It reads
	// no cell beyond a row, and fills out the last vector that it writes with zeros.
	// It also asks the cache for as many upcoming rows, unless that is nil.
	//
	//	for i, row := range rows {
	//		for j := range offset {
	//			cell := raw[int(row)*len(offset)+j]
	//			if cell != cell {
	//				cell = fill[j]
	//			}
	//			to[i*stride+j] = (cell - offset[j]) * factor[j]
	//		}
	//	}
	Gather func(to []float32, stride int, raw []float32, rows []int32, upcoming *int32, offset []float32, factor, fill *float32)

	// Product sets c to start + a b. The width is that of a panel, the depth is at least 1, and start may be c.
	//
	//	for i := range rows {
	//		for j := range width {
	//			sum := start[i*startStride+j]
	//			for k := range depth {
	//				sum = fma(a[i*aRowStride+k*aDepthStride], b[k*bStride+j], sum)
	//			}
	//			c[i*cStride+j] = sum
	//		}
	//	}
	Product func(c *float32, cStride int, start *float32, startStride int, a *float32, aRowStride, aDepthStride int, b *float32, bStride, rows, depth, width int)

	// RowProducts carries on the sums along a whole number of a matrix's rows, which it reads four values at a time.
	//
	//	for i, offset := range offsets {
	//		for k := range depth {
	//			sums[i] = fma(factors[k], matrix[offset+k], sums[i])
	//		}
	//	}
	RowProducts func(sums []float32, offsets []int32, matrix, factors *float32, depth int)

	// SparseProduct is Product for two of the widest panels side by side, which leaves out the terms that
	// a row's mask does not have. One row's sums take eight vectors, enough to hide a multiply-add's latency.
	//
	//	for i, mask := range masks {
	//		for half := range 2 {
	//			for j := range PanelVectors * Lanes {
	//				sum := start[i*startStride+half*startHalf+j]
	//				for k := range MaskBits {
	//					if mask>>k&1 == 1 {
	//						sum = fma(a[i*aRowStride+k*aDepthStride], b[k*bStride+half*bHalf+j], sum)
	//					}
	//				}
	//				c[i*cStride+half*cHalf+j] = sum
	//			}
	//		}
	//	}
	SparseProduct func(c *float32, cStride, cHalf int, start *float32, startStride, startHalf int, a *float32, aRowStride, aDepthStride int, b *float32, bStride, bHalf int, masks []uint32)

	// NonzerosInRows marks the values that are not zero among the first MaskBits of each row.
	//
	//	for i := range masks {
	//		masks[i] = the sum of 1<<k for each k under MaskBits with values[i*stride+k] != 0
	//	}
	NonzerosInRows func(masks []uint32, values []float32, stride int)

	// NonzerosInColumns does so for a whole number of columns, of 1 to MaskBits rows.
	//
	//	for j := range masks {
	//		masks[j] = the sum of 1<<k for each k under rows with values[k*stride+j] != 0
	//	}
	NonzerosInColumns func(masks []uint32, values []float32, stride, rows int)

	// RunPasses does each pass in turn, for one pattern.
	//
	//	u, x, class := U[pattern*InputStride:], X[pattern*InputStride:], Classes[pattern]
	//	for j := range Width {
	//		sum := Start[j]
	//		for k := range Depth {
	//			Weights[k*Width+j] = fma(u[k], V[j], Weights[k*Width+j])
	//			sum = fma(x[k], Weights[k*Width+j], sum)
	//		}
	//		if the Ending is SquaredDeltaEnding {
	//			Sums[j] = sum
	//		}
	//		Out[j] = the Ending of sum, given Activations[j] and target(FirstUnit+j, class)
	//		if the Ending gives a delta {
	//			Biases[j], Steps[j] = fma(Rate, Out[j], Biases[j]), Rate*Out[j]
	//		}
	//	}
	RunPasses func(passes []Pass, pattern int)

	// Transpose turns a whole number of rows into columns. The columns are a multiple of 4.
	//
	//	for i := range rows {
	//		for j := range columns {
	//			to[j*toStride+i] = from[i*fromStride+j]
	//		}
	//	}
	Transpose func(to *float32, toStride int, from *float32, fromStride, rows, columns int)

	// Activate activates a whole number of sums.
	//
	//	for i, sum := range values {
	//		values[i] = activate(activation, sum)
	//	}
	Activate [activations]func(values []float32)

	// HiddenDeltas turns a whole number of hidden units' blames into deltas.
	//
	//	for i, blame := range blames {
	//		blames[i] = hiddenDelta(activation, blame, values[i])
	//	}
	HiddenDeltas [activations]func(blames, values []float32)

	// SquaredDeltas gives the deltas of squared error. The stride is whole.
	//
	//	for i, class := range classes {
	//		for j := range stride {
	//			deltas[i*stride+j] = squaredDelta(outputs[i*stride+j], target(j, class), slopeOffset)
	//		}
	//	}
	SquaredDeltas func(deltas, outputs []float32, stride int, classes []int32, slopeOffset float32)

	// SoftmaxColumns turns a whole number of columns of output sums into their deltas.
	// Each lane holds one pattern, so that each total keeps its order.
	//
	//	for j, class := range classes {
	//		column := values[j], values[stride+j], ... for so many rows
	//		softmax(column, column, class)
	//	}
	SoftmaxColumns func(values []float32, stride, rows int, classes []int32)

	// LargestInColumns finds the largest value in each of a whole number of columns.
	//
	//	for j := range best {
	//		column := values[j], values[stride+j], ... for so many rows
	//		best[j] = largest(column)
	//	}
	LargestInColumns func(best []int32, values []float32, stride, rows int)

	// SquaredLosses and CrossEntropies give the loss of each of a whole number of columns of output sums.
	//
	//	for j := range losses {
	//		column := values[j], values[stride+j], ... for so many rows
	//		losses[j] = rowLoss(loss, column, classes[j])
	//	}
	SquaredLosses, CrossEntropies func(losses, values []float32, stride, rows int, classes []int32)

	// Add adds a whole number of values.
	//
	//	for i := range to {
	//		to[i] += from[i]
	//	}
	Add func(to, from []float32)

	// Scale multiplies a whole number of values.
	//
	//	for i := range values {
	//		values[i] *= factor
	//	}
	Scale func(values []float32, factor float32)

	// Clamp keeps a whole number of values within their limits.
	//
	//	mlp.Clamp(values, low, high)
	Clamp func(values, low, high []float32)

	// Steps updates a whole number of weights by a rule, whose memory is first and second. Adam's second is not negative.
	//
	//	for i := range weights {
	//		row, j := i/(PanelVectors*Lanes), i%(PanelVectors*Lanes)
	//		step.gradientScale = gradients.Scales[row*gradients.ScaleStride]
	//		weights[i] = step.stepped(i, false, weights[i], gradients.Cells[row*gradients.CellStride+j], memory)
	//	}
	Steps [rules]func(weights, first, second []float32, gradients Gradients, step Step)

	// StepBiases moves a whole number of biases on-line, and gives the steps for their units' other weights.
	//
	//	for i := range biases {
	//		biases[i], steps[i] = fma(rate, deltas[i], biases[i]), rate*deltas[i]
	//	}
	StepBiases func(biases, steps, deltas []float32, rate float32)
}

// Step is the numbers that all the weights of one update share.
type Step struct {
	Rate, Momentum, Decay float32
	// Shrink is the share of a weight that AdamW's decay takes away.
	Shrink float32
}

// Gradients is rows as wide as the widest panel, each with a scale. So it can be
// a batch's sums, all with one scale, or one pattern's deltas, scaled by each of its inputs.
type Gradients struct {
	Cells, Scales           *float32
	CellStride, ScaleStride int
}

// Pass is one panel's part in on-line training. It adds the last pattern's step,
// which is the outer product of U and V, to the panel, and multiplies X by the
// result. Set.RunPasses defines the fields.
type Pass struct {
	Weights, U, V, X, Start, Out, Sums, Activations, Biases, Steps, Rate *float32
	Classes                                                              *int32
	InputStride, Depth, Width, FirstUnit, Ending                         int
	// Lockstep is how many passes, from this one on, run side by side: 1 to MostInLockstep.
	// They have the same depth, width and ending, and none reads what another writes.
	// Only the first one's Lockstep is read.
	Lockstep int
}

// MostInLockstep is bounded by the registers that hold each pass's pointers.
const MostInLockstep = 4

// The endings: what a pass makes of its sums.
const (
	// ActivateEnding, plus an activation, gives a hidden unit's value.
	ActivateEnding = 0
	// HiddenDeltaEnding, plus an activation, gives a hidden unit's delta.
	HiddenDeltaEnding = activations
	// SquaredDeltaEnding gives an output's delta under squared error.
	SquaredDeltaEnding = 2 * activations
	// SumEnding gives the sum itself.
	SumEnding = SquaredDeltaEnding + 1
)
