package schedule

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// search is a pilot of one kind of run, and then short rounds over a ladder of batch sizes.
type search struct{ pilotRounds, ladderRounds, batchSizes, runsOfEach, epochsInRound int }

// kindsIn is how many batch sizes a round trains.
func (s search) kindsIn(round int) int {
	if round < s.pilotRounds {
		return 1
	}
	return s.batchSizes
}

func (s search) rounds() int { return s.pilotRounds + s.ladderRounds }

func (s search) jobs(epochs int) []*mlp.Job {
	jobs := jobsOf([]group{{1, epochs, s.batchSizes * s.runsOfEach}})
	for i, job := range jobs {
		job.Batch += i / s.runsOfEach
	}
	return jobs
}

func (s search) simulate(t *testing.T, threads int, model deviceModel) (seconds float64) {
	synctest.Test(t, func(t *testing.T) {
		began, crowded := time.Now(), new(atomic.Int64)
		gpu := &Worker{Name: "GPU", Device: &madeUpDevice{deviceModel: model, crowded: crowded}}
		scheduler := New(Options{
			Cores:  &Worker{Name: "cpu", Cores: madeUpCores{threads, crowded}, Threads: threads},
			Find:   func(context.Context) ([]*Worker, []string) { return []*Worker{gpu}, nil },
			Notice: func(string) {}, Progress: func(api.Progress) {},
		})
		defer scheduler.Close()
		scheduler.Expect(s.jobs(s.rounds() * s.epochsInRound)...)
		jobs := s.jobs(0)
		for round := range s.rounds() {
			inRound := jobs[:s.kindsIn(round)*s.runsOfEach]
			for _, job := range inRound {
				job.Until += s.epochsInRound
			}
			if err := scheduler.Train(t.Context(), inRound, newLastWorkers()); err != nil {
				t.Fatal(err)
			}
		}
		seconds = time.Since(began).Seconds()
	})
	return seconds
}

// bestFixedDivision has the cores train alone until the kernels are built, as many at a time as there
// are threads. From then on it divides each round, or what is left of it, in the best way for the true speeds.
func (s search) bestFixedDivision(threads int, d deviceModel) (seconds float64) {
	for round := range s.rounds() {
		kinds, epochs := s.kindsIn(round), float64(s.epochsInRound)
		onCores := func(runs int) float64 { return float64(mlp.CeilDiv(runs, threads)) * epochs * coreEpoch[1] }
		runs := kinds * s.runsOfEach
		ready := max(d.upload, d.build) + d.build*float64((kinds-1)/threads)
		alone, best := onCores(runs), onCores(runs)
		for n := 1; n <= runs; n++ {
			onDevice, cores := packStart+epochs*max(d.latency[1], float64(n)*d.perRun[1]), onCores(runs-n)
			if d.sharesProcessor {
				cores += onDevice / 3
			}
			best = min(best, max(onDevice, cores))
		}
		waited := min(alone, max(0, ready-seconds))
		seconds += waited + best*(1-waited/alone)
	}
	return seconds
}

func TestSearchesEndNearTheBestFixedDivision(t *testing.T) {
	fast := changed(fastGPU, func(d *deviceModel) { d.build = 2 })
	for machine, device := range map[string]deviceModel{
		"fast":                                  fast,
		"fast with a long upload":               changed(fast, func(d *deviceModel) { d.upload = 5 }),
		"fast and remembered":                   changed(fast, func(d *deviceModel) { d.build, d.remembers = 0.5, true }),
		"slow at each pack, with room for many": changed(fast, func(d *deviceModel) { d.latency[1] = 0.008 }),
		"weak":                                  weakGPU,
		"slower than a core":                    slowGPU,
		"slow and slowing the cores":            changed(slowGPU, func(d *deviceModel) { d.sharesProcessor = true }),
	} {
		for work, s := range map[string]search{
			"one size":      {0, 60, 1, 12, 10},
			"ladder":        {8, 24, 6, 9, 8},
			"longer ladder": {4, 10, 6, 9, 40},
		} {
			for _, threads := range []int{2, 8} {
				t.Run(fmt.Sprintf("%s/%s/%d", machine, work, threads), func(t *testing.T) {
					t.Parallel()
					got, best := s.simulate(t, threads, device), s.bestFixedDivision(threads, device)
					t.Logf("%.2f times the best: %.1f s against %.1f s", got/best, got, best)
					if got > 1.15*best {
						t.Error("too slow")
					}
				})
			}
		}
	}
}
