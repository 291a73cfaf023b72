package schedule

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// window is the shortest time over which a speed is measured.
const window = 400 * time.Millisecond

// coreSpeed is the cores' seconds for an epoch of one run. Its fields are 0 until they are measured.
type coreSpeed struct {
	// latency is the wall time that the run waits, and cost the time of one core that it uses.
	// They differ when runs share a core.
	latency, cost float64
	// leastCost is the cost when least disturbed. It is the unit in which all workers' output is compared.
	leastCost float64

	// The current window has seen so many epochs take so long.
	epochs, seconds float64
}

// closeWindow takes the window's measurement, in which each run had so much of a core.
func (c *coreSpeed) closeWindow(coresEach float64) {
	if c.epochs > 0 && c.seconds > 0 {
		c.latency = c.seconds / c.epochs
		c.cost = c.latency * coresEach
		c.leastCost = min(c.cost, cmp.Or(c.leastCost, c.cost))
		c.epochs, c.seconds = 0, 0
	}
}

// packSpeed is a device's seconds for an epoch of a pack, at the sizes that were measured, in order.
type packSpeed []packSample

type packSample struct{ runs, seconds float64 }

// add replaces the samples of about the same size.
func (p *packSpeed) add(next packSample) {
	const about = 1.25
	*p = append(slices.DeleteFunc(*p, func(s packSample) bool { return s.runs < about*next.runs && next.runs < about*s.runs }), next)
	slices.SortFunc(*p, fewerRunsFirst)
}

func fewerRunsFirst(a, b packSample) int { return cmp.Compare(a.runs, b.runs) }

// epoch estimates the seconds for a pack of some size. The truth lies between
// two extremes: more runs cost nothing on a device with room, and cost in proportion on a full one.
func (p packSpeed) epoch(size int) float64 {
	runs := float64(size)
	if len(p) == 1 {
		return p[0].seconds * math.Sqrt(runs/p[0].runs)
	}
	above, _ := slices.BinarySearchFunc(p, runs, func(s packSample, runs float64) int { return cmp.Compare(s.runs, runs) })
	above = min(max(above, 1), len(p)-1)
	a, b := p[above-1], p[above]
	if a.runs < runs && runs < b.runs { // the hopeful guess, which the next measurement corrects
		return max(min(a.seconds, b.seconds), b.seconds*runs/b.runs)
	}
	power := min(max(math.Log(b.seconds/a.seconds)/math.Log(b.runs/a.runs), 0), 1)
	if runs >= b.runs {
		a = b
	}
	return a.seconds * math.Pow(runs/a.runs, power)
}

// finish estimates the seconds for a pack whose runs have so many epochs left, the most first. It is 0 with no samples.
func (p packSpeed) finish(runs []*run) (seconds float64) {
	var trained float64
	for size := len(runs); size > 0 && len(p) > 0; size-- {
		if left := runs[size-1].left; left > trained {
			seconds, trained = seconds+(left-trained)*p.epoch(size), left
		}
	}
	return seconds
}

// meter measures the epochs of runs that an assignment gets through in a second.
type meter struct {
	// from is a moment at which an epoch ended. Timing from one such moment to another is exact however long an epoch is.
	from   time.Time
	epochs map[*kind]float64
	// rates are those of the last whole window, or nil.
	rates map[*kind]float64
}

// add takes epochs of which the last ended at a time. It reports whether that completes a window.
func (m *meter) add(epochs map[*kind]float64, at time.Time) bool {
	if m.from.IsZero() { // the first epochs also paid for the start
		m.from, m.epochs = at, map[*kind]float64{}
		return false
	}
	for k, n := range epochs {
		m.epochs[k] += n
	}
	span := at.Sub(m.from)
	if span < window {
		return false
	}
	for k := range m.epochs {
		m.epochs[k] /= span.Seconds()
	}
	m.rates, m.epochs, m.from = m.epochs, map[*kind]float64{}, at
	return true
}
