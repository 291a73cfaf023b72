package mlp

import (
	"maps"
	"math"
	"slices"
	"testing"
)

func TestStreamIsSplitMix64(t *testing.T) {
	for i, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := Stream(0).At(uint64(i)); got != want {
			t.Errorf("output %d is %#x, want %#x", i, got, want)
		}
	}
}

func TestStreamsDifferBySeedTrialAndPurpose(t *testing.T) {
	seen := map[Stream]bool{}
	for seed := range uint64(10) {
		for trial := range 10 {
			for _, purpose := range []Purpose{ForSplit, ForWeights, ForOrder} {
				seen[NewStream(seed, trial, purpose)] = true
			}
		}
	}
	if len(seen) != 300 {
		t.Errorf("300 streams have %d values", len(seen))
	}
}

// checkUniform fails if chi-squared is over five standard deviations above its mean.
func checkUniform(t *testing.T, what string, tallies []int) {
	t.Helper()
	total, chiSquared := 0, 0.0
	for _, tally := range tallies {
		total += tally
	}
	expected := float64(total) / float64(len(tallies))
	for _, tally := range tallies {
		chiSquared += math.Pow(float64(tally)-expected, 2) / expected
	}
	if freedom := float64(len(tallies) - 1); chiSquared > freedom+5*math.Sqrt(2*freedom) {
		t.Errorf("%s: chi-squared is %.0f over %d cells", what, chiSquared, len(tallies))
	}
}

func TestBelowAndSignedAreUniform(t *testing.T) {
	below, signed := make([]int, 7), make([]int, 20)
	for i := range uint64(20_000) {
		below[Stream(1).Below(i, len(below))]++
		signed[int((float64(Stream(1).Signed(i))+1)*10)]++
	}
	checkUniform(t, "Below", below)
	checkUniform(t, "Signed", signed)
}

func orderOf(stream Stream, epoch, n int) []int {
	order, positions := NewOrder(stream, epoch, n), make([]int, n)
	for i := range positions {
		positions[i] = order.At(i)
	}
	return positions
}

func TestOrderIsAPermutation(t *testing.T) {
	for _, n := range []int{1, 2, 3, 90, 255, 256, 257, 289, 290, 12000, 65537} {
		for epoch := 1; epoch <= 3; epoch++ {
			for i, position := range slices.Sorted(slices.Values(orderOf(1, epoch, n))) {
				if position != i {
					t.Fatalf("epoch %d of %d rows does not have position %d once", epoch, n, min(i, position))
				}
			}
		}
	}
}

func TestFillingAnOrderEqualsAskingForEachPlace(t *testing.T) {
	for _, n := range []int{1, 2, 90, 256, 257, 289, 12000} {
		order, positions := NewOrder(7, 3, n), make([]int32, n)
		order.fill(positions)
		for i, position := range positions {
			if want := order.At(i); int(position) != want {
				t.Fatalf("place %d of %d has position %d, want %d", i, n, position, want)
			}
		}
	}
}

func TestOrderDiffersByEpochAndStream(t *testing.T) {
	const n = 1000
	first := orderOf(1, 1, n)
	for name, other := range map[string][]int{"epoch": orderOf(1, 2, n), "stream": orderOf(2, 1, n)} {
		unmoved := 0
		for i := range first {
			if first[i] == other[i] {
				unmoved++
			}
		}
		if unmoved > 8 { // chance leaves one
			t.Errorf("another %s leaves %d of %d rows in place", name, unmoved, n)
		}
	}
}

func TestOrderPutsAnyRowAnywhere(t *testing.T) {
	for _, n := range []int{2, 5, 17, 90} {
		tallies := make([]int, n*n)
		for epoch := 1; epoch <= 3000; epoch++ {
			for i, position := range orderOf(3, epoch, n) {
				tallies[i*n+position]++
			}
		}
		checkUniform(t, "rows by places", tallies)
	}
}

func TestOrdersOfFourRowsAreEquallyLikely(t *testing.T) {
	seen := map[[4]int]int{}
	for epoch := 1; epoch <= 4800; epoch++ {
		seen[[4]int(orderOf(4, epoch, 4))]++
	}
	if len(seen) != 24 {
		t.Fatalf("saw %d of the 24 orders", len(seen))
	}
	checkUniform(t, "orders", slices.Collect(maps.Values(seen)))
}

// Four Feistel rounds fall short of uniform on pairs: a row follows its
// predecessor in the split about twice an epoch, where chance says once.
func TestAnyRowFollowsAnyOther(t *testing.T) {
	const n, epochs = 256, 1000
	gaps := make([]int, n-1)
	for epoch := 1; epoch <= epochs; epoch++ {
		order := orderOf(5, epoch, n)
		for i := 1; i < n; i++ {
			gaps[(order[i]-order[i-1]+n)%n-1]++
		}
	}
	for i, tally := range gaps {
		most := 1.25
		if i == 0 {
			most = 2.25
		}
		if share := float64(tally) / epochs; share < 0.75 || share > most {
			t.Errorf("neighbours lie %d apart %.2f times an epoch", i+1, share)
		}
	}
}
