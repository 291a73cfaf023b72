package mlp

// Counts is the work that training took, in units that name no machine.
type Counts struct {
	Epochs           int64 `json:"epochs"`
	Presentations    int64 `json:"presentations"`
	Updates          int64 `json:"updates"`
	Crossings        int64 `json:"crossings"`
	Operations       int64 `json:"operations"`
	MultiplyAdds     int64 `json:"multiply_adds"`
	ScoringCrossings int64 `json:"scoring_crossings"`
	GlobalOperations int64 `json:"global_operations"`
}

// CountNames names the counts, in the order of Fields.
var CountNames = [...]string{
	"epochs", "presentations", "updates", "crossings", "operations", "multiply_adds", "scoring_crossings",
	"global_operations",
}

// Fields points at each count, for code that treats them alike.
func (c *Counts) Fields() [len(CountNames)]*int64 {
	return [...]*int64{
		&c.Epochs, &c.Presentations, &c.Updates, &c.Crossings, &c.Operations, &c.MultiplyAdds, &c.ScoringCrossings,
		&c.GlobalOperations,
	}
}

// Add raises c by times the other counts.
func (c *Counts) Add(other Counts, times int) {
	theirs := other.Fields()
	for i, mine := range c.Fields() {
		*mine += *theirs[i] * int64(times)
	}
}

// Cross counts training connection-crossings. Each is also an operation and a multiply-add.
func (c *Counts) Cross(connections int) {
	c.Crossings += int64(connections)
	c.Operations += int64(connections)
	c.MultiplyAdds += int64(connections)
}

// Global counts work on the weights as a whole. Each piece of it is also an operation.
func (c *Counts) Global(operations int64) {
	c.GlobalOperations += operations
	c.Operations += operations
}

// Ledger holds the counts of every epoch, run-length coded. Epoch 0 is the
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
