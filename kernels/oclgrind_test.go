package kernels

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// A driver is chosen once for each process, so Oclgrind gets a child, which finds its case in this variable.
const caseVariable = "GRADSWEEP_OCLGRIND_CASE"

type simulated struct {
	form      string // if empty, every candidate is tried
	setting   mlp.Setting
	rows      int
	allCurves bool
	old, new  string // a fault to put in
}

var (
	modern = mlp.Setting{Algorithm: api.Adam, Activation: api.ReLU, Loss: api.CrossEntropy, ClassWeight: api.Balanced}

	// Each form has a case whose deltas come at once, and one where they wait for the softmax and the loss.
	simulatedCases = map[string]simulated{
		"online":            {form: "online", setting: mlp.Setting{Batch: 1, Hidden: []int{5, 4}}, rows: 4},
		"online softmax":    {form: "online", setting: mlp.Setting{Batch: 1, Loss: api.CrossEntropy, Metric: api.ByLoss}, rows: 4, allCurves: true},
		"tiled batches":     {form: "tiled", setting: shaped(modern, 7, 5, 4), rows: 17, allCurves: true},
		"tiled blocks":      {form: "tiled", setting: mlp.Setting{Batch: 257, Hidden: []int{5}}, rows: 260},
		"streamed on-line":  {form: "streamed", setting: mlp.Setting{Batch: 1, Hidden: []int{5}}, rows: 4},
		"streamed batches":  {form: "streamed", setting: shaped(modern, 7, 5, 4), rows: 17, allCurves: true},
		"layered on-line":   {form: "layered", setting: mlp.Setting{Batch: 1, Hidden: []int{5}}, rows: 3},
		"layered batches":   {form: "layered", setting: shaped(modern, 7, 20, 4), rows: 17, allCurves: true},
		"layered blocks":    {form: "layered", setting: mlp.Setting{Batch: 257, Hidden: []int{5}}, rows: 260},
		"online regression": {form: "online", setting: mlp.Setting{Batch: 1, Loss: api.MSE, Metric: api.ByLoss}, rows: 4, allCurves: true},
		"tiled regression":  {form: "tiled", setting: mlp.Setting{Batch: 7, Loss: api.MSE, Metric: api.ByLoss}, rows: 17, allCurves: true},
		// These are slow, and need -exhaustive.
		"on-line candidates": {setting: mlp.Setting{Batch: 1, Hidden: []int{5}}, rows: 3, allCurves: true},
		"batch candidates":   {setting: shaped(mlp.Setting{}, 13, 9), rows: 17, allCurves: true},
		"block candidates":   {setting: mlp.Setting{Batch: 257, Hidden: []int{5}}, rows: 260},
		// This one shows that the check can fail.
		"race": {form: "online", setting: mlp.Setting{Batch: 1}, rows: 4, old: "patterns[i & 1]", new: "patterns[0]"},
	}
)

func shaped(s mlp.Setting, batch int, hidden ...int) mlp.Setting {
	s.Batch, s.Hidden = batch, hidden
	return s
}

func TestOclgrindFindsNoRaceOrStrayAccess(t *testing.T) {
	if name := os.Getenv(caseVariable); name != "" {
		simulatedCases[name].train(t)
		return
	}
	environment := append(os.Environ(), cltest.Oclgrind(t)...)
	for name, c := range simulatedCases {
		if c.form == "" && !*exhaustive {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			child := exec.Command(os.Args[0], "-test.run=^TestOclgrindFindsNoRaceOrStrayAccess$")
			child.Env = append([]string{caseVariable + "=" + name}, environment...)
			var complaints strings.Builder
			child.Stderr = &complaints
			output, err := child.Output()
			if c.old != "" {
				if !strings.Contains(complaints.String(), "data race") {
					t.Errorf("Oclgrind missed a race:\n%s%s", output, &complaints)
				}
			} else if err != nil || complaints.Len() > 0 {
				t.Errorf("%v\n%s%.3000s", err, output, &complaints)
			}
		})
	}
}

func (c simulated) train(t *testing.T) {
	if d := cltest.Device(t); d.Platform != "Oclgrind" {
		t.Fatalf("the device is %s", d.Name)
	}
	trial := mlp.SyntheticFor(mlp.Network{3, 3}, c.setting.Loss, mlp.Parts{Train: c.rows, Holdout: 70, Test: 3}, 1)
	c.setting.Rate, c.setting.Algorithm = 0.1, cmp.Or(c.setting.Algorithm, api.Backprop)
	run := mlp.Run{Setting: c.setting, Trial: trial, AllCurves: c.allCurves}
	jobs := []*mlp.Job{{Run: run, Until: 1}, {Run: run, Until: 2}}
	if c.form == "" {
		tryEveryCandidate(t, open(t).builderFor(run), jobs[:1])
		return
	}
	device := openForm(t, c.form)
	device.limits.items = 64 // it interprets one work-item at a time
	tamper(device, c.old, c.new)
	// These share launches, with lessons of different lengths.
	jobs = append(jobs, mlptest.Staggered(t, plain, jobs[0], 1)[3:5]...)
	mlptest.Same(t, mlptest.Trained(t, plain, jobs...), mlptest.Trained(t, device, jobs...))
}
