package verify

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schedule"
	"github.com/gradsweep/gradsweep/kernels"
)

// verifier is one cross-check.
type verifier struct {
	machine.Machine
	api.Verification
	cpu     *schedule.Worker
	workers []*schedule.Worker // set by others

	// unsampled counts the stored runs that could have been trained again, and were not.
	unsampled int
	// unfinished counts the stored runs that fall short of their goals.
	unfinished int
	// inexact has a line for each device whose self-test came close to the CPU, but not equal.
	inexact []string
	// warning guards inexact, which the devices' goroutines write.
	warning sync.Mutex
}

func newVerifier(m machine.Machine) (*verifier, error) {
	m, err := m.Checked(machine.OpenCL)
	if err != nil {
		return nil, err
	}
	empty := api.Verification{Runs: []api.RunCheck{}, Gradients: []api.GradientCheck{}, Unchecked: []string{}, Faults: []string{}} // JSON then has [], not null
	return &verifier{Machine: m, Verification: empty, cpu: m.Cores()}, nil
}

func (v *verifier) close() { machine.Close(v.workers) }

// others returns the trainers to compare with the CPU's usual one. Each can train all the jobs.
func (v *verifier) others(ctx context.Context, jobs []*mlp.Job) (_ []*schedule.Worker, err error) {
	switch {
	case v.Device == machine.CPU:
		return nil, badinput.New("--device cpu would compare the CPU with itself: give plain, opencl, gpu or an index")
	case v.Device == machine.Plain && !cpuref.Vectorised():
		return nil, errors.New("this processor has no vector trainer, so --device plain would compare the plain one with itself: install OpenCL, and give --device opencl")
	case v.Device == machine.Plain:
		return []*schedule.Worker{v.PlainCores()}, nil
	case v.workers == nil:
		if v.workers, err = v.OpenNamed(ctx, kernels.Options{Refresh: time.Hour, Fixed: true}, v.noteInexact); err != nil {
			return nil, fmt.Errorf("%w\nwith no device, --device plain checks the vector code against the plain definition", err)
		}
	}
	for _, w := range v.workers {
		for _, job := range jobs {
			if err := w.Device.Suits(job.Run); err != nil {
				return nil, fmt.Errorf("%v cannot train %v: %w; --device plain checks such runs on the CPU", w, job.Setting, err)
			}
		}
	}
	return v.workers, nil
}

func (v *verifier) noteInexact(w *schedule.Worker, reason string) {
	v.warning.Lock()
	defer v.warning.Unlock()
	line := fmt.Sprintf("%s does not give the CPU's bits in its self-test (%s)", w.Name, reason)
	v.inexact = append(v.inexact, line)
	v.Notice("warning: " + line)
}

// noListener is the listener that does nothing.
type noListener struct{}

func (noListener) Advanced(*schedule.Worker, *mlp.Job) {}
func (noListener) Finished(*mlp.Job)                   {}

// trainCopies trains the jobs' runs from the start.
func (v *verifier) trainCopies(ctx context.Context, w *schedule.Worker, jobs []*mlp.Job) ([]*mlp.Job, error) {
	copies := make([]*mlp.Job, len(jobs))
	for i, job := range jobs {
		copies[i] = &mlp.Job{Run: job.Run, Until: job.Until}
	}
	v.Say("%s on %v", english.Count(len(copies), "run"), w)
	options := schedule.Options{Cores: w, Notice: v.Notice, Progress: v.Progress}
	if w.OnDevice() {
		options.Cores, options.Devices = nil, []*schedule.Worker{w}
	}
	scheduler := schedule.New(options)
	defer scheduler.Close()
	err := scheduler.Train(ctx, copies, noListener{})
	if fault, ok := errors.AsType[*schedule.Fault](err); ok {
		err = fault // the advice to carry on without the device is no use here
	}
	return copies, err
}

// compareRemembered checks each kernel variant that is remembered for the device, on the first trial of each setting.
func (v *verifier) compareRemembered(ctx context.Context, references []reference, w *schedule.Worker) error {
	if !w.OnDevice() {
		return nil
	}
	for _, r := range references {
		if r.job.Trial.Index > 0 {
			continue
		}
		for i, trainer := range w.Device.(machine.Device).RememberedFor(r.job.Run) {
			worker := *w
			worker.Name, worker.Device = fmt.Sprintf("%s, remembered variant %d", w.Name, i+1), withVariant{w.Device, trainer}
			if err := v.compare(ctx, []reference{r}, &worker); err != nil {
				return err
			}
		}
	}
	return nil
}

// withVariant is a device that trains with one remembered variant.
type withVariant struct {
	schedule.Device
	variant mlp.Trainer
}

func (d withVariant) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	return d.variant.Advance(ctx, jobs, observer)
}
