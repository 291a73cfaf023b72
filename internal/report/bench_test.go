package report

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

// BenchmarkFullStudy reports on a store of 26 data sets with 80 made-up runs of full length each.
func BenchmarkFullStudy(b *testing.B) {
	dir := b.TempDir()
	stored, err := store.Create(dir, madeUp{}.Protocol())
	if err != nil {
		b.Fatal(err)
	}
	defer stored.Close()
	for i := range 26 {
		d := studytest.Set
		d.Name = fmt.Sprint("set-", i)
		if err := stored.AddDataset(d); err != nil {
			b.Fatal(err)
		}
		if err := stored.Put(d.Name, protocolRuns(i)...); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if _, err := writeAll(dir, stored, study.Options{}); err != nil {
			b.Fatal(err)
		}
	}
	page, err := os.Stat(filepath.Join(dir, PageName))
	if err != nil {
		b.Fatal(err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(page.Size())/1e6, "MB-page")
	b.ReportMetric(float64(memory.Sys)/1e6, "MB-memory")
}

func protocolRuns(set int) []*store.Run {
	var runs []*store.Run
	for rate, epochs := range map[float64]int{0.1: 1000, 0.01: 1000, 0.001: 5000, 0.0001: 10_000} {
		for batch, lag := range map[int]float64{1: 1, full: float64(1 + set)} {
			for trial := range 10 {
				seed := uint64(set*1_000_000 + batch*100 + trial)
				runs = append(runs, run(batch, rate, trial, studytest.Learning(epochs, 0.1*lag/rate, 8, seed)...))
			}
		}
	}
	return runs
}
