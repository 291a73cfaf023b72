package mlp

import (
	"math"

	"github.com/gradsweep/gradsweep/host/api"
)

// Regression reports whether the setting predicts a number, and not a class.
func (s Setting) Regression() bool { return s.Loss == api.MSE }

// LabelOfTarget returns the label of a regression's row: the bits of its standardised
// target. So trainers carry one 32-bit word with each pattern, whatever the task.
func LabelOfTarget(target float32) int32 { return int32(math.Float32bits(target)) }

// TargetOfLabel is the inverse of LabelOfTarget.
func TargetOfLabel(label int32) float32 { return math.Float32frombits(uint32(label)) }

// Labels has the label of each row of the trial's Data: its class, or its LabelOfTarget.
func (t *Trial) Labels() []int32 {
	if t.targetLabels != nil {
		return t.targetLabels
	}
	return t.Data.Labels
}

// StandardiseTargets gives a regression's targets a mean of 0 and a standard deviation of 1 over the trial's training rows.
func (t *Trial) StandardiseTargets() {
	if t.TargetMean, t.TargetSpread = MeanAndSpread(t.targetsOf(Selection{Span: Span{0, t.Parts.Train}})); t.TargetSpread == 0 {
		t.TargetSpread = 1
	}
	t.targetLabels = make([]int32, len(t.Data.Targets))
	for row, target := range t.Data.Targets {
		standard := (float64(target) - t.TargetMean) / t.TargetSpread
		t.targetLabels[row] = LabelOfTarget(float32(min(max(standard, -math.MaxFloat32), math.MaxFloat32)))
	}
	t.holdoutVariation, t.testVariation = t.variation(Selection{Span: t.Parts.HoldoutSpan()}), t.variation(Selection{Span: t.Parts.TestSpan()})
}

// variations gives the variation of the hold-out rows and of the test rows that the run scores.
func (r Run) variations() (holdout, test float64) {
	if !r.ScoresWithinEpochs() {
		return r.Trial.holdoutVariation, r.Trial.testVariation
	}
	sample, _ := r.Scored()
	return r.Trial.variation(sample), 0
}

func (t *Trial) targetsOf(rows Selection) []float32 {
	targets := make([]float32, rows.Len())
	for i := range targets {
		targets[i] = t.Data.Targets[t.Rows[rows.At(i)]]
	}
	return targets
}

// variation sums the squared distances of some rows' standardised targets from their mean.
// Rows whose targets are all equal take the training rows' variance, which is 1.
func (t *Trial) variation(rows Selection) float64 {
	if _, spread := MeanAndSpread(t.targetsOf(rows)); spread > 0 {
		return float64(rows.Len()) * (spread / t.TargetSpread) * (spread / t.TargetSpread)
	}
	return float64(rows.Len())
}

// SquaredError converts a regression's fixed-point loss, which is half of it.
func SquaredError(loss int64) float64 { return 2 * float64(loss) / LossScale }

// guessLoss is the inverse of SquaredError, kept within the range of a loss.
func guessLoss(variation float64) int64 { return int64(min(math.Ceil(variation/2*LossScale), 1<<62)) }

// R2 is the R² of some rows, from their fixed-point loss and the variation of their targets.
func R2(loss int64, variation float64) float64 { return 1 - SquaredError(loss)/variation }

// r2Score is R2 as a share of fullScore, or 0 if it is negative. It chooses the best epoch.
func r2Score(loss int64, variation float64) int32 {
	if r2 := R2(loss, variation); r2 > 0 {
		return int32(r2 * fullScore)
	}
	return 0
}

// MeanAndSpread returns the mean and the standard deviation, with divisor n.
func MeanAndSpread(values []float32) (mean, spread float64) {
	for _, value := range values {
		mean += float64(value)
	}
	mean /= float64(len(values))
	var squares float64
	for _, value := range values {
		distance := float64(value) - mean
		squares += float64(distance * distance) // converted, so that it is never fused
	}
	return mean, math.Sqrt(squares / float64(len(values)))
}
