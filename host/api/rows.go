package api

import (
	"fmt"

	"github.com/gradsweep/gradsweep/internal/english"
)

// Run is the result of one setting on one trial: a row of runs.csv.
// Accuracies run from 0 to 1, and are nil for a part of the split with no rows.
// In a regression each is an R², which may be negative, and host.WriteJSON ends its name in _r2.
type Run struct {
	Dataset string `json:"dataset"`
	Setting
	// Trial, from 0, picks the split and the initial weights.
	Trial int `json:"trial"`
	// Device is "cpu", "plain" or an OpenCL device's name.
	Device string `json:"device"`
	// Status is "done", "diverged", "interrupted" or "short".
	Status string `json:"status"`
	// Exact is false if a device that failed the bit-for-bit self-test took part.
	Exact bool `json:"exact"`
	// Weights is the size of the network, biases included.
	Weights   int `json:"weights"`
	TrainRows int `json:"train_rows"`
	// BestEpoch is the first epoch, from 1, with the highest hold-out accuracy;
	// with no hold-out rows, the last. It is 0 if no epoch gave a usable network.
	// For a run that is scored WithinEpochs, it is the epoch in which the best point lies, and there are no test scores.
	BestEpoch int `json:"best_epoch"`
	// HoldoutAccuracy and TestAccuracy are taken at BestEpoch.
	HoldoutAccuracy *float64 `json:"holdout_accuracy" score:"holdout_"`
	TestAccuracy    *float64 `json:"test_accuracy" score:"test_"`
	// TrainAccuracy is taken in HoldoutAccuracy's place when no rows are held out, and is nil otherwise.
	TrainAccuracy *float64 `json:"train_accuracy" score:"train_"`
	// Digest is the SHA-256 of the last epoch's weights, in hexadecimal.
	Digest string `json:"digest"`
	// Counts is all the run's work, and CountsToBest its work up to BestEpoch.
	Counts       Counts `json:"counts"`
	CountsToBest Counts `json:"counts_to_best"`
	// Seconds is the wall time of training and scoring. If Packed, other runs shared that time.
	Seconds float64 `json:"seconds"`
	Packed  bool    `json:"packed"`
}

// Summary is the result of one setting over all its trials: a row of summary.csv.
// Accuracies are as in a [Run]. A nil field is one that the runs cannot give.
type Summary struct {
	Dataset string `json:"dataset"`
	Setting
	// Trials is the number of runs behind the means. Diverged and Interrupted count the runs that ended so.
	Trials      int `json:"trials"`
	Diverged    int `json:"diverged"`
	Interrupted int `json:"interrupted"`
	// Short counts the runs that a search dropped before the sweep's epochs.
	Short int `json:"short,omitempty"`

	// HoldoutAccuracy and TestAccuracy are means of the runs' accuracies at their best epochs.
	// Low and High bound a 95% interval, corrected for the rows that trials share.
	HoldoutAccuracy *float64 `json:"holdout_accuracy" score:"holdout_"`
	HoldoutLow      *float64 `json:"holdout_low" score:""`
	HoldoutHigh     *float64 `json:"holdout_high" score:""`
	TestAccuracy    *float64 `json:"test_accuracy" score:"test_"`
	TestLow         *float64 `json:"test_low" score:""`
	TestHigh        *float64 `json:"test_high" score:""`
	// TrainAccuracy is taken in HoldoutAccuracy's place when no rows are held out.
	TrainAccuracy *float64 `json:"train_accuracy" score:"train_"`

	// PeakAccuracy is the highest point of the mean hold-out curve, first reached at PeakEpoch.
	PeakAccuracy *float64 `json:"peak_accuracy" score:"peak_"`
	PeakEpoch    *int     `json:"peak_epoch"`
	// Rising says that the mean hold-out curve was still rising at its last epoch.
	Rising bool `json:"rising"`

	// SafeAccuracy is half a point under the data set's highest peak, or the target if one was given.
	SafeAccuracy *float64 `json:"safe_accuracy" score:"safe_"`
	// These are a run's mean work until the mean hold-out curve reached SafeAccuracy.
	EpochsToSafe        *int64 `json:"epochs_to_safe"`
	PresentationsToSafe *int64 `json:"presentations_to_safe"`
	UpdatesToSafe       *int64 `json:"updates_to_safe"`
	CrossingsToSafe     *int64 `json:"crossings_to_safe"`
	OperationsToSafe    *int64 `json:"operations_to_safe"`
	// SecondsToSafe prorates each run's time by its operations. Packed runs are left out.
	SecondsToSafe *float64 `json:"seconds_to_safe"`

	// Recommended marks the setting that reached SafeAccuracy in the fewest operations.
	Recommended bool `json:"recommended"`
	// Tied says of any other setting that the paired 95% interval of its
	// difference from that one, in hold-out accuracy, includes zero.
	Tied *bool `json:"tied"`

	// Epochs, Crossings, Operations and Seconds are means of whole runs.
	Epochs     int64   `json:"epochs"`
	Crossings  int64   `json:"crossings"`
	Operations int64   `json:"operations"`
	Seconds    float64 `json:"seconds"`
	// Packed says that some run shared its seconds with others.
	Packed bool `json:"packed"`
	// Device names where the runs ran, with " + " between several places.
	Device string `json:"device"`
	// Exact is false if a device that failed the bit-for-bit self-test took part.
	Exact bool `json:"exact"`
}

// String names the run, and says how it ended.
func (r Run) String() string {
	return fmt.Sprintf("%q, %v, trial %d: %s after %d epochs", r.Dataset, r.Setting, r.Trial, r.Status, r.Counts.Epochs)
}

// String names the data set and the setting.
func (s Summary) String() string {
	return fmt.Sprintf("%q, %v: %s", s.Dataset, s.Setting, english.Count(s.Trials, "trial"))
}

// Curves are a run's accuracies, as in a [Run], and its mean losses. Index 0 is the untrained network.
// The index is the epoch or, for a run that is scored WithinEpochs, the scoring point; Updates has the updates before each.
// A curve is nil if it was not recorded (see the grid's Curves), or if its part of the split has no rows.
//
// The training rows are scored as they are presented, so their curves are NaN at index 0. With no hold-out rows,
// the hold-out curves score the training rows after each epoch. Every curve is NaN at an epoch at which the run diverged.
type Curves struct {
	TrainAccuracy, HoldoutAccuracy, TestAccuracy []float64
	TrainLoss, HoldoutLoss, TestLoss             []float64
	// Updates is nil unless the run is scored WithinEpochs.
	Updates []int64
}
