package store

import "github.com/gradsweep/gradsweep/internal/mlp"

// Ladder records what a sweep decided for one family of settings. With the runs, it gives the family's answers.
type Ladder struct {
	Dataset string `json:"dataset"`
	// Family is the setting of the runs that raced, with no batch and no rate.
	Family mlp.Setting `json:"family"`
	Trials int         `json:"trials"`
	// ByLoss says that the targets are hold-out losses, and Chance is what a constant guess scores by the same measure.
	ByLoss bool    `json:"by_loss,omitempty"`
	Chance float64 `json:"chance"`
	// Budget and Spent are in operations. A Budget of 0 is no limit.
	Budget int64 `json:"budget,omitempty"`
	Spent  int64 `json:"spent"`
	// Piloted says that a pilot has ended, and set the target if there is one. PilotCut says that the budget ended it.
	Piloted  bool    `json:"piloted,omitempty"`
	PilotCut bool    `json:"pilot_cut,omitempty"`
	Climbs   []Climb `json:"climbs"`
}

// Climb is a ladder's work for one target.
type Climb struct {
	Target float64 `json:"target"`
	// Batches are the sizes whose races ended, and Unmeasured those that the budget left out.
	Batches    []int    `json:"batches"`
	Unmeasured []int    `json:"unmeasured,omitempty"`
	LongRuns   LongRuns `json:"long_runs,omitzero"`
}

// LongRuns are the runs of the advised batch size that were trained far past the target, as train does it.
type LongRuns struct {
	Batch  int       `json:"batch"`
	Rates  []float64 `json:"rates"`
	Epochs int       `json:"epochs"`
	Trials int       `json:"trials"`
	// Cut says that the budget allowed too few epochs or rates.
	Cut bool `json:"cut,omitempty"`
}
