package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/cltest"
)

func TestFiguresFollowFromTheCounts(t *testing.T) {
	iris, err := host.Load("iris", host.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, device := range []string{"cpu", "0"} {
		t.Run(device, func(t *testing.T) {
			if device != "cpu" {
				cltest.Device(t)
			}
			heard := 0
			results, err := Run(t.Context(), Options{
				Device: device, Threads: 2, Time: time.Millisecond, Data: []*host.Data{iris}, Hidden: []int{32}, Measured: func(Case) { heard++ },
			})
			if err != nil {
				t.Fatal(err)
			}
			if len(results.Cases) < 4 || heard != len(results.Cases) || len(results.Peaks) != 1 || results.Peaks[0].FMAPerSecond <= 0 {
				t.Fatalf("%d cases were heard of, and the results are %+v", heard, results)
			}
			for _, c := range results.Cases {
				const weights, rows = 259, 90
				if got, want := c.CrossingsPerSecond*c.SecondsPerEpoch, float64(2*weights*rows*c.Runs); math.Abs(got/want-1) > 1e-9 {
					t.Errorf("%+v makes %g crossings in an epoch, not %g", c, got, want)
				}
			}
		})
	}
}

func TestTheDefaultNetworkHasItsOwnCases(t *testing.T) {
	data, err := madeUp("made-up", 500, 3, 2)
	if err != nil {
		t.Fatal(err)
	}
	results, err := Run(t.Context(), Options{Device: "cpu", Time: time.Millisecond, Data: []*host.Data{data}, Hidden: []int{4}, Adam: true, Measured: func(Case) {}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range results.Cases {
		got = append(got, fmt.Sprint(c.Algorithm, " ", c.Batch))
	}
	if want := []string{"adam 1", "adam 16", "adam 256", "adam 300"}; !slices.Equal(got, want) {
		t.Errorf("the cases are %q, want %q", got, want)
	}
}

func TestAnUnknownDeviceIsRefused(t *testing.T) {
	if _, err := Run(t.Context(), Options{Device: "abacus"}); !errors.Is(err, host.ErrBadInput) {
		t.Errorf("the error is %v", err)
	}
}

// A variant is tuned on a stand-in, and remembered by its shape.
func TestTheStandInHasTheShapeOfTheSweep(t *testing.T) {
	iris, err := host.Load("iris", host.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	run, err := standIn(t.Context(), task{data: iris, hidden: []int{7, 5}}, load{runs: 40, batch: host.FullBatch})
	if err != nil {
		t.Fatal(err)
	}
	if parts := run.Trial.Parts; run.Network().String() != "4-7-5-3" || run.Batch != 90 || parts.Train != 90 || parts.Rows() != 150 {
		t.Errorf("it is %v, %v, on %+v", run.Network(), run, parts)
	}
}

func TestAnInterruptKeepsTheCasesSoFar(t *testing.T) {
	iris, err := host.Load("iris", host.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	results, err := Run(ctx, Options{Device: "cpu", Time: time.Millisecond, Data: []*host.Data{iris}, Measured: func(Case) { cancel() }})
	if !errors.Is(err, context.Canceled) || len(results.Cases) != 1 {
		t.Errorf("the results are %+v, and the error %v", results, err)
	}
}

func BenchmarkPeak(b *testing.B) {
	for _, loop := range peakLoops() {
		b.Run(loop.name, func(b *testing.B) {
			best := 0.0
			for b.Loop() {
				best = max(best, loop.peak(0))
			}
			b.ReportMetric(best/1e9, "Gmultiply-adds/s")
		})
	}
}
