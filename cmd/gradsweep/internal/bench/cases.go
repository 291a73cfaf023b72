package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// task is data and a network to time.
type task struct {
	data   *host.Data
	hidden []int
	// adam says that it trains as the default network does, with ReLU, cross-entropy and Adam, and not as the study's.
	adam bool
	// thorough adds the cases with very many runs, and with all the cores.
	thorough bool
}

func tasksFor(o Options) (tasks []task, err error) {
	for i, data := range o.Data {
		tasks = append(tasks, task{data, o.Hidden, o.Adam, o.Adam || i == 0})
	}
	if tasks != nil {
		return tasks, nil
	}
	var study []task
	for i, name := range []string{"letter", "sonar", "shuttle"} {
		data, err := host.Load(name, host.ReadOptions{})
		if err != nil {
			return nil, err
		}
		study = append(study, task{data, []int{32}, false, i == 0})
	}
	// These have the shapes of Fashion-MNIST and of the study's speech task, which are not bundled.
	fashion, err := madeUp("fashion-shaped", 14000, 784, 10)
	if err != nil {
		return nil, err
	}
	speech, err := madeUp("speech-shaped", 20000, 130, 30)
	hidden := host.TrainGrid().Hidden[0]
	return slices.Concat([]task{{study[0].data, hidden, true, false}, {fashion, hidden, true, false}}, study, []task{{speech, []int{200}, false, false}}), err
}

func madeUp(name string, rows, inputs, classes int) (*host.Data, error) {
	made := mlp.SyntheticTrial(inputs, classes, mlp.Parts{Train: rows}, 1).Data
	x, labels := mat.NewDense(rows, inputs, nil), make([]string, rows)
	for row := range rows {
		labels[row] = strconv.Itoa(int(made.Labels[row]))
		for i, value := range made.Row(row) {
			x.Set(row, i, float64(value))
		}
	}
	return host.FromMatrix(name, x, labels)
}

// load is how many runs train together, and how.
type load struct{ runs, batch, threads int }

// place is where cases run.
type place struct {
	name, flag string
	device     *cl.Device // nil for the cores
}

func (p place) loads(t task, threads int) (loads []load) {
	if t.adam && p.device == nil {
		return []load{{1, host.Online, 1}, {1, 16, 1}, {1, 256, 1}, {1, 4096, 1}}
	}
	if t.adam {
		if !t.thorough && p.device.Type != cl.GPU { // so many runs take a CPU's driver minutes
			return nil
		}
		return []load{{45, 4096, 0}, {45, 256, 0}, {45, 16, 0}}
	}
	if p.device == nil {
		loads = []load{{1, host.Online, 1}, {1, 100, 1}, {1, host.FullBatch, 1}, {8, host.Online, 1}}
		if t.thorough && threads > 1 {
			loads = append(loads, load{threads, host.Online, threads})
		}
		return loads
	}
	loads = []load{{40, host.FullBatch, 0}, {40, 100, 0}}
	if t.thorough {
		loads = append(loads, load{40, 10, 0}, load{40, host.Online, 0})
	}
	if t.thorough && p.device.Type == cl.GPU {
		loads = append(loads, load{1000, host.FullBatch, 0}, load{1000, 100, 0})
	}
	return loads
}

// peak returns when the context ends, even if a compiler is still at work.
func (p place) peak(ctx context.Context, within time.Duration) (Peak, error) {
	if p.device == nil {
		widest := peakLoops()[0]
		return Peak{p.name, widest.peak(within), widest.name}, nil
	}
	peak, measured := Peak{Device: p.name}, make(chan error, 1)
	go func() {
		var err error
		peak.FMAPerSecond, err = devicePeak(*p.device, within)
		measured <- err
	}()
	select {
	case err := <-measured:
		if err != nil {
			return Peak{}, fmt.Errorf("measuring the peak of %s: %w", p.name, err)
		}
		return peak, nil
	case <-ctx.Done():
		return Peak{}, context.Cause(ctx)
	}
}

// placesFor reads a machine's Device. "opencl" stands for every OpenCL device, and "auto" for the cores and every GPU.
func placesFor(ctx context.Context, m machine.Machine) (places []place, err error) {
	if m.Device == machine.CPU || m.Device == machine.Plain {
		return []place{{m.Device, m.Device, nil}}, nil
	}
	devices, err := m.List(ctx)
	if m.Device == machine.Auto {
		places, m.Device = []place{{machine.CPU, machine.CPU, nil}}, machine.GPU
		if cmp.Or(err, machine.CheckForGPU(devices)) != nil {
			return places, nil
		}
	}
	if err != nil {
		return nil, err
	}
	named, err := m.Named(devices)
	if err != nil {
		return nil, err
	}
	for _, d := range devices {
		if m.Device == machine.OpenCL || slices.Contains(named, d) {
			places = append(places, place{d.Name, strconv.Itoa(d.Index), &d})
		}
	}
	return places, nil
}
