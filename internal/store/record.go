package store

import (
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Protocol is what all the runs in a folder share.
type Protocol struct {
	Seed  uint64     `json:"seed"`
	Split [3]float64 `json:"split"` // per cent for training, hold-out and test
	Scale string     `json:"scale"`
	// NoShuffle keeps the file's order of rows, in the split and in every epoch.
	NoShuffle bool `json:"no_shuffle,omitempty"`
	// Folds, unless it is 0, says that trial k holds out the k-th of so many folds.
	Folds int `json:"folds,omitempty"`
	// Together keeps copies of a row, and neighbours in time, on one side of a split. It is the opposite of --split-by-row.
	Together bool `json:"together,omitempty"`
}

// Dataset is all that a report needs to know of a data set, and enough to find it again.
type Dataset struct {
	Name    string    `json:"name"`   // the user's text, unique in the folder
	Source  string    `json:"source"` // a bundled name or an absolute path
	Hash    string    `json:"hash"`   // of the encoded data
	Inputs  int       `json:"inputs"`
	Classes int       `json:"classes"`
	Parts   mlp.Parts `json:"parts"` // of trial 0
	// CommonestInTest counts the test rows of the commonest class, in trial 0.
	// Without groups it is the same in every trial.
	CommonestInTest int `json:"commonest_in_test"`
	// Regression says that the scores are R², and not accuracies. Classes is then 1, for the one output.
	Regression bool `json:"regression,omitempty"`
	// Reading is JSON that says how to read Source again. Like Source, it may change while the data does not.
	Reading string `json:"reading,omitempty"`
}

// Sweep records one command that added runs to the folder. A later record of
// the same beginning and shard replaces it.
type Sweep struct {
	Command string    `json:"command"` // empty for a library call
	Version string    `json:"version"`
	Began   time.Time `json:"began"`
	Devices []string  `json:"devices"`
	// TrainSeconds is the wall time of training and scoring.
	TrainSeconds float64 `json:"train_seconds"`
	Shard        Shard   `json:"shard,omitzero"`
	// Target is the accuracy at which it compared costs, or 0 for the safe one.
	Target float64 `json:"target,omitempty"`
	// AutoRates says that it searched for rates. If it had no Target, PilotTargets has those that it set, by the data's hash.
	AutoRates    bool               `json:"auto_rates,omitempty"`
	PilotTargets map[string]float64 `json:"pilot_targets,omitempty"`
	// HasLadders says that its grid was made of ladders, of which a shard may have none. They hold its targets.
	HasLadders bool     `json:"has_ladders,omitempty"`
	Ladders    []Ladder `json:"ladders,omitempty"`
	// Runs is how many it was asked for, and Done says that it took them all to their ends.
	Runs int  `json:"runs,omitempty"`
	Done bool `json:"done,omitempty"`
	// HasGoals says that it kept its goals beside the log. Records of format 1 may lack it.
	HasGoals bool `json:"planned,omitempty"`
	// Covers is the Grid of the folder's last shard, if this sweep takes all of that grid.
	Covers string `json:"covers,omitempty"`
}

// Shard says which part of a grid a sweep took. The zero Shard is the whole.
type Shard struct {
	Index int    `json:"index"`
	Count int    `json:"count"`
	Grid  string `json:"grid"` // a hash of the whole grid
}

// Run is a run's result.
type Run struct {
	mlp.Setting
	Trial int `json:"trial"`
	// Parts is set where the trial's parts are not the data set's, as with folds or groups.
	Parts mlp.Parts `json:"parts,omitzero"`
	// Planned is the scoring point asked for, which is an epoch unless the run is scored within epochs. A diverged or interrupted run falls short.
	Planned int    `json:"planned"`
	Device  string `json:"device"`        // "cpu", "plain" or an OpenCL device's name
	GPU     bool   `json:"gpu,omitempty"` // whether Device is one
	// Seconds is the wall time of training and scoring. If Packed, other runs shared that time.
	Seconds float64 `json:"seconds"`
	Packed  bool    `json:"packed"`
	Digest  string  `json:"digest"`
	// Weights is the size of the network, biases included.
	Weights int `json:"weights,omitempty"`
	// FullHoldout and FullTest are perfect scores under the balanced metric, or in a regression. Otherwise they are 0, and a score counts rows.
	FullHoldout int32 `json:"full_holdout,omitempty"`
	FullTest    int32 `json:"full_test,omitempty"`
	// Short says that a policy ended the run before the epochs that its sweep allowed. The goals hold it, and not the log.
	Short bool `json:"-"`
	// State has no weights where only curves and counts were asked for.
	State mlp.State `json:"-"`
}

// The ways in which a run ends.
const (
	Done        = "done"
	Diverged    = "diverged"
	Interrupted = "interrupted"
)

// Status says how the run ended.
func (r *Run) Status() string {
	switch {
	case r.State.Diverged:
		return Diverged
	case r.State.Epoch() < r.Planned && !r.State.Stopped:
		return Interrupted
	}
	return Done
}

// CurvesOnly reports whether a run that was read with its weights has none. A search keeps only the digest of a run that is quick to train again.
func (r *Run) CurvesOnly() bool { return r.WithinEpochs && len(r.State.Weights) == 0 }

func (r *Run) digestOfState() string {
	if r.CurvesOnly() {
		return r.Digest
	}
	return mlp.Digest(r.State.Weights)
}
