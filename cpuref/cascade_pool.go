package cpuref

import (
	"context"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// drawCandidates returns the weights of a new pool, from a part of the trial's stream that is this unit's alone.
func (c *cascade) drawCandidates() matrix {
	stream := mlp.Stream(mlp.NewStream(c.Trial.Seed, c.Trial.Index, mlp.ForWeights).At(1<<63 + uint64(len(c.hidden))))
	reach := float32(c.InitRange)
	if reach == 0 {
		reach = float32(candidateReach / math.Sqrt(c.energy()/float64(c.Trial.Parts.Train)))
	}
	pool := c.newMatrix(c.values.columns, c.Pool)
	pool.fill(func(input, candidate int) float32 { return stream.Signed(uint64(candidate*pool.rows+input)) * reach })
	return pool
}

// centreErrors takes each output's mean from its errors. A covariance with them then needs no other mean.
func (c *cascade) centreErrors() {
	totals := make([]float64, c.errors.columns)
	for i := range c.errors.rows {
		for unit, e := range c.errors.row(i) {
			totals[unit] += float64(e)
		}
	}
	c.errors.fill(func(i, unit int) float32 { return c.errors.at(i, unit) - float32(totals[unit]/float64(c.errors.rows)) })
	c.errorEnergy = energyOf(c.errors)
}

func energyOf(m matrix) (sum float64) {
	for i := range m.rows {
		sum += float64(sumOfSquares(m.row(i)))
	}
	return sum
}

func (c *cascade) trainCandidates(ctx context.Context, counts *mlp.Counts) error {
	for block := range blocks(c.trainingRows()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		counts.Cross(c.weigh(c.candidateValues.part(block), c.values.part(block), c.phase.weights))
		c.tanhs(c.candidateValues.part(block))
	}
	covariances := c.newMatrix(c.errors.columns, c.Pool)
	if err := c.sumOverRows(ctx, covariances, c.errors, c.candidateValues.part, counts); err != nil {
		return err
	}
	merits := make([]float32, c.Pool)
	for unit := range covariances.rows {
		for candidate, covariance := range covariances.row(unit) {
			merits[candidate] += magnitude(covariance)
		}
	}
	if best := largest(merits); c.phase.settled(merits[best]) {
		c.install(best, counts)
		return nil
	}

	signs := covariances
	signs.fill(func(unit, candidate int) float32 { return float32(signOf(covariances.at(unit, candidate))) })
	deltas := func(block mlp.Span) matrix {
		blames := c.blames.part(mlp.Span{To: block.Len()})
		counts.Cross(c.weigh(blames, c.errors.part(block), signs))
		c.tanhDeltas(blames, c.candidateValues.part(block))
		return blames
	}
	rows := float64(c.Trial.Parts.Train)
	return c.descend(ctx, deltas, candidateRate*math.Sqrt(rows/(c.errorEnergy+negligible))/c.energy(), counts)
}

// install freezes a candidate in. Its weights to the outputs start at zero, so no answer changes.
func (c *cascade) install(candidate int, counts *mlp.Counts) {
	weights, parts := c.phase.weights.column(candidate), c.Trial.Parts
	scored, crossed := c.unitValues(weights, mlp.Span{From: parts.Train, To: parts.Rows()})
	counts.ScoringCrossings += int64(crossed)
	c.addUnit(weights, append(c.candidateValues.column(candidate), scored...))
	c.outputs = c.outputs.resized(c.outputs.rows+1, c.outputs.columns)
	c.phase = newPhase(c.outputs, false)
}

// unitValues returns what a hidden unit with these weights gives on some rows, and the connections crossed.
func (c *cascade) unitValues(weights []float32, rows mlp.Span) (values []float32, crossed int) {
	unit, sums := c.newMatrix(len(weights), 1), c.newMatrix(rows.Len(), 1)
	unit.setColumn(0, weights)
	crossed = c.weigh(sums, c.values.part(rows), unit)
	c.tanhs(sums)
	return sums.column(0), crossed
}

func (c *cascade) addUnit(weights, values []float32) {
	c.hidden = append(c.hidden, weights)
	if c.values.columns == c.values.stride {
		c.values = c.values.resized(c.values.rows, c.values.columns+1)
	} else {
		c.values.columns++
	}
	c.values.setColumn(c.values.columns-1, values)
}
