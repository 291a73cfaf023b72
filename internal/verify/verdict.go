package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// conclude sets Equal and Verdict, and returns the whole.
func (v *verifier) conclude() *api.Verification {
	failures := slices.Clone(v.Faults)
	var sides []string
	for _, r := range v.Runs {
		pair := r.Reference.Device + " and " + r.Other.Device
		if !slices.Contains(sides, pair) {
			sides = append(sides, pair)
		}
		if r.Difference != "" {
			failures = append(failures, fmt.Sprintf("%s disagree on %s: %s", pair, mlp.RunName(r.Dataset, mlp.Setting(r.Setting), r.Trial), r.Difference))
		}
	}
	for _, g := range v.Gradients {
		if !g.Passed {
			failures = append(failures, fmt.Sprintf("the gradient of %v is off by %.2g from the float64 one", g, g.Error))
		}
	}
	switch v.Equal = len(failures) == 0; len(failures) {
	case 0:
		agreement := "gave the same bits and counts"
		if len(v.inexact) > 0 {
			agreement = "agreed"
		}
		v.Verdict = fmt.Sprintf("equal: %s %s in %s", strings.Join(sides, "; "), agreement, english.Count(len(v.Runs), "run"))
		if v.unsampled > 0 {
			v.Verdict += fmt.Sprintf(" (a sample: --all trains the other %d too)", v.unsampled)
		}
	case 1:
		v.Verdict = "different: " + failures[0]
	default:
		v.Verdict = fmt.Sprintf("different: %s (and %d more)", failures[0], len(failures)-1)
	}
	// Runs that agree say nothing of other runs, on a device that its self-test has shown to differ.
	for _, line := range v.inexact {
		v.Verdict += "; " + line + ", so other runs may differ"
	}
	if v.unfinished > 0 {
		v.Verdict += fmt.Sprintf("; the folder is partial, with %s unfinished", english.Count(v.unfinished, "run"))
	}
	if !v.GPUChecked {
		v.Verdict += "; no GPU was checked"
	}
	return &v.Verification
}
