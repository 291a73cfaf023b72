package cpuref

import (
	"fmt"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// BenchmarkEpoch times one epoch of one run on one core, shuffling and scoring included.
func BenchmarkEpoch(b *testing.B) {
	for _, shape := range []struct {
		name          string
		net           mlp.Network
		train, scored int
	}{
		{"letter", mlp.Network{16, 32, 26}, 12000, 8000},
		{"iris", mlp.Network{4, 32, 3}, 90, 60},
		{"sonar", mlp.Network{60, 32, 2}, 124, 84},
		{"shuttle", mlp.Network{9, 32, 7}, 34800, 23200},
		{"speech", mlp.Network{130, 200, 30}, 3000, 2000},
		{"digits", mlp.Network{784, 512, 256, 10}, 600, 400},
	} {
		top := len(shape.net) - 1
		parts := mlp.Parts{Train: shape.train, Holdout: shape.scored / 2, Test: shape.scored / 2}
		trial := mlp.SyntheticTrial(shape.net[0], shape.net[top], parts, 1)
		for _, batch := range []int{1, 10, 100, shape.train} {
			if batch > shape.train {
				continue
			}
			b.Run(fmt.Sprintf("%s/batch=%d", shape.name, batch), func(b *testing.B) {
				job := mlptest.Job(trial, shape.net[1:top], batch, 0.0001, b.N)
				counts := mlptest.Trained(b, New(1), job)[0].Counts()
				b.ReportMetric(2*float64(counts.MultiplyAdds+counts.ScoringCrossings)/1e9/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
	}
}

func BenchmarkGrowing(b *testing.B) {
	job := growingJob(mlp.SyntheticTrial(16, 26, mlp.Parts{Train: 12000, Holdout: 4000, Test: 4000}, 1), []int{32}, 1, 200, 2)
	for b.Loop() {
		mlptest.Trained(b, New(1), job)
	}
}

// BenchmarkFewRows is letter's network on so few rows that an emulator can count an epoch's instructions.
func BenchmarkFewRows(b *testing.B) {
	trial := mlp.SyntheticTrial(16, 26, mlp.Parts{Train: 200, Holdout: 67, Test: 66}, 1)
	for _, batch := range []int{1, 100} {
		b.Run(fmt.Sprint("batch=", batch), func(b *testing.B) {
			mlptest.Trained(b, New(1), mlptest.Job(trial, []int{32}, batch, 0.001, b.N))
		})
	}
}
