// Package sweep trains a plan in rounds. It reuses and carries on what a folder
// holds, saves as it goes, and ends with the folder's report.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Options are a sweep's choices besides its plan, which already has Extend, the targets and the budget.
type Options struct {
	api.SweepOptions
	// Version is stored with the sweep, as the release that made it.
	Version string

	// Policy decides the rounds. If it is nil, every point trains for its epochs, and is extended as the plan allows,
	// or the rates are searched for if the grid says so.
	Policy Policy
	// InitialWeights, if set, stand in for the drawn ones. They are no part of a run's key, so Out must be empty.
	InitialWeights []float32
	// KeepWeights keeps finished runs' weights for Outcome.Jobs.
	KeepWeights bool
	// Unannounced leaves the notices about the data and the cost to the caller.
	Unannounced bool
}

const defaultSaveEvery = 30 * time.Second

// Outcome is what came of a sweep.
type Outcome struct {
	// Findings are of the sweep's own runs, though the folder may hold more.
	Findings
	// Jobs has each point's runs, by trial.
	Jobs map[*plan.Point][]*mlp.Job
	// Reused counts the finished runs that took no training.
	Reused  int
	Trained time.Duration
}

// sweep is one call of Run.
type sweep struct {
	Options
	// Machine is that of the options, once it is checked.
	machine.Machine
	plan    *plan.Plan
	workers *machine.Workers
	runs    *runTable
	needs   Needs
	store   *store.Store // nil if nothing is written
	record  store.Sweep
	// round is the one in training.
	round atomic.Pointer[Round]
}

