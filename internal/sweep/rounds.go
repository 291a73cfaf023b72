package sweep

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Policy decides which runs go on, and how far.
type Policy interface {
	// Next returns the next round. One with no goals ends the sweep.
	Next(Curves) Round
}

// Needs is what a policy asks of its sweep. A policy that asks anything has a method Needs() Needs.
type Needs struct {
	// LongerRuns takes a stored run that has passed its goal, up to its point's Limit, rather than train its start again.
	LongerRuns bool
	// ReuseToldOnce says how many runs were reused at the end, and not in each of many rounds.
	ReuseToldOnce bool
	// EarlyKernels has devices build the kernels for all the plan's points from the start, since each round is too short to wait for them.
	EarlyKernels bool
	// Announcement takes the place of the number of runs and their cost, where the plan does not give those.
	Announcement string
}

// Curves gives a point's runs so far, by trial and up to its last goal. They hold only the hold-out
// curves, the counts and how each run ended. So a policy that looks at nothing
// else makes the same decisions on every device, at every speed, and after an interrupt.
type Curves func(*plan.Point) []*store.Run

// Round is training that is finished before the policy is asked again.
type Round struct {
	Goals []Goal
	// Notice, if set, tells the user what the round is for.
	Notice string
	// Stage, if set, names the part of a search that the round belongs to. Done is then the share of the search that lies behind it.
	Stage string
	Done  float64
	// Ended are points that will train no further, so that their weights can be freed.
	Ended []*plan.Point
}

// Goal takes every trial of a point to an epoch, which is at most the point's Limit.
// A point whose last goal is under its Epochs is marked short.
type Goal struct {
	*plan.Point
	Until int
}

// train asks the policy for rounds until it has no more.
func (s *sweep) train(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if closer, ok := s.Policy.(interface{ Close() }); ok {
		defer closer.Close()
	}
	if s.store != nil {
		s.runs.saver = store.StartSaver(s.store, s.SaveEvery, cancel)
		defer func() {
			s.runs.saveUnfinished()
			// A failed save matters more than the interrupt that called for it.
			err = cmp.Or(s.runs.saver.Close(), err)
			s.record.Done = err == nil
		}()
	}
	if s.needs.EarlyKernels {
		for _, p := range s.plan.Points() {
			for trial := range s.plan.Grid.Trials {
				s.workers.Expect(p.Job(trial))
			}
		}
	}
	for {
		round := s.Policy.Next(s.runs.curves)
		if round.Notice != "" {
			s.Notice(round.Notice)
		}
		if s.record.Done = len(round.Goals) == 0; s.record.Done {
			return nil
		}
		s.runs.free(round.Ended)
		if before := s.round.Swap(&round); s.store != nil && before != nil && before.Stage != round.Stage {
			if err := s.store.AddSweep(s.record); err != nil { // so that a report can answer from what is done
				return err
			}
		}
		jobs, err := s.resume(ctx, round.Goals, s.runs.aim(round.Goals))
		if err == nil {
			err = s.workers.Train(ctx, jobs, s.runs)
		}
		if err != nil {
			return err
		}
	}
}

// tellStages has the progress of a search cover the whole of it, since its rounds are many and short.
func (s *sweep) tellStages() {
	tell := s.Progress
	s.Progress = func(p api.Progress) {
		if round := s.round.Load(); round != nil && round.Stage != "" {
			p.Stage, p.Fraction, p.Elapsed, p.Left = round.Stage, round.Done, time.Since(s.record.Began), 0
		}
		tell(p)
	}
}

// choosePolicy sets the policy that the grid asks for, unless the caller has given one, and learns its needs.
func (s *sweep) choosePolicy() (err error) {
	switch {
	case s.Policy != nil:
	case s.plan.Grid.Ladder:
		s.Policy = newLadders(s.plan, &s.record)
	case s.plan.Grid.AutoRates:
		s.Policy, err = newAutoRates(s.plan, &s.record)
	default:
		s.Policy = &extension{unbegun: s.plan.Points()}
	}
	if needy, ok := s.Policy.(interface{ Needs() Needs }); ok {
		s.needs = needy.Needs()
	}
	return err
}

// extension trains every point for its epochs. Then it doubles those of the points whose curves are still rising, up to their limits.
type extension struct {
	unbegun []*plan.Point
	last    []Goal
}

func (e *extension) Next(curves Curves) (round Round) {
	for _, goal := range e.last {
		epochs := int(goal.Timeline(goal.Task.Parts).Epochs(goal.Until))
		if epochs < goal.Limit && study.Rising(curves(goal.Point), goal.Task.Parts) {
			round.Goals = append(round.Goals, Goal{goal.Point, goal.PointAfterEpochs(min(2*epochs, goal.Limit))})
		}
	}
	if len(round.Goals) > 0 {
		round.Notice = fmt.Sprintf("extending %s whose hold-out %v is still rising", english.Count(len(round.Goals), "setting"), metric.Of(round.Goals[0].Setting))
	}
	for _, p := range e.unbegun {
		round.Goals = append(round.Goals, Goal{p, p.PointAfterEpochs(p.Epochs)})
	}
	e.last, e.unbegun = round.Goals, nil
	return round
}
