package cpuref

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

var timedTable = flag.String("table", "letter", "the data for BenchmarkDefaultNetwork, with 8,192 rows or more")

// BenchmarkDefaultNetwork times training alone, on real rows, since they decide how many units are zero.
// It gives the tenth percentile of short stretches in the thread's CPU time, which holds on a busy machine too.
func BenchmarkDefaultNetwork(b *testing.B) {
	set, err := dataset.Load(*timedTable, api.ReadOptions{})
	if err != nil {
		b.Fatal(err)
	}
	trial := standardised(set.Data)
	for _, batch := range []int{1, 16, 256, 4096} {
		b.Run(fmt.Sprint("batch=", batch), func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			job := mlptest.Job(trial, []int{128, 128}, batch, 0.001, 1)
			job.Algorithm, job.Activation, job.Loss, job.Gradient = api.Adam, api.ReLU, api.CrossEntropy, api.Mean
			job.Begin()
			l, order := newLearner(chosenSet().Set, job.Run, &job.State), job.Positions(job.Lesson(1, trial.Parts), nil)
			stretch := min(4096, 64*batch)
			var counts mlp.Counts
			var times []int64
			for b.Loop() {
				rows, began := order[len(times)%(len(order)/stretch)*stretch:][:stretch], threadNanoseconds(b)
				if err := l.Train(b.Context(), rows, job.RateAt(1), &counts); err != nil {
					b.Fatal(err)
				}
				times = append(times, threadNanoseconds(b)-began)
			}
			slices.Sort(times)
			perRow := float64(times[len(times)/10]) / float64(stretch)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(perRow, "ns/row")
			b.ReportMetric(float64(counts.MultiplyAdds)/float64(counts.Presentations)/perRow, "Gmultiply-adds/s")
		})
	}
}

func threadNanoseconds(b *testing.B) int64 {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		b.Fatal(err)
	}
	return now.Nano()
}

// standardised trains on all the rows, as standard scores.
func standardised(data *mlp.Data) *mlp.Trial {
	t := &mlp.Trial{Data: data, Seed: 1, Parts: mlp.Parts{Train: len(data.Labels)}}
	for row := range data.Labels {
		t.Rows = append(t.Rows, int32(row))
	}
	column := make([]float32, len(t.Rows))
	for i := range data.Inputs {
		for row := range column {
			column[row] = data.Row(row)[i]
		}
		mean, spread := mlp.MeanAndSpread(column)
		t.Offset, t.Factor = append(t.Offset, float32(mean)), append(t.Factor, float32(1/max(spread, 1e-6)))
	}
	t.Fill = t.Offset
	return t
}
