package metric

import "github.com/gradsweep/gradsweep/internal/mlp"

// Tally is what a trainer counts over some rows. It is the same on every device, and the store keeps it.
type Tally struct {
	// Score counts the rows that are right, each with its class's weight if the metric is balanced.
	// In a regression it is R² as a share of the full score, or 0 if R² is negative.
	Score int32
	// Loss is the sum of the rows' fixed-point losses.
	Loss int64
}

// Part describes the rows behind a Tally.
type Part struct {
	Rows int
	// FullScore is the Score of a perfect network.
	FullScore float64
	// Variation sums the squared distances of a regression's standardised targets from their mean.
	// If it is 0, a negative R² counts as 0.
	Variation float64
}

// Value is the metric's value for a tally.
func (m Metric) Value(t Tally, p Part) float64 { return m.Total(t, p) / m.Divisor(p) }

// Total is Value times Divisor. To take an exact mean of several trials, add their totals and divide once.
func (m Metric) Total(t Tally, p Part) float64 { return definitions[m].total(t, p) }

// Divisor is the Total that stands for a value of 1.
func (m Metric) Divisor(p Part) float64 { return definitions[m].divisor(p) }

func fullScore(p Part) float64 { return p.FullScore }

func rowCount(p Part) float64 { return float64(p.Rows) }

func scoreTotal(t Tally, _ Part) float64 { return float64(t.Score) }

func lossTotal(t Tally, _ Part) float64 { return float64(t.Loss) / mlp.LossScale }

func r2Total(t Tally, p Part) float64 {
	if t.Score > 0 || p.Variation == 0 {
		return float64(t.Score)
	}
	return mlp.R2(t.Loss, p.Variation) * p.FullScore
}

// Variation works a part's Variation out from a regression's tally, whose Score and Loss must be positive.
// The lower the score, the more precise the result: nine digits at best.
func (t Tally) Variation(fullScore float64) float64 {
	r2 := (float64(t.Score) + 0.5) / fullScore // the score was rounded down
	return mlp.SquaredError(t.Loss) / (1 - r2)
}
