package host

import "reflect"

// The types of this file are promised to users, so they stand apart from their twins inside.

// Setting is one point of a [Grid]. What an algorithm has no use for is zero, or as in [StudyGrid].
type Setting struct {
	Algorithm   string  `json:"algorithm"`
	Hidden      []int   `json:"hidden"`
	Batch       int     `json:"batch"`      // in rows, from 1 to all the training rows
	Rate        float64 `json:"rate"`       // as the user gave it; training rounds it to float32
	Activation  string  `json:"activation"` // of the hidden units
	Loss        string  `json:"loss"`
	Momentum    float64 `json:"momentum"`
	WeightDecay float64 `json:"weight_decay"`
	Gradient    string  `json:"gradient"`
	ClassWeight string  `json:"class_weight"`
	Metric      string  `json:"metric"`
	Patience    int     `json:"patience"`
	InitRange   float64 `json:"init_range"` // 0 means 1/sqrt(fan-in)

	// For cascade-correlation.
	Pool      int `json:"pool"`
	MaxHidden int `json:"max_hidden"`

	// For the growing training set.
	StageEpochs int `json:"stage_epochs"`
	MaxPatterns int `json:"max_patterns"`
	Passes      int `json:"passes"`

	// Nesterov says that momentum looks ahead.
	Nesterov bool `json:"nesterov,omitempty"`
	// Schedule is empty for a constant rate. Otherwise the rate falls over ScheduleEpochs.
	Schedule       string `json:"schedule,omitempty"`
	ScheduleEpochs int    `json:"schedule_epochs,omitempty"`
	Warmup         int    `json:"warmup,omitempty"` // in epochs
}

// Run is the result of one setting on one trial: a row of runs.csv.
// Accuracies run from 0 to 1, and are nil for a part of the split with no rows.
type Run struct {
	Dataset string `json:"dataset"`
	Setting
	// Trial, from 0, picks the split and the initial weights.
	Trial int `json:"trial"`
	// Device is "cpu", "plain" or an OpenCL device's name.
	Device string `json:"device"`
	// Status is "done", "diverged" or "interrupted".
	Status string `json:"status"`
	// Exact is false if a device that failed the bit-for-bit self-test took part.
	Exact bool `json:"exact"`
	// Weights is the size of the network, biases included.
	Weights   int `json:"weights"`
	TrainRows int `json:"train_rows"`
	// BestEpoch is the first epoch, from 1, with the highest hold-out accuracy;
	// with no hold-out rows, the last. It is 0 if no epoch gave a usable network.
	BestEpoch int `json:"best_epoch"`
	// HoldoutAccuracy and TestAccuracy are taken at BestEpoch.
	HoldoutAccuracy *float64 `json:"holdout_accuracy"`
	TestAccuracy    *float64 `json:"test_accuracy"`
	// TrainAccuracy is taken in HoldoutAccuracy's place when no rows are held out, and is nil otherwise.
	TrainAccuracy *float64 `json:"train_accuracy"`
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
// Accuracies run from 0 to 1. A nil field is one that the runs cannot give.
type Summary struct {
	Dataset string `json:"dataset"`
	Setting
	// Trials is the number of runs behind the means. Diverged and Interrupted count the runs that ended so.
	Trials      int `json:"trials"`
	Diverged    int `json:"diverged"`
	Interrupted int `json:"interrupted"`

	// HoldoutAccuracy and TestAccuracy are means of the runs' accuracies at their best epochs.
	// Low and High bound a 95% interval, corrected for the rows that trials share.
	HoldoutAccuracy *float64 `json:"holdout_accuracy"`
	HoldoutLow      *float64 `json:"holdout_low"`
	HoldoutHigh     *float64 `json:"holdout_high"`
	TestAccuracy    *float64 `json:"test_accuracy"`
	TestLow         *float64 `json:"test_low"`
	TestHigh        *float64 `json:"test_high"`
	// TrainAccuracy is taken in HoldoutAccuracy's place when no rows are held out.
	TrainAccuracy *float64 `json:"train_accuracy"`

	// PeakAccuracy is the highest point of the mean hold-out curve, first reached at PeakEpoch.
	PeakAccuracy *float64 `json:"peak_accuracy"`
	PeakEpoch    *int     `json:"peak_epoch"`
	// Rising says that the mean hold-out curve was still rising at its last epoch.
	Rising bool `json:"rising"`

	// SafeAccuracy is half a point under the data set's highest peak, or the target if one was given.
	SafeAccuracy *float64 `json:"safe_accuracy"`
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

// published copies rows from the packages below into our own types, field by field and by name.
func published[To, From any](rows []From) []To {
	ours := make([]To, len(rows))
	for i := range rows {
		to, from := reflect.ValueOf(&ours[i]).Elem(), reflect.ValueOf(rows[i])
		for field, value := range to.Fields() {
			value.Set(from.FieldByName(field.Name).Convert(field.Type))
		}
	}
	return ours
}
