package api

import "time"

// FitOptions are the choices of host.Fit. The zero value suits most tables. Only Budget, Folds and Seed change the model.
type FitOptions struct {
	Machine
	Budget Budget
	// Folds is the number of folds. 0 means five, or fewer if there are fewer rows or groups.
	Folds int
	// Seed decides the folds, the initial weights and the order of rows. Nil means 1.
	Seed *uint64
	// Out, SaveEvery and Command are as in [SweepOptions]. Within Out, each encoding has a sweep's folder.
	Out       string
	SaveEvery time.Duration
	Command   string
}

// Budget bounds the work of host.Fit or of a sweep's ladders, as [Counts.Operations] measures it. Set at
// most one field. The zero value is the default, which follows from the data and, in a sweep, the grid.
type Budget struct {
	Operations float64
	// Times is a multiple of the default.
	Times float64
}

// FitSummary says which mix host.Fit chose, what that cost, and how good the model is.
type FitSummary struct {
	Dataset string `json:"dataset"`
	// Mix lists the settings in the model, the largest share first. Each has a network for each of the Folds.
	Mix   []MixPart `json:"mix"`
	Folds int       `json:"folds"`
	// Tried is the number of settings that were trained, and Counts all their work. Reused counts the runs that were found in the folder.
	Tried  int    `json:"tried"`
	Counts Counts `json:"counts"`
	Budget int64  `json:"budget"`
	Reused int    `json:"reused"`
	// Estimate predicts each row with the networks that never trained on it. The rows of a fold choose neither the epoch nor the mix
	// that scores them. Test is of the rows of a test file, which chose nothing, and is nil if there are none.
	// Where the folds are stretches of time, only the last is scored.
	Estimate *Quality `json:"estimate"`
	Test     *Quality `json:"test"`
}

// MixPart is a setting's share of a mix. A constant guess may have one, with the Algorithm "constant" and no other field.
type MixPart struct {
	// Share runs from 0 to 1.
	Share float64 `json:"share"`
	Scale string  `json:"scale"`
	Setting
}

// Quality compares a model with a constant guess: the training rows' shares of the classes, or their mean target.
// To save memory their Confusion is nil; [Evaluation.ConfusionRow] gives it.
type Quality struct {
	Model    *Evaluation `json:"model"`
	Constant *Evaluation `json:"constant"`
}
