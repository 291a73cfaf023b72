package plan

import (
	"cmp"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
)

// Cost is the work of some runs, from the closed forms. If Bound, they may take less.
type Cost struct {
	mlp.Counts
	Bound bool
}

// Cost is the work of the point's first trial in so many epochs. For a search it is that of all the rates that it may try.
func (p *Point) Cost(epochs int) Cost { return p.costWith(p.Task.Parts, epochs) }

func (p *Point) costWith(parts mlp.Parts, epochs int) Cost {
	s := p.ForTrial(p.Task.Parts, parts)
	counts, bound := s.ClosedForm(p.Network(), parts, s.Timeline(parts).PointAfterEpochs(epochs))
	var all mlp.Counts
	all.Add(counts, p.MostRates())
	return Cost{all, bound || p.Search || p.Patience > 0 || epochs > p.Epochs}
}

// Asked and Extended are the two lengths at which a plan can be costed.
func Asked(p *Point) int    { return p.Epochs }
func Extended(p *Point) int { return p.Limit }

// Cost is the work of all the plan's runs, each at a length.
func (p *Plan) Cost(length func(*Point) int) (total Cost, err error) {
	if !p.Grid.Ladder {
		return p.cost(p.Points(), length)
	}
	for _, l := range p.Ladders() {
		if l.Elsewhere {
			continue
		}
		cost, err := p.cost(l.Points, length)
		if err != nil {
			return Cost{}, err
		}
		total.Add(l.Within(cost.Counts), 1)
		total.Bound = total.Bound || cost.Bound || p.SearchesBatches || float64(cost.Operations) > l.Budget
	}
	return total, nil
}

// Within lowers the counts of some of the ladder's runs to what its budget allows.
func (l *Ladder) Within(c mlp.Counts) mlp.Counts {
	if float64(c.Operations) <= l.Budget {
		return c
	}
	point := l.Points[0]
	c.Operations = int64(l.Budget)
	c.Crossings, c.MultiplyAdds = min(c.Crossings, c.Operations), min(c.MultiplyAdds, 2*c.Operations)
	if !point.CPUOnly() {
		c.Presentations = min(c.Presentations, c.Operations/int64(2*point.mostWeights()))
		c.Updates, c.Epochs = min(c.Updates, c.Presentations), min(c.Epochs, 1+c.Presentations/int64(point.Task.Parts.Train))
	}
	return c
}

// CostOf is the work of all the trials of a point.
func (p *Plan) CostOf(point *Point) (Cost, error) { return p.cost([]*Point{point}, Asked) }

func (p *Plan) cost(points []*Point, length func(*Point) int) (total Cost, err error) {
	const mostCount = 1 << 62
	var roughly float64
	for _, point := range points {
		// Sorting the weights, or a pool of candidates, takes under 32 operations for each.
		perPattern := 32 * point.mostWeights() * float64(max(1, point.Passes)*point.MostRates())
		holdout, test := point.ScoredRows(point.Task.Parts)
		patterns := float64(point.Task.Parts.Train)*float64(length(point)+1) + float64(holdout+test)*float64(point.PointAfterEpochs(length(point))+1)
		if roughly += perPattern * patterns * float64(p.Grid.Trials); roughly > mostCount {
			return Cost{}, badinput.New("the grid takes more operations than 64 bits can count: ask for fewer epochs, trials or hidden units")
		}
		for _, parts := range point.Task.trialParts {
			cost := point.costWith(parts, length(point))
			total.Add(cost.Counts, p.Grid.Trials/len(point.Task.trialParts))
			total.Bound = total.Bound || cost.Bound
		}
	}
	return total, nil
}

// ClosedForm checks a setting and a shape of data that no plan has made, and gives the work of one run.
func ClosedForm(s mlp.Setting, inputs, classes int, parts mlp.Parts, epochs int) (Cost, error) {
	const most = 1<<31 - 1
	g := parameter.GridOf(s)
	g.Trials = 1
	if err := cmp.Or(parameter.Check(g),
		badinput.Range("Inputs", inputs, 1, most), badinput.Range("Classes", classes, 1, most),
		badinput.Range("TrainRows", parts.Train, 1, most), badinput.Range("HoldoutRows", parts.Holdout, 0, most),
		badinput.Range("TestRows", parts.Test, 0, most), badinput.Range("epochs", epochs, 0, parameter.MostEpochs)); err != nil {
		return Cost{}, err
	}
	task := &Task{Data: Data{Set: &dataset.Set{Name: "the shape", Data: &mlp.Data{Inputs: inputs, Classes: classes}}}, Inputs: inputs, Parts: parts, trialParts: []mlp.Parts{parts}}
	task.Points = []*Point{{Setting: parameter.Settings(g, parts.Train)[0], Task: task, Epochs: epochs}}
	if err := task.Points[0].checkSize(); err != nil {
		return Cost{}, err
	}
	return (&Plan{Grid: g, Tasks: []*Task{task}}).Cost(Asked)
}
