package host

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
)

// Costs is the work that a sweep will take, from the closed forms.
type Costs struct {
	Settings []SettingCost `json:"settings"`
	Runs     int           `json:"runs"`
	// Total sums every run. If Bound, the sweep may take less.
	Total Counts `json:"total"`
	Bound bool   `json:"bound"`
}

// SettingCost is the work of one setting.
type SettingCost struct {
	Dataset string `json:"dataset"`
	Setting
	Trials int `json:"trials"`
	// Counts is the work of the first trial. If Bound it depends on the data, and is at most this.
	// Any run takes less if it diverges. A search has no Rate, and counts every rate that it may try.
	Counts Counts `json:"counts"`
	Bound  bool   `json:"bound"`
}

// String names the data set and the setting, and gives a trial's operations.
func (c SettingCost) String() string {
	return fmt.Sprintf("%q, %v: %d operations", c.Dataset, c.Setting, c.Counts.Operations)
}

// CostOptions are the choices of [Cost].
type CostOptions struct {
	// Extend is as in [SweepOptions]. Above 1 it makes the counts a bound.
	Extend int
	// Targets and Budget are as in [SweepOptions]. A Ladder's total is at most its budget, whose default grows with the targets.
	Targets []float64
	Budget  Budget
}

// Cost returns the work that sweeping a grid will take, without training.
func Cost(data []*Data, grid Grid, options CostOptions) (*Costs, error) {
	p, err := newPlan(data, grid, options.Extend)
	if err == nil {
		err = p.Aim(options.Targets, options.Budget)
	}
	if err != nil {
		return nil, err
	}
	total, err := p.Cost(plan.Extended)
	if err != nil {
		return nil, err
	}
	costs := &Costs{Settings: []SettingCost{}, Total: total.Counts, Bound: total.Bound}
	for _, point := range p.Points() {
		cost := point.Cost(point.Limit)
		for _, l := range point.Task.Ladders {
			if within := l.Within(cost.Counts); slices.Contains(l.Points, point) && within != cost.Counts {
				cost = plan.Cost{Counts: within, Bound: true}
			}
		}
		costs.Settings = append(costs.Settings, SettingCost{point.Task.Set.Name, Setting(point.Setting), p.Grid.Trials, cost.Counts, cost.Bound})
		costs.Runs += p.Grid.Trials * point.MostRates()
	}
	return costs, nil
}

// Counts is the work that training took, in units that name no machine. [api.Counts] lists its fields.
type Counts = api.Counts

// CountNames are the JSON names of the counts, in the order of [api.Counts.Fields].
var CountNames = api.CountNames

// Shape is the size of a task, as a closed form needs it.
type Shape struct {
	Inputs, Classes                  int
	TrainRows, HoldoutRows, TestRows int
}

// ClosedForm returns what a run of a setting counts in so many epochs. If bound
// is true, the counts depend on the data and these are the most that they can be.
// Words left empty in the setting are as in [StudyGrid], and its Batch may be [FullBatch].
func ClosedForm(setting Setting, shape Shape, epochs int) (counts Counts, bound bool, err error) {
	parts := mlp.Parts{Train: shape.TrainRows, Holdout: shape.HoldoutRows, Test: shape.TestRows}
	cost, err := plan.ClosedForm(mlp.Setting(setting), shape.Inputs, shape.Classes, parts, epochs)
	return cost.Counts, cost.Bound, err
}
