package kernels

import (
	stdflag "flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// A kernel takes PoCL seconds to build, so the usual cases are those that reach new code, and they share their networks.
var exhaustive = stdflag.Bool("exhaustive", false, "also test the cases that differ from the usual ones only in their sizes")

// ifExhaustive returns the usual cases, and with -exhaustive the others too.
func ifExhaustive[T any](usual []T, others ...T) []T {
	if *exhaustive {
		return slices.Concat(usual, others)
	}
	return usual
}

func TestMain(m *testing.M) {
	// Defaults only: the command line is parsed after this.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "4", "rapid.nofailfile": "true"} {
		if err := stdflag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	plain  = cpuref.NewPlain(2)
	vector = cpuref.New(2)
)

// open returns a trainer that keeps to the first choice of variant.
func open(t testing.TB) *Trainer { return openWith(t, Options{Fixed: true}) }

func openWith(t testing.TB, options Options) (trainer *Trainer) {
	t.Helper()
	options.Reference, options.Refresh = vector, time.Minute
	options.Warn = func(reason string) {
		if trainer.device.Subnormals || !strings.Contains(reason, "subnormal") {
			t.Errorf("the device is inexact: %s", reason)
		}
	}
	trainer, err := New(cltest.Device(t), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := trainer.Close(); err != nil {
			t.Error(err)
		}
	})
	return trainer
}

func formName(f form) string {
	name, _, _ := strings.Cut(f.String(), ",")
	return name
}

// usualForm is the first choice among the forms of a name, or nil. The layered form also scores by layers.
func usualForm(name string, ph phase, s shape, runs int, l limits) form {
	switch {
	case name == "layered" && ph == scoringPhase:
		return newLayeredScorer(s, runs, usualProductStyle, l)
	case name == "layered":
		return newLayered(s, runs, usualProductStyle, l)
	}
	for _, f := range listForms(ph, s, runs, l) {
		if ph == scoringPhase || formName(f) == name {
			return f
		}
	}
	return nil
}

// openForm returns a trainer that uses one form only, so that no other can cover for a fault in it.
func openForm(t testing.TB, name string) *Trainer {
	t.Helper()
	trainer := open(t)
	trainer.listForms = func(ph phase, s shape, runs int, l limits) []form {
		f := usualForm(name, ph, s, runs, l)
		if f == nil {
			t.Errorf("the %s form cannot take %v in batches of %d", name, s.net, s.batch)
			return listForms(ph, s, runs, l)
		}
		return []form{f}
	}
	return trainer
}

// formCase is a network in one form. A batch of 0 is the full batch.
type formCase struct {
	form    string
	net     mlp.Network
	batches []int
}

// Every kernel is compiled for its shape, so shapes and batches are listed. What needs no new kernel is drawn at random.
var (
	// Each form gets a network with no hidden layer and one with two, and each of its kernels.
	awkward = []formCase{
		{"online", mlp.Network{1, 2}, []int{1}},
		{"online", mlp.Network{5, 33, 2}, []int{1}},
		{"online", mlp.Network{70, 6, 9, 27}, []int{1}},
		{"tiled", mlp.Network{1, 2}, []int{2}},
		{"tiled", mlp.Network{5, 33, 2}, []int{256, 257, 0}},
		{"tiled", mlp.Network{70, 6, 9, 27}, []int{0}},
		{"streamed", mlp.Network{1, 2}, []int{2}},
		{"streamed", mlp.Network{70, 6, 9, 27}, []int{1}},
		{"layered", mlp.Network{1, 2}, []int{1, 2}},
		{"layered", mlp.Network{70, 8, 9, 27}, []int{0}},
	}
	moreAwkward = []formCase{
		{"online", mlp.Network{1, 1, 27}, []int{1}},
		{"tiled", mlp.Network{1, 2}, []int{257}},
		{"tiled", mlp.Network{1, 1, 27}, []int{7, 256}},
		{"tiled", mlp.Network{5, 33, 2}, []int{255}},
		{"tiled", mlp.Network{1, 200, 2}, []int{7, 0}},
		{"tiled", mlp.Network{70, 6, 9, 27}, []int{2}},
		{"streamed", mlp.Network{1, 2}, []int{1}},
		{"streamed", mlp.Network{1, 1, 27}, []int{7}},
		{"streamed", mlp.Network{5, 33, 2}, []int{2}},
		{"streamed", mlp.Network{3, 200, 27}, []int{1, 7}},
		{"streamed", mlp.Network{70, 6, 9, 27}, []int{7}},
		{"layered", mlp.Network{1, 2}, []int{0}},
		{"layered", mlp.Network{1, 1, 27}, []int{7}},
		{"layered", mlp.Network{5, 33, 2}, []int{255, 256}},
		{"layered", mlp.Network{3, 200, 27}, []int{257}},
		{"layered", mlp.Network{70, 8, 9, 27}, []int{1}},
	}
)

func TestEveryFormEqualsTheCPU(t *testing.T) {
	for _, c := range ifExhaustive(awkward, moreAwkward...) {
		t.Run(fmt.Sprintf("%s/%v/%v", c.form, c.net, c.batches), func(t *testing.T) {
			t.Parallel()
			device := openForm(t, c.form)
			for _, batch := range c.batches {
				rapid.Check(t, func(t *rapid.T) {
					jobs := drawJobs(t, c.net, batch, device.device.Subnormals)
					want := mlptest.Trained(t, plain, jobs...)
					mlptest.Same(t, want, mlptest.Trained(t, vector, jobs...))
					mlptest.Same(t, want, mlptest.Trained(t, device, jobs...))
				})
				trial := mlp.SyntheticTrial(c.net[0], c.net[len(c.net)-1], mlp.Parts{Train: 2*max(batch, 20) + 270*flag(batch == 0) + 1, Holdout: 70, Test: 3}, 1)
				jobs := mlptest.Staggered(t, vector, mlptest.Job(trial, c.net[1:len(c.net)-1], batch, 0.01, 0), 3)
				mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, device, jobs...))
			}
		})
	}
}

// drawJobs returns three runs of a pack, with their own trials, rates and lengths.
func drawJobs(t *rapid.T, net mlp.Network, batch int, subnormals bool) []*mlp.Job {
	parts := mlp.Parts{
		Train:   rapid.SampledFrom([]int{258, 513, 600}).Draw(t, "training rows"),
		Holdout: rapid.SampledFrom([]int{70, 0, 1}).Draw(t, "hold-out rows"),
		Test:    rapid.SampledFrom([]int{200, 0}).Draw(t, "test rows"),
	}
	if batch > 0 && batch < 10 {
		parts.Train /= 8
	}
	rates := []float64{0.1, 0.003, 40, 3e38, 1e-42}
	if !subnormals {
		rates = rates[:2] // the others lead to subnormal numbers
	}
	jobs := make([]*mlp.Job, 3)
	for i := range jobs {
		trial := mlp.SyntheticTrial(net[0], net[len(net)-1], parts, rapid.Uint64().Draw(t, "seed"))
		rate := rapid.SampledFrom(rates).Draw(t, "rate")
		jobs[i] = mlptest.Job(trial, net[1:len(net)-1], batch, rate, rapid.IntRange(1, 3).Draw(t, "epochs"))
	}
	return jobs
}
