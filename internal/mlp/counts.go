package mlp

import "github.com/gradsweep/gradsweep/host/api"

// Counts is the work that training took.
type Counts = api.Counts

// Work is roughly in proportion to a core's time, on any processor. It is in integers, so that every machine divides a grid alike.
func Work(c Counts) int64 {
	const multiplyAddsInOne, perPattern, perUpdate = 30, 30, 160
	return 1 + (c.MultiplyAdds+c.ScoringCrossings)/multiplyAddsInOne + c.GlobalOperations + perPattern*c.Presentations + perUpdate*c.Updates
}

// Ledger holds the counts of every scoring point, run-length coded. Point 0 is the
// scoring of the untrained network.
type Ledger []Stretch

// Stretch is a series of epochs that each took the same work.
type Stretch struct {
	Epochs int
	Each   Counts
}

// Append records the next epoch.
func (l *Ledger) Append(epoch Counts) {
	if last := len(*l) - 1; last >= 0 && (*l)[last].Each == epoch {
		(*l)[last].Epochs++
		return
	}
	*l = append(*l, Stretch{1, epoch})
}

// Through sums the counts from epoch 0 to the given one, or to the last if that comes first.
func (l Ledger) Through(epoch int) Counts {
	var total Counts
	left := epoch + 1
	for _, stretch := range l {
		taken := min(left, stretch.Epochs)
		total.Add(stretch.Each, taken)
		left -= taken
	}
	return total
}

// CeilDiv divides and rounds up.
func CeilDiv(n, by int) int { return (n + by - 1) / by }

// RoundUp returns the first multiple of to that is at least n.
func RoundUp(n, to int) int { return CeilDiv(n, to) * to }
