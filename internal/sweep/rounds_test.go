package sweep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// twoRates has two runs of 20 epochs, which follow a schedule.
func twoRates() *plan.Plan {
	g := parameter.Defaults()
	g.Batches, g.Rates, g.Trials, g.Epochs, g.Schedules = []int{16}, []float64{0.1, 0.01}, 1, 20, []string{api.Cosine}
	return must(plan.New([]plan.Data{{Set: must(dataset.Load("iris", api.ReadOptions{}))}}, g, 1))
}

func onCPU(dir string, policy Policy) Options {
	return Options{SweepOptions: api.SweepOptions{Machine: api.Machine{Device: machine.CPU}, Out: dir}, Policy: policy}
}

// fixedRounds is a policy that has decided beforehand. It keeps what it is shown of the first point.
type fixedRounds struct {
	first  *plan.Point
	rounds [][]Goal
	shown  []*store.Run
}

func (f *fixedRounds) Next(curves Curves) (round Round) {
	if f.shown = append(f.shown, curves(f.first)...); len(f.rounds) > 0 {
		round.Goals, f.rounds = f.rounds[0], f.rounds[1:]
	}
	return round
}

func runsIn(t *testing.T, dir string) (runs []api.Run) {
	stored := must(store.Open(dir))
	defer stored.Close()
	found := must(Report(t.Context(), dir, stored, nil, nil))
	if found.Partial {
		t.Errorf("the folder is partial: %q", found.Notices)
	}
	return found.Studies[0].Runs
}

func TestARunLeftShortIsNoFaultAndIsCarriedOnLater(t *testing.T) {
	dir, straight, p := t.TempDir(), t.TempDir(), twoRates()
	a, b := p.Points()[0], p.Points()[1]
	policy := &fixedRounds{first: a, rounds: [][]Goal{{{a, 5}, {b, 5}}, {{a, 20}}}}
	if must(Run(t.Context(), p, onCPU(dir, policy))).Partial {
		t.Error("the sweep is partial")
	}
	if runs := runsIn(t, dir); runs[0].Status != store.Done || runs[1].Status != study.Short || runs[1].Counts.Epochs != 5 {
		t.Errorf("the runs are %+v", runs)
	}
	if shown := policy.shown; len(shown) != 2 || len(shown[0].State.Holdout) != 6 || shown[1].State.Test != nil || shown[1].Device != "" || shown[1].Seconds != 0 {
		t.Errorf("the policy must see the hold-out curve, and neither the test curve, the device nor the time: %+v", shown)
	}

	var notices []string
	later := onCPU(dir, nil)
	later.Notice = func(line string) { notices = append(notices, line) }
	must(Run(t.Context(), twoRates(), later))
	must(Run(t.Context(), twoRates(), onCPU(straight, nil)))
	if !slices.Contains(notices, "reused 1 finished run from "+dir+", and carrying on 1 more") {
		t.Errorf("the notices are %q", notices)
	}
	want := runsIn(t, straight)
	for i, run := range runsIn(t, dir) {
		if run.Status != store.Done || run.Digest != want[i].Digest {
			t.Errorf("got %+v, want %+v", run, want[i])
		}
	}
}

func TestAnInterruptDuringTheReportIsHeeded(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	options, cause := onCPU(t.TempDir(), nil), errors.New("enough")
	options.Notice = func(line string) {
		if strings.HasPrefix(line, "trained") {
			cancel(cause)
		}
	}
	_, err := Run(ctx, twoRates(), options)
	if _, page := os.Stat(filepath.Join(options.Out, report.PageName)); !errors.Is(err, cause) || page == nil {
		t.Errorf("got %v, and for the page %v; want the interrupt and no page", err, page)
	}
	if runs := runsIn(t, options.Out); len(runs) != 2 {
		t.Errorf("%d runs were saved", len(runs))
	}
}
