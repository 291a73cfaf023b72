package study

import (
	"math"
	"testing"

	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

func scalingOf(runs []*store.Run) *Scaling {
	return Analyse(store.Protocol{Seed: 1}, studytest.Set, runs, Options{Target: studytest.ScalingTarget, Searched: true}).BatchTables[0].Scaling
}

func model(least, critical float64) func(batch, trial int) float64 {
	return func(batch, _ int) float64 { return least * (1 + critical/float64(batch)) }
}

func TestTheFitRecoversAKnownCriticalSize(t *testing.T) {
	for _, critical := range []float64{8, 50, 700} {
		s := scalingOf(studytest.Scaling(3, model(1000, critical)))
		if math.Abs(s.Critical/critical-1) > 0.01 || math.Abs(s.Least/1000-1) > 0.01 || s.Bound != "" || s.Misfit > 1.01 {
			t.Errorf("critical size %g: got %+v", critical, s)
		}
		check(t, "the interval of equal trials", []float64{s.Low, s.High}, []float64{s.Critical, s.Critical})
	}
}

func TestTheIntervalSpansWhatTheTrialsGive(t *testing.T) {
	criticals := []float64{40, 45, 50, 55, 60}
	runs := studytest.Scaling(5, func(batch, trial int) float64 { return model(1000, criticals[trial])(batch, trial) })
	s := scalingOf(runs)
	if !(40 < s.Low && s.Low < 47 && 53 < s.High && s.High < 60) {
		t.Errorf("got %+v", s)
	}
	check(t, "a second time", scalingOf(runs), s)
	check(t, "with two trials", scalingOf(studytest.Scaling(2, model(1000, 50))).Low, nan)
}

func TestWorkIsInterpolatedBetweenEpochs(t *testing.T) {
	s := scalingOf([]*store.Run{run(1, 0.1, 0, 0, 400, 600), run(100, 0.1, 0, 0, 100, 300, 450, 650), run(full, 0.1, 0, 0, 100)})
	check(t, "sizes", s.Sizes, []ScalingSize{
		{Batch: 1, Rate: 0.1, Points: 1.5, Epochs: 1.5, Updates: 4500, Presentations: 4500, Operations: 900_000},
		{Batch: 100, Rate: 0.1, Points: 3.25, Epochs: 3.25, Updates: 97.5, Presentations: 9750, Operations: 1_950_000},
		{Batch: full, Rate: 0.1, Points: nan, Epochs: nan, Updates: nan, Presentations: nan, Operations: nan},
	})
	check(t, "too easy, fitted, neither", []bool{s.Sizes[0].TooEasy(), s.Sizes[1].Fitted(), s.Sizes[2].TooEasy() || s.Sizes[2].Fitted()}, []bool{true, true, false})
	check(t, "critical size from one measured size", s.Critical, nan)
}

func TestSizesThatAreTooEasyDoNotBendTheFit(t *testing.T) {
	// The model gives batches 1 and 10 a third of an epoch, and they are made to take two.
	s := scalingOf(studytest.Scaling(1, func(batch, trial int) float64 {
		if batch <= 10 {
			return 2 * full / float64(batch)
		}
		return model(200, 150)(batch, trial)
	}))
	if math.Abs(s.Critical/150-1) > 0.01 || s.Sizes[0].Fitted() {
		t.Errorf("got %+v", s)
	}
}

func TestAFitThatCannotBeTrustedIsMarked(t *testing.T) {
	flat := scalingOf(studytest.Scaling(1, func(int, int) float64 { return 7000 }))
	perfect := scalingOf(studytest.Scaling(1, func(batch, _ int) float64 { return 30_000 / float64(batch) }))
	check(t, "bounds", []any{flat.Bound, flat.Nearest, perfect.Bound, perfect.Nearest}, []any{Upper, 1, Lower, full})
	bumpy := scalingOf(studytest.Scaling(1, func(batch, trial int) float64 {
		if batch == 100 {
			return 5 * model(300, 50)(batch, trial)
		}
		return model(300, 50)(batch, trial)
	}))
	check(t, "misfits", []any{flat.FitsBadly(), perfect.FitsBadly(), bumpy.FitsBadly(), bumpy.Worst}, []any{false, false, true, 100})
}
