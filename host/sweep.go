package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// sweep is one call of Sweep.
type sweep struct {
	SweepOptions
	grid   Grid
	tasks  []*task
	crew   *crew
	roster *roster
	store  *store.Store // nil if nothing is written
	record store.Sweep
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
		if err := s.enter(data); err != nil {
			return nil, err
		}
	}

	err = s.train(ctx)
	var reported []*study.Study
	var page string
	var notices []string
	if s.store != nil {
		s.record.Devices, s.record.TrainSeconds, s.record.Done = s.roster.devices(), s.crew.trained.Seconds(), err == nil
		if err = cmp.Or(err, s.store.AddSweep(s.record)); err == nil {
			notices = shardNotices(s.store)
			reported, page, err = writeReport(s.Out, s.store, s.Target, notices)
		}
	}
	result := s.result(reported)
	if slices.ContainsFunc(reported, func(folder *study.Study) bool { return !s.covers(folder) }) {
		notices = append(notices, "The folder also holds other or longer runs. The report and the CSV files cover them all, and may advise otherwise.")
	}
	result.Page, result.notices = page, notices
	result.Seconds.Total = time.Since(s.record.Began).Seconds()
	return result, err
}

// newSweep does all that can refuse a sweep before its folder is touched.
func newSweep(data []*Data, grid Grid, options SweepOptions) (_ *sweep, err error) {
	s := &sweep{grid: grid, record: store.Sweep{Command: options.Command, Version: Version(), Began: time.Now(), Target: options.Target}}
	if s.SweepOptions, err = options.checked(); err != nil {
		return nil, err
	}
	if s.tasks, err = plan(data, grid); err != nil {
		return nil, err
	}
	if err := checkInputsSurvive(data, s.Out); err != nil {
		return nil, err
	}
	if _, err := costsOf(pointsOf(s.tasks), grid.Trials); err != nil {
		return nil, err
	}
	everyPoint := pointsOf(s.tasks) // so that all shards refuse a device alike
	s.record.Shard = s.Shard.narrow(s.tasks, grid, s.Extend)
	s.tasks = slices.DeleteFunc(s.tasks, func(t *task) bool { return len(t.points) == 0 })
	s.record.Runs = len(pointsOf(s.tasks)) * grid.Trials
	if err := checkMemory(s.tasks, grid.Trials, s.Extend, s.Threads); err != nil {
		return nil, err
	}
	if s.crew, err = s.hire(everyPoint, s.SaveEvery); err != nil {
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

func (s *sweep) announce() {
	for _, t := range s.tasks {
		s.Notice(t.data.Describe().Line())
		if t.data.set.TrainsOnAll {
			s.say("%s trains on all its rows, whatever the split", t.data.set.Name)
		}
	}
	for _, notice := range s.grid.ignored() {
		s.Notice(notice)
	}
	if len(s.tasks) == 0 {
		s.say("shard %d has no runs, since the grid has fewer than %d settings; merge still needs its folder", s.Shard.Index, s.Shard.Count)
	} else if costs, err := costsOf(pointsOf(s.tasks), s.grid.Trials); err == nil {
		total := fmt.Sprintf("%.3g operations", float64(costs.Total.Operations))
		if costs.Bound {
			total = "at most " + total
		}
		if s.Extend > 1 {
			total += " before any is extended"
		}
		s.say("%s, %s", counted(costs.Runs, "run"), total)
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

// extend doubles the epochs of the points whose curves are still rising, and returns them.
func (s *sweep) extend(points []*point) []*point {
	points = slices.DeleteFunc(points, func(p *point) bool {
		limit := s.grid.epochLimit(p, s.Extend)
		if p.epochs >= limit || !study.Rising(s.roster.records(p), p.task.parts) {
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

// result studies the sweep's own runs. Where the folder holds no others, its report has done that already.
func (s *sweep) result(reported []*study.Study) *Result {
	var studies []*study.Study
	for _, t := range s.tasks {
		if i := slices.IndexFunc(reported, func(r *study.Study) bool { return r.Dataset.Name == t.data.set.Name && s.covers(r) }); i >= 0 {
			studies = append(studies, reported[i])
		} else {
			studies = append(studies, study.Analyse(s.grid.protocol(), t.record(), s.roster.records(t.points...), study.Options{Target: s.Target}))
		}
	}
	slices.SortFunc(studies, func(a, b *study.Study) int { return cmp.Compare(a.Dataset.Name, b.Dataset.Name) })
	result := newResult(studies, s.grid.protocol())
	result.Reused, result.Seconds.Train = s.roster.reused(), s.crew.trained.Seconds()
	return result
}

// covers reports whether a study of the folder has no runs, and no epochs, but the sweep's own.
func (s *sweep) covers(folder *study.Study) bool {
	i := slices.IndexFunc(s.tasks, func(t *task) bool { return t.data.set.Name == folder.Dataset.Name })
	if i < 0 || folder.Partial() {
		return false
	}
	otherRuns, otherEpochs := len(folder.Runs), 0
	for _, run := range folder.Runs {
		otherEpochs += int(run.Counts.Epochs)
	}
	for _, p := range s.tasks[i].points {
		for _, e := range s.roster.byPoint[p] {
			otherRuns, otherEpochs = otherRuns-1, otherEpochs-e.job.Epoch()
		}
	}
	return otherRuns == 0 && otherEpochs == 0
}
