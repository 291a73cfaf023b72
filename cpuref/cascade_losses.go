package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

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
