package host

import (
	"github.com/pbnjay/memory"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// task is one data set's part of a grid.
type task struct {
	data   *Data
	parts  mlp.Parts
	points []*point
	trials []*mlp.Trial // drawn by drawTrials
}

// point is a setting of a task: its trials train for the same number of epochs.
type point struct {
	mlp.Setting
	task   *task
	epochs int
	// mayEndSooner says that epochs is only the most that an extension can come to.
	mayEndSooner bool
}

func (p *point) network() mlp.Network {
	data := p.task.data.set.Data
	return mlp.NewNetwork(data.Inputs, p.Hidden, data.Classes)
}

func (p *point) newJob(trial int) *mlp.Job {
	return &mlp.Job{Run: mlp.Run{Setting: p.Setting, Trial: p.task.trials[trial]}, Until: p.epochs}
}

// plan lays a checked grid over the data. It allocates nothing large.
func plan(data []*Data, g Grid) ([]*task, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, badInput("there is no data: name a bundled set, such as iris, or a file")
	}
	if size := g.size(); size > mostOfAKind {
		return nil, badInput("the grid has %.0f settings, which cannot fit in memory: shorten its lists", size)
	}
	tasks, named := make([]*task, len(data)), map[string]*Data{}
	for i, d := range data {
		if d == nil || d.set == nil {
			return nil, badInput("data set %d is empty: make it with Load or FromMatrix", i)
		}
		if other := named[d.set.Name]; other != nil {
			return nil, badInput("two data sets are named %q (%s and %s): rename one", d.set.Name, other.set.Source, d.set.Source)
		}
		named[d.set.Name] = d
		parts, err := d.set.Parts(g.Split)
		if err != nil {
			return nil, classified(err)
		}
		tasks[i] = &task{data: d, parts: parts}
		for _, s := range g.settings(parts.Train) {
			p := &point{Setting: s, task: tasks[i], epochs: g.epochs(s, parts.Train)}
			if err := p.check(); err != nil {
				return nil, err
			}
			tasks[i].points = append(tasks[i].points, p)
		}
	}
	return tasks, nil
}

func (p *point) check() error {
	if weights := p.mostWeights(); weights > mostWeights {
		return badInput("a network for %s would have %.3g weights, which cannot fit in memory (the limit is %d): ask for fewer hidden units",
			p.task.data.set.Name, weights, mostWeights)
	}
	if p.epochs > mostEpochs {
		return badInput("%v would train for %d epochs, and the limit is %d: lower --stage-epochs or --max-patterns", p.Setting, p.epochs, mostEpochs)
	}
	return nil
}

// mostWeights bounds the size of the point's networks, in a type that absurd widths cannot overflow.
func (p *point) mostWeights() (weights float64) {
	net := p.network()
	for k := range len(net) - 1 {
		weights += (float64(net[k]) + 1) * float64(net[k+1])
	}
	return weights + float64(p.MaxHidden+p.Pool)*float64(net[0]+p.MaxHidden+net[len(net)-1])
}

// totalMemory is a variable for the tests' sake. It returns 0 where it cannot tell.
var totalMemory = memory.TotalMemory

// checkMemory refuses a grid whose results and working space exceed the machine's memory.
func checkMemory(tasks []*task, trials, extend, threads int) error {
	const (
		runOverhead = 4 << 10
		epochBytes  = 16 // two scores, with room to grow and to be copied
		stateCopies = 4  // the last and best weights, and a rule's two arrays
		workCopies  = 12 // as a trainer lays them out, with its gradients
	)
	var runs, bytes, largestRun float64
	for _, t := range tasks {
		rows := float64(t.parts.Rows())
		bytes += 4 * rows * float64(t.data.set.Data.Inputs+trials)
		for _, p := range t.points {
			runs += float64(trials)
			bytes += float64(trials) * (runOverhead + epochBytes*float64(p.epochs)*float64(extend) + 4*stateCopies*p.mostWeights())
			largestRun = max(largestRun, 4*workCopies*p.mostWeights()+4*rows*float64(1+p.Pool+p.MaxHidden))
		}
	}
	bytes += min(runs, float64(threads)) * largestRun
	if have := float64(totalMemory()); have > 0 && bytes > have {
		return badInput("the grid's %.0f runs need about %.1f GB of memory, and this machine has %.1f GB: "+
			"ask for fewer trials, epochs or hidden units, or sweep it in parts with --shard", runs, bytes/1e9, have/1e9)
	}
	return nil
}

func (t *task) drawTrials(g Grid) (err error) {
	t.trials, err = t.data.set.Trials(g.Seed, g.Split, g.Scale, g.Trials)
	return classified(err)
}

// record describes the task's data for the store. Its trials must be drawn.
func (t *task) record() store.Dataset {
	set := t.data.set
	return store.Dataset{
		Name: set.Name, Source: set.Source, Reading: t.data.reading.encode(), Hash: set.Hash,
		Inputs: set.Data.Inputs, Classes: set.Data.Classes, Parts: t.parts, CommonestInTest: set.CommonestInTest(t.trials[0]),
	}
}

func (g Grid) protocol() store.Protocol {
	return store.Protocol{Seed: g.Seed, Split: g.Split, Scale: g.Scale}
}

func pointsOf(tasks []*task) (points []*point) {
	for _, t := range tasks {
		points = append(points, t.points...)
	}
	return points
}
