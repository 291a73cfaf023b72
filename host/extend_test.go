package host

import "testing"

// risingGrid has a rate that is soon at its best, and one that in full batch is still climbing.
func risingGrid(changes ...func(*Grid)) Grid {
	return smallGrid(append([]func(*Grid){func(g *Grid) { g.Rates, g.Trials, g.Epochs = []float64{1, 0.1}, 6, 30 }}, changes...)...)
}

func TestExtendTakesRisingSettingsFurther(t *testing.T) {
	plain, extended := unbroken(t, risingGrid()), mustSweep(t, risingGrid(), SweepOptions{Extend: 3})
	wantText(t, extended.notices, "before any is extended", "still rising")
	lengths := map[int64]bool{}
	for i, s := range extended.Summary {
		lengths[s.Epochs] = true
		if rising := plain.Summary[i].Rising; rising != (s.Epochs > 30) || s.Epochs > 90 || s.Rising && s.Epochs < 90 {
			t.Errorf("batch %d, rate %g: rising %t at 30 epochs, and %t at its last, %d", s.Batch, s.Rate, rising, s.Rising, s.Epochs)
		}
		straight := unbroken(t, risingGrid(forEpochs(int(s.Epochs))))
		if got, want := extended.Runs[6*i].Digest, straight.Runs[6*i].Digest; got != want {
			t.Errorf("batch %d, rate %g: digest %s, but %s when trained straight through", s.Batch, s.Rate, got, want)
		}
	}
	if !lengths[30] || !lengths[90] {
		t.Errorf("the settings ended at %v; the test needs both 30 and 90", lengths)
	}
}

func TestExtendResumes(t *testing.T) {
	want := mustSweep(t, risingGrid(), SweepOptions{Extend: 3}).Result
	for _, epoch := range []int{10, 30, 31, 75} {
		options := SweepOptions{Out: t.TempDir(), Extend: 3}
		interruptSweep(t, risingGrid(), options, epoch)
		wantSameRuns(t, want, mustSweep(t, risingGrid(), options).Result)
		wantSameRuns(t, want, mustReport(t, options.Out))

		var again swept
		trained := epochsTrained(func(m Machine) {
			options.Machine = m
			again = mustSweep(t, risingGrid(), options)
		})
		if wantSameRuns(t, want, again.Result); trained > 0 || again.Reused != len(want.Runs) {
			t.Errorf("once done, it trained %d epochs and reused %d runs of %d", trained, again.Reused, len(want.Runs))
		}
		wantSameRuns(t, unbroken(t, risingGrid()), mustSweep(t, risingGrid(), SweepOptions{Out: options.Out}).Result)
	}
}

func TestFreshCoversExtensions(t *testing.T) {
	options := SweepOptions{Out: t.TempDir(), Extend: 3, Fresh: true}
	train := func(m Machine) {
		options.Machine = m
		mustSweep(t, risingGrid(), options)
	}
	if first, second := epochsTrained(train), epochsTrained(train); first != second {
		t.Errorf("trained %d epochs, and then %d", first, second)
	}
}

func TestExtendedShardsMergeToTheWhole(t *testing.T) {
	merged, err := Merge(sweepShards(t, risingGrid(), 3, 3), t.TempDir(), ReportOptions{})
	noError(t, err)
	wantSameRuns(t, mustSweep(t, risingGrid(), SweepOptions{Extend: 3}).Result, merged)
}
