package host

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// SweepOptions are a sweep's choices besides its grid. None changes a run's bits.
type SweepOptions struct {
	Machine
	// Out is the folder for the store, the tables and the report. Runs that it
	// holds already are reused or carried on. If it is empty, nothing is written.
	Out string
	// Fresh trains again what Out holds.
	Fresh bool
	// SaveEvery is the most training that a kill can lose. 0 means 30 seconds.
	SaveEvery time.Duration
	// Extend trains settings that are still improving for up to this many times their epochs.
	Extend int
	// Target is the hold-out accuracy, from 0 to 1, at which costs are compared. 0 means the safe accuracy.
	Target float64
	// Shard is the part of the grid to train. The zero value is all of it.
	Shard Shard
	// Command is shown in the report as what made it.
	Command string
}

const defaultSaveEvery = 30 * time.Second

func (o SweepOptions) checked() (_ SweepOptions, err error) {
	if o.SaveEvery < 0 {
		return o, badInput("--save-every cannot be %v: give a time such as 30s", o.SaveEvery)
	}
	if err := cmp.Or(checkRange("--extend", o.Extend, 0, mostOfAKind), checkTarget(o.Target), o.Shard.check()); err != nil {
		return o, err
	}
	o.SaveEvery, o.Extend = cmp.Or(o.SaveEvery, defaultSaveEvery), max(1, o.Extend)
	o.Machine, err = o.Machine.checked(autoDevice)
	return o, err
}

func checkTarget(target float64) error {
	if !(target >= 0 && target <= 1) {
		return badInput("--target cannot be %g: give an accuracy from 0 to 1, such as 0.9", target)
	}
	return nil
}

// sweep is one call of Sweep.
type sweep struct {
	SweepOptions
	grid   Grid
	tasks  []*task
	crew   *crew
	roster *roster
	store  *store.Store // nil if nothing is written
	record store.Sweep
	reused int
}

// Sweep trains a grid on each data set.
//
// If the context ends, Sweep saves what is done and returns it with the context's
// cause; so it does with any failure during training. Other errors come with no result.
func Sweep(ctx context.Context, data []*Data, grid Grid, options SweepOptions) (*Result, error) {
	s, err := newSweep(data, grid, options)
	if err != nil {
		return nil, err
	}
	defer s.crew.close()
	if s.Out != "" {
		if s.store, err = store.Create(s.Out, grid.protocol()); err != nil {
			return nil, classified(err)
		}
		defer s.store.Close() // all that counts is synced; this only tidies and unlocks
		if err := s.enter(); err != nil {
			return nil, err
		}
	}

	err = s.train(ctx)
	result := s.result()
	if s.store != nil {
		s.record.Devices, s.record.TrainSeconds = devicesOf(result.Runs), result.Seconds.Train
		if err = cmp.Or(err, s.store.AddSweep(s.record)); err == nil {
			_, result.Page, err = writeReport(s.Out, s.store, s.Target)
		}
	}
	result.Seconds.Total = time.Since(s.record.Began).Seconds()
	return result, err
}

// newSweep does all that can refuse a sweep before its folder is touched.
func newSweep(data []*Data, grid Grid, options SweepOptions) (_ *sweep, err error) {
	s := &sweep{grid: grid, record: store.Sweep{Command: options.Command, Version: Version(), Began: time.Now()}}
	if s.SweepOptions, err = options.checked(); err != nil {
		return nil, err
	}
	if s.tasks, err = plan(data, grid); err != nil {
		return nil, err
	}
	if _, err := costsOf(pointsOf(s.tasks), grid.Trials); err != nil {
		return nil, err
	}
	s.record.Shard = s.Shard.narrow(s.tasks, grid, s.Extend)
	if err := checkMemory(s.tasks, grid.Trials, s.Extend, s.Threads); err != nil {
		return nil, err
	}
	if s.crew, err = s.hire(pointsOf(s.tasks), s.SaveEvery); err != nil {
		return nil, err
	}
	for _, t := range s.tasks {
		if err := t.drawTrials(grid); err != nil {
			return nil, err
		}
	}
	s.roster = newRoster(pointsOf(s.tasks))
	s.roster.saveEvery, s.roster.keepWeights = s.SaveEvery, s.Extend > 1
	return s, nil
}

