package mlp

import (
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
)

// Class 2 occurs in the test rows only.
func TestClassWeights(t *testing.T) {
	run := Run{Trial: &Trial{
		Data:  &Data{Classes: 3, Labels: []int32{0, 0, 0, 1, 0, 1, 1, 2}},
		Parts: Parts{Train: 4, Holdout: 3, Test: 1}, Rows: []int32{0, 1, 2, 3, 4, 5, 6, 7},
	}}
	if got := run.ClassWeights(); !slices.Equal(got, slices.Repeat([]ClassWeight{{1, 1, 1}}, 3)) {
		t.Errorf("unbalanced: %v", got)
	}
	run.ClassWeight, run.Metric = api.Balanced, api.Balanced
	got := run.ClassWeights()
	if got[0].Training != 2.0/3 || got[1].Training != 2 || got[0].Holdout != 1<<29 || got[1].Holdout != 1<<28 {
		t.Errorf("balanced: %v", got)
	}
	if holdout, test := run.FullScores(); holdout != 1<<30 || test != 1<<30 {
		t.Errorf("the full scores are %d and %d", holdout, test)
	}
}
