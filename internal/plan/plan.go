// Package plan turns a grid into the settings to train on each data set. It
// checks them, gives their cost and their memory, and divides them into shards.
package plan

import (
	"cmp"
	"context"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/transform"
)

// mostWeights keeps every index of a network well within 32 bits.
const mostWeights = 100_000_000

// Plan is a checked grid, laid over the data.
type Plan struct {
	Grid api.Grid
	// Extend is how many times its epochs a setting may train, from 1.
	Extend int
	Tasks  []*Task
	// Names lists all the data sets, though a shard may have no task for some.
	Names []string
	// SearchesBatches says that a ladder may end before its largest batch size.
	SearchesBatches bool
	// Targets, rising, and budget are set by Aim.
	Targets []float64
	budget  api.Budget
}

// Data is a data set, with what it takes to read its source again.
type Data struct {
	Set *dataset.Set
	// Reading is stored with the results.
	Reading string
}

// Task is one data set's part of a plan.
type Task struct {
	Data
	// Inputs is the number that the grid's scaling makes.
	Inputs int
	// Parts are those of trial 0. trialParts has every trial's with folds or groups, and otherwise only the first.
	Parts      mlp.Parts
	trialParts []mlp.Parts
	Points     []*Point
	Ladders    []*Ladder    // nil unless the grid has them
	Trials     []*mlp.Trial // set by DrawTrials
}

// Point is a setting on a data set. All its trials train for the same number of epochs.
type Point struct {
	mlp.Setting
	Task *Task
	// Epochs is the length that was asked for, and Limit the most that an extension can make of it.
	Epochs, Limit int
	// Trials, unless it is 0, has only the first so many trials train.
	Trials int
	// AllCurves is as in mlp.Run.
	AllCurves bool
	// Search says that the point has no rate, and stands for a search among its Candidates.
	Search bool
}

// New lays a grid over the data. It allocates nothing large.
func New(data []Data, g api.Grid, extend int) (*Plan, error) {
	p := &Plan{Grid: g, Extend: cmp.Or(extend, 1)}
	if err := cmp.Or(parameter.Check(g), badinput.Range("--extend", p.Extend, 1, parameter.MostCount)); err != nil {
		return nil, err
	}
	p.Grid.Trials = cmp.Or(g.Folds, g.Trials)
	if g.Ladder {
		if p.Extend > 1 {
			return nil, badinput.New("--extend cannot go with the default sweep, which decides how long each run trains: raise --epochs, or add --preset study")
		}
		p.SearchesBatches, g = len(g.Batches) == 0, withLadders(g)
	}
	if len(data) == 0 {
		return nil, badinput.New("there is no data: name a bundled set, such as iris, or a file")
	}
	sources := map[string]string{}
	for _, d := range data {
		if other, taken := sources[d.Set.Name]; taken {
			return nil, badinput.New("two data sets are named %q (%s and %s): rename one", d.Set.Name, other, d.Set.Source)
		}
		sources[d.Set.Name] = d.Set.Source
		task, err := p.newTask(d)
		if err != nil {
			return nil, err
		}
		own, err := forTask(g, d.Set, data[0].Set)
		if err != nil {
			return nil, err
		}
		for _, s := range parameter.Settings(own, task.Parts.Train) {
			point, err := p.newPoint(task, s)
			if err != nil {
				return nil, err
			}
			task.Points = append(task.Points, point)
		}
		if g.Ladder {
			task.findLadders(g.Metric == api.ByLoss)
		}
		p.Tasks, p.Names = append(p.Tasks, task), append(p.Names, d.Set.Name)
	}
	return p, nil
}

// KeepFirstTrial leaves the plan one trial, even if it has folds.
func (p *Plan) KeepFirstTrial() {
	p.Grid.Trials = 1
	for _, t := range p.Tasks {
		t.trialParts = t.trialParts[:1]
	}
}

func (p *Plan) newTask(d Data) (_ *Task, err error) {
	t, g := &Task{Data: d}, p.Grid
	if t.trialParts, err = split.Parts(d.Set, splitOf(ProtocolOf(g)), g.Trials); err != nil {
		return nil, err
	}
	t.Parts = t.trialParts[0]
	t.Inputs, err = transform.Inputs(d.Set, splitOf(ProtocolOf(g)), g.Scale)
	return t, err
}

func (p *Plan) newPoint(task *Task, s mlp.Setting) (*Point, error) {
	epochs := parameter.Epochs(p.Grid, s, task.Parts.Train)
	point := &Point{Setting: s, Task: task, Epochs: epochs, Limit: min(parameter.MostEpochs, p.Extend*min(epochs, parameter.MostEpochs)), AllCurves: p.Grid.Curves == mlp.AllCurves}
	point.Search = p.Grid.AutoRates && s.Algorithm != api.Cascade
	switch {
	case p.Grid.AutoRates && p.Extend > 1:
		return nil, badinput.New("--extend cannot go with --rates auto, which decides how long each rate trains: raise --epochs instead")
	case s.Algorithm == api.Growing:
		point.Limit = epochs
	case s.Schedule != "" && p.Extend > 1:
		return nil, badinput.New("--extend cannot go with --schedule %s, whose rate has fallen to nothing by the last epoch: raise --epochs instead", s.Schedule)
	case s.Schedule != "" && s.Warmup >= epochs:
		return nil, badinput.New("--warmup %d leaves none of the %d epochs for --schedule %s: lower it, or raise --epochs", s.Warmup, epochs, s.Schedule)
	}
	return point, point.checkSize()
}

