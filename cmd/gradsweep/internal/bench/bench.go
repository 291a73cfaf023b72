// Package bench times sweeps on this machine, beside what its processors can do at most.
package bench

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/kernels"
)

// Results is what the bench command prints.
type Results struct {
	Peaks []Peak `json:"peaks"`
	Cases []Case `json:"cases"`
	// Sweeps times the study of letter, from start to report, if there is a GPU.
	Sweeps []Sweep `json:"sweeps"`
}

// Peak is the rate of a loop that does nothing but fused multiply-adds. The CPU's is for one core.
type Peak struct {
	Device       string  `json:"device"`
	FMAPerSecond float64 `json:"fma_per_second"`
	// InstructionSet is the widest that the processor has, which the CPU's loop uses.
	InstructionSet string `json:"instruction_set,omitempty"`
}

// Case is the speed of some runs that train together, scoring included.
type Case struct {
	Dataset string `json:"dataset"`
	Network []int  `json:"network"`
	// Algorithm is "adam" for the default network's way of training, and "backprop" for the study's.
	Algorithm string `json:"algorithm"`
	Device    string `json:"device"`
	Threads   int    `json:"threads"` // 0 on an OpenCL device
	Runs      int    `json:"runs"`
	Batch     int    `json:"batch"`
	Full      bool   `json:"full_batch"`
	Epochs    int    `json:"epochs"`
	// SecondsPerEpoch is for an epoch of all the runs.
	SecondsPerEpoch    float64 `json:"seconds_per_epoch"`
	CrossingsPerSecond float64 `json:"crossings_per_second"`
	// ShareOfPeak counts the multiply-adds of training and scoring, and no activations. It includes the zeros that the CPU leaves out, and so can pass 1.
	ShareOfPeak float64 `json:"share_of_peak"`
	// Tuning is nil unless the kernels were tuned first.
	Tuning *kernels.Tuning `json:"tuning,omitempty"`
}

// Sweep is the wall time of a whole command's work.
type Sweep struct {
	Dataset string  `json:"dataset"`
	Seconds float64 `json:"seconds"`
}

// Options say what to measure.
type Options struct {
	// Device is "auto" for the CPU and every GPU, or else as a sweep takes it.
	Device  string
	Threads int
	// Time is about how long each of a case's repeats lasts.
	Time time.Duration
	// Data and Hidden stand in for the usual tasks, if Data is set. Adam trains them as the default network is trained.
	Data   []*host.Data
	Hidden []int
	Adam   bool
	// Tune searches for the best kernels for each case on an OpenCL device, and remembers them, before it is timed.
	Tune bool
	// Measured is told of each case as it ends.
	Measured func(Case)
}

// Run measures every case. With an error, the results hold the cases that came before it, or are nil.
func Run(ctx context.Context, o Options) (*Results, error) {
	m, err := machine.Machine{Device: o.Device, Threads: o.Threads}.Checked(machine.Auto)
	if err != nil {
		return nil, err
	}
	o.Device, o.Threads = m.Device, m.Threads
	places, err := placesFor(ctx, m)
	if err != nil {
		return nil, err
	}
	if o.Tune && o.Device != machine.Auto && !m.NamesDevices() {
		return nil, badinput.New("--tune chooses OpenCL kernels, so it does not go with --device %s: give gpu, opencl or an index", o.Device)
	}
	if o.Tune && places[len(places)-1].device == nil {
		_, noGPU := placesFor(ctx, machine.Machine{Device: machine.GPU})
		return nil, fmt.Errorf("--tune found nothing to tune (--device opencl takes any OpenCL device): %w", noGPU)
	}
	tasks, err := tasksFor(o)
	if err != nil {
		return nil, err
	}
	results := &Results{Sweeps: []Sweep{}}
	for _, p := range places {
		if err := results.measureOn(ctx, p, tasks, o); err != nil {
			return results, err
		}
	}
	if o.Device == machine.Auto && len(places) > 1 && o.Data == nil {
		whole, err := wholeSweep(ctx, o.Threads)
		if err != nil {
			return results, err
		}
		results.Sweeps = append(results.Sweeps, whole)
	}
	return results, nil
}

