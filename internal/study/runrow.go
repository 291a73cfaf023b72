package study

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// RunRow is the result of one setting on one trial: a row of runs.csv.
// Accuracies run from 0 to 1, and are nil for a part of the split with no rows.
type RunRow struct {
	Dataset string `json:"dataset"`
	mlp.Setting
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
	HoldoutAccuracy *float64 `json:"holdout_accuracy" csv:"percent"`
	TestAccuracy    *float64 `json:"test_accuracy" csv:"percent"`
	// TrainAccuracy is taken in HoldoutAccuracy's place when no rows are held out, and is nil otherwise.
	TrainAccuracy *float64 `json:"train_accuracy" csv:"percent"`
	// Digest is the SHA-256 of the last epoch's weights, in hexadecimal.
	Digest string `json:"digest"`
	// Counts is all the run's work, and CountsToBest its work up to BestEpoch.
	Counts       mlp.Counts `json:"counts"`
	CountsToBest mlp.Counts `json:"counts_to_best"`
	// Seconds is the wall time of training and scoring. If Packed, other runs shared that time.
	Seconds float64 `json:"seconds"`
	Packed  bool    `json:"packed"`
}

func runRows(d store.Dataset, runs []*store.Run) []RunRow {
	rows := make([]RunRow, 0, len(runs))
	for _, trials := range bySetting(runs) {
		for _, run := range trials {
			rows = append(rows, runRow(d, run))
		}
	}
	return rows
}

func runRow(d store.Dataset, run *store.Run) RunRow {
	row := RunRow{
		Dataset:      d.Name,
		Setting:      forJSON(run.Setting),
		Trial:        run.Trial,
		Device:       run.Device,
		Status:       run.Status(),
		Exact:        !run.State.Inexact,
		Weights:      mlp.NewNetwork(d.Inputs, run.Hidden, d.Classes).Weights(),
		TrainRows:    d.Parts.Train,
		BestEpoch:    run.State.BestEpoch,
		TestAccuracy: known(Test.atBest(run, d.Parts)),
		Digest:       run.Digest,
		Counts:       run.State.Counts(),
		CountsToBest: run.State.CountsToBest(),
		Seconds:      run.Seconds,
		Packed:       run.Packed,
	}
	if accuracy := known(Holdout.atBest(run, d.Parts)); d.Parts.Holdout > 0 {
		row.HoldoutAccuracy = accuracy
	} else {
		row.TrainAccuracy = accuracy
	}
	return row
}

// forJSON makes a network with no hidden layer print as [] instead of null.
func forJSON(s mlp.Setting) mlp.Setting {
	s.Hidden = append([]int{}, s.Hidden...)
	return s
}

func known(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}
