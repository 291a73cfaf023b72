package api

import (
	"fmt"
	"strings"
)

// Setting is one point of a grid: all that changes a run's bits, apart from
// its trial. What an algorithm has no use for is zero, and an empty word means the study's.
type Setting struct {
	Algorithm   string  `json:"algorithm"`
	Hidden      []int   `json:"hidden"`
	Batch       int     `json:"batch"`      // in rows, from 1 to all the training rows
	Rate        float64 `json:"rate"`       // as the user gave it; training rounds it to float32
	Activation  string  `json:"activation"` // of the hidden units
	Loss        string  `json:"loss"`
	Momentum    float64 `json:"momentum"`
	WeightDecay float64 `json:"weight_decay"`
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

	Nesterov bool `json:"nesterov,omitempty"`
	// Schedule is empty for a constant rate. Otherwise the rate falls over ScheduleEpochs.
	Schedule       string `json:"schedule,omitempty" empty:"constant"`
	ScheduleEpochs int    `json:"schedule_epochs,omitempty"`
	Warmup         int    `json:"warmup,omitempty"` // in epochs
}

// String names the setting in messages, leaving out what is as the study has it.
func (s Setting) String() string {
	var words []string
	say := func(worthSaying bool, format string, value any) {
		if worthSaying {
			words = append(words, fmt.Sprintf(format, value))
		}
	}
	say(s.Algorithm != Backprop, "%s", s.Algorithm)
	say(s.Algorithm != Cascade, "hidden %s", HiddenName(s.Hidden))
	say(true, "batch %d", s.Batch)
	say(s.Rate != 0, "rate %g", s.Rate)
	say(s.Activation == Tanh || s.Activation == ReLU, "%s", s.Activation)
	say(s.Loss == CrossEntropy, "%s", s.Loss)
	say(s.Momentum != 0, "momentum %g", s.Momentum)
	say(s.Nesterov, "%s", "Nesterov")
	say(s.WeightDecay != 0, "weight decay %g", s.WeightDecay)
	say(s.Schedule != "", "%s schedule", s.Schedule)
	say(s.Warmup != 0, "warmup %d", s.Warmup)
	return strings.Join(words, ", ")
}

// HiddenName spells hidden layers as the command line does: "32", "64x32", or "0" for none.
func HiddenName(hidden []int) string {
	if len(hidden) == 0 {
		return "0"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(hidden), "[]"), " ", "x")
}