// PointOf returns a point that is not among the task's, for a policy that makes up its own. It trains for its schedule's epochs.
func (t *Task) PointOf(s mlp.Setting) (*Point, error) {
	g, err := forTask(parameter.GridOf(s), t.Set, t.Set)
	if err != nil {
		return nil, err
	}
	return (&Plan{Grid: g, Extend: 1}).newPoint(t, parameter.Settings(g, t.Parts.Train)[0])
}

func (p *Point) checkSize() error {
	if weights := p.mostWeights(); weights > mostWeights {
		return badinput.New("a network for %s would have %.3g weights, which cannot fit in memory (the limit is %d): ask for fewer hidden units",
			p.Task.Set.Name, weights, mostWeights)
	}
	if p.Epochs > parameter.MostEpochs {
		return badinput.New("%v would train for %d epochs, and the limit is %d: lower --stage-epochs or --max-patterns", p.Setting, p.Epochs, parameter.MostEpochs)
	}
	return nil
}

// Network returns the widths of the point's networks.
func (p *Point) Network() mlp.Network {
	return mlp.NewNetwork(p.Task.Inputs, p.Hidden, p.Task.Set.Data.Classes)
}

// mostWeights bounds the size of the point's networks, in a type that absurd widths cannot overflow.
func (p *Point) mostWeights() (weights float64) {
	net := p.Network()
	for k := range len(net) - 1 {
		weights += (float64(net[k]) + 1) * float64(net[k+1])
	}
	return weights + float64(p.MaxHidden+p.Pool)*float64(net[0]+p.MaxHidden+net[len(net)-1])
}

// Job returns a trial of the point that has not begun. The trials must have been drawn.
func (p *Point) Job(trial int) *mlp.Job {
	t := p.Task.Trials[trial]
	run := mlp.Run{Setting: p.ForTrial(p.Task.Parts, t.Parts), Trial: t, AllCurves: p.AllCurves}
	return &mlp.Job{Run: run, Until: run.Timeline().PointAfterEpochs(p.Epochs)}
}

// TrialCount is the number of the point's runs. The trials must have been drawn.
func (p *Point) TrialCount() int { return cmp.Or(p.Trials, len(p.Task.Trials)) }

// Operations is the most that the point's runs take to get to a scoring point of trial 0.
func (p *Point) Operations(point int) (operations float64) {
	for trial := range p.TrialCount() {
		operations += float64(p.Job(trial).ClosedForm(p.PointOfTrial(trial, point)).Operations)
	}
	return operations
}

// PointAfterEpochs is the scoring point of trial 0 at the end of an epoch.
func (p *Point) PointAfterEpochs(epochs int) int {
	return p.Timeline(p.Task.Parts).PointAfterEpochs(epochs)
}

// PointOfTrial turns a scoring point of trial 0 into that of another trial. They differ only
// if the runs are scored within epochs and their parts differ. The trials must have been drawn.
func (p *Point) PointOfTrial(trial, point int) int {
	parts := p.Task.Trials[trial].Parts
	return p.ForTrial(p.Task.Parts, parts).Timeline(parts).Matching(p.Timeline(p.Task.Parts), point)
}

// Points lists the points of all the tasks.
func (p *Plan) Points() (points []*Point) {
	for _, t := range p.Tasks {
		points = append(points, t.Points...)
	}
	return points
}

// DrawTrials splits and scales every task's data, unless that is done.
func (p *Plan) DrawTrials(ctx context.Context) (err error) {
	for _, t := range p.Tasks {
		if t.Trials != nil {
			continue
		}
		if t.Trials, err = Trials(ctx, t.Set, ProtocolOf(p.Grid), p.Grid.Trials); err != nil {
			return err
		}
	}
	return nil
}

// Trials draws a data set's first trials under a protocol.
func Trials(ctx context.Context, set *dataset.Set, p store.Protocol, count int) ([]*mlp.Trial, error) {
	return transform.Trials(ctx, set, splitOf(p), p.Scale, count)
}

func splitOf(p store.Protocol) split.Options {
	return split.Options{Seed: p.Seed, Shares: p.Split, Folds: p.Folds, KeepOrder: p.NoShuffle, ByRow: !p.Together}
}

// Notices says how the data was read, and what in the grid or the split may surprise. The trials must have been drawn.
func (p *Plan) Notices() (notices []string) {
	for _, t := range p.Tasks {
		notices = append(append(notices, t.Set.Describe().Line()), p.SplitNotices(t)...)
	}
	if !p.Grid.Ladder && p.Grid.Metric == api.ByLoss && len(p.Targets) > 0 {
		notices = append(notices, "with this preset --target is no loss, whatever the --metric: leave --preset out for a target that is one")
	}
	return append(notices, parameter.Notices(p.Grid)...)
}

// SplitNotices says what in a task's split may surprise. The trials must have been drawn.
func (p *Plan) SplitNotices(t *Task) []string {
	return split.Notices(t.Set, splitOf(ProtocolOf(p.Grid)), t.Trials[0])
}

// Record describes the task's data for the store. The trials must have been drawn.
func (t *Task) Record() store.Dataset {
	return store.Dataset{
		Name: t.Set.Name, Source: t.Set.Source, Reading: t.Reading, Hash: t.Set.Hash,
		Inputs: t.Inputs, Classes: t.Set.Data.Classes, Parts: t.Parts, CommonestInTest: split.CommonestInTest(t.Trials[0]),
		Regression: t.Set.Regression(),
	}
}
