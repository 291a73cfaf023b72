package kernels

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// epochLoop takes a wave through its epochs, in bursts. The host looks in only
// between bursts, to fetch the journal and the runs that have ended.
type epochLoop struct {
	*wave
	handover *handover
	// fetched is when the unfinished jobs last got their state, and their share of the time.
	fetched time.Time
	pace    pacer // in epochs

	// tuner is nil if the wave is to keep its variant.
	tuner *tuner
	// runEpochTime is the least time that an epoch has taken for each run. It is 0 until one is timed.
	runEpochTime time.Duration
	timedBursts  int
	// waitingEpochs is the work of the pack's later waves.
	waitingEpochs int
	// contest is timed in this burst, with the challenger's kernels, unless it is nil.
	contest    *contest
	challenger *loadedForm
}

func (e *epochLoop) run(ctx context.Context) error {
	e.fetched = time.Now()
	if e.upload(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	e.handover.loaded()
	for e.live > 0 && e.err == nil && ctx.Err() == nil {
		epochs := e.tunedBurst(ctx)
		if err := e.collect(epochs, time.Since(e.fetched) >= e.trainer.refresh()); err != nil {
			return err
		}
	}
	if e.live == 0 || e.err != nil {
		return e.err
	}
	return cmp.Or(e.collect(0, true), e.err, ctx.Err())
}

// tunedBurst runs a burst as the tuner advises.
func (e *epochLoop) tunedBurst(ctx context.Context) (epochs int) {
	if e.tuner == nil {
		return e.burst(ctx)
	}
	const burstsToSettle = 3 // the first ones are short, and slowed by waiting
	var left time.Duration
	if e.timedBursts >= burstsToSettle {
		const longest = 1000 * time.Hour // far from overflow
		left = time.Duration(min(float64(e.runEpochTime)*float64(e.waitingEpochs+epochsLeft(e.jobs)), float64(longest)))
	}
	a := e.tuner.advise(e.live, left)
	// With no room for the holder, the contest waits for another wave. With none for the challenger, the challenger loses.
	if e.contest = nil; e.use(a.variant) && a.contest != nil {
		if e.challenger = e.load(a.contest.challenger, a.contest.phase); e.challenger != nil {
			e.contest = a.contest
		} else if e.err == nil {
			a.contest.decided = true
		}
	}
	epochs = e.burst(ctx)
	e.tuner.report(a, e.runEpochTime*time.Duration(epochs*e.live))
	return epochs
}

// epochsLeft is how many epochs the jobs can be expected to train, in all.
// A run with patience may stop after that many more epochs, so no more are counted for it.
func epochsLeft(jobs []*mlp.Job) (epochs int) {
	for _, job := range jobs {
		if !job.Finished() {
			epochs += min(job.Until-job.Epoch(), cmp.Or(job.Patience, job.Until))
		}
	}
	return epochs
}

// burst runs some epochs to their end, and returns how many.
func (e *epochLoop) burst(ctx context.Context) (epochs int) {
	if !slices.ContainsFunc(e.jobs, func(job *mlp.Job) bool { return job.Epoch() >= 0 }) {
		e.uploadRates(1)
		defer e.wait()
		return flag(e.enqueueEpoch(ctx, false, 0))
	}
	// The burst ends with the shortest run, so that the next can leave it out.
	shortest := e.jobs[e.live-1]
	epochs, took := e.trainEpochs(ctx, shortest.Until-shortest.Epoch())
	if epochs > 0 {
		each := max(1, took/time.Duration(epochs*e.live))
		e.runEpochTime, e.timedBursts = min(each, cmp.Or(e.runEpochTime, each)), e.timedBursts+1
		if e.tuner != nil && e.err == nil {
			e.tuner.speeds.note(e.live, took/time.Duration(epochs))
		}
	}
	return epochs
}

// trainEpochs runs as many epochs as fit in a burst, up to a limit.
func (e *epochLoop) trainEpochs(ctx context.Context, most int) (epochs int, took time.Duration) {
	began, want := time.Now(), min(e.pace.inBurst(), e.journalEpochs, most)
	e.uploadRates(want)
	for epochs < want && e.enqueueEpoch(ctx, true, epochs) {
		epochs++
	}
	e.wait()
	took = time.Since(began)
	e.pace.took(epochs, took)
	return epochs, took
}

// uploadRates sends, for each epoch of a burst, the rate of the epoch after it.
func (e *epochLoop) uploadRates(epochs int) {
	var rates []float32
	for i, job := range e.jobs {
		if job.Finished() || !job.RateVaries() {
			continue
		}
		if rates == nil {
			rates = make([]float32, epochs*e.live)
		}
		for line := range epochs {
			rates[line*e.live+i] = job.RateAt(job.Epoch() + line + 2)
		}
	}
	write(&e.connection, e.nextRates, 0, rates)
}

// enqueueEpoch reports whether it came to the end of the epoch, which takes the journal's given line.
func (e *epochLoop) enqueueEpoch(ctx context.Context, train bool, line int) bool {
	if train {
		e.drawOrder()
	}
	if train && !e.enqueuePhase(ctx, trainingPhase) || !e.enqueuePhase(ctx, scoringPhase) {
		return false
	}
	e.inUse[scoringPhase].launch("closeEpoch", 1, e.kept, e.journal, e.nextRates, line*e.live)
	return true
}

func (w *wave) drawOrder() {
	if rows := w.parts.Train; w.batch < rows {
		w.inUse[scoringPhase].launchFlat("drawOrder", rows, uint32(mlp.OrderSide(rows)))
	}
}

// enqueuePhase reports whether it came to the phase's end. It sends the blocks
// in pieces and times each, unless they are known to fit in a burst and no contest needs the times.
func (e *epochLoop) enqueuePhase(ctx context.Context, ph phase) bool {
	blocks, holder := e.blocks(ph), e.inUse[ph]
	contested := func() bool { return e.contest != nil && e.contest.phase == ph && !e.contest.decided }
	if !contested() && holder.pace.inBurst() >= blocks {
		holder.enqueueBlocks(0, blocks)
		return e.err == nil
	}
	e.wait()
	for from := 0; from < blocks; {
		if ctx.Err() != nil || e.err != nil {
			return false
		}
		k := holder
		if contested() && e.contest.challengersTurn() {
			k = e.challenger
		}
		piece := min(k.pace.inBurst(), blocks-from)
		took := k.timePiece(from, piece)
		if contested() && e.err == nil {
			e.contest.timed(e.live, piece, piece == blocks, took)
		}
		from += piece
	}
	return e.err == nil
}

// timePiece runs some blocks on an idle queue. Those past the end of the phase begin it again.
func (k *loadedForm) timePiece(from, piece int) time.Duration {
	began, blocks := time.Now(), k.wave.blocks(k.phase)
	for end := from + piece; end > 0; from, end = 0, end-blocks {
		k.enqueueBlocks(from, min(end, blocks))
	}
	k.wave.wait()
	took := time.Since(began)
	k.pace.took(piece, took)
	return took
}

// collect reads the journal of the last burst, and fetches the runs that have ended, or all.
func (e *epochLoop) collect(epochs int, all bool) error {
	runs, journal := make([]deviceRun, e.live), make([]journalLine, epochs*e.live)
	read(&e.connection, e.runs, 0, runs)
	read(&e.connection, e.journal, 0, journal)
	now := time.Now()
	for i, run := range runs {
		job := e.jobs[i]
		if job.Finished() {
			continue
		}
		before, fetch := job.Epoch(), (all || run.status != training) && run.epoch >= 0
		if fetch {
			e.fetch(i, run)
		}
		if e.err != nil {
			break
		}
		for line := range int(run.epoch) - before {
			journal[line*len(runs)+i].recordIn(job)
		}
		var state *mlp.State
		if fetch {
			state = &job.State
		}
		if err := e.handover.advanced(i, max(0, job.Epoch())-max(0, before), state, now.Sub(e.fetched)); err != nil {
			return err
		}
	}
	if all {
		e.fetched = now
	}
	for e.live > 0 && e.jobs[e.live-1].Finished() {
		e.live--
	}
	return nil
}

// fetch moves a job's weights on to the last epoch that the device has closed.
func (e *epochLoop) fetch(i int, run deviceRun) {
	kept := make([]float32, e.layout.kept)
	if read(&e.connection, e.kept, i*len(kept), kept); e.err != nil {
		return
	}
	state := &e.jobs[i].State
	e.layout.unpad(state, kept)
	state.BestEpoch, state.Diverged, state.Stopped = int(run.bestEpoch), run.status == diverged, run.status == outOfPatience
	state.Inexact = state.Inexact || e.inexact
}
