package study

import (
	"math"
	"testing"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

func reached(rate float64, epoch int) SafeRate {
	return SafeRate{Rate: rate, Epoch: epoch, Reached: true, Trained: epoch}
}

func TestSafeRatesByHand(t *testing.T) {
	for name, c := range map[string]struct {
		runs        []*store.Run
		either, own SlowDown
	}{
		"exactly half a point under is safe": {
			[]*store.Run{run(1, 0.1, 0, 0, 794, 795, 800), run(full, 0.1, 0, 0, 1, 2, 3, 4, 794, 795)},
			SlowDown{reached(0.1, 2), reached(0.1, 6), 3, "", 3},
			SlowDown{reached(0.1, 2), reached(0.1, 5), 2.5, "", 2.5},
		},
		"the fewest epochs win, and the larger rate on a tie": {
			[]*store.Run{
				run(1, 0.1, 0, 0, 700, 700, 800), run(1, 0.01, 0, 0, 700, 796), run(1, 0.001, 0, 0, 700, 800),
				run(full, 0.1, 0, 0, 798), run(full, 0.01, 0, 0, 800),
			},
			SlowDown{reached(0.01, 2), reached(0.1, 1), 0.5, "", 0.5},
			SlowDown{reached(0.01, 2), reached(0.1, 1), 0.5, "", 0.5},
		},
		"the untrained network is never safe": {
			[]*store.Run{run(1, 0.1, 0, 900, 500, 800), run(full, 0.1, 0, 900, 800)},
			SlowDown{reached(0.1, 2), reached(0.1, 1), 0.5, "", 0.5},
			SlowDown{reached(0.1, 2), reached(0.1, 1), 0.5, "", 0.5},
		},
		// The middle level is 50%: on-line gets there at epoch 2, and batch half-way from 9 to 10 on a log scale.
		"batch never catches up": {
			[]*store.Run{run(1, 0.1, 0, 0, 200, 500, 600, 800), run(full, 0.1, 0, 0, 500), run(full, 0.01, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 400, 600, 600)},
			SlowDown{reached(0.1, 4), SafeRate{Rate: 0.01, Epoch: 10, Trained: 11}, 2.75, Lower, math.Sqrt(90) / 2},
			SlowDown{reached(0.1, 4), reached(0.01, 10), 2.5, "", 2.5},
		},
		"on-line never catches up": {
			[]*store.Run{run(full, 0.1, 0, 0, 200, 500, 600, 800), run(1, 0.01, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 400, 600, 600)},
			SlowDown{SafeRate{Rate: 0.01, Epoch: 10, Trained: 11}, reached(0.1, 4), 4.0 / 11, Upper, 2 / math.Sqrt(90)},
			SlowDown{reached(0.01, 10), reached(0.1, 4), 0.4, "", 0.4},
		},
		"batch matches only on-line's first two epochs": {
			[]*store.Run{run(1, 0.1, 0, 0, 200, 600, 800), run(full, 0.1, 0, 0, 0, 0, 300, 400, 500, 600)},
			SlowDown{reached(0.1, 3), SafeRate{Rate: 0.1, Epoch: 6, Trained: 6}, 2, Lower, nan},
			SlowDown{reached(0.1, 3), reached(0.1, 6), 2, "", 2},
		},
		"batch keeps pace, and then stalls": {
			[]*store.Run{run(1, 0.1, 0, 0, 200, 500, 600, 800), run(full, 0.1, 0, 0, 200, 500, 600, 600, 600, 600)},
			SlowDown{reached(0.1, 4), SafeRate{Rate: 0.1, Epoch: 3, Trained: 6}, 1.5, Lower, nan},
			SlowDown{reached(0.1, 4), reached(0.1, 3), 0.75, "", 0.75},
		},
		"batch never learns": {
			[]*store.Run{run(1, 0.1, 0, 500, 800), run(full, 0.1, 0, 500, 500, 500)},
			SlowDown{reached(0.1, 1), SafeRate{Rate: 0.1, Epoch: 1, Trained: 2}, 2, Lower, nan},
			SlowDown{reached(0.1, 1), reached(0.1, 1), 1, "", 1},
		},
		"batch diverges at once": {
			[]*store.Run{run(1, 0.1, 0, 0, 800), diverged(run(full, 0.1, 0, 500, 500))},
			SlowDown{reached(0.1, 1), SafeRate{Rate: nan}, nan, "", nan},
			SlowDown{reached(0.1, 1), SafeRate{Rate: nan}, nan, "", nan},
		},
	} {
		contrast := analyse(c.runs...).Contrasts[0]
		check(t, name+": either", contrast.Either, SlowDownInterval{c.either, nan, nan})
		check(t, name+": own", contrast.Own, SlowDownInterval{c.own, nan, nan})
	}
}

func TestEstimateRecoversALagOf100(t *testing.T) {
	for noise, allowed := range map[float64]float64{0: 2, 5: 10} {
		var runs []*store.Run
		for trial := range 3 {
			runs = append(runs,
				run(1, 0.01, trial, studytest.Learning(1000, 10, noise, uint64(trial))...),
				run(full, 0.01, trial, studytest.Learning(5000, 1000, noise, uint64(10+trial))...))
		}
		at := func(target float64) SlowDown {
			return Analyse(store.Protocol{}, studytest.Set, runs, Options{Target: target}).BatchTables[0].Rows[1].SlowDown
		}
		// Batch ends at 80%, where on-line is after 50 epochs. On-line needs 110 for the first target, and 290 for the second.
		if near, far := at(0.85), at(0.88); near.Bound != Lower || near.Times > 50 || !(math.Abs(near.Estimated-100) <= allowed) || !math.IsNaN(far.Estimated) {
			t.Errorf("noise %g: got %+v and %+v", noise, near, far)
		}
	}
}

func TestTrialsArePaired(t *testing.T) {
	// The trials differ by tens of points, but within each, batch ends 0.1 to 0.3 points lower and takes twice as long.
	var runs []*store.Run
	for trial, top := range []int32{600, 750, 900} {
		runs = append(runs, run(1, 0.1, trial, 0, 100, top), run(full, 0.1, trial, 0, 50, 100, 200, top-1-int32(trial)))
	}
	c := analyse(runs...).Contrasts[0]
	half := 4.302653 * 0.001 * math.Sqrt(2.0/3)
	check(t, "difference", c.Difference, Interval{-0.002, -0.002 - half, -0.002 + half})
	check(t, "slow-down", []float64{c.Either.Times, c.Either.Low, c.Either.High}, []float64{2, 2, 2})
}

func TestBootstrapSpansWhatResamplesGive(t *testing.T) {
	// Of the draws of two trials, a quarter give 2, and the rest 4.
	c := analyse(run(1, 0.1, 0, 0, 800), run(1, 0.1, 1, 0, 800),
		run(full, 0.1, 0, 0, 0, 800, 800, 800), run(full, 0.1, 1, 0, 0, 0, 0, 800)).Contrasts[0]
	check(t, "slow-down", []float64{c.Either.Times, c.Either.Low, c.Either.High}, []float64{4, 2, 4})
}

func TestBatchTable(t *testing.T) {
	table := analyse(
		run(10, 0.1, 0, 0, 700, 800), run(10, 0.01, 0, 0, 600, 700),
		run(100, 0.01, 0, 0, 1, 2, 3, 4, 5, 797),
		run(full, 0.1, 0, 0, 0, 0)).BatchTables[0]
	check(t, "table", []any{len(table.Rows), table.Safe, table.MiniBatch}, []any{3, 0.795, true})
	check(t, "smallest", table.Rows[0].SlowDown, SlowDown{reached(0.1, 2), reached(0.1, 2), 1, "", 1})
	check(t, "batch 100", table.Rows[1].SlowDown, SlowDown{reached(0.1, 2), reached(0.01, 6), 3, "", 3})
	check(t, "its rates", []any{len(table.Rows[1].Rates), table.Rows[1].Rates[0].Peak}, []any{1, metric.Point{Epoch: 6, Value: 0.797}})
	check(t, "full batch", table.Rows[2].Times, nan)
}
