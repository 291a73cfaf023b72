// Package memlimit finds how much more memory the process may take.
package memlimit

import (
	"cmp"
	"math"
	"slices"

	cgroup "github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// Check refuses work that needs more bytes than the machine's memory, the control group's limit or
// a limit of ulimit leaves. work begins the message, as in "training 8 runs".
func Check(need float64, work, remedy string) error {
	used := usage()
	inGroup, _ := cgroup.FromCgroup() // 0 where there is none
	least := tightest(append(processLimits(used),
		limit{memory.TotalMemory(), used.resident, "this machine"},
		limit{inGroup, used.resident, "the limit of this job or container"}))
	if need <= least.left() {
		return nil
	}
	return badinput.New("%s needs about %.2f GB of memory, and %s leaves %.2f GB: %s", work, need/1e9, least.source, least.left()/1e9, remedy)
}

// limit is unknown if its total is 0.
type limit struct {
	total, used uint64
	source      string // names it in a message
}

func (l limit) left() float64 {
	if l.total == 0 {
		return math.MaxUint64
	}
	return float64(l.total - min(l.total, l.used))
}

// sizes are in bytes, and 0 where the system does not give them.
type sizes struct{ addresses, resident, data uint64 }

func tightest(limits []limit) limit {
	return slices.MinFunc(limits, func(a, b limit) int { return cmp.Compare(a.left(), b.left()) })
}
