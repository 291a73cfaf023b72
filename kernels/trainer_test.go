package kernels

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

// mixedJobs returns runs of the 5-33-2 network, whose kernels other tests build too.
func mixedJobs(batches ...int) (jobs []*mlp.Job) {
	for seed := range 3 {
		trial := mlp.SyntheticTrial(5, 2, mlp.Parts{Train: 800, Holdout: 300, Test: 50}, uint64(seed))
		for _, batch := range batches {
			jobs = append(jobs, mlptest.Job(trial, []int{33}, batch, 0.01, 2+seed), mlptest.Job(trial, []int{33}, batch, 3e38, 3))
		}
	}
	return jobs
}

func TestARunIgnoresItsNeighbours(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), mixedJobs(1, 256, 0)
	device.packsAtOnce = 3
	inOrder := *jobs[0].Trial
	inOrder.KeepOrder = true
	jobs = append(jobs, mlptest.Job(&inOrder, []int{33}, 1, 0.01, 2))
	together := mlptest.Trained(t, device, jobs...)
	mlptest.Same(t, mlptest.Trained(t, vector, jobs...), together)
	diverged := 0
	for i, job := range jobs {
		mlptest.Same(t, together[i:], mlptest.Trained(t, device, job))
		diverged += flag(together[i].Diverged)
	}
	if diverged == 0 {
		t.Error("no run diverged")
	}
}

func TestAPackTooBigForTheDeviceGoesInWaves(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"tiled", "layered"} {
		device, jobs := openForm(t, name), mixedJobs(0)
		s := shapeOf(jobs[0].Run)
		scratch := layered{shape: s}.scratch()
		device.room.bytes, _ = (&wave{shape: s, sizes: sizes{runCount: 1, trialCount: 1, slots: 1, journalPoints: 1, scratchFloats: scratch}}).needs(device.room)
		scratch *= flag(name == "layered")
		if w, err := nextWave(s, scratch, jobs, device.room); err != nil || len(w.jobs) == len(jobs) {
			t.Fatalf("%s: one wave takes all the runs (%v)", name, err)
		}
		mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, device, jobs...))

		device.room.largestBuffer = 1000
		if err := device.Advance(t.Context(), jobs, mlp.Unobserved{}); err == nil || !strings.Contains(err.Error(), "device memory") {
			t.Errorf("%s: with no room for one run, the error is %v", name, err)
		}
	}
}

func TestSmallWorkGroupsAndLittleLocalMemory(t *testing.T) {
	t.Parallel()
	for _, items := range ifExhaustive([]int{24}, 1) {
		device, jobs := open(t), mixedJobs(1, 257)[:4]
		device.limits = limitsOf(cl.Device{MaxGroupSize: items, LocalMemory: 16 << 10})
		mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, device, jobs...))
	}
}

func TestAVariantIsMadeAgainIfItsKernelsDoNotFit(t *testing.T) {
	t.Parallel()
	device, s := open(t), shapeOf(mixedJobs(0)[0].Run)
	device.device.LocalMemory = 20 << 10 // less than the limits, which stay as they were
	p, err := device.tunerFor(mixedJobs(0)[0].Run).prepare(t.Context(), 1, false)
	if err != nil {
		t.Fatal(err)
	}
	k, err := p.programs[trainingPhase].NewKernel("sumBlocks")
	if err != nil || k.LocalMemory > 20<<10 || p.variant[trainingPhase].form == usualTiled(s, 1, device.limits) {
		t.Errorf("the variant is %+v, and its kernel %+v (%v)", p.variant, k, err)
	}
}

func TestNetworksTooBigForLocalMemory(t *testing.T) {
	for _, c := range ifExhaustive([]formCase{{net: speech, batches: []int{1, 100}}}, formCase{net: images, batches: []int{0}}) {
		t.Run(c.net.String(), func(t *testing.T) {
			t.Parallel()
			trial := mlp.SyntheticTrial(c.net[0], c.net[len(c.net)-1], mlp.Parts{Train: 270, Holdout: 30, Test: 20}, 1)
			var jobs []*mlp.Job
			for _, batch := range c.batches {
				jobs = append(jobs, mlptest.Job(trial, c.net[1:len(c.net)-1], batch, 0.01, 2))
			}
			mlptest.Same(t, mlptest.Trained(t, vector, jobs...), mlptest.Trained(t, open(t), jobs...))
		})
	}
}

// cancelAfter is a context that ends once it has been asked so many times.
type cancelAfter struct {
	context.Context
	asks *int
}

func (c cancelAfter) Err() error {
	if *c.asks--; *c.asks < 0 {
		return context.Canceled
	}
	return nil
}