// enter makes the sweep known to its store.
func (s *sweep) enter() error {
	for _, damage := range s.store.Damage() {
		s.say("warning: %s", damage)
	}
	for _, t := range s.tasks {
		if err := s.store.AddDataset(t.record()); err != nil {
			return classified(err)
		}
	}
	return s.store.AddSweep(s.record)
}

func (s *sweep) announce() {
	for _, t := range s.tasks {
		s.Notice(t.data.Describe().Line())
	}
	for _, notice := range s.grid.ignored() {
		s.Notice(notice)
	}
	if costs, err := costsOf(pointsOf(s.tasks), s.grid.Trials); err == nil {
		atMost := ""
		if costs.Bound {
			atMost = "at most "
		}
		s.say("%s, %s%.3g operations", counted(costs.Runs, "run"), atMost, float64(costs.Total.Operations))
	}
}

// train takes every run to its end, and then those that are still improving further.
func (s *sweep) train(ctx context.Context) (err error) {
	s.announce()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if s.store != nil {
		s.roster.saver = startSaver(s.store, s.SaveEvery, cancel)
		defer func() {
			s.roster.saveUnfinished()
			// A failed save matters more than the interrupt that called for it.
			err = cmp.Or(s.roster.saver.close(), err)
		}()
	}
	points := pointsOf(s.tasks)
	for len(points) > 0 {
		jobs, err := s.resume(points)
		if err == nil {
			err = s.crew.train(ctx, jobs, s.roster)
		}
		if err != nil {
			return err
		}
		points = s.extend(points)
	}
	return nil
}

// resume gives the points' runs what the store holds of them, and returns those with training left.
func (s *sweep) resume(points []*point) (jobs []*mlp.Job, err error) {
	reused, carried := 0, 0
	for _, p := range points {
		for _, e := range s.roster.byPoint[p] {
			before := e.job.Epoch()
			if s.store != nil {
				if err := s.consultStore(e); err != nil {
					return nil, err
				}
			}
			switch {
			case e.job.Finished():
				reused += min(1, e.job.Epoch()-before)
				continue
			case e.job.Epoch() > before:
				carried++
			}
			jobs = append(jobs, e.job)
		}
	}
	if reused+carried > 0 {
		s.say("reused %s from %s, and carrying on %d more", counted(reused, "finished run"), s.Out, carried)
	}
	s.reused += reused
	return jobs, nil
}

func (s *sweep) consultStore(e *entry) error {
	stored, err := s.store.Load(e.dataset(), e.job.Setting, e.job.Trial.Index, e.job.Until)
	switch {
	case err != nil:
		return err
	case stored == nil:
		s.roster.save(e) // so that a report can tell that the run is owed
	case !s.Fresh:
		s.roster.adopt(e, stored)
	}
	return nil
}

// extend doubles the epochs of the points whose curves are still rising, and returns them.
func (s *sweep) extend(points []*point) []*point {
	points = slices.DeleteFunc(points, func(p *point) bool {
		limit := min(mostEpochs, s.Extend*s.grid.epochs(p.Setting, p.task.parts.Train))
		if p.epochs >= limit || p.Algorithm == mlp.Growing || !study.Rising(s.roster.records(p), p.task.parts) {
			return true
		}
		p.epochs = min(2*p.epochs, limit)
		for _, e := range s.roster.byPoint[p] {
			e.job.Until = p.epochs
		}
		return false
	})
	if len(points) > 0 {
		s.say("extending %s whose hold-out accuracy is still rising", counted(len(points), "setting"))
	}
	return points
}

func (s *sweep) result() *Result {
	var studies []*study.Study
	for _, t := range s.tasks {
		if len(t.points) > 0 {
			studies = append(studies, study.Analyse(s.grid.protocol(), t.record(), s.roster.records(t.points...), study.Options{Target: s.Target}))
		}
	}
	slices.SortFunc(studies, func(a, b *study.Study) int { return cmp.Compare(a.Dataset.Name, b.Dataset.Name) })
	result := newResult(studies)
	result.Reused, result.Seconds.Train = s.reused, s.crew.trained.Seconds()
	return result
}
