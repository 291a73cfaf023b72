package cpuref

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// These networks have layers of 128 and more, from which every instruction set can leave out ReLU's zeros.

// checkSparseEqualsPlain trains a job with every set, both keeping and leaving out zeros, whichever this processor prefers.
func checkSparseEqualsPlain(t mlptest.T, job *mlp.Job) *mlp.Job {
	t.Helper()
	want := mlptest.Trained(t, NewPlain(1), job)
	for _, supported := range supportedSets() {
		set := *supported
		for _, set.SparsePercent = range []int{0, 70} {
			mlptest.Same(t, want, mlptest.Trained(t, newTrainer(1, &set), job))
		}
	}
	return want[0]
}

func reluJob(net mlp.Network, rows, batch int, seed uint64) *mlp.Job {
	top := len(net) - 1
	job := mlptest.Job(mlp.SyntheticTrial(net[0], net[top], mlp.Parts{Train: rows, Holdout: 3}, seed), net[1:top], batch, 0.01, 1)
	job.Algorithm, job.Activation, job.Loss = api.Adam, api.ReLU, api.CrossEntropy
	return job
}

func TestLeavingOutZerosKeepsTheBits(t *testing.T) {
	needVectorCode(t)
	rapid.Check(t, func(t *rapid.T) {
		net := oneOf(t, "network", mlp.Network{131, 5, 2}, mlp.Network{2, 35, 130, 2}, mlp.Network{2, 129, 7, 2}, mlp.Network{2, 6, 128})
		job := reluJob(net, oneOf(t, "rows", 27, 70), oneOf(t, "batch", 1, 8, 25, 40, 70), rapid.Uint64().Draw(t, "seed"))
		if rapid.Bool().Draw(t, "other options") {
			drawOptions(t, job)
			job.Activation = api.ReLU
		}
		job.Rate, job.InitRange = oneOf(t, "rate", 0.01, 1e-40, 1e20, 3e38), oneOf(t, "initial range", 0, 1e-23, 1e-44, 1e13, 3e38)
		checkSparseEqualsPlain(t, job)
	})
}

func TestLeavingOutZerosKeepsTheBitsOverSeveralBlocks(t *testing.T) {
	needVectorCode(t)
	checkSparseEqualsPlain(t, reluJob(mlp.Network{260, 70, 3}, mlp.Block+9, 0, 1))
	checkSparseEqualsPlain(t, reluJob(mlp.Network{2, 20, 260, 3}, mlp.Block+9, 0, 1))
}

// Zero times infinity is NaN, so such a term may not be left out.
func TestZerosAreKeptBesideInfinity(t *testing.T) {
	needVectorCode(t)
	net := mlp.Network{128, 8, 128, 2}
	layers := net.Layers()
	for name, spoil := range map[string]func(job *mlp.Job){
		"input": func(job *mlp.Job) { job.Trial.Data.Row(int(job.Trial.Rows[0]))[0] = infinity },
		"weight": func(job *mlp.Job) {
			for unit := range layers[1].Out / 2 {
				job.Weights[layers[1].Weight(unit, 0)] = infinity
			}
		},
		"delta": func(job *mlp.Job) {
			job.Weights[layers[1].Bias(0)] = 0x1p-120 // unit 0 stays just above zero, and gets the blame for both outputs
			clear(job.Weights[layers[1].Weight(0, 0):][:layers[1].In])
			job.Weights[layers[2].Weight(0, 0)], job.Weights[layers[2].Weight(1, 0)] = 3e38, -3e38
		},
	} {
		t.Run(name, func(t *testing.T) {
			job := reluJob(net, 32, 32, 1)
			job.Begin()
			job.State = mlp.State{Weights: job.Weights}
			job.Weights[layers[0].Bias(0)] = -1e30 // unit 0 is always zero
			spoil(job)
			if !checkSparseEqualsPlain(t, job).Diverged {
				t.Error("the run did not diverge")
			}
		})
	}
}
