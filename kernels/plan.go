package kernels

import (
	"slices"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// shape is what the runs of a pack share, and all that their kernels are specialised for.
type shape struct {
	net        mlp.Network
	parts      mlp.Parts
	batch      int
	online     bool
	activation string
	softmax    bool
	weighted   bool
	rule       mlp.Rule
}

func shapeOf(r mlp.Run) shape {
	return shape{
		net: r.Network(), parts: r.Trial.Parts, batch: r.Batch, online: r.Online(), activation: r.Activation,
		softmax: r.Loss == mlp.CrossEntropy, weighted: r.ClassWeight == mlp.Balanced, rule: r.Rule(),
	}
}

// widest is the most units in a layer.
func (s shape) widest() int { return slices.Max(s.net[1:]) }

// chain is the most patterns whose gradient is one chain of multiply-adds.
func (s shape) chain() int { return min(s.batch, mlp.Block) }

// manyBlocks reports whether a batch's gradient is summed block by block.
func (s shape) manyBlocks() bool { return s.batch > mlp.Block }

// correctsBias reports whether the rule reads Adam's table of corrections.
func (s shape) correctsBias() bool { return s.rule == mlp.AdamRule || s.rule == mlp.AdamWRule }

// scored spans the rows of both curves, which are always neighbours.
func (s shape) scored() mlp.Span {
	return mlp.Span{From: s.parts.HoldoutSpan().From, To: s.parts.Rows()}
}

// limits bound a plan's work-groups.
type limits struct {
	items        int // in a work-group
	localFloats  int
	computeUnits int
}

const (
	// Larger work-groups, or more local memory for each, leave a GPU's compute unit too few to switch between.
	mostItems      = 256
	mostLocalBytes = 48 << 10
	// For the labels, the tally, and what a driver keeps for itself.
	reservedLocalBytes = 1 << 10
	// GPUs run work-items in lockstep by 32 or 64.
	warp = 32
)

func limitsOf(d cl.Device) limits {
	return limits{
		items:        min(d.MaxGroupSize, mostItems),
		localFloats:  int(min(d.LocalMemory, mostLocalBytes)-reservedLocalBytes) / 4,
		computeUnits: max(1, d.ComputeUnits),
	}
}

// flatItems is the work-group size of the kernels that take one element for each work-item.
func (l limits) flatItems() int { return min(l.items, 128) }

// form is one way to train a pack.
type form interface {
	program() program
	// train enqueues the patterns presented in a span. It holds whole batches
	// or, if a batch has many blocks, as many blocks of one as the wave has room for.
	train(w *wave, patterns mlp.Span)
	// scratch is the floats of global memory that a run needs for each pattern in flight.
	scratch() int
}

// scorer is one way to score a pack.
type scorer interface {
	program() program
	// score enqueues the rows in a span: as many as the wave has room for, if it needs scratch.
	score(w *wave, rows mlp.Span)
	scratch() int
}

// plan says how a pack is computed.
type plan struct {
	shape
	form      form
	scorer    scorer
	flatItems int
}

// choosePlan takes the first form that fits. The layered one always does.
func choosePlan(s shape, runs int, l limits) plan {
	p := plan{shape: s, flatItems: l.flatItems()}
	for _, try := range []func(shape, int, limits) form{newOnline, newTiled, newStreamed, newLayered} {
		if p.form = try(s, runs, l); p.form != nil {
			break
		}
	}
	if p.scorer = newTiledScorer(s, l); p.scorer == nil {
		p.scorer = newLayeredScorer(s, runs, l)
	}
	return p
}

// programs returns the training program, and one for scoring and closing epochs.
func (p plan) programs() []program {
	training, scoring := p.form.program(), p.scorer.program()
	if p.manyBlocks() {
		training.items["addBlocks"] = p.flatItems
	}
	training.text = include("blocks.cl") + training.text
	scoring.text = include("blocks.cl", "epoch.cl") + scoring.text
	scoring.items["drawOrder"], scoring.items["closeEpoch"] = p.flatItems, p.flatItems
	return []program{training, scoring}
}

// source is the whole text of one of the plan's programs.
func (p plan) source(of program, q quirks) string {
	needed := defines{}
	for kernel := range of.items {
		needed["NEEDS_"+kernel] = 1
	}
	return needed.String() + preamble(p.shape, p.flatItems, q) + of.text
}
