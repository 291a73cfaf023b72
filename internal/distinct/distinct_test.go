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
		for i := range 2 * n {
			c.Add(xxhash.Sum64String(fmt.Sprint(i % n)))
		}
		tolerance := 0.03 * float64(n) * float64(min(c.mask, 1))
		if math.Abs(float64(c.Count()-n)) > tolerance || len(c.hashes) > mostHashes {
			t.Errorf("of %d values it counts %d with %d hashes", n, c.Count(), len(c.hashes))
		}
	}
}
