package cpuref

import (
	"context"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// plain is backpropagation as the textbook has it, one pattern and one weight at a time.
type plain struct {
	mlp.Run
	layers          []mlp.Layer
	classWeights    []mlp.ClassWeight
	weights, memory []float32
	updates         int64
	// values[k] feeds layer k: the inputs, then each hidden layer's activations.
	values [][]float32
	sums   []float32 // the outputs before activation
	deltas [][]float32
	// Gradients point downhill, so a step adds them.
	blockGradient, gradient []float32
	losses                  mlp.LossSum
}

func newPlain(run mlp.Run, from *mlp.State) layeredLearner {
	p := &plain{
		Run:           run,
		layers:        run.Network().Layers(),
		classWeights:  run.ClassWeights(),
		weights:       slices.Clone(from.Weights),
		memory:        slices.Clone(from.Memory),
		updates:       from.Counts().Updates,
		sums:          make([]float32, run.Trial.Data.Classes),
		blockGradient: make([]float32, len(from.Weights)),
		gradient:      make([]float32, len(from.Weights)),
	}
	for _, l := range p.layers {
		p.values = append(p.values, make([]float32, l.In))
		p.deltas = append(p.deltas, make([]float32, l.Out))
	}
	return p
}

func (p *plain) Train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	for batch := range slices.Chunk(order, p.Batch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if p.Online() {
			p.present(batch[0], counts)
			p.stepOnline(rate, counts)
			continue
		}
		if err := p.sumGradient(ctx, batch, counts); err != nil {
			return err
		}
		p.step(rate, len(batch), counts)
	}
	return nil
}

// present takes one pattern forward and its error back, and leaves every unit's delta.
func (p *plain) present(position int32, counts *mlp.Counts) {
	label := p.Trial.Pattern(int(position), p.values[0])
	counts.Presentations++
	counts.Cross(p.forward())
	if p.AllCurves {
		p.addLoss(label)
		if p.isRight(label) {
			p.losses.Right++
		}
	}

	top := len(p.layers) - 1
	p.outputDeltas(p.deltas[top], label)
	for k := top; k > 0; k-- {
		for input, activation := range p.values[k] {
			var blame float32
			for unit, delta := range p.deltas[k] {
				blame = fma(delta, p.weights[p.layers[k].Weight(unit, input)], blame)
				counts.MultiplyAdds++
			}
			p.deltas[k-1][input] = hiddenDelta(p.Activation, blame, activation)
		}
	}
}

func (p *plain) isRight(label int) bool { return !p.Regression() && largest(p.sums) == label }

// miss is how far a regression's output falls short of its target.
func (p *plain) miss(label int) float32 { return mlp.TargetOfLabel(int32(label)) - p.sums[0] }

func (p *plain) outputDeltas(deltas []float32, label int) {
	if p.Regression() {
		deltas[0] = p.miss(label)
		return
	}
	if p.Loss == api.CrossEntropy {
		softmax(deltas, p.sums, label)
	} else {
		for unit, sum := range p.sums {
			deltas[unit] = squaredDelta(sigmoid(sum), target(unit, label), slopeOffset(&p.Setting))
		}
	}
	for unit := range deltas {
		deltas[unit] *= p.classWeights[label].Training
	}
}

// forward fills values and sums from the inputs, and returns the connections crossed.
func (p *plain) forward() (crossed int) {
	for k, l := range p.layers {
		for unit := range l.Out {
			sum := p.weights[l.Bias(unit)]
			for input, value := range p.values[k] {
				sum = fma(value, p.weights[l.Weight(unit, input)], sum)
			}
			crossed += l.In + 1
			if k+1 < len(p.layers) {
				p.values[k+1][unit] = activate(p.Activation, sum)
			} else {
				p.sums[unit] = sum
			}
		}
	}
	return crossed
}

// addOuter adds scale times the presented pattern's gradient to a set of weights.
func (p *plain) addOuter(to []float32, scale float32, counts *mlp.Counts) {
	for k, l := range p.layers {
		for unit, delta := range p.deltas[k] {
			for input, value := range p.values[k] {
				to[l.Weight(unit, input)] = fma(value, scale*delta, to[l.Weight(unit, input)])
			}
			to[l.Bias(unit)] = fma(scale, delta, to[l.Bias(unit)])
			counts.Cross(l.In + 1)
		}
	}
}

func (p *plain) stepOnline(rate float32, counts *mlp.Counts) {
	p.addOuter(p.weights, rate, counts)
	counts.Updates++
}

// sumGradient sums a batch's gradient block by block, so that a GPU can take the blocks side by side.
func (p *plain) sumGradient(ctx context.Context, batch []int32, counts *mlp.Counts) error {
	first := true
	for block := range slices.Chunk(batch, mlp.Block) {
		clear(p.blockGradient)
		for _, position := range block {
			if err := ctx.Err(); err != nil {
				return err
			}
			p.present(position, counts)
			p.addOuter(p.blockGradient, 1, counts)
		}
		if first {
			copy(p.gradient, p.blockGradient)
			first = false
			continue
		}
		for i, g := range p.blockGradient {
			p.gradient[i] += g
		}
	}
	return nil
}

func (p *plain) step(rate float32, rows int, counts *mlp.Counts) {
	s := stepAt(&p.Setting, rate, rows, p.updates)
	for _, l := range p.layers {
		for i := l.At; i < l.At+l.Size(); i++ {
			p.weights[i] = s.stepped(i, i >= l.Bias(0), p.weights[i], p.gradient[i], p.memory)
			counts.MultiplyAdds++
		}
	}
	p.updates++
	counts.Updates++
}

func (p *plain) Score(ctx context.Context, rows mlp.Selection, points []int32, counts *mlp.Counts) (score int32, _ error) {
	for i := range rows.Len() {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		label := p.Trial.Pattern(rows.At(i), p.values[0])
		counts.ScoringCrossings += int64(p.forward())
		if p.isRight(label) {
			score += points[label]
		}
		if p.ScoresLosses() {
			p.addLoss(label)
		}
	}
	return score, nil
}

func (p *plain) addLoss(label int) {
	if p.Regression() {
		p.losses.Loss += mlp.FixedLoss(halfOf(p.miss(label)*p.miss(label)), 1)
		return
	}
	p.losses.Loss += mlp.FixedLoss(rowLoss(p.Loss, p.sums, label), p.classWeights[label].Training)
}

func (p *plain) TakeLosses() (taken mlp.LossSum) {
	taken, p.losses = p.losses, mlp.LossSum{}
	return taken
}

func (p *plain) Load(weights []float32) { copy(p.weights, weights) }

func (p *plain) Export(to *mlp.State) {
	copy(to.Weights, p.weights)
	copy(to.Memory, p.memory)
}
