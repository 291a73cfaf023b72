package host

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func jobsOfGrid(t *testing.T, name string, grid Grid) (jobs []*mlp.Job) {
	t.Helper()
	tasks, err := plan(named(t, name), grid)
	noError(t, err)
	noError(t, tasks[0].drawTrials(grid))
	for _, p := range tasks[0].points {
		for trial := range grid.Trials {
			jobs = append(jobs, p.newJob(trial))
		}
	}
	return longestFirst(jobs)
}

func countOnline(jobs []*mlp.Job) int {
	return len(slices.DeleteFunc(slices.Clone(jobs), func(job *mlp.Job) bool { return job.Batch != Online }))
}

func TestDivide(t *testing.T) {
	jobs := jobsOfGrid(t, "letter", StudyGrid())
	large, small := cl.Device{ComputeUnits: 132, ClockMHz: 1980}, cl.Device{ComputeUnits: 1, ClockMHz: 500}
	for name, c := range map[string]struct {
		threads     int
		gpu         cl.Device
		least, most int
	}{
		"a core for each on-line run":     {40, large, 40, 40},
		"few cores and a large GPU":       {2, large, 2, 4},
		"a GPU that is busy with batches": {2, small, 40, 40},
	} {
		cores, devices := divide(jobs, c.threads, []cl.Device{c.gpu})
		if len(cores)+len(devices) != 80 || countOnline(cores) != len(cores) || len(cores) < c.least || len(cores) > c.most {
			t.Errorf("%s: the cores have %d runs (%d on-line) and the GPU %d", name, len(cores), countOnline(cores), len(devices))
		}
		if cores[0].Until != 10000 || !slices.IsSortedFunc(cores, func(a, b *mlp.Job) int { return b.Until - a.Until }) {
			t.Errorf("%s: the cores do not take the longest first", name)
		}
	}
}

func TestShareBySpeed(t *testing.T) {
	shares := shareBySpeed(jobsOfGrid(t, "iris", StudyGrid()), []float64{1, 3})
	ratio := totalCoreSeconds(shares[1]) / totalCoreSeconds(shares[0])
	if len(shares[0])+len(shares[1]) != 80 || ratio < 2.9 || ratio > 3.1 {
		t.Errorf("the shares have %d and %d runs, and work in the ratio %.2f", len(shares[0]), len(shares[1]), ratio)
	}
}

func TestWhereRunsGo(t *testing.T) {
	withCascade := func(g *Grid) { g.Algorithms, g.Batches = []string{mlp.Backprop, mlp.Cascade}, []int{32} }
	for name, c := range map[string]struct {
		device string
		grid   Grid
		want   map[string]int
		line   string
		listed bool
	}{
		"little work":  {"", smallGrid(), map[string]int{"cpu": 8}, "4 on-line runs and 4 batch runs on cpu (2 threads)\n", false},
		"CPU only":     {"auto", smallGrid(seemingLong, withCascade), map[string]int{"cpu": 2, "Fake": 4}, "4 batch runs on device 1 (Fake); 2 batch runs on cpu", true},
		"cpu":          {"cpu", smallGrid(seemingLong), map[string]int{"cpu": 8}, "on cpu", false},
		"plain":        {"plain", smallGrid(), map[string]int{"plain": 8}, "on plain", false},
		"gpu":          {"gpu", smallGrid(), map[string]int{"Fake": 8}, "4 on-line runs and 4 batch runs on device 1 (Fake)\n", true},
		"best of any":  {"opencl", smallGrid(), map[string]int{"Fake": 8}, "on device 1", true},
		"index, twice": {"0,0", smallGrid(), map[string]int{"Processor": 8}, "on device 0", true},
	} {
		t.Run(name, func(t *testing.T) {
			m := machineWith(c.device, &fakeGPU{name: "Processor", notGPU: true}, &fakeGPU{name: "Fake"})
			s := mustSweep(t, c.grid, SweepOptions{Machine: m})
			wantText(t, s.notices, c.line)
			for device, runs := range runsByDevice(s.Result) {
				if runs != c.want[device] {
					t.Errorf("%d runs were on %s, want %d", runs, device, c.want[device])
				}
			}
			if listed := m.drivers.(*fakeDrivers).listed > 0; listed != c.listed {
				t.Errorf("OpenCL was loaded: %t, want %t", listed, c.listed)
			}
		})
	}
}

func TestFinishedSweepLeavesOpenCLAlone(t *testing.T) {
	options := SweepOptions{Out: t.TempDir(), Machine: machineWith(autoDevice, &fakeGPU{name: "Fake"})}
	for range 2 {
		mustSweep(t, smallGrid(seemingLong), options)
	}
	if listed := options.drivers.(*fakeDrivers).listed; listed != 1 {
		t.Errorf("OpenCL was asked %d times, want once", listed)
	}
}

// meetingTrainer starts only once every other of its meeting has.
type meetingTrainer struct {
	mlp.Trainer
	meet func()
}

func (m meetingTrainer) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	m.meet()
	return m.Trainer.Advance(ctx, jobs, observer)
}

// If one waited for the other to finish, this would deadlock.
func TestAutoKeepsGPUAndCoresBusyTogether(t *testing.T) {
	var meeting sync.WaitGroup
	meeting.Add(2)
	meet := func() {
		meeting.Done()
		meeting.Wait()
	}
	meetOnce := sync.OnceFunc(meet)
	gpu := &fakeGPU{name: "Fake", afterEpoch: func(*mlp.Job) error {
		meetOnce()
		return nil
	}}
	s, err := newSweep(named(t, "iris"), smallGrid(seemingLong), SweepOptions{Machine: machineWith(autoDevice, gpu)})
	noError(t, err)
	s.crew.cores.trainer = meetingTrainer{s.crew.cores.trainer, meet}
	noError(t, s.train(t.Context()))
	for _, run := range s.result(nil).Runs {
		if run.Batch != Online && run.Device != "Fake" {
			t.Errorf("a batch run was on %s", run.Device)
		}
	}
	wantSameRuns(t, unbroken(t, smallGrid(seemingLong)), s.result(nil))
}

func TestSeveralGPUsShareTheRuns(t *testing.T) {
	// With so many runs, one device gets none only if it seems forty times slower.
	grid := smallGrid(seemingLong, func(g *Grid) { g.Trials = 20 })
	want := unbroken(t, grid)
	for _, device := range []string{autoDevice, gpuDevice, "0,1"} {
		s := mustSweep(t, grid, SweepOptions{Machine: machineWith(device, &fakeGPU{name: "A"}, &fakeGPU{name: "B"})})
		wantSameRuns(t, want, s.Result)
		if where := runsByDevice(s.Result); where["A"] == 0 || where["B"] == 0 {
			t.Errorf("with --device %s the runs were on %v", device, where)
		}
	}
}
