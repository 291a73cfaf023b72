package schedule

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var (
	fastGPU   = deviceModel{build: 6, latency: byKind{0.06, 0.0005}, perRun: byKind{0.0005, 0.00005}}
	weakGPU   = deviceModel{build: 2, latency: byKind{0.15, 0.004}, perRun: byKind{0.02, 0.003}}
	onlineGPU = deviceModel{build: 1.3, latency: byKind{0.03, 0.01}, perRun: byKind{0.008, 0.008}}
	slowGPU   = deviceModel{build: 2, latency: byKind{0.3, 0.1}, perRun: byKind{0.3, 0.1}}

	study      = []group{{0, 1500, 6}, {0, 300, 8}, {1, 3000, 8}, {1, 600, 8}}
	onlyBatch  = []group{{1, 1000, 40}}
	manyOnline = []group{{0, 500, 40}}
	oneRun     = []group{{1, 6000, 1}}
)

func changed(d deviceModel, change func(*deviceModel)) deviceModel {
	change(&d)
	return d
}

// lastWorkers notes where each job last trained, and how often it moved.
type lastWorkers struct {
	sync.Mutex
	last            map[*mlp.Job]*Worker
	moves, finished map[*mlp.Job]int
}

func newLastWorkers() *lastWorkers {
	return &lastWorkers{last: map[*mlp.Job]*Worker{}, moves: map[*mlp.Job]int{}, finished: map[*mlp.Job]int{}}
}

func (l *lastWorkers) Advanced(w *Worker, job *mlp.Job) {
	l.Lock()
	defer l.Unlock()
	if last := l.last[job]; last != nil && last != w {
		l.moves[job]++
	}
	l.last[job] = w
}

func (l *lastWorkers) Finished(job *mlp.Job) {
	l.Lock()
	defer l.Unlock()
	l.finished[job]++
}

type simulated struct {
	seconds          float64
	notices, summary string
	progress         []api.Progress
	looked           bool
	packs            int64
	err              error
}

func jobsOf(groups []group) (jobs []*mlp.Job) {
	trial := &mlp.Trial{Data: &mlp.Data{Inputs: 16, Classes: 26}, Parts: mlp.Parts{Train: 12000, Holdout: 4000}}
	for _, g := range groups {
		for range g.runs {
			setting := mlp.Setting{Algorithm: api.Backprop, Hidden: []int{32}, Batch: 1 + 99*g.kind}
			jobs = append(jobs, &mlp.Job{Run: mlp.Run{Setting: setting, Trial: trial}, Until: g.epochs})
		}
	}
	return jobs
}

// simulate trains the groups on made-up workers. With no threads, the devices are named ones.
func simulate(t *testing.T, groups []group, threads int, models ...deviceModel) (outcome simulated) {
	synctest.Test(t, func(t *testing.T) {
		jobs := jobsOf(groups)
		began, crowded := time.Now(), new(atomic.Int64)
		options := Options{
			Notice:   func(line string) { outcome.notices += line + "\n" },
			Progress: func(p api.Progress) { outcome.progress = append(outcome.progress, p) },
		}
		var devices []*Worker
		for i, model := range models {
			devices = append(devices, &Worker{Name: "GPU", Index: i, Device: &madeUpDevice{deviceModel: model, began: began, crowded: crowded}})
		}
		if threads == 0 {
			options.Devices = devices
		} else {
			options.Cores = &Worker{Name: "cpu", Cores: madeUpCores{threads, crowded}, Threads: threads}
			options.Find = func(context.Context) ([]*Worker, []string) {
				outcome.looked = true
				return devices, nil
			}
		}
		s, heard := New(options), newLastWorkers()
		defer s.Close()
		outcome.err = s.Train(t.Context(), jobs, heard)
		outcome.seconds, outcome.summary = time.Since(began).Seconds(), s.Summary()
		for _, d := range devices {
			outcome.packs += d.Device.(*madeUpDevice).packs.Load()
		}
		for _, job := range jobs {
			if outcome.err == nil && (job.Epoch() != job.Until || heard.finished[job] != 1) {
				t.Errorf("a run is at epoch %d of %d, and was finished %d times", job.Epoch(), job.Until, heard.finished[job])
			}
		}
	})
	return outcome
}