// onWave calls do with a wave of the jobs, open on the device.
func onWave(t *testing.T, device *Trainer, pack []*mlp.Job, do func(*wave) error) error {
	t.Helper()
	p, err := device.tunerFor(pack[0].Run).prepare(t.Context(), len(pack), true)
	if err != nil {
		t.Fatal(err)
	}
	w, err := nextWave(shapeOf(pack[0].Run), p.scratch(), pack, device.room)
	if err != nil {
		t.Fatal(err)
	}
	return device.onDevice(t.Context(), w, p, func() error { return do(w) })
}

func TestAnInterruptLeavesTheEndOfAnEpoch(t *testing.T) {
	t.Parallel()
	device := open(t)
	want, interrupted := mlptest.Trained(t, vector, packs(mixedJobs(1))[0]...), 0
	for asks := range 28 {
		pack := packs(mixedJobs(1))[0]
		err := onWave(t, device, pack, func(w *wave) error {
			loop := &epochLoop{wave: w, handover: &handover{jobs: pack, observer: mlp.Unobserved{}}}
			return loop.run(cancelAfter{t.Context(), &asks})
		})
		if errors.Is(err, context.Canceled) {
			interrupted++
		} else if err != nil {
			t.Fatal(err)
		}
		mlptest.Same(t, want, mlptest.Trained(t, vector, pack...))
	}
	if interrupted < 20 {
		t.Errorf("only %d trainings were interrupted", interrupted)
	}
}

// witness keeps a copy of every state that it is shown.
type witness struct {
	mlp.Unobserved
	seen   []*mlp.Job
	epochs int
}

func (w *witness) Advanced(job *mlp.Job, epochs int) {
	w.seen, w.epochs = append(w.seen, &mlp.Job{Run: job.Run, State: job.Clone(), Until: job.Until}), w.epochs+epochs
}

func TestUnfinishedStatesAreHandedOver(t *testing.T) {
	t.Parallel()
	device, job, w := open(t), mixedJobs(0)[0], &witness{}
	device.options.Refresh, job.Until = 0, 8
	want := mlptest.Trained(t, vector, job)
	if err := device.Advance(t.Context(), []*mlp.Job{job}, w); err != nil {
		t.Fatal(err)
	}
	if w.epochs != 8 || len(w.seen) < 3 || w.seen[1].Epoch() != 1 {
		t.Fatalf("%d epochs were told of, in %d calls", w.epochs, len(w.seen))
	}
	for _, state := range w.seen {
		mlptest.Same(t, want, mlptest.Trained(t, vector, state))
	}
}

func TestCountsCarryPast32Bits(t *testing.T) {
	t.Parallel()
	device, jobs := open(t), mixedJobs(0)[:1]
	const nearlyFull = 1<<32 - 1000
	run, line := []deviceRun{{}}, []counters{{}}
	if err := onWave(t, device, jobs, func(w *wave) error {
		w.upload(t.Context())
		read(&w.connection, w.runs, 0, run)
		run[0].point, run[0].lesson = 0, newDeviceLesson(jobs[0].Run, 1)
		run[0].counters.crossings = nearlyFull
		write(&w.connection, w.runs, 0, run)
		w.inUse[trainingPhase].enqueueBlocks(0, w.blocks(trainingPhase))
		w.inUse[scoringPhase].launch("closePoint", 1, w.kept, w.journal, w.nextLessons, 0)
		read(&w.connection, w.journal, 0, line)
		return w.err
	}); err != nil {
		t.Fatal(err)
	}
	if got, want := line[0].crossings, nearlyFull+jobs[0].ClosedForm(1).Crossings; got != want {
		t.Errorf("the crossings are %d, not %d", got, want)
	}
}

func TestSuitsNamesTheCause(t *testing.T) {
	trial := mlp.SyntheticTrial(3, 2, mlp.Parts{Train: 20}, 1)
	usual := mlptest.Job(trial, []int{4}, 5, 0.1, 1).Run
	device := withCache("", usual)
	for cause, change := range map[string]func(*mlp.Run){
		"no OpenCL kernels": func(r *mlp.Run) { r.Algorithm = api.Cascade },
		"no algorithm":      func(r *mlp.Run) { r.Algorithm = "divination" },
		"at most 24":        func(r *mlp.Run) { r.Hidden = make([]int, 25) },
		"device memory":     func(r *mlp.Run) { r.Hidden = []int{20_000, 20_000} },
	} {
		run := usual
		change(&run)
		if err := device.Suits(run); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("the error is %v, and should say %q", err, cause)
		}
	}
	if err := device.Suits(usual); err != nil {
		t.Error(err)
	}
}

func TestOptionsNeedAReference(t *testing.T) {
	if _, err := New(cl.Device{}, Options{}); err == nil || !strings.Contains(err.Error(), "Reference") {
		t.Errorf("the error is %v", err)
	}
}
