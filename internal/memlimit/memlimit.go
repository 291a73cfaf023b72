// Package memlimit finds how much more memory the process may take.
package memlimit

import (
	"math"

	cgroup "github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// Limit is the room that one limit leaves.
type Limit struct {
	Bytes uint64
	// Source names the limit in a message.
	Source string
}

// Tightest returns the least of the machine's memory, the control group's limit and the limits of ulimit.
func Tightest() Limit {
	used := usage()
	inGroup, _ := cgroup.FromCgroup() // 0 where there is none
	return tightest(append(processLimits(used),
		limit{memory.TotalMemory(), used.resident, "this machine"},
		limit{inGroup, used.resident, "the limit of this job or container"}))
}

// Check refuses work that needs more bytes than the process may take. work begins the message, as in "training 8 runs".
func Check(need float64, work, remedy string) error {
	limit := Tightest()
	if need <= float64(limit.Bytes) {
		return nil
	}
	return badinput.New("%s needs about %.2f GB of memory, and %s leaves %.2f GB: %s", work, need/1e9, limit.Source, float64(limit.Bytes)/1e9, remedy)
}

// limit is unknown if its total is 0.
type limit struct {
	total, used uint64
	source      string
}

// sizes are in bytes, and 0 where the system does not give them.
type sizes struct{ addresses, resident, data uint64 }

func tightest(limits []limit) Limit {
	least := Limit{math.MaxUint64, "this machine"}
	for _, l := range limits {
		if left := l.total - min(l.total, l.used); l.total > 0 && left < least.Bytes {
			least = Limit{left, l.source}
		}
	}
	return least
}
