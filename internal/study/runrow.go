package study

import (
	"cmp"
	"math"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// RunRow is the result of one setting on one trial: a row of runs.csv.
// Accuracies run from 0 to 1, and are nil for a part of the split with no rows.
// host.Run documents the fields.
type RunRow struct {
	Dataset string `json:"dataset"`
	mlp.Setting
	Trial           int        `json:"trial"`
	Device          string     `json:"device"`
	Status          string     `json:"status"`
	Exact           bool       `json:"exact"`
	Weights         int        `json:"weights"`
	TrainRows       int        `json:"train_rows"`
	BestEpoch       int        `json:"best_epoch"`
	HoldoutAccuracy *float64   `json:"holdout_accuracy" csv:"percent"`
	TestAccuracy    *float64   `json:"test_accuracy" csv:"percent"`
	TrainAccuracy   *float64   `json:"train_accuracy" csv:"percent"`
	Digest          string     `json:"digest"`
	Counts          mlp.Counts `json:"counts"`
	CountsToBest    mlp.Counts `json:"counts_to_best"`
	Seconds         float64    `json:"seconds"`
	Packed          bool       `json:"packed"`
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
		Status:       statusOf(run),
		Exact:        !run.State.Inexact,
		Weights:      cmp.Or(run.Weights, mlp.NewNetwork(d.Inputs, run.Hidden, d.Classes).Weights()),
		TrainRows:    cmp.Or(run.Parts, d.Parts).Train,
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

// Short is the status of a finished run that a policy ended before the epochs that its sweep allowed.
const Short = "short"

func statusOf(run *store.Run) string {
	if run.Short && couldGoOn(run) {
		return Short
	}
	return run.Status()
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
