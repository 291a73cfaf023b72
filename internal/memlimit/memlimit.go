// Package memlimit finds how much more memory the process may take.
package memlimit

import (
	"math"

	cgroup "github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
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
