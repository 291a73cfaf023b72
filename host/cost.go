package host

import (
	"cmp"

	"github.com/gradsweep/gradsweep/internal/mlp"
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
	// Counts is the work of one trial. If Bound it depends on the data, and is at most this.
	// Any run takes less if it diverges.
	Counts Counts `json:"counts"`
	Bound  bool   `json:"bound"`
}

// CostOptions are the choices of [Cost].
type CostOptions struct {
	// Extend is as in [SweepOptions]. Above 1 it makes the counts a bound.
	Extend int
}

// Cost returns the work that sweeping a grid will take, without training.
func Cost(data []*Data, grid Grid, options CostOptions) (*Costs, error) {
	tasks, err := plan(data, grid)
	if err = cmp.Or(err, checkExtend(options.Extend)); err != nil {
		return nil, err
	}
	for _, p := range pointsOf(tasks) {
		limit := grid.epochLimit(p, max(1, options.Extend))
		p.epochs, p.mayEndSooner = limit, limit > p.epochs
	}
	return costsOf(pointsOf(tasks), grid.Trials)
}

func costsOf(points []*point, trials int) (*Costs, error) {
	const mostCount = 1 << 62
	costs := &Costs{Settings: []SettingCost{}}
	var total mlp.Counts
	var roughly float64
	for _, p := range points {
		// Sorting the weights, or a pool of candidates, takes under 32 operations for each.
		perPattern := 32 * p.mostWeights() * float64(max(1, p.Passes))
		if roughly += perPattern * float64(p.task.parts.Rows()) * float64(p.epochs+1) * float64(trials); roughly > mostCount {
			return nil, badInput("the grid takes more operations than 64 bits can count: ask for fewer epochs, trials or hidden units")
		}
		counts, bound := p.closedForm()
		total.Add(counts, trials)
		costs.Settings = append(costs.Settings, SettingCost{p.task.data.set.Name, Setting(p.Setting), trials, Counts(counts), bound})
		costs.Runs, costs.Bound = costs.Runs+trials, costs.Bound || bound
	}
	costs.Total = Counts(total)
	return costs, nil
}

func (p *point) closedForm() (counts mlp.Counts, bound bool) {
	counts, bound = p.ClosedForm(p.network(), p.task.parts, p.epochs)
	return counts, bound || p.Patience > 0 || p.mayEndSooner
}
