package schedule

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// worthLooking is the least training that must be left, in seconds, for OpenCL to be loaded and kernels built.
const worthLooking = 2

// found is the outcome of Find.
type found struct {
	devices []*Worker
	notices []string
}

// buildResult is the outcome of building one kind's kernels on one device.
type buildResult struct {
	place
	err error
}

// prepare looks for devices and builds their kernels, in the background, if enough training is left to repay that.
func (t *training) prepare() error {
	if t.Cores != nil {
		// Rounds that have been many are likely to go on, however short each is.
		if left := t.outlook().secondsLeft(); left+t.expectedWork*t.perWork/float64(t.Cores.Threads)+t.trainedBefore.Seconds()/2 < worthLooking {
			return nil
		}
	}
	if t.Find != nil && slices.ContainsFunc(t.kinds, func(k *kind) bool { return len(k.runs) > 0 && !k.example.CPUOnly() }) {
		t.find()
	}
	for _, device := range t.Devices {
		for _, k := range t.kinds {
			if len(k.runs) > 0 {
				t.buildIfWanted(device, k)
			}
		}
		for _, k := range t.kinds {
			if len(k.expected) > 0 {
				t.buildIfWanted(device, k)
			}
		}
	}
	return t.checkEveryKindHasAWorker()
}

func (t *training) buildIfWanted(device *Worker, k *kind) {
	// A compiler keeps a core busy, so more builds than cores at a time end no sooner.
	builders := runtime.GOMAXPROCS(0)
	if t.Cores != nil {
		builders = t.Cores.Threads
	}
	record := k.on(device)
	if record.status != unbuilt || t.building[device] >= builders || time.Now().Before(record.retry) {
		return
	}
	if k.example.CPUOnly() {
		record.status = unsuitable
	} else if err := device.Device.Suits(k.example); err != nil {
		record.status = unsuitable
		t.Notice(fmt.Sprintf("%v cannot train %v: %v", device, k, err))
	} else {
		t.build(device, k)
	}
}

// largeBatchesFirst orders kinds as any device is likely to suit them: more rows in a batch are more to do at once.
func largeBatchesFirst(a, b *kind) int {
	return cmp.Or(cmp.Compare(b.example.Batch, a.example.Batch), cmp.Compare(b.work, a.work))
}

func (t *training) checkEveryKindHasAWorker() error {
	for _, k := range t.kinds {
		if t.Cores == nil && len(k.runs) > 0 && !slices.ContainsFunc(t.Devices, func(d *Worker) bool { return k.on(d).status != unsuitable }) {
			return fmt.Errorf("no device that was named can train %v: use --device auto", k)
		}
	}
	return nil
}

// find does not wait for a driver, which may be slow to load and cannot be interrupted.
func (s *Scheduler) find() {
	find := s.Find
	s.Find = nil
	go func() {
		devices, notices := find(s.background)
		select {
		case s.found <- found{devices, notices}:
		case <-s.background.Done():
			for _, d := range devices {
				d.Close()
			}
		}
	}()
}

func (s *Scheduler) build(device *Worker, k *kind) {
	k.on(device).status = building
	s.building[device]++
	// These are copies, since a trainer may have the jobs.
	jobs := make([]*mlp.Job, len(k.runs))
	for i, r := range k.runs {
		jobs[i] = &mlp.Job{Run: r.job.Run, Until: r.job.Until - r.point}
	}
	if len(jobs) == 0 {
		jobs = k.expected
	}
	s.builders.Go(func() {
		select {
		case s.built <- buildResult{place{device, k}, device.Device.Prepare(s.background, jobs)}:
		case <-s.background.Done():
		}
	})
}

func (t *training) takeBuild(b buildResult) error {
	t.building[b.worker]--
	if b.err == nil {
		record := b.kind.on(b.worker)
		for runs, epoch := range b.worker.Device.RememberedSpeeds(b.kind.example) {
			record.speed = append(record.speed, packSample{float64(runs), epoch.Seconds()})
		}
		slices.SortFunc(record.speed, fewerRunsFirst)
		record.status, record.remembered = built, len(record.speed) > 0
		return nil
	}
	b.kind.on(b.worker).status = unsuitable
	hasBuilt := slices.ContainsFunc(t.kinds, func(k *kind) bool { return k.on(b.worker).status == built })
	if t.Cores == nil || !hasBuilt {
		return t.lose(b.worker, b.err)
	}
	t.Notice(fmt.Sprintf("%v\nit gets no runs of %v", &Fault{b.worker.String(), b.err}, b.kind))
	return nil
}

// lose gives a failed device's runs to the cores. With no cores, the failure ends the training.
func (t *training) lose(device *Worker, err error) error {
	fault := &Fault{device.String(), err}
	if t.Cores == nil {
		return fmt.Errorf("%w\nuse --device cpu or --device auto to carry on without it", fault)
	}
	if i := slices.Index(t.Devices, device); i >= 0 {
		t.Notice(fmt.Sprintf("%v\ncarrying on without it, from the last good state", fault))
		t.Devices, t.lost = slices.Delete(t.Devices, i, i+1), append(t.lost, device)
		for _, k := range t.kinds {
			give(k.ownedBy(device), t.Cores)
		}
	}
	return nil
}
