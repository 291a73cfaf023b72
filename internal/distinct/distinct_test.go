package distinct

import (
	"fmt"
	"math"
	"testing"

	"github.com/cespare/xxhash/v2"
)

func TestCounter(t *testing.T) {
	for _, n := range []int{0, 100, mostHashes, 300_000} {
		var c Counter
		overlap := 0
		for i := range 2 * n {
			c.Add(xxhash.Sum64String(fmt.Sprint(i % n)))
		}
		for i := range n {
			overlap += c.Weight(xxhash.Sum64String(fmt.Sprint(n/2 + i)))
		}
		tolerance := 0.03 * float64(n) * float64(min(c.mask, 1))
		if math.Abs(float64(c.Count()-n)) > tolerance || math.Abs(float64(overlap-n/2)) > tolerance || len(c.hashes) > mostHashes {
			t.Errorf("of %d values it counts %d with %d hashes, and an overlap of %d", n, c.Count(), len(c.hashes), overlap)
		}
	}
}
