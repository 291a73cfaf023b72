package api

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Setting is one point of a grid: all that changes a run's bits, apart from
// its trial. What an algorithm has no use for is zero, and an empty word means the study's.
// A field's JSON name is the SingleFlag of its [Parameter], with _ for -.
type Setting struct {
	Algorithm   string  `json:"algorithm"`
	Hidden      []int   `json:"hidden"`
	Batch       int     `json:"batch"`                 // in rows, from 1 to all the training rows
	Rate        float64 `json:"rate" label:"rate %v"`  // as the user gave it; training rounds it to float32
	Activation  string  `json:"activation" label:"%v"` // of the hidden units
	Loss        string  `json:"loss" label:"%v"`
	Momentum    float64 `json:"momentum" label:"momentum %v"`
	WeightDecay float64 `json:"weight_decay" label:"weight decay %v"`
	Gradient    string  `json:"gradient"`
	ClassWeight string  `json:"class_weight"`
	Metric      string  `json:"metric"`
	Patience    int     `json:"patience"`
	InitRange   float64 `json:"init_range"` // 0 means 1/sqrt(fan-in)

	// For cascade-correlation.
	Pool      int `json:"pool"`
	MaxHidden int `json:"max_hidden"`

	// For the growing training set.
	StageEpochs int `json:"stage_epochs"`
	MaxPatterns int `json:"max_patterns"`
	Passes      int `json:"passes"`

	// Records of store format 1 may lack the rest. They are left out of JSON when zero, so that a run's key stays the same.

	Nesterov bool `json:"nesterov,omitempty" label:"Nesterov"`
	// Schedule is empty for a constant rate. Otherwise the rate falls over ScheduleEpochs.
	Schedule       string `json:"schedule,omitempty" empty:"constant" label:"%v schedule"`
	ScheduleEpochs int    `json:"schedule_epochs,omitempty"`
	Warmup         int    `json:"warmup,omitempty" label:"warmup %v"` // in epochs
	// TieBreak is [ByLoss] if, among epochs of equal hold-out score, the best is that of least hold-out loss. Empty, it is the first.
	TieBreak string `json:"tie_break,omitempty" empty:"first" column:"omitempty"`
	// WithinEpochs scores the run after numbers of updates that grow by about a tenth, as well as after every epoch,
	// on a sample of the hold-out rows and on no test rows. It changes no weight. A search sets it, and it has no parameter.
	WithinEpochs bool `json:"within_epochs,omitempty" column:"omitempty"`
}

// String names the setting in messages, by its network, its batch size and the fields that have a label tag.
// It leaves out what is zero or as the study has it.
func (s Setting) String() string {
	var words []string
	if s.Algorithm != Backprop {
		words = append(words, s.Algorithm)
	}
	if s.Algorithm != Cascade {
		words = append(words, "hidden "+HiddenName(s.Hidden))
	}
	words = append(words, fmt.Sprint("batch ", s.Batch))
	for field, value := range reflect.ValueOf(s).Fields() {
		label, labelled := field.Tag.Lookup("label")
		if labelled && !value.IsZero() && !slices.Contains([]any{Sigmoid, Squared, MSE}, value.Interface()) {
			words = append(words, strings.Replace(label, "%v", fmt.Sprint(value), 1))
		}
	}
	return strings.Join(words, ", ")
}

// HiddenName spells hidden layers as the command line does: "32", "64x32", or "0" for none.
func HiddenName(hidden []int) string {
	if len(hidden) == 0 {
		return "0"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(hidden), "[]"), " ", "x")
}
