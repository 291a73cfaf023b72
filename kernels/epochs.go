package kernels

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// epochLoop takes a wave through its scoring points, in bursts. The host looks in only
// between bursts, to fetch the journal and the runs that have ended.
type epochLoop struct {
	*wave
	handover *handover
	// fetched is when the unfinished jobs last got their state, and their share of the time.
	fetched time.Time
	pace    pacer // in points

	// tuner is nil if the wave is to keep its variant.
	tuner *tuner
	// runEpochTime is the least time that an epoch has taken for each run. It is 0 until one is timed.
	runEpochTime time.Duration
	timedBursts  int
	// waitingEpochs is the work of the pack's later waves.
	waitingEpochs float64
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
		points := e.tunedBurst(ctx)
		if err := e.collect(points, time.Since(e.fetched) >= e.trainer.refresh()); err != nil {
			return err
		}
	}
	if e.live == 0 || e.err != nil {
		return e.err
	}
	return cmp.Or(e.collect(0, true), e.err, ctx.Err())
}

// tunedBurst runs a burst as the tuner advises.
func (e *epochLoop) tunedBurst(ctx context.Context) (points int) {
	if e.tuner == nil {
		points, _ = e.burst(ctx)
		return points
	}
	const burstsToSettle = 3 // the first ones are short, and slowed by waiting
	var left time.Duration
	if e.timedBursts >= burstsToSettle {
		const longest = 1000 * time.Hour // far from overflow
		left = time.Duration(min(float64(e.runEpochTime)*(e.waitingEpochs+epochsLeft(e.jobs)), float64(longest)))
	}
	a := e.tuner.advise(e.live, left)
	// With no room for the holder, the contest waits for another wave. With none for the challenger, the challenger loses.
	// Training is timed only in whole epochs, since lessons of different lengths would not compare.
	if e.contest = nil; e.use(a.variant) && a.contest != nil && (a.contest.phase == scoringPhase || !e.partsOfEpochs()) {
		if e.challenger = e.load(a.contest.challenger, a.contest.phase); e.challenger != nil {
			e.contest = a.contest
		} else if e.err == nil {
			a.contest.decided = true
		}
	}
	points, epochs := e.burst(ctx)
	e.tuner.report(a, time.Duration(float64(e.runEpochTime)*epochs))
	return points
}

// epochsLeft is how much the jobs can be expected to train in all, as Effort.
// A run with patience may stop after that many more epochs, so no more are counted for it.
func epochsLeft(jobs []*mlp.Job) (epochs float64) {
	for _, job := range jobs {
		if !job.Finished() {
			epochs += min(job.Effort(job.Until)-job.Effort(job.Epoch()), float64(cmp.Or(job.Patience, job.Until)))
		}
	}
	return epochs
}

// burst takes the runs through some scoring points. It returns how many, and the Effort of them all.
func (e *epochLoop) burst(ctx context.Context) (points int, epochs float64) {
	if !slices.ContainsFunc(e.jobs, func(job *mlp.Job) bool { return job.Epoch() >= 0 }) {
		e.uploadLessons(1)
		defer e.wait()
		return flag(e.enqueuePoint(ctx, false, 0)), 0
	}
	// The burst ends with the shortest run, so that the next can leave it out.
	shortest := e.jobs[e.live-1]
	points, took := e.trainPoints(ctx, shortest.Until-shortest.Epoch())
	for _, job := range e.jobs[:e.live] {
		from := max(0, job.Epoch())
		epochs += job.Effort(from+points) - job.Effort(from)
	}
	if points > 0 {
		each := max(1, time.Duration(float64(took)/epochs))
		e.runEpochTime, e.timedBursts = min(each, cmp.Or(e.runEpochTime, each)), e.timedBursts+1
		if e.tuner != nil && e.err == nil {
			e.tuner.noteSpeed(e.live, each*time.Duration(e.live))
		}
	}
	return points, epochs
}

