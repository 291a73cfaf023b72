package study

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

func balanced(s mlp.Setting) bool { return s.Metric == api.Balanced }

// Part picks one of a run's two curves.
type Part int

// The hold-out curve scores the training rows if none are held out.
const (
	Holdout Part = iota
	Test
)

func (p Part) rows(parts mlp.Parts) int {
	if p == Test {
		return parts.Test
	}
	return parts.HoldoutSpan().Len()
}

// fullScore is the score of a network that gets all the rows right.
func (p Part) fullScore(run *store.Run, parts mlp.Parts) float64 {
	balanced := run.FullHoldout
	if p == Test {
		balanced = run.FullTest
	}
	return float64(cmp.Or(int(balanced), p.rows(cmp.Or(run.Parts, parts))))
}

func (p Part) recorded(run *store.Run) []int32 {
	if p == Test {
		return run.State.Test
	}
	return run.State.Holdout
}

// Scores returns the scores of a run's usable networks, by epoch, and the score that stands
// for the run in a mean after its last epoch: its last score, or 0 if it diverged.
func (p Part) Scores(run *store.Run) (scores []int32, after int32) {
	scores = p.recorded(run)
	switch last := len(scores) - 1; {
	case last < 0:
		return nil, 0
	case run.State.Diverged:
		return scores[:last], 0
	default:
		return scores, scores[last]
	}
}

// atBest is a run's accuracy at its best hold-out epoch.
func (p Part) atBest(run *store.Run, parts mlp.Parts) float64 {
	scores, best := p.recorded(run), run.State.BestEpoch
	if p.rows(parts) == 0 || best < 0 || best >= len(scores) {
		return math.NaN()
	}
	return float64(scores[best]) / p.fullScore(run, parts)
}

// guess is the test accuracy of always naming the commonest class.
func guess(d store.Dataset, s mlp.Setting) float64 {
	if d.Parts.Test == 0 {
		return math.NaN()
	}
	return Chance(d, s)
}

// Chance is the accuracy of the best constant guess. With no test rows to count, it takes the classes to be of equal size.
func Chance(d store.Dataset, s mlp.Setting) float64 {
	if d.Regression {
		return 0
	}
	if balanced(s) || d.Parts.Test == 0 {
		return 1 / float64(d.Classes)
	}
	return float64(d.CommonestInTest) / float64(d.Parts.Test)
}

// atChance allows a peak a fiftieth of the way from chance to a perfect score, or one row, since it is the highest of many noisy points.
func atChance(d store.Dataset, s mlp.Setting, peak float64) bool {
	chance := Chance(d, s)
	return peak < 1 && peak <= chance+max((1-chance)/50, 1/float64(Holdout.rows(d.Parts)))+tolerance
}
