package kernels

import (
	"context"
	"errors"
	"fmt"
	"unsafe"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// wave is the part of a pack that is on the device at one time. Every form reads
// the same buffers, so a wave can change its forms between any two launches.
//
// Its methods keep the first error in err and do nothing after it, so that
// sequences of launches read plainly.
type wave struct {
	shape
	sizes
	layout layout
	// jobs are the wave's own copies, those with the most epochs left first.
	// Their curves are up to date, and their weights are as last fetched.
	jobs []*mlp.Job
	live int // jobs from this one on have ended, and are left out of launches

	trainer *Trainer
	queue   *cl.Queue
	loaded  map[string]*loadedForm // by the candidate's id
	inUse   [phases]*loadedForm
	inexact bool // some kernel's bits were not the CPU's
	err     error

	runs, states, kept, orders, journal *cl.Buffer
	inputs, labels, classes, adam       *cl.Buffer
	scratch, gradients, nextRates       *cl.Buffer
	arguments                           []any
	releases                            []func() error
}

func (w *wave) take(jobs []*mlp.Job) {
	for _, job := range jobs {
		w.jobs = append(w.jobs, &mlp.Job{Run: job.Run, State: job.Clone(), Until: job.Until})
	}
	w.live = len(jobs)
}

func (w *wave) wait() {
	if w.err == nil {
		w.err = w.queue.Wait()
	}
}

func write[T any](w *wave, to *cl.Buffer, at int, values []T) {
	if w.err == nil {
		w.err = cl.Write(w.queue, to, int64(at), values)
	}
}

func read[T any](w *wave, from *cl.Buffer, at int, values []T) {
	if w.err == nil {
		w.err = cl.Read(w.queue, from, int64(at), values)
	}
}

// sizes says what a wave has room for.
type sizes struct {
	runCount, trialCount int
	slots                int // blocks in flight, for each run
	journalEpochs        int
	scratchFloats        int // for each pattern in flight
}

// allocation is a buffer and its size.
type allocation struct {
	buffer **cl.Buffer
	bytes  int64
}

// allocations lists the wave's buffers. It needs only the shape and the sizes.
func (w *wave) allocations() []allocation {
	runs, trials, l := int64(w.runCount), int64(w.trialCount), newLayout(w.shape)
	rows := trials * int64(w.parts.Rows())
	var orders, gradients, adam int64
	if w.batch < w.parts.Train {
		orders = runs * int64(w.parts.Train)
	}
	if w.manyBlocks() {
		gradients = runs * int64(w.slots+1) * int64(l.weights)
	}
	if w.adamLike() {
		adam = mlp.AdamCorrectedSteps
	}
	return []allocation{
		{&w.runs, runs * int64(unsafe.Sizeof(deviceRun{}))},
		{&w.states, 4 * runs * int64(l.state)},
		{&w.kept, 4 * runs * int64(l.kept)},
		{&w.orders, 4 * orders},
		{&w.journal, runs * int64(w.journalEpochs) * int64(unsafe.Sizeof(journalLine{}))},
		{&w.nextRates, 4 * runs * int64(w.journalEpochs)},
		{&w.inputs, 4 * rows * int64(patternFloats(w.net[0]))},
		{&w.labels, 4 * rows},
		{&w.classes, runs * int64(w.net[len(w.net)-1]) * int64(unsafe.Sizeof(mlp.ClassWeight{}))},
		{&w.adam, 4 * adam},
		{&w.scratch, w.scratchBytes(w.scratchFloats)},
		{&w.gradients, 4 * gradients},
	}
}

func (s sizes) scratchBytes(floats int) int64 {
	return 4 * int64(s.runCount) * int64(s.slots*mlp.Block) * int64(floats)
}

// open makes the wave's queue and buffers. Whether or not it fails, release must follow.
func (w *wave) open(t *Trainer) (err error) {
	w.trainer, w.layout, w.loaded = t, newLayout(w.shape), map[string]*loadedForm{}
	if w.queue, err = t.context.NewQueue(); err != nil {
		return err
	}
	w.releases = append(w.releases, w.queue.Release)
	for _, a := range w.allocations() {
		const least = 16 // OpenCL has no empty buffers
		if *a.buffer, err = t.context.NewBuffer(max(a.bytes, least)); err != nil {
			return fmt.Errorf("allocating %d bytes: %w", a.bytes, err)
		}
		w.releases = append(w.releases, (*a.buffer).Release)
	}
	return nil
}

func (w *wave) release() error {
	var errs []error
	for _, release := range w.releases {
		errs = append(errs, release())
	}
	return errors.Join(errs...)
}

// upload puts the jobs and their trials on the device. It stops short if the context ends.
func (w *wave) upload(ctx context.Context) {
	trials := map[*mlp.Trial]int{}
	runs := make([]deviceRun, len(w.jobs))
	kept := make([]float32, w.layout.kept)
	for i, job := range w.jobs {
		if _, there := trials[job.Trial]; !there {
			w.uploadTrial(ctx, job.Trial, len(trials))
			trials[job.Trial] = len(trials)
		}
		if ctx.Err() != nil {
			return
		}
		job.Begin()
		runs[i] = newDeviceRun(job, trials[job.Trial])
		w.layout.pad(kept, &job.State)
		write(w, w.kept, i*len(kept), kept)
		write(w, w.states, i*w.layout.state, kept[:w.layout.state])
		classes := job.ClassWeights()
		write(w, w.classes, i*len(classes), classes)
	}
	write(w, w.runs, 0, runs)
	if w.adamLike() {
		write(w, w.adam, 0, mlp.AdamCorrections())
	}
}

// uploadTrial sends a scaled copy of the data, in the trial's order, a few megabytes at a time.
func (w *wave) uploadTrial(ctx context.Context, trial *mlp.Trial, slot int) {
	rows, width := w.parts.Rows(), patternFloats(w.net[0])
	chunk := min(rows, max(1, 1<<20/width))
	inputs, labels := make([]float32, chunk*width), make([]int32, chunk)
	for from := 0; from < rows && ctx.Err() == nil; from += chunk {
		n := min(chunk, rows-from)
		for i := range n {
			labels[i] = int32(trial.Pattern(from+i, inputs[i*width:]))
			inputs[i*width+w.net[0]] = 1
		}
		write(w, w.inputs, (slot*rows+from)*width, inputs[:n*width])
		write(w, w.labels, slot*rows+from, labels[:n])
	}
}