// Run trains a plan. If the context ends, it saves what is done and returns it with the
// context's cause; so it does with any failure during training. Other errors come with no outcome.
func Run(ctx context.Context, p *plan.Plan, options Options) (*Outcome, error) {
	s := &sweep{Options: options, plan: p}
	s.record = store.Sweep{Command: s.Command, Version: s.Version, Began: time.Now(), HasGoals: true}
	if !p.Grid.Ladder {
		s.record.Target = cmp.Or(p.Targets...)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	defer s.workers.Close()
	if s.Out != "" {
		var err error
		if s.store, err = store.Create(s.Out, plan.ProtocolOf(p.Grid)); err != nil {
			return nil, err
		}
		defer s.store.Close() // all that counts is synced; this only tidies and unlocks
		if err := s.enterFolder(); err != nil {
			return nil, err
		}
	}

	if !s.Unannounced {
		s.announce()
	}
	err := s.train(ctx)
	if summary := s.workers.Summary(); summary != "" {
		s.Notice(summary)
	}
	if reused := s.runs.reused(); s.needs.ReuseToldOnce && reused > 0 {
		s.Say("reused %s from %s", english.Count(reused, "finished run"), s.Out)
	}
	var folder Findings
	if s.store != nil {
		s.record.Devices, s.record.TrainSeconds = s.runs.devices(), s.workers.Trained().Seconds()
		if err = cmp.Or(s.saveRecord(), err); err == nil {
			folder, err = writeReport(ctx, s.Out, s.store, study.OptionsOfFolder(s.store), folderNotices(s.store))
		}
	}
	outcome := s.outcome(folder)
	return outcome, cmp.Or(err, context.Cause(ctx))
}

// check does all that can refuse a sweep before any work.
func (s *sweep) check() (err error) {
	if s.SaveEvery < 0 {
		return badinput.New("--save-every cannot be %v: give a time such as 30s", s.SaveEvery)
	}
	s.SaveEvery = cmp.Or(s.SaveEvery, defaultSaveEvery)
	if s.Machine, err = machine.Machine(s.Options.Machine).Checked(machine.Auto); err != nil {
		return err
	}
	s.tellStages()
	_, err = s.plan.Cost(plan.Asked)
	for _, p := range s.plan.Points() { // before sharding, so that all shards refuse a device alike
		err = cmp.Or(err, s.CheckAlgorithm(p.Setting))
	}
	return err
}

// start takes the shard, chooses the policy, opens the named devices and draws the trials. It does not touch the folder.
func (s *sweep) start(ctx context.Context) (err error) {
	s.runs = newRunTable(s.plan, s.Options)
	if s.record.Shard, err = s.plan.KeepShard(s.Shard.Index, s.Shard.Count); err != nil {
		return err
	}
	if err := s.choosePolicy(); err != nil {
		return err
	}
	if s.record.Runs = len(s.plan.Points()) * s.plan.Grid.Trials; s.plan.SearchesBatches {
		s.record.Runs = 0 // it is not known
	}
	if err := s.plan.CheckMemory(1, s.Threads); err != nil {
		return err
	}
	if s.workers, err = s.Start(ctx, s.SaveEvery); err != nil {
		return err
	}
	if err = s.plan.DrawTrials(ctx); err == nil {
		for _, p := range s.plan.Points() {
			err = cmp.Or(err, machine.CheckSuited(s.workers.Named, p.Job(0).Run))
		}
	}
	if err != nil {
		s.workers.Close()
	}
	return err
}

func (s *sweep) announce() {
	for _, notice := range s.plan.Notices() {
		s.Notice(notice)
	}
	if len(s.plan.Tasks) == 0 {
		parts := "settings"
		if s.plan.Grid.Ladder {
			parts = "families over all its data sets"
		}
		s.Say("shard %d has no runs, since the grid has fewer than %d %s; merge still needs its folder", s.Shard.Index, s.Shard.Count, parts)
		return
	}
	cost, _ := s.plan.Cost(plan.Asked) // check has seen the whole grid's
	total := fmt.Sprintf("%.3g operations", float64(cost.Operations))
	if cost.Bound {
		total = "at most " + total
	}
	if s.plan.Extend > 1 {
		total += " before any is extended"
	}
	s.Notice(cmp.Or(s.needs.Announcement, english.Count(s.record.Runs, "run")+", "+total))
}

// outcome studies the sweep's own runs. Where the folder holds no others, its report has done that already.
func (s *sweep) outcome(folder Findings) *Outcome {
	o := &Outcome{
		Findings: Findings{Protocol: plan.ProtocolOf(s.plan.Grid), Page: folder.Page, Notices: folder.Notices},
		Jobs:     s.runs.jobs, Reused: s.runs.reused(), Trained: s.workers.Trained(),
	}
	sameAsFolder, runs := 0, map[string][]*store.Run{}
	o.Runs = func(dataset string) ([]*store.Run, error) { return runs[dataset], nil }
	for _, t := range s.plan.Tasks {
		own := s.runs.records(t)
		runs[t.Set.Name] = own
		i := slices.IndexFunc(folder.Studies, func(reported *study.Study) bool { return reported.Dataset.Name == t.Set.Name && hasOnly(reported, own) })
		if i >= 0 {
			o.Studies, sameAsFolder = append(o.Studies, folder.Studies[i]), sameAsFolder+1
		} else {
			o.Studies = append(o.Studies, study.Analyse(o.Protocol, t.Record(), own, study.OptionsOf(s.record)))
		}
	}
	if sameAsFolder < len(folder.Studies) {
		o.Notices = append(o.Notices, "The folder also holds other or longer runs. The report and the CSV files draw on those too, and may advise otherwise.")
	}
	slices.SortFunc(o.Studies, func(a, b *study.Study) int { return cmp.Compare(a.Dataset.Name, b.Dataset.Name) })
	o.Partial = !s.record.Done
	return o
}

// hasOnly reports whether a study of the folder has no runs, and no epochs, but the sweep's own.
func hasOnly(reported *study.Study, own []*store.Run) bool {
	otherEpochs := 0
	for _, run := range reported.Runs {
		otherEpochs += int(run.Counts.Epochs)
	}
	for _, run := range own {
		otherEpochs -= int(run.State.Counts().Epochs)
	}
	return len(reported.Runs) == len(own) && otherEpochs == 0 && !reported.Partial()
}
