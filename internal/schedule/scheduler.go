package schedule

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
)

// Options say where a Scheduler may train, and who hears of it.
type Options struct {
	// Cores is nil if all runs must go to Devices. Then the failure of one ends the training.
	Cores   *Worker
	Devices []*Worker
	// Find, if set, opens more devices, and says why it left others out. It is called in the background, at most once.
	Find func(context.Context) (devices []*Worker, notices []string)

	Notice   func(string)
	Progress func(api.Progress)
}

// Scheduler keeps its devices, their kernels and its measurements from one call of Train to the next.
type Scheduler struct {
	Options
	kinds []*kind
	byKey map[string]*kind
	// opened are the devices that Find gave, and lost those that failed.
	opened, lost []*Worker
	// finishedOn says where each run was last finished. A run comes again in each round that takes it further.
	finishedOn   map[*mlp.Job]*Worker
	expectedWork float64
	// trained is the wall time for which some trainer was running.
	trained time.Duration

	background context.Context
	cancel     context.CancelFunc
	builders   sync.WaitGroup
	building   map[*Worker]int
	found      chan found
	built      chan buildResult
}

// New returns a Scheduler, which the caller must Close.
func New(options Options) *Scheduler {
	s := &Scheduler{Options: options, byKey: map[string]*kind{}, finishedOn: map[*mlp.Job]*Worker{}, building: map[*Worker]int{}, found: make(chan found), built: make(chan buildResult)}
	s.Devices = slices.Clone(s.Devices)
	s.background, s.cancel = context.WithCancel(context.Background())
	return s
}

// Close abandons any build, and closes the devices that Find gave.
func (s *Scheduler) Close() {
	s.cancel()
	s.builders.Wait()
	for _, device := range s.opened {
		device.Close()
	}
}

// Expect tells of jobs like those that later calls of Train will bring, so that their kernels can be built before they come.
func (s *Scheduler) Expect(jobs ...*mlp.Job) {
	for _, job := range jobs {
		k := s.kindOf(job)
		k.expected = append(k.expected, job)
		s.expectedWork += k.work * job.Effort(job.Until)
	}
}

// Trained is the wall time of training so far, without any wait for kernels.
func (s *Scheduler) Trained() time.Duration { return s.trained }

func (s *Scheduler) workers() []*Worker {
	if s.Cores == nil {
		return s.Devices
	}
	return append([]*Worker{s.Cores}, s.Devices...)
}

// training is one call of Train. One goroutine does all of it but the trainers' work.
type training struct {
	*Scheduler
	listener Listener
	running  map[place]*assignment
	ended    chan *assignment
	trial    *trial
	// perWork is as secondsPerWork last gave it.
	perWork float64

	// trainedBefore is the time that the earlier calls of Train took.
	trainedBefore time.Duration

	began, busySince, reported time.Time
	runs, runsDone             int
	workDone                   float64
}

// Train takes the jobs to their ends. Whatever it returns, every job's state is that of a scoring point.
func (s *Scheduler) Train(ctx context.Context, jobs []*mlp.Job, listener Listener) error {
	t := &training{Scheduler: s, listener: listener, running: map[place]*assignment{}, ended: make(chan *assignment), began: time.Now(), trainedBefore: s.trained}
	t.enter(jobs)
	defer t.reportProgress()
	err := t.loop(ctx)
	for _, a := range t.running {
		a.recall()
	}
	for len(t.running) > 0 {
		t.settle(<-t.ended)
	}
	if t.runsDone == t.runs {
		return nil
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (t *training) enter(jobs []*mlp.Job) {
	for _, k := range t.kinds {
		k.runs = nil
	}
	for _, job := range jobs {
		if job.Finished() {
			continue
		}
		r := &run{job: job, kind: t.kindOf(job), owner: t.Cores}
		r.sync()
		r.kind.runs = append(r.kind.runs, r)
		t.runs++
	}
	slices.SortStableFunc(t.kinds, largeBatchesFirst)
}

func (s *Scheduler) kindOf(job *mlp.Job) *kind {
	key := parameter.Kind(job.Run)
	if s.byKey[key] == nil {
		s.byKey[key] = newKind(job)
		s.kinds = append(s.kinds, s.byKey[key])
	}
	return s.byKey[key]
}

func (t *training) loop(ctx context.Context) (err error) {
	// Each look goes through all the runs, so with very many the looks are fewer.
	ticker := time.NewTicker(window/8 + time.Duration(t.runs)*20*time.Microsecond)
	defer ticker.Stop()
	for t.runsDone < t.runs && err == nil && ctx.Err() == nil {
		if err = t.prepare(); err != nil {
			break
		}
		if len(t.Devices) > 0 {
			t.rebalance()
		}
		t.enact(ctx)
		select {
		case <-ctx.Done():
		case <-ticker.C:
			if t.poll(); time.Since(t.reported) >= progressInterval {
				t.reportProgress()
			}
		case f := <-t.found:
			t.Devices, t.opened = append(t.Devices, f.devices...), f.devices
			for _, notice := range f.notices {
				t.Notice(notice)
			}
		case b := <-t.built:
			err = t.takeBuild(b)
		case a := <-t.ended:
			t.settle(a)
			err = t.failure(ctx, a)
		}
	}
	return err
}

// failure returns the error of an assignment, unless that is only its being stopped, or the cores can make up for it.
func (t *training) failure(ctx context.Context, a *assignment) error {
	switch {
	case a.err == nil, ctx.Err() != nil, a.stopping && errors.Is(a.err, context.Canceled):
		return nil
	case a.worker.OnDevice():
		return t.lose(a.worker, a.err)
	}
	return a.err
}
