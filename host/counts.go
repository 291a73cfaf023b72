package host

import (
	"cmp"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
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
	g := gridOf(setting)
	if err := cmp.Or(g.check(), shape.check(), checkRange("epochs", epochs, 0, mostEpochs)); err != nil {
		return Counts{}, false, err
	}
	t := &task{
		data:  &Data{set: &dataset.Set{Name: "the shape", Data: &mlp.Data{Inputs: shape.Inputs, Classes: shape.Classes}}},
		parts: mlp.Parts{Train: shape.TrainRows, Holdout: shape.HoldoutRows, Test: shape.TestRows},
	}
	p := &point{Setting: g.settings(shape.TrainRows)[0], task: t, epochs: epochs}
	if err := p.check(); err != nil {
		return Counts{}, false, err
	}
	costs, err := costsOf([]*point{p}, 1)
	if err != nil {
		return Counts{}, false, err
	}
	return costs.Total, costs.Bound, nil
}

func (s Shape) check() error {
	const most = 1<<31 - 1
	return cmp.Or(
		checkRange("Inputs", s.Inputs, 1, most), checkRange("Classes", s.Classes, 1, most), checkRange("TrainRows", s.TrainRows, 1, most),
		checkRange("HoldoutRows", s.HoldoutRows, 0, most), checkRange("TestRows", s.TestRows, 0, most))
}
