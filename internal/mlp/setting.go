package mlp

import (
	"fmt"

	"github.com/gradsweep/gradsweep/host/api"
)

// Setting has the fields of [api.Setting], and the methods that training needs.
type Setting api.Setting

// String names the setting in messages.
func (s Setting) String() string { return api.Setting(s).String() }

// Key is the same for equal settings only. It is for maps in memory, since a new field changes it.
func (s Setting) Key() string {
	s.Hidden = append([]int{}, s.Hidden...)
	return fmt.Sprintf("%#v", s)
}

// ForTrial returns the setting that a trial trains with, if its parts are not the usual ones, as with folds.
// A batch of all the usual training rows is the full batch in every trial.
func (s Setting) ForTrial(usual, own Parts) Setting {
	if s.Batch >= min(usual.Train, own.Train) {
		s.Batch = own.Train
	}
	return s
}

// Online reports whether each pattern goes straight into the weights, with no
// gradient kept. A batch of one under any other rule is a batch like the rest.
func (s Setting) Online() bool {
	return s.Batch == 1 && s.Rule() == DescentRule && float32(s.WeightDecay) == 0
}
