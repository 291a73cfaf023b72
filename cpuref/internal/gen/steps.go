package main

import "math"

// steps emits a rule's loops twice, with and without weight decay, so that they need no branches.
func steps(r rule) {
	decay := int32At(parameter("step.Decay"))
	unless(decay, "NE", math.MinInt32, func() { set.clearWord(decay) }) // -0 is no decay either
	const none, some = 0, 1
	oneOf(decay, []int{none, some}, func(decay int) { stepLoops(r, decay == some) })
}

func stepLoops(r rule, decays bool) {
	c, rowVectors := newCursor("weights", "first", "second"), declaredConstant("PanelVectors")
	cells, cellStride := word("gradients.Cells"), word("gradients.CellStride")
	scales, scaleStride := word("gradients.Scales"), word("gradients.ScaleStride")

	store := func(s stepper, weights group) {
		if decays {
			weights = flushed(weights)
		}
		s.weights.assign(weights)
	}
	takeGradients := func(in []group) {
		size, piece := len(in[0]), min(len(in[0]), r.atOnce)
		for from := 0; from < size; from += piece {
			s := stepper{in[0][from:][:piece], in[1][from:][:piece], in[2][from:][:piece]}
			gradients := broadcast(vector(scales, 0)).times(vectors(cells, rowVectors)[from%rowVectors:][:piece])
			if decays {
				r.decay(s, gradients)
			}
			if weights := r.next(s, gradients); r.finish == nil {
				store(s, weights)
			}
			if size < rowVectors {
				advanceVectors(size, cells)
			} else if (from+piece)%rowVectors == 0 {
				advance(cells, cellStride)
				advance(scales, scaleStride)
			}
		}
	}
	finish := func(in []group) {
		if s := (stepper{in[0], in[1], in[2]}); r.finish != nil {
			store(s, r.finish(s))
		}
	}

	sizes := []int{rowVectors, 1}
	if r.finish != nil {
		staged := set.registers / 4 // a vector needs two registers, and the rest are for constants and the first stage
		c.eachInStages(staged, takeGradients, finish)
		if staged == rowVectors {
			sizes = sizes[1:]
		}
	}
	for _, size := range sizes {
		c.each(size, func(in []group) {
			takeGradients(in)
			finish(in)
		})
	}
}
