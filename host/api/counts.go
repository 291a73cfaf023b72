package api

// Counts is the work that training took, in units that name no machine.
// To set an algorithm of your own beside ours, raise the fields in its loops.
type Counts struct {
	// Epochs counts passes over the current training set.
	Epochs int64 `json:"epochs"`
	// Presentations counts training patterns presented.
	Presentations int64 `json:"presentations"`
	// Updates counts the times that the weights changed.
	Updates int64 `json:"updates"`
	// Crossings counts each weight, biases included, once for each pattern that passes it forward and once backward.
	Crossings int64 `json:"crossings"`
	// Operations is Crossings plus GlobalOperations.
	Operations int64 `json:"operations"`
	// MultiplyAdds is the arithmetic that training needs: forward, error, gradient and step.
	MultiplyAdds int64 `json:"multiply_adds"`
	// ScoringCrossings counts forward crossings on hold-out and test rows, from the untrained network on.
	ScoringCrossings int64 `json:"scoring_crossings"`
	// GlobalOperations counts significant work that is no crossing, such as the moves of a sort.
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