// trainPoints runs as many lessons and scorings as fit in a burst, up to a limit.
func (e *epochLoop) trainPoints(ctx context.Context, most int) (points int, took time.Duration) {
	// Each such lesson is a tenth longer than the last, so the pace holds only for a few.
	const mostPartsOfEpochs = 8
	began, want := time.Now(), min(e.pace.inBurst(), e.journalPoints, most)
	if e.partsOfEpochs() {
		want = min(want, mostPartsOfEpochs)
	}
	e.uploadLessons(want)
	for points < want && e.enqueuePoint(ctx, true, points) {
		points++
	}
	e.wait()
	took = time.Since(began)
	e.pace.took(points, took)
	return points, took
}

// partsOfEpochs reports whether some run's next lesson is less than an epoch.
func (w *wave) partsOfEpochs() bool {
	return w.sampled > 0 && slices.ContainsFunc(w.jobs, func(job *mlp.Job) bool {
		return !job.Finished() && job.RowsPresented(job.Epoch()+1, w.parts) < w.parts.Train
	})
}

// uploadLessons sends, for each scoring point of a burst, the lesson after it.
func (e *epochLoop) uploadLessons(points int) {
	var lessons []deviceLesson
	for i, job := range e.jobs {
		if job.Finished() || !scheduled(job.Run) {
			continue
		}
		if lessons == nil {
			lessons = make([]deviceLesson, points*e.live)
		}
		for line := range points {
			lessons[line*e.live+i] = newDeviceLesson(job.Run, job.Epoch()+line+2)
		}
	}
	write(&e.connection, e.nextLessons, 0, lessons)
}

// enqueuePoint reports whether it came to the end of the scoring, which takes the journal's given line.
func (e *epochLoop) enqueuePoint(ctx context.Context, train bool, line int) bool {
	if train {
		e.lessonRows = e.longestLesson(line)
		e.drawOrder()
	}
	if train && !e.enqueuePhase(ctx, trainingPhase) || !e.enqueuePhase(ctx, scoringPhase) {
		return false
	}
	e.inUse[scoringPhase].launch("closePoint", 1, e.kept, e.journal, e.nextLessons, line*e.live)
	return true
}

// longestLesson is the most rows that any run presents for a line of the burst's journal.
func (w *wave) longestLesson(line int) int {
	if w.sampled == 0 {
		return w.parts.Train
	}
	rows := 1
	for _, job := range w.jobs {
		if point := job.Epoch() + line + 1; !job.Finished() && point <= job.Until {
			rows = max(rows, job.RowsPresented(point, w.parts))
		}
	}
	return rows
}

func (w *wave) drawOrder() {
	if w.batch < w.parts.Train {
		w.inUse[scoringPhase].launchFlat("drawOrder", w.lessonRows, uint32(mlp.OrderSide(w.parts.Train)))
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
func (e *epochLoop) collect(points int, all bool) error {
	runs, journal := make([]deviceRun, e.live), make([]counters, points*e.live)
	read(&e.connection, e.runs, 0, runs)
	read(&e.connection, e.journal, 0, journal)
	now := time.Now()
	for i, run := range runs {
		job := e.jobs[i]
		if job.Finished() {
			continue
		}
		before, fetch := job.Epoch(), (all || run.status != training) && run.point >= 0
		if fetch {
			e.fetch(i, run)
		}
		if e.err != nil {
			break
		}
		for line := range int(run.point) - before {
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

// fetch moves a job's weights on to the last point that the device has closed.
func (e *epochLoop) fetch(i int, run deviceRun) {
	kept := make([]float32, e.layout.kept)
	if read(&e.connection, e.kept, i*len(kept), kept); e.err != nil {
		return
	}
	state, l := &e.jobs[i].State, e.layout
	state.Weights, state.Memory, state.BestWeights = l.unpad(kept[:l.weights]), l.unpad(kept[l.weights:l.state]), l.unpad(kept[l.state:])
	state.BestEpoch, state.Diverged, state.Stopped = int(run.bestPoint), run.status == diverged, run.status == outOfPatience
	state.Inexact = state.Inexact || e.inexact
}
