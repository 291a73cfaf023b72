package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Findings are what a cross-check found. host.Verification documents the fields of these types.
type Findings struct {
	Equal, GPUChecked bool
	Verdict           string
	Runs              []RunCheck
	Gradients         []GradientCheck
	Unchecked, Faults []string

	// unsampled counts the stored runs that could have been trained again, and were not.
	unsampled int
	// unfinished counts the stored runs that fall short of their plans.
	unfinished int
	// inexact has a line for each device whose self-test came close to the CPU, but not equal.
	inexact []string
}

// RunCheck is one run, trained twice.
type RunCheck struct {
	Dataset string
	mlp.Setting
	Trial            int
	Reference, Other Outcome
	ClosedForm       mlp.Counts
	Difference       string
}

// Outcome is what one trainer made of a run.
type Outcome struct {
	Device, Digest string
	BestEpoch      int
	Counts         mlp.Counts
	Seconds        float64
	Packed         bool
}

// GradientCheck compares the CPU's gradient with an independent one in float64.
type GradientCheck struct {
	Network          []int
	Activation, Loss string
	Error, Tolerance float64
	Passed           bool
}

// conclude sets Equal and Verdict.
func (f *Findings) conclude() {
	failures := slices.Clone(f.Faults)
	var sides []string
	for _, r := range f.Runs {
		pair := r.Reference.Device + " and " + r.Other.Device
		if !slices.Contains(sides, pair) {
			sides = append(sides, pair)
		}
		if r.Difference != "" {
			failures = append(failures, fmt.Sprintf("%s disagree on %s: %s", pair, mlp.RunName(r.Dataset, r.Setting, r.Trial), r.Difference))
		}
	}
	for _, g := range f.Gradients {
		if !g.Passed {
			failures = append(failures, fmt.Sprintf("the gradient of %v (%s, %s) is off by %.2g from the float64 one", mlp.Network(g.Network), g.Activation, g.Loss, g.Error))
		}
	}
	switch f.Equal = len(failures) == 0; len(failures) {
	case 0:
		agreement := "gave the same bits and counts"
		if len(f.inexact) > 0 {
			agreement = "agreed"
		}
		f.Verdict = fmt.Sprintf("equal: %s %s in %s", strings.Join(sides, "; "), agreement, english.Count(len(f.Runs), "run"))
		if f.unsampled > 0 {
			f.Verdict += fmt.Sprintf(" (a sample: --all trains the other %d too)", f.unsampled)
		}
	case 1:
		f.Verdict = "different: " + failures[0]
	default:
		f.Verdict = fmt.Sprintf("different: %s (and %d more)", failures[0], len(failures)-1)
	}
	// Runs that agree say nothing of other runs, on a device that its self-test has shown to differ.
	for _, line := range f.inexact {
		f.Verdict += "; " + line + ", so other runs may differ"
	}
	if f.unfinished > 0 {
		f.Verdict += fmt.Sprintf("; the folder is partial, with %s unfinished", english.Count(f.unfinished, "run"))
	}
	if !f.GPUChecked {
		f.Verdict += "; no GPU was checked"
	}
}
