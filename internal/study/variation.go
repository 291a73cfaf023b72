package study

import (
	"cmp"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// variations says how much a regression's targets vary in each part of each trial. A negative R² has a recorded score
// of 0, so its value must be worked out from its loss and this variation.
type variations map[trialPart]variation

type trialPart struct {
	trial int
	part  Part
}

type variation struct {
	value float64
	// estimated says that no run of the trial tells the value.
	estimated bool
}

// variationsOf takes each variation from a run that recorded it. If none did, any epoch with a positive R² gives it,
// and the one with the greatest loss gives it best. Failing that, it is estimated as the training rows' variance.
func variationsOf(runs []*store.Run, usual mlp.Parts) variations {
	type evidence struct {
		known, derived, bound float64
		greatestLoss          int64
	}
	found := map[trialPart]evidence{}
	for _, run := range runs {
		if !run.Regression() {
			continue
		}
		for p, guessLoss := range [...]int64{Holdout: run.State.HoldoutGuessLoss, Test: run.State.TestGuessLoss} {
			key, recorded := trialPart{run.Trial, Part(p)}, recordOf(run, Part(p), usual)
			e := found[key]
			e.known, e.bound = cmp.Or(e.known, mlp.SquaredError(guessLoss)), cmp.Or(e.bound, float64(recorded.Rows))
			for epoch := range recorded.scores {
				if t := recorded.tally(epoch); t.Score == 0 && t.Loss > 0 {
					e.bound = min(e.bound, mlp.SquaredError(t.Loss)) // with more variation, this R² would be positive
				} else if t.Loss > e.greatestLoss {
					e.derived, e.greatestLoss = t.Variation(recorded.FullScore), t.Loss
				}
			}
			found[key] = e
		}
	}
	all := variations{}
	for key, e := range found {
		value := cmp.Or(e.known, e.derived)
		all[key] = variation{cmp.Or(value, e.bound), value == 0 && e.bound > 0}
	}
	return all
}

func (v variations) someEstimated() bool {
	for _, one := range v {
		if one.estimated {
			return true
		}
	}
	return false
}
