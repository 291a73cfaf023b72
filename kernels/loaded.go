package kernels

import (
	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// loadedForm is a candidate's kernels, ready to launch on one wave.
type loadedForm struct {
	candidate
	wave     *wave
	kernels  map[string]*cl.Kernel
	launched map[string]bool
	pace     pacer // in blocks
}

// load makes the kernels for one phase of a variant. It returns nil if the device has no room for their scratch space.
func (w *wave) load(p *builtVariant, ph phase) *loadedForm {
	c := p.variant[ph]
	if k := w.loaded[c.id]; k != nil {
		return k
	}
	if w.err != nil || !w.growScratch(c.scratch()) {
		return nil
	}
	k := &loadedForm{candidate: c, wave: w, kernels: map[string]*cl.Kernel{}, launched: map[string]bool{}}
	for name := range c.whole.items {
		w.call(func() (err error) {
			k.kernels[name], err = p.programs[ph].NewKernel(name)
			return err
		})
		if w.err != nil {
			return nil
		}
		w.releases = append(w.releases, k.kernels[name].Release)
	}
	w.loaded[c.id], w.inexact = k, w.inexact || p.inexact != ""
	return k
}

// use has the wave go on with a variant if there is room for it, and reports whether there was.
func (w *wave) use(p *builtVariant) bool {
	training, scoring := w.load(p, trainingPhase), w.load(p, scoringPhase)
	if training == nil || scoring == nil {
		return false
	}
	w.inUse = [phases]*loadedForm{training, scoring}
	return true
}

// growScratch makes room for so many floats for each pattern in flight, if the device has it to spare.
func (w *wave) growScratch(floats int) bool {
	if floats <= w.scratchFloats {
		return true
	}
	t, bytes := w.trainer, w.scratchBytes(floats)
	extra := bytes - w.scratchBytes(w.scratchFloats)
	if bytes > t.room.largestBuffer || !t.memory.tryTake(extra) {
		return false
	}
	var grown *cl.Buffer
	w.call(func() error {
		grown, _ = t.context.NewBuffer(bytes) // the wave can do without
		return nil
	})
	if grown == nil {
		t.memory.giveBack(extra, nil)
		return false
	}
	w.releases = append(w.releases, func() error {
		defer t.memory.giveBack(extra, nil)
		return grown.Release()
	})
	w.call(w.scratch.Release)
	w.scratch, w.scratchFloats = grown, floats
	return true
}

// launch enqueues a kernel with so many work-groups for each live run.
func (k *loadedForm) launch(name string, groups int, arguments ...any) {
	w := k.wave
	w.arguments = append(w.arguments[:0], w.runs, w.states, w.rows.inputs, w.rows.labels, w.classes, w.orders, w.adam)
	w.arguments = append(w.arguments, arguments...)
	w.call(func() error {
		return w.queue.Launch(k.kernels[name], [2]int{groups, w.live}, k.whole.items[name], w.arguments...)
	})
	if w.trainer.quirks.compilesAtLaunch && !k.launched[name] {
		// Each kernel gets its own time to compile, and so do the waves that it held up.
		w.wait()
		w.trainer.firstLaunches.Add(1)
		k.launched[name] = true
	}
}

// launchFlat enqueues a kernel with a work-item for each of so many elements of each live run.
func (k *loadedForm) launchFlat(name string, elements int, arguments ...any) {
	k.launch(name, mlp.CeilDiv(elements, k.whole.items[name]), arguments...)
}

// blocks is the number of blocks in a phase. In training, only the last of each batch may be short.
func (w *wave) blocks(ph phase) int {
	if ph == scoringPhase {
		return mlp.CeilDiv(w.scored().Len(), mlp.Block)
	}
	rows := w.lessonRows
	return rows/w.batch*mlp.CeilDiv(w.batch, mlp.Block) + mlp.CeilDiv(rows%w.batch, mlp.Block)
}

// enqueueBlocks launches the work for some of a phase's blocks.
func (k *loadedForm) enqueueBlocks(from, to int) {
	if k.phase == scoringPhase {
		k.scoreBlocks(from, to)
	} else {
		k.trainBlocks(from, to)
	}
}

func (k *loadedForm) trainBlocks(from, to int) {
	w, perBatch := k.wave, mlp.CeilDiv(k.wave.batch, mlp.Block)
	start := func(block int) int { return min(w.lessonRows, block/perBatch*w.batch+block%perBatch*mlp.Block) }
	if !w.manyBlocks() {
		k.enqueue(k, mlp.Span{From: start(from), To: start(to)})
		return
	}
	for from < to {
		end := min(to, from+w.slots, mlp.RoundUp(from+1, perBatch))
		k.enqueue(k, mlp.Span{From: start(from), To: start(end)})
		k.launchFlat("addBlocks", w.layout.weights, w.gradients, w.slots, start(from), start(end))
		from = end
	}
}

func (k *loadedForm) scoreBlocks(from, to int) {
	rows, atOnce := k.wave.scored(), to-from
	start := func(block int) int { return min(rows.To, rows.From+block*mlp.Block) }
	if k.scratch() > 0 {
		atOnce = k.wave.slots
	}
	for ; from < to; from += atOnce {
		k.enqueue(k, mlp.Span{From: start(from), To: start(min(to, from+atOnce))})
	}
}
