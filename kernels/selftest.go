package kernels

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// probes are the cases of the probe kernel. The first goes through fma, and the others through a*b + c.
var probes = []struct {
	a, b, c float32
	want    uint32
	fault   string
}{
	{1 + 0x1p-12, 1 + 0x1p-12, 0x1p-60, 0x3f801001, "its fma rounds twice"},
	{1 + 0x1p-12, 1 + 0x1p-12, -1, 0x3a000000, "it fuses a product with a sum unasked"},
	{0x1p-100, 0x1p-40, 0x1p-149, 0x00000201, "it flushes subnormal numbers to zero"},
}

// closeEnough is how far a weight may lie from the CPU's, as a share of the
// way that training moved the weights, before the device counts as broken.
const closeEnough = 0.01

// selfTest trains a few made-up patterns on the kernels just built, and on the
// CPU. It returns why their bits differ, which is empty if they do not, and an
// error if they are not even close.
func (t *Trainer) selfTest(ctx context.Context, p plan, programs []builtProgram, like mlp.Setting) (inexact string, err error) {
	starts, ours, theirs := selfTestJobs(p.shape, like), selfTestJobs(p.shape, like), selfTestJobs(p.shape, like)
	if err := t.options.Reference.Advance(ctx, theirs, mlp.Unobserved{}); err != nil {
		return "", err
	}
	p.shape = shapeOf(ours[0].Run)
	var faults []string
	for left := ours; len(left) > 0; {
		w, err := nextWave(p, left, t.room)
		if err != nil {
			return "", err
		}
		err = t.onDevice(ctx, w, programs, func() error {
			faults = w.probe()
			return w.run(ctx, mlp.Unobserved{})
		})
		if err != nil {
			return "", fmt.Errorf("self-test: %w", err)
		}
		left = left[len(w.jobs):]
	}
	for i, job := range ours {
		difference := mlp.Difference(p.net, &job.State, &theirs[i].State)
		if difference == "" {
			continue
		}
		if !nearlyEqual(job, theirs[i], starts[i].Weights) {
			return "", errors.New("it failed its self-test: against the CPU, " + difference)
		}
		if len(faults) == 0 {
			faults = []string{"against the CPU, " + difference}
		}
	}
	return strings.Join(faults, ", and "), nil
}

// selfTestJobs returns an ordinary run, and one whose weights and steps are subnormal.
// Their batches are no larger than it takes to pass through every part of the kernels.
func selfTestJobs(s shape, like mlp.Setting) []*mlp.Job {
	const shortBatch, leastPatterns = 3, 12 // with fewer steps, another rounding can go unseen
	like.Batch = min(s.batch, mlp.Block+shortBatch)
	like.Rate, like.InitRange, like.Patience, like.Metric = 0.03, 0, 0, mlp.Accuracy
	classes := s.net[len(s.net)-1]
	trial := mlp.SyntheticTrial(s.net[0], classes, mlp.Parts{Train: max(like.Batch, leastPatterns) + shortBatch, Holdout: 40, Test: 30}, 1)
	ordinary, tiny := &mlp.Job{Run: mlp.Run{Setting: like, Trial: trial}, Until: 1}, &mlp.Job{Run: mlp.Run{Setting: like, Trial: trial}, Until: 1}
	tiny.Rate, tiny.InitRange = 0x1p-135, 0x1p-130
	ordinary.Begin()
	tiny.Begin()
	// A score of 0 would hide a broken scorer, so half the rows get the last class, and the network leans to it.
	for row := 0; row < len(trial.Data.Labels); row += 2 {
		trial.Data.Labels[row] = int32(classes - 1)
	}
	ordinary.Weights[len(ordinary.Weights)-1] = 1
	return []*mlp.Job{ordinary, tiny}
}

func (w *wave) probe() (faults []string) {
	cases := make([]float32, 0, 3*len(probes))
	for _, p := range probes {
		cases = append(cases, p.a, p.b, p.c)
	}
	// The journal is free until the wave runs.
	write(w, w.journal, 0, cases)
	if w.err == nil {
		w.err = w.queue.Launch(w.kernels["probe"].Kernel, [2]int{1, len(probes)}, 1, w.journal)
	}
	read(w, w.journal, 0, cases)
	for i, p := range probes {
		if math.Float32bits(cases[3*i]) != p.want {
			faults = append(faults, p.fault)
		}
	}
	return faults
}

// nearlyEqual allows rounding to differ, and so a close call or two in a score, but nothing that is counted.
func nearlyEqual(ours, theirs *mlp.Job, start []float32) bool {
	const closeCalls = 2
	if ours.Counts() != theirs.Counts() {
		return false
	}
	if ours.InitRange != 0 { // the subnormal run: on a device that flushes, nothing else of it is left
		return true
	}
	for epoch := range ours.Holdout {
		holdout, test := ours.Holdout[epoch]-theirs.Holdout[epoch], ours.Test[epoch]-theirs.Test[epoch]
		if max(holdout, -holdout, test, -test) > closeCalls {
			return false
		}
	}
	var apart, moved float64
	for i := range start {
		apart += math.Abs(float64(ours.Weights[i] - theirs.Weights[i]))
		moved += math.Abs(float64(theirs.Weights[i] - start[i]))
	}
	return apart <= closeEnough*moved
}
