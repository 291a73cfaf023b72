package kernels

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// course takes a wave through its epochs, in bursts. The host looks in only
// between bursts, to fetch the journal and the runs that have ended.
type course struct {
	*wave
	observer mlp.Observer
	// fetched is when the unfinished jobs last got their state, and their share of the time.
	fetched time.Time
	// pending holds the curves of the runs on the device. They join a job only together with its weights.
	pending []*mlp.State
	// Paces are in epochs, and in blocks of training and of scoring.
	epochs, trainingBlocks, scoringBlocks pacer
}

func (w *wave) run(ctx context.Context, observer mlp.Observer) error {
	c := &course{wave: w, observer: observer, fetched: time.Now()}
	for _, job := range w.jobs {
		c.pending = append(c.pending, new(job.Clone()))
	}
	w.upload()
	for w.live > 0 && w.err == nil && ctx.Err() == nil {
		if err := c.collect(c.burst(ctx), time.Since(c.fetched) >= w.refresh); err != nil {
			return err
		}
	}
	if w.live == 0 || w.err != nil {
		return w.err
	}
	return cmp.Or(c.collect(0, true), w.err, ctx.Err())
}

// burst runs some epochs to their end, and returns how many.
func (c *course) burst(ctx context.Context) (epochs int) {
	began := time.Now()
	untrained := !slices.ContainsFunc(c.pending, func(s *mlp.State) bool { return s != nil && s.Epoch() >= 0 })
	// The burst ends with the shortest run, so that the next can leave it out.
	want := min(c.epochs.fits(), c.journalEpochs, c.jobs[c.live-1].Until-c.pending[c.live-1].Epoch())
	if untrained {
		want = 1
	}
	c.uploadRates(want)
	for ; epochs < want; epochs++ {
		if !untrained && !c.train(ctx) || !c.score(ctx) {
			break
		}
		c.launch("closeEpoch", 1, c.kept, c.journal, c.nextRates, epochs*c.live)
	}
	c.wait()
	if !untrained {
		c.epochs.took(epochs, time.Since(began))
	}
	return epochs
}

// uploadRates sends, for each epoch of a burst, the rate of the epoch after it.
func (c *course) uploadRates(epochs int) {
	var rates []float32
	for i, state := range c.pending {
		if state == nil || !c.jobs[i].RateVaries() {
			continue
		}
		if rates == nil {
			rates = make([]float32, epochs*c.live)
		}
		for line := range epochs {
			rates[line*c.live+i] = c.jobs[i].RateAt(state.Epoch() + line + 2)
		}
	}
	write(c.wave, c.nextRates, 0, rates)
}

// train enqueues an epoch's training, and reports whether it came to the end.
func (c *course) train(ctx context.Context) bool {
	rows := c.parts.Train
	if c.batch < rows {
		c.launch("drawOrder", mlp.CeilDiv(rows, c.flatItems), uint32(mlp.OrderSide(rows)))
	}
	// Blocks are numbered through the epoch. Only the last of a batch may be short.
	perBatch := mlp.CeilDiv(c.batch, mlp.Block)
	start := func(block int) int { return min(rows, block/perBatch*c.batch+block%perBatch*mlp.Block) }
	blocks := rows/c.batch*perBatch + mlp.CeilDiv(rows%c.batch, mlp.Block)
	return c.paced(ctx, &c.trainingBlocks, blocks, func(from, to int) {
		if !c.manyBlocks() {
			c.form.train(c.wave, mlp.Span{From: start(from), To: start(to)})
			return
		}
		for from < to {
			end := min(to, from+c.slots, mlp.RoundUp(from+1, perBatch))
			c.form.train(c.wave, mlp.Span{From: start(from), To: start(end)})
			c.launch("addBlocks", mlp.CeilDiv(c.layout.weights, c.flatItems), c.gradients, c.slots, start(from), start(end))
			from = end
		}
	})
}

// score enqueues an epoch's scoring, and reports whether it came to the end.
func (c *course) score(ctx context.Context) bool {
	rows := c.scored()
	start := func(block int) int { return min(rows.To, rows.From+block*mlp.Block) }
	return c.paced(ctx, &c.scoringBlocks, mlp.CeilDiv(rows.Len(), mlp.Block), func(from, to int) {
		atOnce := to - from
		if c.scorer.scratch() > 0 {
			atOnce = c.slots
		}
		for ; from < to; from += atOnce {
			c.scorer.score(c.wave, mlp.Span{From: start(from), To: start(min(to, from+atOnce))})
		}
	})
}

// paced enqueues so many units of work. Unless they are known to fit in a
// burst, it sends them in parts and times each.
func (c *course) paced(ctx context.Context, pace *pacer, units int, enqueue func(from, to int)) bool {
	if pace.fits() >= units {
		enqueue(0, units)
		return c.err == nil
	}
	c.wait()
	for from := 0; from < units; {
		if ctx.Err() != nil || c.err != nil {
			return false
		}
		began, part := time.Now(), min(pace.fits(), units-from)
		enqueue(from, from+part)
		c.wait()
		pace.took(part, time.Since(began))
		from += part
	}
	return c.err == nil
}

// collect reads the journal of the last burst, and fetches the runs that have ended, or all.
func (c *course) collect(epochs int, all bool) error {
	runs, journal := make([]deviceRun, c.live), make([]journalLine, epochs*c.live)
	read(c.wave, c.runs, 0, runs)
	read(c.wave, c.journal, 0, journal)
	now := time.Now()
	for i, run := range runs {
		job, state := c.jobs[i], c.pending[i]
		if state == nil || c.err != nil {
			continue
		}
		before := state.Epoch()
		for line := range int(run.epoch) - before {
			journal[line*len(runs)+i].recordIn(state)
		}
		if (all || run.status != training) && state.Epoch() >= 0 {
			c.fetch(i, run)
			job.Took += now.Sub(c.fetched)
		}
		c.observer.Advanced(job, max(0, state.Epoch())-max(0, before))
		if job.Finished() {
			c.pending[i] = nil
			if err := c.observer.Finished(job); err != nil {
				return err
			}
		}
	}
	if all {
		c.fetched = now
	}
	for c.live > 0 && c.pending[c.live-1] == nil {
		c.live--
	}
	return nil
}

// fetch moves a job's state on to the last epoch that the device has closed.
func (c *course) fetch(i int, run deviceRun) {
	kept := make([]float32, c.layout.kept)
	if read(c.wave, c.kept, i*len(kept), kept); c.err != nil {
		return
	}
	state := c.pending[i]
	c.layout.unpad(state, kept)
	state.BestEpoch, state.Diverged, state.Stopped = int(run.bestEpoch), run.status == diverged, run.status == outOfPatience
	state.Inexact = state.Inexact || c.inexact
	c.jobs[i].State = state.Clone()
}
