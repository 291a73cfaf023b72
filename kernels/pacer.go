package kernels

import "time"

// burstTime is how long the work between two looks at the device should take.
// It is half of what a launch may last, which leaves room for a misjudgement.
const burstTime = 50 * time.Millisecond

// pacer learns how many units of some work fit in a burst. It starts from
// one, since nothing tells a device's speed but trying.
type pacer struct{ units int }

func (p *pacer) inBurst() int { return max(1, p.units) }

// took adapts to the time that some units have just taken.
func (p *pacer) took(units int, elapsed time.Duration) {
	const mostGrowth = 4
	if units < p.inBurst() && elapsed < burstTime {
		return // a remainder, which says little
	}
	estimate := float64(units) * float64(burstTime) / float64(max(elapsed, time.Microsecond))
	p.units = int(min(estimate, float64(mostGrowth*units)))
}
