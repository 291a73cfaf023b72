package kernels

import (
	"context"
	"unsafe"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// wave is the part of a pack that is on the device at one time. Every form reads
// the same buffers, so a wave can change its forms between any two launches.
type wave struct {
	connection
	shape
	sizes
	layout layout
	// jobs are the wave's own copies, those with the most scoring points left first.
	// Their curves are up to date, and their weights are as last fetched.
	jobs []*mlp.Job
	live int // jobs from this one on have ended, and are left out of launches
	// lessonRows is the length of the longest lesson under way.
	lessonRows int

	trainer *Trainer
	rows    *rowSet
	loaded  map[string]*loadedForm // by the candidate's id
	inUse   [phases]*loadedForm
	inexact bool // some kernel's bits were not the CPU's

	runs, states, kept, orders, journal *cl.Buffer
	classes, adam                       *cl.Buffer
	scratch, gradients, nextLessons     *cl.Buffer
	arguments                           []any
}

// trials lists the distinct trials of the wave's jobs.
func (w *wave) trials() (trials []*mlp.Trial) {
	seen := map[*mlp.Trial]bool{}
	for _, job := range w.jobs {
		if !seen[job.Trial] {
			seen[job.Trial], trials = true, append(trials, job.Trial)
		}
	}
	return trials
}

// sizes says what a wave has room for.
type sizes struct {
	runCount, trialCount int
	slots                int // blocks in flight, for each run
	journalPoints        int
	scratchFloats        int // for each pattern in flight
}

// allocation is a buffer and its size.
type allocation struct {
	buffer **cl.Buffer
	bytes  int64
}

// allocations lists the wave's own buffers. It needs only the shape and the sizes.
func (w *wave) allocations() []allocation {
	runs, l := int64(w.runCount), newLayout(w.shape)
	var gradients, adam int64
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
		{&w.orders, 4 * runs * int64(w.listRoom())},
		{&w.journal, runs * int64(w.journalPoints) * int64(unsafe.Sizeof(counters{}))},
		{&w.nextLessons, runs * int64(w.journalPoints) * int64(unsafe.Sizeof(deviceLesson{}))},
		{&w.classes, runs * int64(w.net[len(w.net)-1]) * int64(unsafe.Sizeof(mlp.ClassWeight{}))},
		{&w.adam, 4 * adam},
		{&w.scratch, w.scratchBytes(w.scratchFloats)},
		{&w.gradients, 4 * gradients},
	}
}

func (s sizes) scratchBytes(floats int) int64 {
	return 4 * int64(s.runCount) * int64(s.slots*mlp.Block) * int64(floats)
}

// ownBytes is the wave's memory apart from its rows, which other waves may share.
func (w *wave) ownBytes() (bytes int64) {
	for _, a := range w.allocations() {
		bytes += a.bytes
	}
	return bytes
}

func (w *wave) allocate() {
	for _, a := range w.allocations() {
		*a.buffer = w.newBuffer(a.bytes)
		w.releases = append(w.releases, (*a.buffer).Release)
	}
}

// upload puts the jobs on the device. It stops short if the context ends.
func (w *wave) upload(ctx context.Context) {
	runs := make([]deviceRun, len(w.jobs))
	kept := make([]float32, w.layout.kept)
	for i, job := range w.jobs {
		if ctx.Err() != nil {
			return
		}
		job.Begin()
		runs[i] = newDeviceRun(job, w.shape, w.rows.slots[job.Trial])
		w.layout.pad(kept, job.Weights)
		w.layout.pad(kept[w.layout.weights:], job.Memory)
		w.layout.pad(kept[w.layout.state:], job.BestWeights)
		write(&w.connection, w.kept, i*len(kept), kept)
		write(&w.connection, w.states, i*w.layout.state, kept[:w.layout.state])
		classes := job.ClassWeights()
		write(&w.connection, w.classes, i*len(classes), classes)
		holdout, _ := job.Scored()
		write(&w.connection, w.orders, i*w.listRoom(), holdout.Sample)
	}
	write(&w.connection, w.runs, 0, runs)
	if w.adamLike() {
		write(&w.connection, w.adam, 0, mlp.AdamCorrections())
	}
}
