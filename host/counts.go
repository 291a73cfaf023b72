package host

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
)

// Counts is the work that training took, in units that name no machine. [api.Counts] lists its fields.
type Counts = api.Counts

// CountNames are the JSON names of the counts, in the order of [api.Counts.Fields].
var CountNames = api.CountNames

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
	return cost.Counts, cost.Bound, err
}
