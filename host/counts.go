package host

import (
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
)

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

// Shape is the size of a task, as a closed form needs it.
type Shape struct {
	Inputs, Classes                  int
	TrainRows, HoldoutRows, TestRows int
}

// ClosedForm returns what a run of a setting counts in so many epochs. If bound
// is true, the counts depend on the data and these are the most that they can be.
// Words left empty in the setting are as in [StudyGrid], and its Batch may be [FullBatch].
func ClosedForm(setting Setting, shape Shape, epochs int) (counts Counts, bound bool, err error) {
	parts := mlp.Parts{Train: shape.TrainRows, Holdout: shape.HoldoutRows, Test: shape.TestRows}
	cost, err := plan.ClosedForm(mlp.Setting(setting), shape.Inputs, shape.Classes, parts, epochs)
	return Counts(cost.Counts), cost.Bound, err
}
