package cpuref

import (
	"context"
	"iter"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// cascade is Fahlman and Lebiere's cascade-correlation. Two phases take turns:
// the outputs learn from all the units there are, and then a pool of
// candidates learns to follow the outputs' remaining error. The best candidate
// is frozen in as the next hidden unit.
//
// Every matrix of weights has a unit in a column, with its bias at the top.
type cascade struct {
	mlp.Run
	matrixLoops
	classWeights []mlp.ClassWeight

	hidden  [][]float32 // each frozen unit's weights
	outputs matrix
	phase   phase
	done    bool

	// These have a row for each position of the trial. A row of values is 1, the inputs, and the hidden units.
	values             matrix
	classes, predicted []int32
	// stale says that the outputs' weights are not those that made the predictions.
	stale bool

	// These have a row for each training row.
	errors, candidateValues matrix
	// inputEnergy and errorEnergy are sums of squares, which set the rates.
	inputEnergy, errorEnergy float64

	// These have room for a block.
	sums, blames matrix

	losses mlp.LossSum
}

func (c *cascade) trainingRows() mlp.Span { return mlp.Span{To: c.Trial.Parts.Train} }

// blocks cuts some rows into blocks of at most mlp.Block.
func blocks(rows mlp.Span) iter.Seq[mlp.Span] {
	return func(yield func(mlp.Span) bool) {
		for from := rows.From; from < rows.To; from += mlp.Block {
			if !yield(mlp.Span{From: from, To: min(from+mlp.Block, rows.To)}) {
				return
			}
		}
	}
}

// Train ignores the order and the rate: every epoch is one batch, and each phase has its own rate.
func (c *cascade) Train(ctx context.Context, _ []int32, _ float32, counts *mlp.Counts) error {
	c.stale = false
	counts.Presentations += int64(c.Trial.Parts.Train)
	if c.AllCurves {
		c.losses = c.sumLosses(c.trainingRows())
	}
	if c.phase.ofCandidates {
		return c.trainCandidates(ctx, counts)
	}
	return c.trainOutputs(ctx, counts)
}

func (c *cascade) trainOutputs(ctx context.Context, counts *mlp.Counts) error {
	loss, allRight, err := c.findErrors(ctx, counts)
	if err != nil {
		return err
	}
	settled := c.phase.settled(-loss)
	switch {
	case allRight || settled && len(c.hidden) >= c.MaxHidden:
		c.done = true
	case settled:
		c.centreErrors()
		c.phase = newPhase(c.drawCandidates(), true)
	default:
		c.stale = true
		return c.descend(ctx, c.errors.part, outputRate/c.energy(), counts)
	}
	return nil
}

// findErrors leaves the outputs' deltas in errors, and returns their squared error.
func (c *cascade) findErrors(ctx context.Context, counts *mlp.Counts) (loss float32, allRight bool, err error) {
	var total float64
	allRight = true
	for block := range blocks(c.trainingRows()) {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		outputs, deltas, classes := c.sums.part(mlp.Span{To: block.Len()}), c.errors.part(block), c.classes[block.From:block.To]
		counts.Cross(c.weigh(outputs, c.values.part(block), c.outputs))
		for i, class := range classes {
			allRight = allRight && largest(outputs.row(i)) == int(class)
		}
		c.sigmoids(outputs)
		c.quickpropDeltas(deltas, outputs, classes)
		for i, class := range classes {
			misses, weight := outputs.row(i), c.classWeights[class].Training
			misses[class]--
			total += float64(float32(weight * sumOfSquares(misses)))
			if weight != 1 {
				for unit := range misses {
					deltas.row(i)[unit] *= weight
				}
			}
		}
	}
	return float32(total), allRight, nil
}

func sumOfSquares(values []float32) (sum float32) {
	for _, v := range values {
		sum += float32(v * v)
	}
	return sum
}

// weigh sets sums to values times weights, and returns the connections crossed.
func (c *cascade) weigh(sums, values, weights matrix) (crossed int) {
	c.multiply(sums, values, weights)
	return sums.rows * weights.rows * weights.columns
}

// energy is about the sum of the squares of the training rows' values. No hidden unit's exceeds 1.
func (c *cascade) energy() float64 {
	return c.inputEnergy + float64(c.Trial.Parts.Train*len(c.hidden))
}

// descend takes the phase's weights one step, given the deltas of each block of training rows.
func (c *cascade) descend(ctx context.Context, deltas func(block mlp.Span) matrix, rate float64, counts *mlp.Counts) error {
	p := &c.phase
	if err := c.sumOverRows(ctx, p.gradient, c.values, deltas, counts); err != nil {
		return err
	}
	c.quickpropSteps(p.weights, p.gradient, p.lastGradient, p.lastMove, float32(rate))
	counts.MultiplyAdds += int64(p.weights.rows * p.weights.columns)
	counts.Updates++
	return nil
}

// sumOverRows sums the outer products of the training rows of a and b, block by block as for any batch.
func (c *cascade) sumOverRows(ctx context.Context, total, a matrix, b func(block mlp.Span) matrix, counts *mlp.Counts) error {
	var blockTotal matrix
	for block := range blocks(c.trainingRows()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		counts.Cross(block.Len() * total.rows * total.columns)
		if block.From == 0 {
			c.sumOuter(total, a.part(block), b(block))
			continue
		}
		if blockTotal.cells == nil {
			blockTotal = c.newMatrix(total.rows, total.columns)
		}
		c.sumOuter(blockTotal, a.part(block), b(block))
		c.add(total, blockTotal)
	}
	return nil
}

// Score works the answers out again only if the epoch changed the outputs.
func (c *cascade) Score(ctx context.Context, scored mlp.Selection, points []int32, counts *mlp.Counts) (score int32, _ error) {
	rows := scored.Span // a cascade takes no sample
	for block := range blocks(rows) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if c.stale {
			counts.ScoringCrossings += int64(c.answer(block))
		}
	}
	for position := rows.From; position < rows.To; position++ {
		if class := c.classes[position]; c.predicted[position] == class {
			score += points[class]
		}
	}
	if c.ScoresLosses() {
		c.losses = c.sumLosses(rows)
	}
	return score, nil
}

