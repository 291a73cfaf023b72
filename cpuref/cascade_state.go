package cpuref

import (
	"context"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// A cascade's mlp.State.Memory holds these, and then the matrices of phase.remembered, row by row.
const (
	ofCandidatesAt = iota
	epochsAt
	stalledForAt
	recordAt
	phaseMatricesAt
)

func (p *phase) remembered() []matrix {
	if p.ofCandidates {
		return []matrix{p.lastGradient, p.lastMove, p.weights}
	}
	return []matrix{p.lastGradient, p.lastMove}
}

// newCascade takes a run up where it was left. Filling the caches again is not
// counted, so that a run in pieces counts the same as a whole one.
func newCascade(run mlp.Run, from *mlp.State, loops matrixLoops) learner {
	net, parts, outputs := run.Network(), run.Trial.Parts, run.Trial.Data.Classes
	c := &cascade{
		Run: run, matrixLoops: loops, classWeights: run.ClassWeights(), done: from.Stopped,
		values: loops.newMatrix(parts.Rows(), 1+net[0]), classes: make([]int32, parts.Rows()), predicted: make([]int32, parts.Rows()),
		errors: loops.newMatrix(parts.Train, outputs), candidateValues: loops.newMatrix(parts.Train, run.Pool),
		sums: loops.newMatrix(mlp.Block, outputs), blames: loops.newMatrix(mlp.Block, run.Pool),
	}
	for position := range c.classes {
		row := c.values.row(position)
		row[0], c.classes[position] = 1, int32(run.Trial.Pattern(position, row[1:]))
	}
	c.inputEnergy = energyOf(c.values.part(c.trainingRows()))

	layers := net.CascadeLayers(from.HiddenUnits)
	for _, l := range layers[:from.HiddenUnits] {
		weights := biasFirst(from.Weights, l, 0)
		values, _ := c.unitValues(weights, mlp.Span{To: parts.Rows()})
		c.addUnit(weights, values)
	}
	c.outputs = c.newMatrix(c.values.columns, outputs)
	for unit := range outputs {
		c.outputs.setColumn(unit, biasFirst(from.Weights, layers[from.HiddenUnits], unit))
	}
	c.phase = newPhase(c.outputs, false)
	if c.stale = from.Epoch() < 0; !c.stale {
		c.recall(from.Memory)
	}
	return c
}

func biasFirst(weights []float32, l mlp.Layer, unit int) []float32 {
	return append([]float32{weights[l.Bias(unit)]}, weights[l.Weight(unit, 0):][:l.In]...)
}

func (c *cascade) recall(memory []float32) {
	for block := range blocks(mlp.Span{To: c.values.rows}) {
		c.answer(block)
	}
	if memory[ofCandidatesAt] != 0 {
		c.findErrors(context.Background(), &mlp.Counts{}) // fails only if cancelled
		c.centreErrors()
		c.phase = newPhase(c.newMatrix(c.values.columns, c.Pool), true)
	}
	p := &c.phase
	p.epochs, p.stalledFor, p.record = int(memory[epochsAt]), int(memory[stalledForAt]), memory[recordAt]
	memory = memory[phaseMatricesAt:]
	for _, m := range p.remembered() {
		for i := range m.rows {
			memory = memory[copy(m.row(i), memory):]
		}
	}
}

func (c *cascade) Export(to *mlp.State) {
	to.HiddenUnits, to.Stopped = len(c.hidden), c.done

	to.Weights = to.Weights[:0]
	for _, unit := range c.hidden {
		to.Weights = append(append(to.Weights, unit[1:]...), unit[0])
	}
	for unit := range c.outputs.columns {
		for input := 1; input < c.outputs.rows; input++ {
			to.Weights = append(to.Weights, c.outputs.at(input, unit))
		}
	}
	to.Weights = append(to.Weights, c.outputs.row(0)...)

	p := &c.phase
	header := [phaseMatricesAt]float32{epochsAt: float32(p.epochs), stalledForAt: float32(p.stalledFor), recordAt: p.record}
	if p.ofCandidates {
		header[ofCandidatesAt] = 1
	}
	to.Memory = append(to.Memory[:0], header[:]...)
	for _, m := range p.remembered() {
		for i := range m.rows {
			to.Memory = append(to.Memory, m.row(i)...)
		}
	}
}