func TestSweepsEndNearTheBestFixedDivision(t *testing.T) {
	for machine, devices := range map[string][]deviceModel{
		"fast with slow builds":       {fastGPU},
		"weak":                        {weakGPU},
		"slower than a core":          {slowGPU},
		"slow and slowing the cores":  {changed(slowGPU, func(d *deviceModel) { d.sharesProcessor = true })},
		"two unlike":                  {weakGPU, changed(onlineGPU, func(d *deviceModel) { d.build = 3.1 })},
		"two unlike, the other first": {weakGPU, onlineGPU},
		"fast with a long upload":     {changed(fastGPU, func(d *deviceModel) { d.build, d.upload = 2, 8 })},
		"weak with a long upload":     {changed(weakGPU, func(d *deviceModel) { d.upload = 8 })},
		"fast, uploading late":        {changed(fastGPU, func(d *deviceModel) { d.build, d.upload, d.lateUpload = 2, 5, true })},
		"fast and remembered":         {changed(fastGPU, func(d *deviceModel) { d.remembers = true })},
		"weak and remembered":         {changed(weakGPU, func(d *deviceModel) { d.remembers = true })},
		"dying midway":                {changed(weakGPU, func(d *deviceModel) { d.diesAt = 20 })},
	} {
		for work, groups := range map[string][]group{"study": study, "batches": onlyBatch, "on-line": manyOnline, "one run": oneRun} {
			for _, threads := range []int{1, 4} {
				t.Run(fmt.Sprintf("%s/%s/%d", machine, work, threads), func(t *testing.T) {
					t.Parallel()
					got, best := simulate(t, groups, threads, devices...), bestFixedDivision(groups, threads, devices)
					t.Logf("%.2f times the best: %.1f s against %.1f s; %s", got.seconds/best, got.seconds, best, got.summary)
					if got.err != nil || got.seconds > 1.15*best {
						t.Errorf("too slow, or failed: %v", got.err)
					}
				})
			}
		}
	}
}

func TestNamedDevicesShareTheRunsBySpeed(t *testing.T) {
	devices := []deviceModel{weakGPU, changed(weakGPU, func(d *deviceModel) { d.perRun[1] *= 3 })}
	got, alone := simulate(t, onlyBatch, 0, devices...), simulate(t, onlyBatch, 0, devices[0])
	if got.err != nil || got.seconds > 1.15*0.75*alone.seconds {
		t.Errorf("both took %.1f s and the faster alone %.1f s (%v)", got.seconds, alone.seconds, got.err)
	}
}

func TestAGoodGPUGetsTheBatchesAndTheCoresKeepOnLineRuns(t *testing.T) {
	got := simulate(t, []group{{0, 3000, 8}, {1, 20000, 40}}, 8, fastGPU)
	if want := "40 batch runs on device 0 (GPU); 8 on-line runs on cpu (8 threads)"; got.summary != want {
		t.Errorf("got %q, want %q", got.summary, want)
	}
}

func TestASlowDeviceIsNotTriedWithEveryKindAtOnce(t *testing.T) {
	slow := changed(slowGPU, func(d *deviceModel) { d.build, d.sharesProcessor = 0.2, true })
	if got := simulate(t, []group{{0, 25, 8}, {1, 25, 8}}, 1, slow); got.packs != 1 {
		t.Errorf("in %.1f s it was given %d packs, want 1", got.seconds, got.packs)
	}
}

func TestLittleWorkLeavesOpenCLAlone(t *testing.T) {
	if got := simulate(t, []group{{1, 50, 6}}, 2, fastGPU); got.looked {
		t.Errorf("devices were looked for in a sweep of %.1f s", got.seconds)
	}
}