// answer predicts the classes of a block of rows, and returns the connections crossed.
func (c *cascade) answer(block mlp.Span) (crossed int) {
	sums := c.sums.part(mlp.Span{To: block.Len()})
	crossed = c.weigh(sums, c.values.part(block), c.outputs)
	c.predict(c.predicted[block.From:], sums)
	return crossed
}

// sumLosses applies the outputs as they are to some rows. The work is not counted, so that recording curves changes no count.
func (c *cascade) sumLosses(rows mlp.Span) (sum mlp.LossSum) {
	for block := range blocks(rows) {
		outputs, classes := c.sums.part(mlp.Span{To: block.Len()}), c.classes[block.From:block.To]
		c.multiply(outputs, c.values.part(block), c.outputs)
		for i, class := range classes {
			if largest(outputs.row(i)) == int(class) {
				sum.Right++
			}
		}
		c.sigmoids(outputs)
		for i, class := range classes {
			misses := outputs.row(i)
			misses[class]--
			sum.Loss += mlp.FixedLoss(halfOf(sumOfSquares(misses)), c.classWeights[class].Training)
		}
	}
	return sum
}

func (c *cascade) TakeLosses() (taken mlp.LossSum) {
	taken, c.losses = c.losses, mlp.LossSum{}
	return taken
}

const (
	// These are divided by sums of squares, so that they suit any size of data.
	outputRate     = 32
	candidateRate  = 10
	candidateReach = 4

	// A phase ends once its merit has moved by no more than its gain, as a share,
	// for phasePatience epochs, and at the latest after phaseLimit.
	outputGain    = 0.003
	candidateGain = 0.03
	phasePatience = 8
	phaseLimit    = 100
)

// phase is the training, by quickprop, of the outputs or of a pool of candidates.
type phase struct {
	ofCandidates                              bool
	weights, gradient, lastGradient, lastMove matrix
	epochs, stalledFor                        int
	record                                    float32 // the merit when it last moved
}

func newPhase(weights matrix, ofCandidates bool) phase {
	blank := func() matrix { return newMatrix(weights.rows, weights.columns, weights.lanes) }
	return phase{ofCandidates: ofCandidates, weights: weights, gradient: blank(), lastGradient: blank(), lastMove: blank()}
}

// settled takes an epoch's merit, and reports whether the phase is over.
func (p *phase) settled(merit float32) bool {
	gain := float32(outputGain)
	if p.ofCandidates {
		gain = candidateGain
	}
	p.epochs++
	p.stalledFor++
	if p.epochs == 1 || magnitude(merit-p.record) > gain*magnitude(p.record) {
		p.record, p.stalledFor = merit, 0
	}
	return p.stalledFor >= phasePatience || p.epochs >= phaseLimit
}
