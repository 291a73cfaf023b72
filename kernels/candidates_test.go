package kernels

import (
	"context"
	stdflag "flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

var moreShapes = stdflag.Int("shapes", 0, "also test every candidate on so many more seeded random shapes; each takes PoCL up to a minute")

// awkwardRuns returns two runs of a pack, whose rows fill no tile, batch or block evenly.
func awkwardRuns(net mlp.Network, setting mlp.Setting, seed uint64) (jobs []*mlp.Job) {
	parts := mlp.Parts{Train: 2*setting.Batch + 23, Holdout: 270, Test: 13}
	for i := range 2 {
		setting.Hidden, setting.Rate = net[1:len(net)-1], 0.01*float64(1+i)
		trial := mlp.SyntheticTrial(net[0], net[len(net)-1], parts, seed+uint64(i))
		jobs = append(jobs, &mlp.Job{Run: mlp.Run{Setting: setting, Trial: trial}, Until: 2 + i})
	}
	return jobs
}

func randomRuns(seed uint64) []*mlp.Job {
	r := rand.New(rand.NewPCG(seed, 1))
	pick := func(from ...int) int { return from[r.IntN(len(from))] }
	net := mlp.Network{pick(1, 3, 16, 47, 130)}
	for range pick(0, 1, 1, 2) {
		net = append(net, pick(1, 5, 31, 33, 70, 201))
	}
	settings := []mlp.Setting{{Algorithm: api.Backprop}, modern, {Algorithm: api.Backprop, Activation: api.Tanh}}
	setting := settings[r.IntN(len(settings))]
	setting.Batch = pick(1, 1, 2, 7, 13, 65, 100, 255, 257, 600)
	return awkwardRuns(append(net, pick(2, 3, 27)), setting, seed)
}

func TestEveryCandidateEqualsTheCPU(t *testing.T) {
	backprop := mlp.Setting{Algorithm: api.Backprop}
	usual := mlp.Network{5, 33, 2} // its two packs share their scorers
	packs := ifExhaustive([][]*mlp.Job{awkwardRuns(usual, shaped(backprop, 117), 1), awkwardRuns(usual, shaped(backprop, 1), 1)},
		awkwardRuns(mlp.Network{7, 19, 3}, shaped(backprop, 1), 1),
		awkwardRuns(mlp.Network{157, 83}, shaped(backprop, 259), 1), // only the layered form fits
		randomRuns(0), randomRuns(1),
	)
	for seed := range *moreShapes {
		packs = append(packs, randomRuns(uint64(2+seed)))
	}
	for _, jobs := range packs {
		t.Run(fmt.Sprintf("%v/batch=%d", jobs[0].Network(), jobs[0].Batch), func(t *testing.T) {
			t.Parallel()
			tryEveryCandidate(t, open(t).builderFor(jobs[0].Run), jobs)
		})
	}
}

func tryEveryCandidate(t *testing.T, b builder, jobs []*mlp.Job) {
	first, err := b.buildFirst(len(jobs), nil).wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	want, lists := mlptest.Trained(t, plain, jobs...), b.lists(len(jobs), first.variant[trainingPhase].limits)
	// Each variant takes the next candidate of both phases, which halves the self-tests.
	for i := range max(len(lists[trainingPhase]), len(lists[scoringPhase])) {
		var p variant
		for ph, list := range lists {
			p[ph] = list[min(i, len(list)-1)]
		}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Log(p)
			mlptest.Same(t, want, mlptest.Trained(t, oneVariant{b, p}, jobs...))
		})
	}
}

func TestLaterCandidatesHaveWorkGroupsOfThePreferredMultiple(t *testing.T) {
	for _, multiple := range []int{8, 32, 64} {
		l := h100
		l.multiple = multiple
		for _, c := range usualPacks {
			for ph := range phases {
				forms := listForms(ph, c.shape(), c.runs, l)
				if len(forms) < 2 && c.net[0] != images[0] {
					t.Errorf("%s has no second candidate", c.name())
				}
				for _, f := range forms[1:] {
					for name, items := range f.program().items {
						if items%multiple != 0 {
							t.Errorf("%s: %s of %v has %d work-items, no multiple of %d", c.name(), name, f, items, multiple)
						}
					}
				}
			}
		}
	}
}

