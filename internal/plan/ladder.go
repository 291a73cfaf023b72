package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Ladder is the points of a task that differ only in batch size and rate.
type Ladder struct {
	// Points are by rising batch size.
	Points []*Point
	// Metric measures the targets, and Chance is what a constant guess scores by it.
	Metric metric.Metric
	Chance float64
	// Budget is the most operations that its runs may take. It may be infinite.
	Budget float64
	// Elsewhere says that another shard has the ladder. Its pilot is still needed, since a data set's ladders share their target.
	Elsewhere bool
}

// withLadders returns the grid whose settings are the rungs of its ladders.
func withLadders(g api.Grid) api.Grid {
	if len(g.Batches) == 0 {
		for rows := 1; rows < 1<<30; rows *= 4 { // those beyond the training rows all become the full batch
			g.Batches = append(g.Batches, rows)
		}
	}
	if g.WithinEpochs = g.AutoRates; g.AutoRates {
		g.Patience = 0 // the search ends its runs itself
	}
	return g
}

// Family is the point's setting with no batch and no rate.
func (p *Point) Family() mlp.Setting {
	s := p.Setting
	s.Batch, s.Rate = 0, 0
	return s
}

func (t *Task) findLadders(byLoss bool) {
	byFamily := map[string]*Ladder{}
	for _, p := range t.Points {
		key := p.Family().Key()
		if byFamily[key] == nil {
			m := metric.Of(p.Setting)
			if byLoss {
				m = metric.Loss
			}
			byFamily[key] = &Ladder{Metric: m, Chance: t.Chance(m, p.Setting), Budget: math.Inf(1)}
			t.Ladders = append(t.Ladders, byFamily[key])
		}
		byFamily[key].Points = append(byFamily[key].Points, p)
	}
	for _, l := range t.Ladders {
		slices.SortStableFunc(l.Points, func(a, b *Point) int { return cmp.Compare(a.Batch, b.Batch) })
	}
}

// Chance is what the best constant guess scores on all the task's rows.
func (t *Task) Chance(m metric.Metric, s mlp.Setting) float64 {
	data := t.Set.Data
	task := metric.Task{Classes: data.Classes, Loss: s.Loss}
	if !s.Regression() && !(m == metric.Loss && s.ClassWeight == api.Balanced) {
		task.Shares = make([]float64, data.Classes)
		for _, label := range data.Labels {
			task.Shares[label]++
		}
		for class := range task.Shares {
			task.Shares[class] /= float64(len(data.Labels))
		}
	}
	return m.Chance(task)
}

// Ladders lists the ladders of all the tasks.
func (p *Plan) Ladders() (ladders []*Ladder) {
	for _, t := range p.Tasks {
		ladders = append(ladders, t.Ladders...)
	}
	return ladders
}

// Aim checks the targets and the budget, and gives each ladder its share of that.
func (p *Plan) Aim(targets []float64, budget api.Budget) (err error) {
	p.Targets, p.budget = slices.Compact(slices.Sorted(slices.Values(targets))), budget
	if !p.Grid.Ladder {
		return p.checkAimOfGrid()
	}
	ladders := p.Ladders()
	var usual, least float64
	for _, l := range ladders {
		for _, target := range p.Targets {
			err = cmp.Or(err, l.Metric.CheckTarget(target), l.Metric.CheckHarder(target, l.Chance, l.Points[0].Task.Set.Name))
		}
		usual += p.usualBudget(l)
	}
	for _, l := range ladders {
		least = max(least, p.leastBudget(l)*usual/p.usualBudget(l))
	}
	total, badBudget := Operations(budget, usual, math.Ceil(least))
	if err = cmp.Or(err, badBudget); err != nil {
		return err
	}
	for _, l := range ladders {
		if budget == (api.Budget{}) && !l.Points[0].Search { // listed rates train as they were asked to
			continue
		}
		l.Budget = math.Floor(total * (p.usualBudget(l) / usual))
		for _, point := range l.Points {
			if point.Search && point.Algorithm != api.Growing {
				point.Limit = int(min(float64(point.Limit), 1+l.Budget/point.EpochOperations()))
				point.Epochs = point.Limit
			}
		}
	}
	return nil
}

// checkAimOfGrid is for a plan that has no ladders.
func (p *Plan) checkAimOfGrid() error {
	switch {
	case p.budget != api.Budget{}:
		return badinput.New("--budget bounds the default sweep's search, and this preset trains a whole grid: leave one of them out")
	case len(p.Targets) == 0:
		return nil
	case len(p.Targets) > 1:
		return badinput.New("--target has %d values, and this preset takes one: leave --preset out, or give the others to report", len(p.Targets))
	}
	m := metric.Of(p.Tasks[0].Points[0].Setting)
	chance := func(t *Task) float64 { return t.Chance(m, t.Points[0].Setting) }
	// One target serves all the data sets, so it need only mean something on one.
	hardest := slices.MinFunc(p.Tasks, func(a, b *Task) int { return cmp.Compare(chance(a), chance(b)) })
	err := cmp.Or(m.CheckTarget(p.Targets[0]), m.CheckHarder(p.Targets[0], chance(hardest), hardest.Set.Name))
	if err != nil && p.Grid.Metric == api.ByLoss {
		return badinput.New("%v, or leave --preset out for a target that is a loss", err)
	}
	return err
}

// EpochOperations is the work of the first trial's first epoch.
func (p *Point) EpochOperations() float64 { return float64(p.AtRate(p.Rate).Cost(1).Operations) }

// usualBudget is the work of so many presentations. It hardly grows with the rows, since a target takes no more updates in a longer table.
func (p *Plan) usualBudget(l *Ladder) float64 {
	const forAdvice, forEachTrial, leastEpochs = 15e6, 5e6, 16
	point := l.Points[0]
	presentations := forAdvice + forEachTrial*p.Grid.Trials + leastEpochs*point.Task.Parts.Train
	return 2 * point.mostWeights() * float64(presentations) * float64(max(1, len(p.Targets)))
}

// leastBudget lets a ladder begin.
func (p *Plan) leastBudget(l *Ladder) (operations float64) {
	const searchPresentations = 20_000
	if point := l.Points[0]; point.Search {
		return 2 * point.mostWeights() * searchPresentations * float64(p.Grid.Trials)
	}
	for _, point := range l.Points {
		if point.Batch == l.Points[0].Batch {
			operations += float64(point.Cost(point.Epochs).Operations) * float64(p.Grid.Trials)
		}
	}
	return operations
}
