package kernels

import (
	"fmt"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// BenchmarkTuning makes the search of bench --tune, one case at a time, for 40 runs on made-up data.
// Speech has a tenth of its rows, since a CPU's driver takes many seconds over an epoch of them all.
func BenchmarkTuning(b *testing.B) {
	for _, task := range []struct {
		name string
		net  mlp.Network
		rows int
	}{{"letter", letter, 20_000}, {"speech", speech, 2_000}} {
		trial := mlp.SyntheticTrial(task.net[0], task.net[2], mlp.Parts{Train: task.rows * 6 / 10, Holdout: task.rows * 4 / 10}, 1)
		for _, batch := range []int{trial.Parts.Train, 100} {
			b.Run(fmt.Sprintf("%s/batch=%d", task.name, batch), func(b *testing.B) {
				device, run := open(b), mlptest.Job(trial, task.net[1:2], batch, 0.001, 1).Run
				for b.Loop() {
					found, err := device.Tune(b.Context(), run, 40)
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(found.FirstSecondsPerEpoch*1e3, "untuned-ms/epoch")
					b.ReportMetric(found.SecondsPerEpoch*1e3, "tuned-ms/epoch")
					b.Logf("%d timed, %d dropped; from %s to %s", found.Timed, found.Dropped, found.FirstVariant, found.Variant)
				}
			})
		}
	}
}
