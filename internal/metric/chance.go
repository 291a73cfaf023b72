package metric

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/host/api"
)

// Task is what a chance level depends on.
type Task struct {
	Classes int
	// CommonestShare is the share of the rows that are of the commonest class. If it is 0, the classes are taken to be of equal size.
	CommonestShare float64
	// Loss is the setting's.
	Loss string
}

// Chance is the value of the best constant guess.
func (m Metric) Chance(t Task) float64 { return definitions[m].chance(t) }

// Guess describes that guess, as in "always guessing the mean".
func (m Metric) Guess() string { return definitions[m].guess }

func commonestShare(t Task) float64 { return cmp.Or(t.CommonestShare, equalShare(t)) }

func equalShare(t Task) float64 { return 1 / float64(t.Classes) }

// constantLoss takes the classes to be of equal size.
func constantLoss(t Task) float64 {
	switch t.Loss {
	case api.CrossEntropy:
		return math.Log(float64(t.Classes))
	case api.MSE:
		return 0.5 // half the variance of the standardised targets
	}
	return (1 - equalShare(t)) / 2
}
