package study

import (
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

func TestRisingByHand(t *testing.T) {
	stopped := run(1, 0.1, 0, 0, 1, 2, 3, 400, 500)
	stopped.State.Stopped = true
	for name, c := range map[string]struct {
		runs []*store.Run
		want bool
	}{
		"climbing":                   {[]*store.Run{run(1, 0.1, 0, 0, 100, 200, 300, 400, 500)}, true},
		"one epoch":                  {[]*store.Run{run(1, 0.1, 0, 100, 200)}, true},
		"gaining 0.3 points":         {[]*store.Run{run(1, 0.1, 0, 0, 100, 200, 500, 501, 503)}, true},
		"gaining 0.2 points":         {[]*store.Run{run(1, 0.1, 0, 0, 100, 200, 500, 501, 502)}, false},
		"level since the fourth":     {[]*store.Run{run(1, 0.1, 0, 0, 100, 200, 300, 500, 500)}, false},
		"recovering from a fall":     {[]*store.Run{run(1, 0.1, 0, 0, 900, 200, 300, 400, 500)}, false},
		"perfect":                    {[]*store.Run{run(1, 0.1, 0, 0, 100, 200, 300, 400, 1000)}, false},
		"trials that disagree":       {[]*store.Run{run(1, 0.1, 0, 0, 1, 2, 300, 400, 500), run(1, 0.1, 1, 0, 1, 2, 300, 250, 200)}, false},
		"stopped of its own accord":  {[]*store.Run{stopped}, false},
		"diverged":                   {[]*store.Run{diverged(run(1, 0.1, 0, 0, 100, 200, 300, 400, 500))}, false},
		"only the untrained network": {[]*store.Run{run(1, 0.1, 0, 100)}, false},
		"no runs":                    {nil, false},
	} {
		check(t, name, Rising(c.runs, studytest.Set.Parts), c.want)
	}
}

func TestRisingSeesThroughNoise(t *testing.T) {
	const tries = 100
	count := func(trials int, curve func(seed uint64) []int32) (rising int) {
		for try := range tries {
			var runs []*store.Run
			for trial := range trials {
				runs = append(runs, run(1, 0.1, trial, curve(uint64(try*trials+trial))...))
			}
			if Rising(runs, studytest.Set.Parts) {
				rising++
			}
		}
		return rising
	}
	level := func(seed uint64) []int32 { return studytest.Learning(200, 0.01, 50, seed) }
	climbing := func(seed uint64) []int32 { return studytest.Learning(200, 200, 50, seed) }
	wandering := func(seed uint64) []int32 {
		scores := []int32{700}
		for epoch := range 200 {
			scores = append(scores, scores[epoch]+int32(mlp.Stream(seed).Below(uint64(epoch), 11))-5)
		}
		return scores
	}
	for _, trials := range []int{1, 10} {
		if n := count(trials, level); n > tries/20 {
			t.Errorf("%d trials: %d of %d level curves were taken as rising", trials, n, tries)
		}
		if n := count(trials, climbing); n < tries*19/20 {
			t.Errorf("%d trials: only %d of %d climbing curves were taken as rising", trials, n, tries)
		}
	}
	if n := count(10, wandering); n > tries/10 {
		t.Errorf("%d of %d random walks were taken as rising", n, tries)
	}
}
