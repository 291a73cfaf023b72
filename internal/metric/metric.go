// Package metric says what a score is: its name, its direction, its chance level, how it is printed, and how it
// follows from the integers that every device returns. A new metric is a constant and a row of definitions.
package metric

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Metric is a way to score a network on some rows.
type Metric int

// The metrics.
const (
	Accuracy Metric = iota
	BalancedAccuracy
	R2
	Loss
)

type definition struct {
	name string
	// key and abbreviation end the names of JSON fields and CSV columns, as in "test_r2" and "MaxR2".
	key, abbreviation string
	// word tells the metric apart from another with the same key.
	word string
	// guess describes the constant guess, and chance is what it scores.
	guess  string
	chance func(Task) float64
	// The values run from worst to perfect, which gives the metric its direction. A diverged run scores failed.
	worst, perfect, failed float64
	inPercent              bool
	// A value is its total over its divisor.
	total   func(Tally, Part) float64
	divisor func(Part) float64
}

var definitions = [...]definition{
	Accuracy: {
		name: "accuracy", key: "accuracy", abbreviation: "Acc",
		guess: "always guessing the commonest class", chance: commonestShare,
		worst: 0, perfect: 1, failed: 0, inPercent: true,
		total: scoreTotal, divisor: fullScore,
	},
	BalancedAccuracy: {
		name: "balanced accuracy", key: "accuracy", word: api.Balanced, abbreviation: "Acc",
		guess: "always guessing one class", chance: equalShare,
		worst: 0, perfect: 1, failed: 0, inPercent: true,
		total: scoreTotal, divisor: fullScore,
	},
	R2: {
		name: "R²", key: "r2", abbreviation: "R2",
		guess: "always guessing the mean", chance: func(Task) float64 { return 0 },
		worst: math.Inf(-1), perfect: 1, failed: 0, inPercent: true,
		total: r2Total, divisor: fullScore,
	},
	Loss: {
		name: "loss", key: "loss", abbreviation: "Loss",
		guess: "always giving the same outputs", chance: constantLoss,
		worst: math.Inf(1), perfect: 0, failed: mlp.MostLoss,
		total: lossTotal, divisor: rowCount,
	},
}

// Of returns the metric by which a setting's runs are compared. Under --metric loss
// that is still their accuracy: the loss chooses each run's best epoch, and measures a ladder's targets.
func Of(s mlp.Setting) Metric {
	switch {
	case s.Regression():
		return R2
	case s.Metric == api.Balanced:
		return BalancedAccuracy
	}
	return Accuracy
}

// String is the metric's name in a sentence.
func (m Metric) String() string { return definitions[m].name }

// Key is its name in lower-case ASCII, for JSON fields, CSV columns and files.
func (m Metric) Key() string { return definitions[m].key }

// Word is its name in an answer.
func (m Metric) Word() string { return cmp.Or(definitions[m].word, m.Key()) }

// Abbreviation is its name in the columns of Wilson and Martinez's tables.
func (m Metric) Abbreviation() string { return definitions[m].abbreviation }

// Perfect is the best value that there is.
func (m Metric) Perfect() float64 { return definitions[m].perfect }

// Failed is what a run counts as once it has diverged.
func (m Metric) Failed() float64 { return definitions[m].failed }

// Range returns the least and the greatest value that there are. One may be infinite.
func (m Metric) Range() (low, high float64) {
	d := &definitions[m]
	return min(d.worst, d.perfect), max(d.worst, d.perfect)
}

// sign is 1 if higher is better, and -1 if lower is.
func (m Metric) sign() float64 { return math.Copysign(1, definitions[m].perfect-definitions[m].worst) }

// Gain is how much better to is than from. It is negative if to is the worse.
func (m Metric) Gain(from, to float64) float64 { return m.sign() * (to - from) }

// Better reports whether a is better than b. Any number is better than NaN.
func (m Metric) Better(a, b float64) bool {
	return m.Gain(b, a) > 0 || math.IsNaN(b) && !math.IsNaN(a)
}

// BetterFirst orders values for sorting.
func (m Metric) BetterFirst(a, b float64) int { return cmp.Compare(m.sign()*b, m.sign()*a) }

// Best returns the better of two values.
func (m Metric) Best(a, b float64) float64 {
	if m.Better(b, a) {
		return b
	}
	return a
}

// Worsen returns the value that is worse than this one by a margin.
func (m Metric) Worsen(value, margin float64) float64 { return value - m.sign()*margin }

// Task is what a chance level depends on.
type Task struct {
	Classes int
	// CommonestShare is the share of the rows that are of the commonest class. If it is 0, the classes are taken to be of equal size.
	CommonestShare float64
	// Shares, if it is set, has each class's share of the rows, and takes the place of CommonestShare.
	Shares []float64
	// Loss is the setting's.
	Loss string
}

// Chance is the value of the best constant guess.
func (m Metric) Chance(t Task) float64 { return definitions[m].chance(t) }

// Guess describes that guess, as in "always guessing the mean".
func (m Metric) Guess() string { return definitions[m].guess }

func commonestShare(t Task) float64 {
	if t.Shares != nil {
		return slices.Max(t.Shares)
	}
	return cmp.Or(t.CommonestShare, equalShare(t))
}

func equalShare(t Task) float64 { return 1 / float64(t.Classes) }

func constantLoss(t Task) (loss float64) {
	if t.Loss == api.MSE {
		return 0.5 // half the variance of the standardised targets
	}
	if t.Shares == nil {
		t.Shares = slices.Repeat([]float64{equalShare(t)}, t.Classes)
	}
	for _, share := range t.Shares {
		if t.Loss != api.CrossEntropy {
			loss += float64(share * (1 - share) / 2) // converted, so that it is never fused
		} else if share > 0 {
			loss -= float64(share * math.Log(share))
		}
	}
	return loss
}
