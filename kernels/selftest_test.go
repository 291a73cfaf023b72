package kernels

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// tampered edits the text of a form's program, to stand in for a faulty compiler.
type tampered struct {
	form
	old, new string
}

func (f tampered) program() program {
	p := f.form.program()
	p.text = strings.ReplaceAll(p.text, f.old, f.new)
	return p
}

// tamper leaves a trainer only its first choices, edited.
func tamper(trainer *Trainer, old, new string) {
	untouched := trainer.listForms
	trainer.listForms = func(ph phase, s shape, runs int, l limits) []form {
		return []form{tampered{untouched(ph, s, runs, l)[0], old, new}}
	}
}

func TestTheSelfTestHasScoresToCompare(t *testing.T) {
	for _, c := range usualPacks {
		like := mlp.Setting{Algorithm: api.Backprop, Hidden: c.net[1 : len(c.net)-1]}
		job := mlptest.Trained(t, vector, selfTestJobs(c.shape(), like)[0])[0]
		if min(job.Holdout[0], job.Test[0], job.Holdout[1], job.Test[1]) < 5 {
			t.Errorf("%s: the curves are %v and %v", c.name(), job.Holdout, job.Test)
		}
	}
}

func TestSelfTest(t *testing.T) {
	for _, c := range []struct {
		name, options, old, new string
		warning, refusal        string
	}{
		{name: "lost subnormals", options: "-cl-denorms-are-zero", warning: "subnormal"},
		{name: "other rounding", old: "fma(x[k], scale, mine[4 * i + k])", new: "x[k] * scale + mine[4 * i + k]", warning: "in layer"},
		{name: "both", options: "-cl-denorms-are-zero", old: "fma(x[k], scale, mine[4 * i + k])", new: "x[k] * scale + mine[4 * i + k]", warning: "an ordinary run differs too"},
		{name: "wrong step", old: "s.rate * me->delta[l]", new: "-s.rate * me->delta[l]", refusal: "failed its self-test"},
		{name: "wrong count", old: "tally.of[UPDATES] += ITEM == 0", new: "tally.of[UPDATES] += ITEM < 2", refusal: "count of updates"},
		{name: "wrong score", old: "if (ITEM < tile.have) judge", new: "if (false) judge", refusal: "rows right"},
		{name: "wrong within epochs", old: "next.position = positionOf(v, from);", new: "next.position = positionOf(v, from) * !v.first;", refusal: "failed its self-test"},
		{name: "failed build", old: "FOR_LAYERS_DOWN", new: "SIDEWAYS", refusal: "CL_BUILD_PROGRAM_FAILURE"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			device, warnings := open(t), ""
			device.options.Warn = func(reason string) { warnings += reason }
			device.buildOptions += " " + c.options
			tamper(device, c.old, c.new)
			job := mlptest.Job(mlp.SyntheticTrial(5, 2, mlp.Parts{Train: 20, Holdout: 5}, 1), []int{33}, 1, 0.1, 2)
			err := device.Advance(t.Context(), []*mlp.Job{job}, mlp.Unobserved{})
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) || job.Epoch() >= 0 {
					t.Errorf("the run is at epoch %d, and the error is %v", job.Epoch(), err)
				}
				if c.name == "failed build" && !strings.Contains(fmt.Sprint(err), "SIDEWAYS") {
					t.Errorf("the compiler's log is not in %q", err)
				}
			} else if err != nil || !job.Finished() || !job.Inexact || !strings.Contains(warnings, c.warning) {
				t.Errorf("inexact is %t, the warning %q and the error %v", job.Inexact, warnings, err)
			}
		})
	}
}
