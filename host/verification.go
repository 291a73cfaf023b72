package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Verification is the outcome of a cross-check. Its JSON is what the command prints.
type Verification struct {
	// Equal says that every check held.
	Equal bool `json:"equal"`
	// GPUChecked says that one side of some comparison ran on a GPU.
	GPUChecked bool `json:"gpu_checked"`
	// Verdict names both sides, and the first difference if there is one.
	Verdict   string          `json:"verdict"`
	Runs      []RunCheck      `json:"runs"`
	Gradients []GradientCheck `json:"gradients"`
	// Unchecked names the runs that have no second trainer.
	Unchecked []string `json:"unchecked"`
	// Faults lists what is wrong with a store in itself.
	Faults []string `json:"faults"`

	// unsampled counts the stored runs that could have been trained again, and were not.
	unsampled int
}

// RunCheck is one run, trained twice.
type RunCheck struct {
	Dataset string `json:"dataset"`
	Setting
	Trial int `json:"trial"`
	// Reference is the CPU's result or the stored one, and Other that of the trainer being checked.
	Reference  Outcome `json:"reference"`
	Other      Outcome `json:"other"`
	ClosedForm Counts  `json:"closed_form"`
	Equal      bool    `json:"equal"`
	// Difference gives the first epoch at which the two part, and the layer, score or count.
	Difference string `json:"difference,omitempty"`
}

// Outcome is what one trainer made of a run.
type Outcome struct {
	Device    string `json:"device"`
	Digest    string `json:"digest"`
	BestEpoch int    `json:"best_epoch"`
	Counts    Counts `json:"counts"`
	// Seconds is wall time. If Packed, other runs shared it.
	Seconds float64 `json:"seconds"`
	Packed  bool    `json:"packed"`
}

// GradientCheck holds the CPU's gradient against an independent one in float64.
type GradientCheck struct {
	// Network gives the widths of all layers, from the inputs to the classes.
	Network    []int  `json:"network"`
	Activation string `json:"activation"`
	Loss       string `json:"loss"`
	// Error is the largest relative error in any layer.
	Error     float64 `json:"error"`
	Tolerance float64 `json:"tolerance"`
	Passed    bool    `json:"passed"`
}

func newVerification() *Verification {
	return &Verification{Runs: []RunCheck{}, Gradients: []GradientCheck{}, Unchecked: []string{}, Faults: []string{}}
}

func runName(dataset string, s mlp.Setting, trial int) string {
	return fmt.Sprintf("%q, %v, trial %d", dataset, s, trial)
}

// conclude sets Equal and Verdict.
func (v *Verification) conclude() {
	failures := slices.Clone(v.Faults)
	var sides []string
	for _, r := range v.Runs {
		pair := r.Reference.Device + " and " + r.Other.Device
		if !slices.Contains(sides, pair) {
			sides = append(sides, pair)
		}
		if !r.Equal {
			failures = append(failures, fmt.Sprintf("%s disagree on %s: %s", pair, runName(r.Dataset, mlp.Setting(r.Setting), r.Trial), r.Difference))
		}
	}
	for _, g := range v.Gradients {
		if !g.Passed {
			failures = append(failures, fmt.Sprintf("the gradient of %v (%s, %s) is off by %.2g from the float64 one", mlp.Network(g.Network), g.Activation, g.Loss, g.Error))
		}
	}
	switch v.Equal = len(failures) == 0; len(failures) {
	case 0:
		v.Verdict = fmt.Sprintf("equal: %s gave the same bits and counts in %s", strings.Join(sides, "; "), counted(len(v.Runs), "run"))
		if v.unsampled > 0 {
			v.Verdict += fmt.Sprintf(" (a sample: --all trains the other %d too)", v.unsampled)
		}
	case 1:
		v.Verdict = "different: " + failures[0]
	default:
		v.Verdict = fmt.Sprintf("different: %s (and %d more)", failures[0], len(failures)-1)
	}
	if !v.GPUChecked {
		v.Verdict += "; no GPU was checked"
	}
}
