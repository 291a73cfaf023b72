package study

import (
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

func TestANegativeR2(t *testing.T) {
	const variation = 400
	old := func(rate float64, r2 ...float64) *store.Run { return studytest.Regression(rate, 0, variation, r2...) }
	recorded := old(1, -0.1, -0.5, -0.25)
	recorded.State.HoldoutGuessLoss, recorded.State.TestGuessLoss = variation/2*mlp.LossScale, variation/2*mlp.LossScale
	for name, c := range map[string]struct {
		runs      []*store.Run
		want      []float64
		estimated bool
	}{
		"from the recorded loss of a guess": {[]*store.Run{recorded}, []float64{-0.1, -0.5, -0.25}, false},
		"from a positive epoch":             {[]*store.Run{old(1, -0.1, -0.5, 0.25)}, []float64{-0.1, -0.5, 0.25}, false},
		"from another run of the trial":     {[]*store.Run{old(1, -0.1, -0.5, -0.25), old(0.1, -0.1, 0.9)}, []float64{-0.1, -0.5, -0.25}, false},
		// The estimate is a variation of 1 for each of the 1,000 rows.
		"estimated": {[]*store.Run{old(1, -4, -9, -4)}, []float64{-1, -3, -1}, true},
	} {
		s := Analyse(store.Protocol{}, studytest.RegressionSet, c.runs, Options{})
		curves := NewScorer(c.runs, studytest.Set.Parts).Curves(c.runs[0])
		check(t, name, []any{curves.HoldoutAccuracy, curves.TestAccuracy, s.Estimated}, []any{c.want, c.want, c.estimated})
		check(t, name, []any{*s.Runs[0].TestAccuracy, s.Results[0].Peak}, []any{c.want[1], metric.Point{Epoch: 2, Value: c.want[2]}})
	}
}

func TestASearchCountsANegativeR2AsZero(t *testing.T) {
	runs := []*store.Run{studytest.Regression(1, 0, 400, 0, 0.8, 0.9), studytest.Regression(1, 1, 400, 0, -0.4, 0.5)}
	check(t, "curve", SearchCurve(runs, studytest.Set.Parts).Values, []float64{0, 0.4, 0.7})
	for searched, epoch := range map[bool]int{true: 1, false: 2} {
		r := Analyse(store.Protocol{}, studytest.RegressionSet, runs, Options{Target: 0.3, Searched: searched}).Results[0]
		check(t, "the epoch of the target, and the mean that is shown", []any{r.SafeEpoch, r.Curve[0].Score}, []any{epoch, 0.2})
	}
}

// byLoss makes up a setting that is judged by its hold-out loss.
func byLoss(batch int, rate float64, losses ...float64) *Group {
	stored := run(batch, rate, 0, make([]int32, len(losses))...)
	stored.Loss, stored.State.BestEpoch = api.CrossEntropy, len(losses)-1
	for _, loss := range losses {
		stored.State.HoldoutLoss = append(stored.State.HoldoutLoss, int64(loss*1000*mlp.LossScale))
	}
	return newGroup([]*Run{newRun(stored, metric.Loss, studytest.Set.Parts, nil)}, studytest.Set.Parts)
}

func TestTheRulesHoldForAScoreThatFalls(t *testing.T) {
	conclude := func(target float64) *Study {
		s := &Study{Dataset: studytest.Set, Metric: metric.Loss, Options: Options{Target: target}}
		s.conclude(Scorer{}, []*Family{{Groups: []*Group{
			byLoss(1, 1, 0.7, 0.69, 0.9), byLoss(1, 0.1, 0.7, 0.4, 0.204, 0.2, 0.3), byLoss(full, 0.1, 0.7, 0.6, 0.5, 0.45, 0.4, 0.35),
		}}}, 1)
		return s
	}
	s := conclude(0)
	check(t, "best and safe", []any{s.Best, s.Safe, s.Recommended.Result.Rate, s.Recommended.Result.SafeEpoch}, []any{0.2, 0.205, 0.1, 2})
	check(t, "at chance", []bool{s.Results[0].AtChance, s.Results[1].AtChance}, []bool{true, false})
	check(t, "still improving", []bool{s.Results[1].Rising, s.Results[2].Rising}, []bool{false, true})
	check(t, "bound", s.Contrasts[0].Either.SlowDown, SlowDown{reached(0.1, 2), SafeRate{Rate: 0.1, Epoch: 5, Trained: 5}, 2.5, Lower, nan})
	check(t, "to a target", conclude(0.42).BatchTables[0].Rows[1].SlowDown, SlowDown{reached(0.1, 1), reached(0.1, 4), 4, "", 4})
	check(t, "to a target out of reach", conclude(0.1).Recommended.Result.Peak, metric.Point{Epoch: 3, Value: 0.2})
}

func TestAPilotSetsAnEasierTargetThanItsPeak(t *testing.T) {
	rising, falling := metric.Curve{Values: []float64{0, 0.9}}, metric.Curve{Metric: metric.Loss, Values: []float64{1, 0.3}}
	check(t, "accuracy", []float64{TargetOfPilot(rising, 0.5, false), TargetOfPilot(rising, 0.5, true)}, []float64{0.895, 0.88})
	check(t, "loss", []float64{TargetOfPilot(falling, 0.7, false), TargetOfPilot(falling, 0.7, true)}, []float64{0.305, 0.32})
}
