package host

import (
	"fmt"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Run is the result of one setting on one trial: a row of runs.csv.
// Accuracies run from 0 to 1, and are nil for a part of the split with no rows.
// In a regression each is an R², or 0 if that is negative; so it is in a [Summary].
type Run struct {
	Dataset string `json:"dataset"`
	Setting
	// Trial, from 0, picks the split and the initial weights.
	Trial int `json:"trial"`
	// Device is "cpu", "plain" or an OpenCL device's name.
	Device string `json:"device"`
	// Status is [StatusDone], [StatusDiverged], [StatusInterrupted] or [StatusShort].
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
	// Short counts the runs that a search dropped before the sweep's epochs.
	Short int `json:"short,omitempty"`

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

// ScoreName says what a setting's scores measure: "accuracy", "balanced accuracy" or "R²".
func ScoreName(s Setting) string { return metric.Of(mlp.Setting(s)).String() }

// String names the run, and says how it ended.
func (r Run) String() string {
	return fmt.Sprintf("%s: %s after %d epochs", mlp.RunName(r.Dataset, mlp.Setting(r.Setting), r.Trial), r.Status, r.Counts.Epochs)
}

// String names the data set and the setting.
func (s Summary) String() string {
	return fmt.Sprintf("%q, %v: %s", s.Dataset, s.Setting, english.Count(s.Trials, "trial"))
}

// The next two functions name no fields, so that a field added on this side does not compile
// until it is copied. TestPublicTypesHaveEveryField finds one added on the other side.

func runOf(r study.RunRow) Run {
	return Run{r.Dataset, Setting(r.Setting), r.Trial, r.Device, r.Status, r.Exact, r.Weights, r.TrainRows, r.BestEpoch,
		r.HoldoutAccuracy, r.TestAccuracy, r.TrainAccuracy, r.Digest, r.Counts, r.CountsToBest, r.Seconds, r.Packed}
}

func summaryOf(s study.SummaryRow) Summary {
	return Summary{s.Dataset, Setting(s.Setting), s.Trials, s.Diverged, s.Interrupted, s.Short,
		s.HoldoutAccuracy, s.HoldoutLow, s.HoldoutHigh, s.TestAccuracy, s.TestLow, s.TestHigh, s.TrainAccuracy,
		s.PeakAccuracy, s.PeakEpoch, s.Rising, s.SafeAccuracy,
		s.EpochsToSafe, s.PresentationsToSafe, s.UpdatesToSafe, s.CrossingsToSafe, s.OperationsToSafe, s.SecondsToSafe,
		s.Recommended, s.Tied, s.Epochs, s.Crossings, s.Operations, s.Seconds, s.Packed, s.Device, s.Exact}
}
