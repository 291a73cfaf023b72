package vector

import (
	"cmp"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// passList is a team's work for one pattern.
type passList struct {
	// passes has so many forward ones first. flush only takes the pending step.
	passes, flush []simd.Pass
	forward       int
	// What the passes come to for one run.
	crossings, errorMultiplyAdds int
}

func (l *passList) count(patterns int, counts *mlp.Counts) {
	counts.Presentations += int64(patterns)
	counts.Updates += int64(patterns)
	counts.Cross(patterns * l.crossings)
	counts.MultiplyAdds += int64(patterns * l.errorMultiplyAdds)
}

func (t *team) listPasses(parity int) (list passList) {
	layers := t.members[0].layers
	for k, l := range layers {
		var passes []simd.Pass
		for i, m := range t.members {
			for _, p := range m.weights.layers[k].panels {
				pass := m.forwardPass(parity, k, p)
				switch {
				case k < len(layers)-1:
				case t.outputsApart:
					pass.Out, pass.Ending = &t.sums.row(i)[p.column], simd.SumEnding
				default:
					pass.Out, pass.Sums, pass.Ending = &m.deltas[k][p.column], &t.sums.row(i)[p.column], simd.SquaredDeltaEnding
				}
				passes = append(passes, pass)
			}
		}
		list.passes = append(list.passes, t.inLockstep(passes)...)
		list.crossings += 2 * l.Size() // the step, and the sum
	}
	list.forward, list.flush = len(list.passes), slices.Clone(list.passes)
	for i := range list.flush {
		list.flush[i].Ending = simd.SumEnding
	}
	for k := len(layers) - 1; k > 0; k-- {
		var passes []simd.Pass
		for _, m := range t.members {
			for _, p := range m.transposed[k].panels {
				passes = append(passes, m.backwardPass(parity, k, p))
			}
		}
		list.passes = append(list.passes, t.inLockstep(passes)...)
		list.errorMultiplyAdds += layers[k].In * layers[k].Out
	}
	return list
}

// inLockstep puts one layer's passes side by side, as far as the registers allow.
func (t *team) inLockstep(passes []simd.Pass) []simd.Pass {
	slices.SortStableFunc(passes, func(a, b simd.Pass) int { return cmp.Compare(b.Width, a.Width) })
	for rest := passes; len(rest) > 0; rest = rest[rest[0].Lockstep:] {
		most, count := min(len(rest), simd.MostInLockstep, t.PassVectors*t.Lanes/rest[0].Width), 1
		for count < most && rest[count].Width == rest[0].Width {
			count++
		}
		rest[0].Lockstep = count
	}
	return passes
}

// forwardPass gives the values of a panel of layer k's units.
func (m *member) forwardPass(parity, k int, p panel) simd.Pass {
	j, bias := p.column, m.weights.layers[k].bias
	pass := simd.Pass{
		Weights: &p.cells[0], V: &m.steps[1-parity][k][j], Start: &bias[j], Out: &m.values[parity][k][j],
		Biases: &bias[j], Steps: &m.steps[parity][k][j], Rate: &m.rate, Classes: &m.classes[0],
		Depth: m.layers[k].In, Width: p.width, FirstUnit: j, Ending: simd.ActivateEnding + m.activation,
	}
	if k == 0 {
		pass.U, pass.X, pass.InputStride = &m.inputs.row(0)[0], &m.inputs.row(1)[0], m.inputs.stride
	} else {
		pass.U, pass.X = &m.values[1-parity][k-1][0], &m.values[parity][k-1][0]
	}
	return pass
}

// backwardPass carries layer k's deltas back to a panel of the units below it.
func (m *member) backwardPass(parity, k int, p panel) simd.Pass {
	j := p.column
	return simd.Pass{
		Weights: &p.cells[0], U: &m.steps[1-parity][k][0], V: &m.values[1-parity][k-1][j], X: &m.deltas[k][0], Start: &zeros[0],
		Out: &m.deltas[k-1][j], Activations: &m.values[parity][k-1][j],
		Biases: &m.weights.layers[k-1].bias[j], Steps: &m.steps[parity][k-1][j], Rate: &m.rate,
		Depth: m.layers[k].Out, Width: p.width, Ending: simd.HiddenDeltaEnding + m.activation,
	}
}
