package kernels

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
)

// shape is what the runs of a pack share, and all that their kernels are specialised for.
type shape struct {
	// kind comes from the table of parameters, so a new parameter keeps packs apart even before it has a field here.
	kind       string
	net        mlp.Network
	parts      mlp.Parts
	batch      int
	online     bool
	activation string
	softmax    bool
	regression bool
	weighted   bool
	rule       mlp.Rule
	// These are as in mlp.Run.
	scoresLosses, allCurves bool
	// sampled is the number of rows that are scored within epochs, or 0 if the runs are scored only at their ends. No program depends on it.
	sampled int
}

func shapeOf(r mlp.Run) shape {
	sampled, _ := r.ScoredRows(r.Trial.Parts)
	return shape{
		kind: parameter.Kind(r),
		net:  r.Network(), parts: r.Trial.Parts, batch: r.Batch, online: r.Online(), activation: cmp.Or(r.Activation, api.Sigmoid),
		softmax: r.Loss == api.CrossEntropy, regression: r.Regression(), weighted: r.ClassWeight == api.Balanced, rule: r.Rule(),
		scoresLosses: r.ScoresLosses(), allCurves: r.AllCurves, sampled: sampled * flag(r.ScoresWithinEpochs()),
	}
}

// key tells shapes apart.
func (s shape) key() string { return fmt.Sprint(s) }

// widest is the most units in a layer.
func (s shape) widest() int { return slices.Max(s.net[1:]) }

// chain is the most patterns whose gradient is one chain of multiply-adds.
func (s shape) chain() int { return min(s.batch, mlp.Block) }

// manyBlocks reports whether a batch's gradient is summed block by block.
func (s shape) manyBlocks() bool { return s.batch > mlp.Block }

// adamLike reports whether the rule takes Adam's step, and so reads its table of corrections.
func (s shape) adamLike() bool { return s.rule == mlp.AdamRule || s.rule == mlp.AdamWRule }

// lateDeltas reports whether the output deltas wait for all of a pattern's sums.
func (s shape) lateDeltas() bool { return s.softmax || s.allCurves }

// scored spans the rows of both curves, which are always neighbours, or the indices of a sample.
func (s shape) scored() mlp.Span {
	if s.sampled > 0 {
		return mlp.Span{To: s.sampled}
	}
	return mlp.Span{From: s.parts.HoldoutSpan().From, To: s.parts.Rows()}
}

// listRoom is how many positions a run lists on the device: those of its sample, and of an epoch's order.
func (s shape) listRoom() int { return s.sampled + s.parts.Train*flag(s.batch < s.parts.Train) }

// limits bound a variant's work-groups.
type limits struct {
	items        int // in a work-group
	localFloats  int
	computeUnits int
	// multiple is the number of work-items that the device likes a work-group to be a multiple of.
	multiple int
}

const (
	// Larger work-groups, or more local memory for each, leave a GPU's compute unit too few groups to switch between.
	mostItems      = 256
	mostLocalBytes = 48 << 10
	// For the labels, the tally, and what a driver keeps for itself.
	reservedLocalBytes = 1 << 10
	leastLocalFloats   = 1 << 9
	// GPUs run work-items in lockstep by 32 or 64.
	warp = 32
)

func limitsOf(d cl.Device) limits {
	return limits{
		items:        min(d.MaxGroupSize, mostItems),
		localFloats:  int(min(d.LocalMemory, mostLocalBytes)-reservedLocalBytes) / 4,
		computeUnits: max(1, d.ComputeUnits),
		multiple:     min(d.MaxGroupSize, warp),
	}
}

// flatItems is the work-group size of the kernels that take one element for each work-item.
func (l limits) flatItems() int { return min(l.items, 128) }

// groupOf returns the smallest work-group of the preferred multiple that has so many work-items, or else the largest that is allowed.
func (l limits) groupOf(items int) int { return min(mlp.RoundUp(items, l.multiple), l.items) }

// phase is one of the two parts of the way to a scoring point. Each has its own program, and is tuned on its own.
type phase int

const (
	trainingPhase phase = iota
	scoringPhase
	phases
)

// form is one way to compute a phase, with its tiles and work-groups.
type form interface {
	fmt.Stringer
	program() program
	// enqueue launches the work for a span of patterns. In training the span holds whole batches or, if a
	// batch has many blocks, no more blocks of one than the wave has slots. So it is in scoring, if that needs scratch.
	enqueue(k *loadedForm, patterns mlp.Span)
	// scratch is the floats of global memory that a run needs for each pattern in flight.
	scratch() int
}

// oneKernel is any form but the layered one. It takes a span of patterns in one launch.
type oneKernel struct {
	description, text, kernel string
	items                     int
}

const (
	trainBatches = "trainBatches" // a work-group for each run
	sumBlocks    = "sumBlocks"    // a work-group for each block, which leaves its gradient in a slot
	scoreTiles   = "scoreTiles"   // a work-group for each block
)

func (f oneKernel) String() string   { return f.description }
func (f oneKernel) program() program { return program{f.text, map[string]int{f.kernel: f.items}} }
func (f oneKernel) scratch() int     { return 0 }

func (f oneKernel) enqueue(k *loadedForm, patterns mlp.Span) {
	switch blocks := mlp.CeilDiv(patterns.Len(), mlp.Block); f.kernel {
	case trainBatches:
		k.launch(f.kernel, 1, patterns.From, patterns.To)
	case sumBlocks:
		k.launch(f.kernel, blocks, k.wave.gradients, k.wave.slots, patterns.From, patterns.To)
	case scoreTiles:
		k.launch(f.kernel, blocks, patterns.From, patterns.To)
	}
}

// candidate is a form for one phase of a shape, with the whole program that it needs.
type candidate struct {
	form
	phase phase
	// runs and limits are what the candidate was listed for.
	runs   int
	limits limits
	// whole has the preamble, and the kernels that every form of the phase shares.
	whole program
	id    string // a digest of whole's text
}

func newCandidate(f form, ph phase, s shape, runs int, l limits, q quirks) candidate {
	p := f.program()
	if ph == scoringPhase {
		p.text = include("epoch.cl") + p.text
		p.items["drawOrder"], p.items["closePoint"] = l.flatItems(), l.flatItems()
	} else if s.manyBlocks() {
		p.items["addBlocks"] = l.flatItems()
	}
	needed := defines{}
	for kernel := range p.items {
		needed["NEEDS_"+kernel] = 1
	}
	p.text = needed.String() + preamble(s, l.flatItems(), q) + include("blocks.cl") + p.text
	return candidate{f, ph, runs, l, p, digest(p.text)}
}

func digest(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// variant says how a pack is computed: it has a candidate for each phase.
type variant [phases]candidate

func (p variant) String() string {
	return fmt.Sprintf("%v; scoring: %v", p[trainingPhase], p[scoringPhase])
}

// id tells variants apart.
func (p variant) id() string { return p[trainingPhase].id + p[scoringPhase].id }

// with returns the variant with one of its candidates replaced.
func (p variant) with(c candidate) variant {
	p[c.phase] = c
	return p
}

func (p variant) scratch() int { return max(p[trainingPhase].scratch(), p[scoringPhase].scratch()) }