func TestALostDeviceIsNamed(t *testing.T) {
	dying := changed(weakGPU, func(d *deviceModel) { d.diesAt = 20 })
	const message = "device 0 (GPU) failed: the device fell off the bus"
	if got := simulate(t, study, 2, dying); got.err != nil || strings.Count(got.notices, message) != 1 {
		t.Errorf("with cores to carry on: %v, and the notices\n%s", got.err, got.notices)
	}
	if got := simulate(t, study, 0, dying); got.err == nil || !strings.Contains(got.err.Error(), message) {
		t.Errorf("with no cores: %v", got.err)
	}
}

func TestProgressRisesToTheWholeAndForeseesTheEnd(t *testing.T) {
	got := simulate(t, onlyBatch, 2, weakGPU)
	for i, p := range got.progress[1:] {
		if p.Fraction < got.progress[i].Fraction {
			t.Fatalf("the progress fell from %+v to %+v", got.progress[i], p)
		}
	}
	if half := got.progress[len(got.progress)/2]; (half.Elapsed+half.Left).Seconds() > 1.2*got.seconds || (half.Elapsed+half.Left).Seconds() < 0.8*got.seconds {
		t.Errorf("half way through %.1f s, the progress is %+v", got.seconds, half)
	}
	if last := got.progress[len(got.progress)-1]; last.Fraction != 1 || last.RunsDone != 40 || last.Runs != 40 || last.Left != 0 {
		t.Errorf("the last progress is %+v", last)
	}
}

func TestShortRoundsComeToStartOnAGoodGPU(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		crowded := new(atomic.Int64)
		gpu := &Worker{Name: "GPU", Device: &madeUpDevice{deviceModel: fastGPU, crowded: crowded}}
		s := New(Options{
			Cores:  &Worker{Name: "cpu", Cores: madeUpCores{2, crowded}, Threads: 2},
			Find:   func(context.Context) ([]*Worker, []string) { return []*Worker{gpu}, nil },
			Notice: func(string) {}, Progress: func(api.Progress) {},
		})
		defer s.Close()
		jobs := jobsOf([]group{{1, 0, 40}})
		var took []time.Duration
		for range 12 {
			for _, job := range jobs {
				job.Until += 10
			}
			began := time.Now()
			if err := s.Train(t.Context(), jobs, newLastWorkers()); err != nil {
				t.Fatal(err)
			}
			took = append(took, time.Since(began))
		}
		if took[11] > took[0]/10 {
			t.Errorf("the rounds took %v", took)
		}
	})
}

func TestOneStalledKindDoesNotSetThePaceOfTheOthers(t *testing.T) {
	s := &Scheduler{}
	for _, cost := range []float64{2, 0, 9000, 3} {
		s.kinds = append(s.kinds, &kind{work: 1, cores: coreSpeed{cost: cost}})
	}
	if got := (&training{Scheduler: s}).secondsPerWork(); got != 3 {
		t.Errorf("got %g, want 3", got)
	}
}

// A third of these runs' scoring points lie in the first ten of their 150 epochs.
func TestProgressWithinEpochsFollowsTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		jobs, began := jobsOf([]group{{0, 0, 2}}), time.Now()
		for _, job := range jobs {
			job.WithinEpochs = true
			job.Until = job.Timeline().PointAfterEpochs(150)
		}
		var progress []api.Progress
		s := New(Options{
			Cores:    &Worker{Name: "cpu", Cores: madeUpCores{2, new(atomic.Int64)}, Threads: 2},
			Progress: func(p api.Progress) { progress = append(progress, p) },
		})
		defer s.Close()
		if err := s.Train(t.Context(), jobs, newLastWorkers()); err != nil {
			t.Fatal(err)
		}
		whole := time.Since(began).Seconds()
		for _, p := range progress {
			if math.Abs(p.Fraction-p.Elapsed.Seconds()/whole) > 0.05 || p.Left > 0 && math.Abs((p.Elapsed+p.Left).Seconds()/whole-1) > 0.1 {
				t.Fatalf("in %.1f s of training, the progress was %+v", whole, p)
			}
		}
	})
}
