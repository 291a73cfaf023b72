package kernels

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// wave is the part of a pack that is on the device at one time.
//
// Its methods keep the first error in err and do nothing after it, so that
// sequences of launches read plainly.
type wave struct {
	plan
	sizes
	layout  layout
	jobs    []*mlp.Job // those with the most epochs left first
	live    int        // jobs from this one on have ended, and are left out of launches
	queue   *cl.Queue
	kernels map[string]kernel
	refresh time.Duration // between fetches of unfinished runs
	inexact bool          // the kernels' bits are not the CPU's
	err     error

	runs, states, kept, orders, journal *cl.Buffer
	inputs, labels, classes, adam       *cl.Buffer
	scratch, gradients, nextRates       *cl.Buffer
	arguments                           []any
	releases                            []func() error
}

type kernel struct {
	*cl.Kernel
	items int
}

// launch enqueues a kernel with so many work-groups for each live run.
func (w *wave) launch(name string, groups int, arguments ...any) {
	if w.err != nil {
		return
	}
	k := w.kernels[name]
	w.arguments = append(w.arguments[:0], w.runs, w.states, w.inputs, w.labels, w.classes, w.orders, w.adam)
	w.arguments = append(w.arguments, arguments...)
	if err := w.queue.Launch(k.Kernel, [2]int{groups, w.live}, k.items, w.arguments...); err != nil {
		w.err = fmt.Errorf("launching %s: %w", name, err)
	}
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
}

// allocation is a buffer and its size.
type allocation struct {
	buffer **cl.Buffer
	bytes  int64
}

// allocations lists the wave's buffers. It needs only the plan and the sizes.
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
	if w.correctsBias() {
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
		{&w.scratch, 4 * runs * int64(w.slots*mlp.Block) * int64(w.scratchFloats())},
		{&w.gradients, 4 * gradients},
	}
}

func (p plan) scratchFloats() int { return max(p.form.scratch(), p.scorer.scratch()) }

// open makes the wave's queue, kernels and buffers. Whether or not it fails, release must follow.
func (w *wave) open(context *cl.Context, programs []builtProgram) (err error) {
	w.layout, w.live, w.kernels = newLayout(w.shape), len(w.jobs), map[string]kernel{}
	if w.queue, err = context.NewQueue(); err != nil {
		return err
	}
	w.releases = append(w.releases, w.queue.Release)
	for _, p := range programs {
		for name, items := range p.items {
			k, err := p.NewKernel(name)
			if err != nil {
				return fmt.Errorf("kernel %s: %w", name, err)
			}
			w.kernels[name], w.releases = kernel{k, items}, append(w.releases, k.Release)
		}
	}
	for _, a := range w.allocations() {
		const least = 16 // OpenCL has no empty buffers
		if *a.buffer, err = context.NewBuffer(max(a.bytes, least)); err != nil {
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

// upload puts the jobs and their trials on the device.
func (w *wave) upload() {
	trials := map[*mlp.Trial]int{}
	runs := make([]deviceRun, len(w.jobs))
	kept := make([]float32, w.layout.kept)
	for i, job := range w.jobs {
		if _, there := trials[job.Trial]; !there {
			w.uploadTrial(job.Trial, len(trials))
			trials[job.Trial] = len(trials)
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
	if w.correctsBias() {
		write(w, w.adam, 0, mlp.AdamCorrections())
	}
}

// uploadTrial sends a scaled copy of the data, in the trial's order, a few megabytes at a time.
func (w *wave) uploadTrial(trial *mlp.Trial, slot int) {
	rows, width := w.parts.Rows(), patternFloats(w.net[0])
	chunk := min(rows, max(1, 1<<20/width))
	inputs, labels := make([]float32, chunk*width), make([]int32, chunk)
	for from := 0; from < rows; from += chunk {
		n := min(chunk, rows-from)
		for i := range n {
			labels[i] = int32(trial.Pattern(from+i, inputs[i*width:]))
			inputs[i*width+w.net[0]] = 1
		}
		write(w, w.inputs, (slot*rows+from)*width, inputs[:n*width])
		write(w, w.labels, slot*rows+from, labels[:n])
	}
}
