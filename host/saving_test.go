package host

import (
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// BenchmarkSaving sets all that a sweep of the study's grid writes, and syncs, beside one core's time to train it.
// Two whole sweeps, one saved and one not, would differ by less than their noise.
func BenchmarkSaving(b *testing.B) {
	for name, trials := range map[string]int{"iris": 10, "vehicle": 1} {
		b.Run(name, func(b *testing.B) {
			grid := StudyGrid()
			grid.Trials = trials
			var training, saving time.Duration
			for b.Loop() {
				s, err := newSweep(named(b, name), grid, SweepOptions{Machine: Machine{Device: cpuDevice, Threads: 1}})
				noError(b, err)
				s.roster.keepWeights = true
				noError(b, s.train(b.Context()))
				training += s.crew.trained
				saving += timeSaving(b, s)
			}
			b.ReportMetric(saving.Seconds()/float64(b.N), "s-saving")
			b.ReportMetric(100*saving.Seconds()/training.Seconds(), "%-of-training")
		})
	}
}

// timeSaving stores a trained sweep's runs as it would have: owed, then finished, with a sync for each second of training.
func timeSaving(b *testing.B, s *sweep) time.Duration {
	t, dir, began := s.tasks[0], b.TempDir(), time.Now()
	stored, err := store.Create(dir, s.grid.protocol())
	noError(b, err)
	noError(b, stored.AddDataset(t.record()))
	owed, finished := s.roster.records(t.points...), s.roster.records(t.points...)
	for _, run := range owed {
		run.State = mlp.State{}
	}
	noError(b, stored.Put(t.data.set.Name, owed...))
	for syncs := 1 + int(s.crew.trained/longestWaitToSave); syncs > 0; syncs-- {
		n := len(finished) / syncs
		noError(b, stored.Put(t.data.set.Name, finished[:n]...))
		finished = finished[n:]
	}
	noError(b, stored.Close())
	return time.Since(began)
}
