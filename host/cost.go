package host

import (
	"fmt"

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
}

// Cost returns the work that sweeping a grid will take, without training.
func Cost(data []*Data, grid Grid, options CostOptions) (*Costs, error) {
	p, err := newPlan(data, grid, options.Extend)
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
		costs.Settings = append(costs.Settings, SettingCost{point.Task.Set.Name, Setting(point.Setting), p.Grid.Trials, cost.Counts, cost.Bound})
		costs.Runs += p.Grid.Trials * point.MostRates()
	}
	return costs, nil
}
