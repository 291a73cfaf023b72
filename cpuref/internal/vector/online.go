package vector

import (
	"context"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Online steps after every pattern. A pattern's sums are long chains that leave
// the processor mostly idle, and two things fill that time. A pattern's step is left
// pending, and taken as the next pattern reads each weight. And several runs can train in turns.
type Online struct {
	*Network
	// team is kept from epoch to epoch by the first of its runs.
	team *team
}

// NewOnline trains the network in place.
func NewOnline(n *Network) *Online { return &Online{Network: n} }

// RunsPerCore is how many on-line runs of a network are worth training in turns: those whose weights fit the first-level cache.
func RunsPerCore(set *simd.Set, net mlp.Network) int {
	const cacheFloats = 24 << 10 / 4 // of 32 KB, which also holds the patterns and the passes
	r, floats := routines{set}, 0
	for k, l := range net.Layers() {
		floats += (l.In + 1) * r.padded(l.Out)
		if k > 0 {
			floats += l.Out * r.padded(l.In)
		}
	}
	return max(1, min(simd.MostInLockstep, cacheFloats/floats))
}

// Epoch is one run's part in TrainInTurns.
type Epoch struct {
	Learner *Online
	// Order has the positions of the training rows to present. Neighbours
	// that have one trial and the very same slice fetch its patterns only once.
	Order  []int32
	Rate   float32
	Counts *mlp.Counts
}

// Train presents the training rows at the given positions. After an error the weights are void.
func (o *Online) Train(ctx context.Context, order []int32, rate float32, counts *mlp.Counts) error {
	return TrainInTurns(ctx, []Epoch{{o, order, rate, counts}})
}

// TrainInTurns is Train for several runs on one core. They must have the same
// network, activation, loss, kind of class weights and number of positions.
func TrainInTurns(ctx context.Context, epochs []Epoch) error {
	leader := epochs[0].Learner
	if leader.team == nil || !slices.EqualFunc(leader.team.members, epochs, func(m *member, e Epoch) bool { return m.Network == e.Learner.Network }) {
		leader.team = newTeam(epochs)
	}
	return leader.team.train(ctx, epochs)
}

// onlineRows is how many patterns each run fetches at a time.
const onlineRows = 16

// team is the runs that share a core. A layer's work is over in about a hundred cycles,
// too soon to repay a call, so a pattern's work is written out beforehand as a list of passes.
type team struct {
	routines
	members []*member
	// lists has the passes of the even patterns, and of the odd ones.
	lists [2]passList
	// outputsApart says that the passes stop at the output sums, and that outputs makes their deltas. Each run has a row.
	outputsApart bool
	outputs      outputLayer
	sums, deltas strip
	classes      []int32
	// allCurves says that some member records its training loss.
	allCurves bool
}

// member is one run's vectors in a team.
type member struct {
	*Network
	// queue has the data's rows for the epoch. It is nil if they are those of the member before.
	queue []int32
	rate  float32
	// inputs has the last pattern in its first row, and then the fetched ones.
	inputs  strip
	classes [onlineRows]int32
	// presented has the fetched patterns' output sums, if the run records its training loss.
	presented strip
	// These are by layer. A layer's step is the outer product of its inputs and its steps; biases step at once.
	// Even and odd patterns each have their own, so that neither overwrites the other's pending step.
	values, steps [2][][]float32
	deltas        [][]float32
}

func newTeam(epochs []Epoch) *team {
	n := epochs[0].Learner.Network
	rows, units := n.padded(len(epochs)), n.Trial.Data.Classes
	t := &team{
		routines: n.routines, outputsApart: n.Loss == api.CrossEntropy || n.Regression() || n.classWeights != nil, outputs: n.newOutputLayer(rows),
		sums: n.newStrip(rows, units), deltas: n.newStrip(rows, units), classes: make([]int32, len(epochs)),
	}
	for i, e := range epochs {
		t.members = append(t.members, newMember(e.Learner.Network, t.deltas.row(i)))
		t.allCurves = t.allCurves || e.Learner.AllCurves
	}
	for parity := range t.lists {
		t.lists[parity] = t.listPasses(parity)
	}
	return t
}

func newMember(n *Network, outputDeltas []float32) *member {
	m := &member{Network: n, inputs: n.newStrip(1+onlineRows, n.layers[0].In)}
	for _, l := range n.layers {
		vectors := n.newStrip(5, l.Out)
		m.deltas = append(m.deltas, vectors.row(4))
		for parity := range 2 {
			m.values[parity], m.steps[parity] = append(m.values[parity], vectors.row(parity)), append(m.steps[parity], vectors.row(2+parity))
		}
	}
	m.deltas[len(m.deltas)-1] = outputDeltas
	if n.AllCurves {
		m.presented = n.newStrip(onlineRows, n.Trial.Data.Classes)
	}
	return m
}

func (t *team) train(ctx context.Context, epochs []Epoch) error {
	for i, m := range t.members {
		m.queue, m.rate = nil, epochs[i].Rate
		if i == 0 || m.Trial != t.members[i-1].Trial || &epochs[i].Order[0] != &epochs[i-1].Order[0] {
			m.queue = m.rowsAt(epochs[i].Order)
		}
		m.clearPendingStep()
	}
	rows := len(epochs[0].Order)
	for from := 0; from < rows; from += onlineRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		patterns := min(onlineRows, rows-from)
		t.fetch(from, patterns)
		for pattern := range patterns {
			t.present((from+pattern)%2, pattern)
		}
		for i, m := range t.members {
			copy(m.inputs.row(0), m.inputs.row(patterns))
			t.lists[0].count(patterns, epochs[i].Counts)
			if m.AllCurves {
				m.workspaces[0].addPresented(m.presented, m.classes[:patterns])
			}
		}
	}
	t.RunPasses(t.lists[rows%2].flush, 0)
	for _, m := range t.members {
		m.transposeWeights()
		m.checkWeights()
	}
	return nil
}

// fetch gives each member so many patterns, from a place in its epoch on.
func (t *team) fetch(from, patterns int) {
	for i, m := range t.members {
		if m.queue != nil {
			m.fetch(m.inputs.from(1), m.classes[:patterns], m.queue[from:])
		} else {
			copy(m.inputs.from(1).cells, t.members[i-1].inputs.from(1).cells)
			m.classes = t.members[i-1].classes
		}
	}
}

// clearPendingStep leaves the first pattern a step of -0, the only addend that changes no weight's bits.
func (m *member) clearPendingStep() {
	clear(m.inputs.row(0))
	for k, steps := range m.steps[1] {
		clear(m.values[1][k])
		for i := range steps {
			steps[i] = math.Float32frombits(1 << 31)
		}
	}
}

// present takes each run's pending step, then one pattern forward and its error back, and leaves its step pending.
func (t *team) present(parity, pattern int) {
	list := &t.lists[parity]
	if !t.outputsApart {
		t.RunPasses(list.passes, pattern)
		t.keepSums(pattern)
		return
	}
	t.RunPasses(list.passes[:list.forward], pattern)
	t.keepSums(pattern)
	for i, m := range t.members {
		t.classes[i] = m.classes[pattern]
	}
	t.outputs.deltas(t.deltas, t.sums, t.classes, 0)
	for i, m := range t.members {
		top := len(m.layers) - 1
		m.weighClasses(t.deltas.from(i), t.classes[i:i+1])
		t.StepBiases(m.weights.layers[top].bias, m.steps[parity][top], m.deltas[top], m.rate)
	}
	t.RunPasses(list.passes[list.forward:], pattern)
}
