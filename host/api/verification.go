package api

import (
	"cmp"
	"fmt"
	"strings"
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

// String names the run, and gives the difference if there is one.
func (r RunCheck) String() string {
	return fmt.Sprintf("%q, %v, trial %d: %s", r.Dataset, r.Setting, r.Trial, cmp.Or(r.Difference, "equal"))
}

// String names the kind of network, as in "16-32-26 (sigmoid, squared)".
func (g GradientCheck) String() string {
	return fmt.Sprintf("%s (%s, %s)", strings.ReplaceAll(HiddenName(g.Network), "x", "-"), g.Activation, g.Loss)
}
