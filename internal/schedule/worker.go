package schedule

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Device is an opened OpenCL device, as kernels.Trainer is. Its Advance calls the
// observer's method Loaded once the runs and their rows are on the device.
type Device interface {
	mlp.Trainer
	// Suits says why the device cannot train a run, without building anything.
	Suits(mlp.Run) error
	// Prepare pays the one-off costs of some jobs: it builds their kernels and uploads their rows.
	Prepare(ctx context.Context, jobs []*mlp.Job) error
	// RememberedSpeeds gives the time of an epoch in earlier sweeps, by the number of such runs in the pack.
	RememberedSpeeds(mlp.Run) map[int]time.Duration
	// PacksAtOnce is how many concurrent calls of Advance are worth making.
	PacksAtOnce() int
	Close() error
}

// Worker is the cores together, or one device.
type Worker struct {
	// Name is what runs report.
	Name string
	// Cores trains on so many Threads. It is nil for a device.
	Cores   mlp.Trainer
	Threads int
	// Device is number Index in the list of devices.
	Device Device
	Index  int
	GPU    bool
}

// String tells apart devices of one name.
func (w *Worker) String() string {
	if w.Cores == nil { // a device, though it may have failed to open
		return fmt.Sprintf("device %d (%s)", w.Index, w.Name)
	}
	return fmt.Sprintf("%s (%s)", w.Name, english.Count(w.Threads, "thread"))
}

// OnDevice reports whether the worker is a device.
func (w *Worker) OnDevice() bool { return w.Device != nil }

// Trainer returns whichever of the two the worker has.
func (w *Worker) Trainer() mlp.Trainer {
	if w.OnDevice() {
		return w.Device
	}
	return w.Cores
}

// Close lets go of a device. Its results are in hand by then, so a failure changes nothing.
func (w *Worker) Close() {
	if w.OnDevice() {
		_ = w.Device.Close()
	}
}

// Fault is a failure of one device.
type Fault struct {
	Worker string
	Err    error
}

// Error keeps the start of a compiler's log, which may run to thousands of lines.
func (f *Fault) Error() string {
	const mostLines = 20
	lines := strings.Split(fmt.Sprintf("%s failed: %v", f.Worker, f.Err), "\n")
	if len(lines) > mostLines+1 {
		lines = append(lines[:mostLines], fmt.Sprintf("(and %d more lines)", len(lines)-mostLines))
	}
	return strings.Join(lines, "\n")
}

func (f *Fault) Unwrap() error { return f.Err }

// Listener hears of the jobs in training. Calls for one job never come at the same time.
type Listener interface {
	// Advanced may read the job's state. A device brings that up to date only now and then.
	Advanced(w *Worker, job *mlp.Job)
	Finished(job *mlp.Job)
}
