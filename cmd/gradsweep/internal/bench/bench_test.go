package bench

import (
	"errors"
	"math"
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

func TestAnUnknownDeviceIsRefused(t *testing.T) {
	if _, err := Run(t.Context(), Options{Device: "abacus"}); !errors.Is(err, host.ErrBadInput) {
		t.Errorf("the error is %v", err)
	}
}
