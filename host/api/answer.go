package api

import "encoding/json"

// Answer says which rate and batch size to use, for one data set, family and target. A nil field was not measured.
type Answer struct {
	Dataset string `json:"dataset"`
	Family  Family `json:"family"`
	// Metric is what Target measures on the hold-out rows: "accuracy", "balanced", "r2" or "loss".
	Metric string `json:"metric"`
	// Target is nil if none was given and the pilot did no better than a constant guess.
	Target *float64 `json:"target"`
	// Batches has the sizes that were measured, rising. Unmeasured has those that the budget left out.
	Batches    []BatchCost `json:"batches"`
	Unmeasured []int       `json:"unmeasured"`
	// CriticalBatch and LeastUpdates fit updates = least × (1 + critical / batch). CriticalLow and CriticalHigh bound a 95% interval.
	// If the critical size lies beyond the measured sizes, only the nearest of them is given, as CriticalLow or CriticalHigh.
	CriticalBatch *float64 `json:"critical_batch"`
	CriticalLow   *float64 `json:"critical_low"`
	CriticalHigh  *float64 `json:"critical_high"`
	LeastUpdates  *float64 `json:"least_updates"`
	// SlowDown is full batch's presentations over those of on-line training.
	SlowDown *float64 `json:"slow_down"`
	// Cheapest is the size that needs the fewest operations.
	Cheapest *BatchCost `json:"cheapest"`
	Advice   *Advice    `json:"advice"`
}

// Family is what some settings share: all but Batch and Rate, which are 0, and are left out of JSON.
type Family struct{ Setting }

// MarshalJSON gives the setting's fields without the batch and the rate.
func (f Family) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Setting
		Batch int `json:"batch,omitempty"`
		Rate  int `json:"rate,omitempty"`
	}{Setting: f.Setting})
}

// BatchCost is a batch size at its quickest rate, with a run's mean work until the mean hold-out curve reached the target.
// If no rate reached it, Rate is the one that came nearest.
type BatchCost struct {
	Batch         int     `json:"batch"`
	Rate          float64 `json:"rate"`
	Reached       bool    `json:"reached"`
	Updates       *int64  `json:"updates"`
	Presentations *int64  `json:"presentations"`
	Operations    *int64  `json:"operations"`
}

// Advice is the setting to train with. It was trained for Epochs in so many Trials, and its accuracies are
// the means at those runs' best epochs. In a regression each is an R², and host.WriteJSON ends its name in _r2.
type Advice struct {
	Batch           int      `json:"batch"`
	Rate            float64  `json:"rate"`
	Epochs          int      `json:"epochs"`
	Trials          int      `json:"trials"`
	HoldoutAccuracy *float64 `json:"holdout_accuracy" score:"holdout_"`
	TestAccuracy    *float64 `json:"test_accuracy" score:"test_"`
}
