// Package relevance measures how much each cut of each column helps to predict some targets.
//
// It grows boosted trees, so that a column which only matters together with others is found too. Each tree chooses its cuts
// on a random half of the rows, and their gains are measured on the other half. So a column of noise gains about nothing, however
// many cuts it offers. Every product is converted, so that it is never fused, and the gains are the same on every machine.
package relevance

import (
	"context"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	trees, depth = 100, 6
	// Each tree takes learningRate of its leaves' values off the residuals.
	learningRate = 0.1
	// A mean is taken as if over priorRows more rows of 0, so that a small leaf's value is shrunk towards 0.
	priorRows = 5
	// leastRows must lie on each side of a cut.
	leastRows = 5
)

// MostCuts bounds a column's Cuts.
const MostCuts = 31

// Column is a number from 0 to Cuts for each row. Cut k separates the rows above level k from the others.
type Column struct {
	Cuts   int
	Levels []uint8
}

// Gains returns the gain of each cut of each column, which may be negative. Each of the targets has a value for every row.
// The gains are unfinished if the context ends.
func Gains(ctx context.Context, columns []Column, targets [][]float32, stream mlp.Stream) [][]float64 {
	b := &booster{columns: columns, stream: stream}
	for _, c := range columns {
		b.gains = append(b.gains, make([]float64, c.Cuts))
	}
	for _, target := range targets {
		mean, _ := mlp.MeanAndSpread(target)
		residuals := make([]float64, len(target))
		for row, value := range target {
			residuals[row] = float64(value) - mean
		}
		b.residuals = append(b.residuals, residuals)
	}
	rows := make([]int32, len(targets[0]))
	for i := range rows {
		rows[i] = int32(i)
	}
	for tree := 0; tree < trees && ctx.Err() == nil; tree++ {
		for i := len(rows) - 1; i > 0; i-- {
			j := b.draw(i + 1)
			rows[i], rows[j] = rows[j], rows[i]
		}
		b.grow(rows[:len(rows)/2], rows[len(rows)/2:], depth)
	}
	return b.gains
}

type booster struct {
	columns   []Column
	residuals [][]float64 // for each target and row
	gains     [][]float64
	stream    mlp.Stream
	draws     uint64
}

func (b *booster) draw(below int) int {
	b.draws++
	return b.stream.Below(b.draws, below)
}

// grow makes a branch of at most so many levels. fitRows choose its cuts, and checkRows measure their gains. It reorders both.
func (b *booster) grow(fitRows, checkRows []int32, levels int) {
	column, cut := -1, 0
	if levels > 0 && len(fitRows) >= 4*leastRows {
		column, cut = b.bestCut(fitRows)
	}
	if column < 0 {
		for _, residuals := range b.residuals {
			step := float64(learningRate * shrunkMean(residuals, fitRows))
			subtract(residuals, fitRows, step)
			subtract(residuals, checkRows, step)
		}
		return
	}
	fitSides, checkSides := b.columns[column].partition(fitRows, cut), b.columns[column].partition(checkRows, cut)
	for _, residuals := range b.residuals {
		before := shrunkMean(residuals, fitRows)
		for side := range 2 {
			// The gain is how far the side's change of prediction agrees with the residuals of rows that did not choose the cut.
			b.gains[column][cut] += float64((shrunkMean(residuals, fitSides[side]) - before) * sum(residuals, checkSides[side]))
		}
	}
	for side := range 2 {
		b.grow(fitSides[side], checkSides[side], levels-1)
	}
}

// bestCut returns the cut that most lowers the rows' squared residuals, or a column of -1 if none does.
// It tries a random half of the columns, so that columns with the same information share the gain.
func (b *booster) bestCut(rows []int32) (column, cut int) {
	totals, toBeat := make([]float64, len(b.residuals)), 0.0
	for target, residuals := range b.residuals {
		totals[target] = sum(residuals, rows)
		toBeat += explained(totals[target], len(rows))
	}
	column = -1
	for i, c := range b.columns {
		if b.draw(2) == 0 {
			continue
		}
		if k, score := b.bestCutOf(c, rows, totals); score > toBeat {
			column, cut, toBeat = i, k, score
		}
	}
	return column, cut
}

// bestCutOf also returns how much of the squared residuals the cut's two sides explain: 0 if no cut is allowed.
func (b *booster) bestCutOf(c Column, rows []int32, totals []float64) (cut int, best float64) {
	var below [MostCuts + 1]int
	for _, row := range rows {
		below[c.Levels[row]]++
	}
	for k := range c.Cuts {
		below[k+1] += below[k]
	}
	var scores [MostCuts]float64
	for target, residuals := range b.residuals {
		var sums [MostCuts + 1]float64
		for _, row := range rows {
			sums[c.Levels[row]] += residuals[row]
		}
		for k := range c.Cuts {
			scores[k] += explained(sums[k], below[k]) + explained(totals[target]-sums[k], len(rows)-below[k])
			sums[k+1] += sums[k]
		}
	}
	for k, score := range scores[:c.Cuts] {
		if score > best && min(below[k], len(rows)-below[k]) >= leastRows {
			cut, best = k, score
		}
	}
	return cut, best
}

// partition reorders the rows, and returns those up to a cut and those above it.
func (c Column) partition(rows []int32, cut int) [2][]int32 {
	lower := 0
	for i, row := range rows {
		if int(c.Levels[row]) <= cut {
			rows[i], rows[lower] = rows[lower], row
			lower++
		}
	}
	return [2][]int32{rows[:lower], rows[lower:]}
}

func sum(residuals []float64, rows []int32) (total float64) {
	for _, row := range rows {
		total += residuals[row]
	}
	return total
}

func subtract(residuals []float64, rows []int32, step float64) {
	for _, row := range rows {
		residuals[row] -= step
	}
}

func shrunkMean(residuals []float64, rows []int32) float64 {
	return sum(residuals, rows) / float64(len(rows)+priorRows)
}

// explained is about how far the squares of some residuals fall if their shrunkMean is taken off them.
func explained(total float64, rows int) float64 { return total * total / float64(rows+priorRows) }