func (r *Results) measureOn(ctx context.Context, p place, tasks []task, o Options) error {
	peak, err := p.peak(ctx, o.Time)
	if err != nil {
		return err
	}
	r.Peaks = append(r.Peaks, peak)
	for _, t := range tasks {
		for _, l := range p.loads(t, o.Threads) {
			var tuning *kernels.Tuning
			if o.Tune && p.device != nil {
				if tuning, err = tune(ctx, p, t, l); err != nil {
					return err
				}
			}
			c, err := measure(ctx, p, t, l, o.Time, peak.FMAPerSecond)
			if err != nil {
				return err
			}
			c.Tuning = tuning
			o.Measured(c)
			r.Cases = append(r.Cases, c)
		}
	}
	return nil
}

// gridFor returns a case's runs, for one epoch.
func gridFor(t task, l load) host.Grid {
	grid := host.StudyGrid()
	grid.Hidden, grid.Batches, grid.Epochs = [][]int{t.hidden}, []int{l.batch}, 1
	if t.adam {
		adam := host.TrainGrid()
		grid.Algorithms, grid.Activations, grid.Losses, grid.Gradient = adam.Algorithms, adam.Activations, adam.Losses, adam.Gradient
	}
	if grid.Trials = 10; l.runs%grid.Trials != 0 {
		grid.Trials = 1
	}
	grid.Rates = make([]float64, l.runs/grid.Trials)
	for i := range grid.Rates {
		grid.Rates[i] = 0.001 * math.Pow(0.1, float64(i)/float64(len(grid.Rates)))
	}
	return grid
}

// measure lengthens a case until it lasts long enough, and keeps the quickest
// of its repeats: whatever else the machine does can only slow one down.
func measure(ctx context.Context, p place, t task, l load, each time.Duration, peak float64) (Case, error) {
	const repeats, mostEpochs = 3, 100_000
	grid := gridFor(t, l)
	options := host.SweepOptions{Machine: host.Machine{Device: p.flag, Threads: l.threads}}
	var times []float64
	for {
		result, err := host.Sweep(ctx, []*host.Data{t.data}, grid, options)
		if err != nil {
			return Case{}, err
		}
		if share := result.Seconds.Train / each.Seconds(); times == nil && share < 0.5 && grid.Epochs < mostEpochs {
			grid.Epochs = min(mostEpochs, int(float64(grid.Epochs)/max(share, 0.02)))
			continue
		}
		if times = append(times, result.Seconds.Train); len(times) == repeats {
			return caseOf(p, t, l, result.Runs, slices.Min(times), peak), nil
		}
	}
}

func caseOf(p place, t task, l load, runs []host.Run, seconds, peak float64) Case {
	var total mlp.Counts
	for _, run := range runs {
		total.Add(run.Counts, 1)
	}
	d, epochs := t.data.Describe(), int(runs[0].Counts.Epochs)
	return Case{
		Dataset: d.Name, Network: mlp.NewNetwork(d.Inputs, t.hidden, d.Classes), Algorithm: runs[0].Algorithm,
		Device: p.name, Threads: l.threads,
		Runs: len(runs), Batch: runs[0].Batch, Full: runs[0].Batch == runs[0].TrainRows, Epochs: epochs,
		SecondsPerEpoch:    seconds / float64(epochs),
		CrossingsPerSecond: float64(total.Crossings) / seconds,
		ShareOfPeak:        float64(total.MultiplyAdds+total.ScoringCrossings) / seconds / peak / float64(max(1, l.threads)),
	}
}

func wholeSweep(ctx context.Context, threads int) (Sweep, error) {
	dir, err := os.MkdirTemp("", "gradsweep-bench")
	if err != nil {
		return Sweep{}, err
	}
	defer os.RemoveAll(dir)
	began := time.Now()
	data, err := host.Load("letter", host.ReadOptions{})
	if err != nil {
		return Sweep{}, err
	}
	_, err = host.Sweep(ctx, []*host.Data{data}, host.StudyGrid(), host.SweepOptions{Machine: host.Machine{Threads: threads}, Out: dir})
	return Sweep{data.Describe().Name, time.Since(began).Seconds()}, err
}
