package cpuref

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// setVariable names the widest instruction set that may be used.
const setVariable = "GRADSWEEP_INSTRUCTION_SET"

const plainName = "plain"

// InstructionSet names the vector instructions that New uses: "avx512", "avx2", "neon" or "plain".
// Unless the notice is empty, it tells the user why they are not those that were expected.
func InstructionSet() (name, notice string) { return chosenSet().name(), chosenSet().notice }

// Vectorised reports whether New uses vector code on this processor, and so differs from NewPlain.
func Vectorised() bool { return chosenSet().Set != nil }

// choice is an instruction set, or nil for the plain loops.
type choice struct {
	*simd.Set
	notice string
}

func (c choice) name() string {
	if c.Set == nil {
		return plainName
	}
	return c.Name
}

var chosenSet = sync.OnceValue(func() choice { return chooseSet(simd.Sets, os.Getenv(setVariable)) })

// chooseSet takes the first set, from the one named on, that the processor has and that gives the plain bits.
func chooseSet(sets []*simd.Set, widest string) (c choice) {
	var names, troubles []string
	for _, set := range sets {
		names = append(names, set.Name)
	}
	names = append(names, plainName)
	if i := slices.Index(names, widest); i >= 0 {
		sets = sets[i:]
	} else if widest != "" {
		troubles = append(troubles, fmt.Sprintf("%s=%q is ignored: on this kind of processor, set it to %s",
			setVariable, widest, strings.Join(names, " or ")))
	}
	for _, set := range sets {
		if !set.Supported {
			continue
		}
		difference := differenceFromPlain(set)
		if difference == "" {
			c.Set = set
			break
		}
		troubles = append(troubles, fmt.Sprintf(
			"the %s code failed its start-up check against the plain trainer (%s), which is a fault to report with the processor's name",
			set.Name, difference))
	}
	if troubles != nil {
		c.notice = fmt.Sprintf("%s; the CPU trains with the %s code", strings.Join(troubles, "; "), c.name())
	}
	return c
}

// checkedSettings use every routine between them. The two that are alike share a core.
var checkedSettings = []mlp.Setting{
	{Algorithm: api.Backprop, Batch: 1},
	{Algorithm: api.Backprop, Batch: 1, InitRange: 2, Metric: api.ByLoss},
	{Algorithm: api.Backprop, Batch: 1, Activation: api.Tanh, Loss: api.CrossEntropy, ClassWeight: api.Balanced},
	{Algorithm: api.Backprop, Batch: 1, Activation: api.ReLU},
	{Algorithm: api.Backprop, Batch: 4, Momentum: 0.9, Activation: api.Tanh},
	{Algorithm: api.Backprop, Batch: 4, Momentum: 0.9, Nesterov: true},
	{Algorithm: api.Adam, Batch: 4, Activation: api.ReLU, Loss: api.CrossEntropy, Metric: api.ByLoss},
	{Algorithm: api.Adam, Batch: 8, Activation: api.ReLU, Hidden: []int{7, 128}}, // it leaves out zeros
	{Algorithm: api.AdamW, Batch: 1, WeightDecay: 0.1},
	{Algorithm: api.Quickprop, Batch: 4},
	{Algorithm: api.Rprop, Batch: 4},
	{Algorithm: api.Backprop, Batch: mlp.Block + 1},
}

// differenceFromPlain trains some tiny runs both ways. It is empty if they agree.
func differenceFromPlain(set *simd.Set) string {
	var jobs [2][]*mlp.Job
	for side, set := range []*simd.Set{set, nil} {
		for _, s := range checkedSettings {
			inputs := 5
			if s.Rate = 0.1; s.Batch > mlp.Block { // it has many rows, so it gets few weights
				inputs = 1
			} else if s.Hidden == nil {
				s.Hidden = []int{19}
			}
			trial := mlp.SyntheticTrial(inputs, 3, mlp.Parts{Train: max(7, s.Batch), Holdout: 5}, 1)
			if s.Algorithm == api.AdamW { // one run has limits on its inputs
				trial.Low, trial.High = slices.Repeat([]float32{-0.1}, inputs), slices.Repeat([]float32{0.1}, inputs)
			}
			jobs[side] = append(jobs[side], &mlp.Job{Run: mlp.Run{Setting: s, Trial: trial, AllCurves: s.Metric == api.ByLoss}, Until: 1})
		}
		if err := newTrainer(1, set).Advance(context.Background(), jobs[side], mlp.Unobserved{}); err != nil {
			return err.Error()
		}
	}
	for i, job := range jobs[0] {
		if difference := mlp.Difference(job.Network(), &job.State, &jobs[1][i].State); difference != "" {
			return fmt.Sprintf("%v: %s", job.Setting, difference)
		}
	}
	return ""
}