func TestACandidateThatFailsIsDropped(t *testing.T) {
	for name, fault := range map[string]struct {
		phase    phase
		old, new string
	}{
		"failed build": {trainingPhase, "FOR_LAYERS_DOWN", "SIDEWAYS"},
		"wrong count":  {trainingPhase, "tally.of[UPDATES] += ITEM == 0", "tally.of[UPDATES] += ITEM < 2"},
		"inexact":      {trainingPhase, "fma(x[k], scale, mine[4 * i + k])", "x[k] * scale + mine[4 * i + k]"},
		"wrong score":  {scoringPhase, "if (ITEM < tile.have) judge", "if (false) judge"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			device, jobs := open(t), mixedJobs(1)[:1]
			if name == "inexact" && !device.device.Subnormals {
				t.Skip("on this device every candidate is inexact")
			}
			device.listForms = func(ph phase, s shape, runs int, l limits) []form {
				sound := listForms(ph, s, runs, l)[:1]
				if ph == fault.phase {
					return append([]form{tampered{sound[0], fault.old, fault.new}}, sound...)
				}
				return sound
			}
			mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, device, jobs...))
			used, err := device.tunerFor(jobs[0].Run).prepare(t.Context(), len(jobs), true)
			if err != nil {
				t.Fatal(err)
			}
			if _, faulty := used.variant[fault.phase].form.(tampered); faulty {
				t.Error("the faulty candidate was used")
			}
		})
	}
}

// alternating is a variantSource whose challenger is built already, and is given for as long as the test asks.
type alternating struct {
	builder
	rival *builtVariant
}

func (a alternating) challengers(_ variant, _ int) (list []candidate) {
	for i := range 1000 {
		c := a.rival.variant[phase(i%2)]
		c.id = fmt.Sprint(i)
		list = append(list, c)
	}
	return list
}

func (a alternating) buildChallenger(variant, candidate) *task[*builtVariant] {
	return done(a.rival, nil)
}

// The layered form needs scratch space that the wave did not open with.
func TestAWaveChangesFormsWithinAnEpoch(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), mixedJobs(0)
	for _, job := range jobs {
		job.Until += 30
	}
	b := device.builderFor(jobs[0].Run)
	var layered variant
	for ph := range phases {
		layered[ph] = newCandidate(usualForm("layered", ph, b.shape, len(jobs), b.limits), ph, b.shape, len(jobs), b.limits, b.quirks)
	}
	rival, err := b.build(t.Context(), layered)
	if err != nil {
		t.Fatal(err)
	}
	rival.took = 0
	only := newTuner(alternating{b, rival}, false)
	only.budget.trained = 1 << 60
	mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, trainerFunc(func(ctx context.Context, jobs []*mlp.Job, o mlp.Observer) error {
		return device.advance(ctx, jobs, o, func(mlp.Run) *tuner { return only })
	}), jobs...))
	if only.budget.spent == 0 {
		t.Error("the challenger never ran")
	}
}

type trainerFunc func(context.Context, []*mlp.Job, mlp.Observer) error

func (f trainerFunc) Advance(ctx context.Context, jobs []*mlp.Job, o mlp.Observer) error {
	return f(ctx, jobs, o)
}

func TestTuneReplacesASlowFirstChoice(t *testing.T) {
	t.Parallel()
	folder, jobs := t.TempDir(), mixedJobs(1)[:1]
	withSlowFirst := func() *Trainer {
		device := openWith(t, Options{Cache: folder})
		device.listForms = func(ph phase, s shape, runs int, l limits) []form {
			sound := listForms(ph, s, runs, l)[0]
			if ph == scoringPhase {
				return []form{sound}
			}
			const step = "tally.of[PRESENTATIONS] += ITEM == 0;"
			slow := tampered{sound, step, step + " for (int n = 0; n < 200; n++) atomic_max(&v.run->bestScore, -n);"}
			return []form{slow, tampered{sound, "FOR_LAYERS_DOWN", "SIDEWAYS"}, sound}
		}
		return device
	}
	found, err := withSlowFirst().Tune(t.Context(), jobs[0].Run, 1)
	if err != nil || found.Timed != 1 || found.Dropped != 1 || !found.Remembered || found.SecondsPerEpoch >= found.FirstSecondsPerEpoch {
		t.Fatalf("it found %+v (%v)", found, err)
	}

	device, want := withSlowFirst(), mlptest.Trained(t, vector, jobs...)
	mlptest.Same(t, want, mlptest.Trained(t, device, jobs...))
	if remembered, tuned := device.Variants(); remembered != 1 || tuned != 0 {
		t.Errorf("%d variants were remembered, and %d tuned", remembered, tuned)
	}
	trainers := device.RememberedFor(jobs[0].Run)
	if len(trainers) != 1 || strings.Contains(trainers[0].(oneVariant).variant[trainingPhase].whole.text, "n < 200") {
		t.Fatalf("the remembered variants are %v", trainers)
	}
	mlptest.Same(t, want, mlptest.Trained(t, trainers[0], jobs...))
	if err := trainers[0].Advance(t.Context(), mixedJobs(0), mlp.Unobserved{}); err == nil {
		t.Error("a variant trained runs of another shape")
	}
}
