package dataset_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strconv"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// BenchmarkLoad reads a CSV of 20 columns of six-digit numbers and a class. It
// also reports the most heap in use, as a multiple of the float32 data.
func BenchmarkLoad(b *testing.B) {
	const columns = 20
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows, "rows"), func(b *testing.B) {
			path := writeRandomCSV(b, rows, columns)
			peak := watchHeap()
			for b.Loop() {
				if _, err := Load(path, api.ReadOptions{}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(peak())/float64(4*rows*columns), "heap/data")
		})
	}
}

// BenchmarkLoadSparse reads 1,000 LIBSVM rows that each give one of 99,999 features.
func BenchmarkLoadSparse(b *testing.B) {
	text := repeatRows(1000, func(i int) string { return fmt.Sprint(i%2, " 99999:1") })
	for b.Loop() {
		must(loadText(text, api.ReadOptions{}))
	}
}

func writeRandomCSV(b *testing.B, rows, columns int) string {
	path := filepath.Join(b.TempDir(), "random.csv")
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	for column := range columns {
		fmt.Fprintf(w, "x%d,", column)
	}
	w.WriteString("class\n")
	for row := range rows {
		for column := range columns {
			value := mlp.Stream(1).Signed(uint64(row*columns + column))
			w.Write(append(strconv.AppendFloat(w.AvailableBuffer(), float64(value), 'f', 6, 32), ','))
		}
		fmt.Fprintf(w, "c%d\n", row%5)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return path
}

// watchHeap samples the heap, garbage included, until the function it returns is called for the peak.
func watchHeap() func() uint64 {
	result := make(chan uint64)
	go func() {
		var peak uint64
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for {
			metrics.Read(sample)
			peak = max(peak, sample[0].Value.Uint64())
			select {
			case result <- peak:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-result }
}
