package vector

import (
	"context"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Network is a run's weights, and what the on-line and the batch learner do alike with them.
type Network struct {
	mlp.Run
	routines
	activation int
	layers     []mlp.Layer
	weights    perWeight
	// transposed[k] is layer k's weights as units by inputs, to carry errors back. Layer 0 has none.
	// A Batch of one pattern neither reads it nor keeps it up to date.
	transposed []matrix
	// skipZeros says that the products with the weights between hidden layers leave out zeros. Whatever changes the weights must see to it.
	skipZeros bool
	// classWeights is nil if they are all 1.
	classWeights []mlp.ClassWeight
	listedRows   []int32 // room for rowsAt
	// low and high are the trial's, filled out to whole vectors with zeros.
	low, high []float32
	// cores is how many it may use. Each has a workspace, which is made when it is first needed.
	cores      int
	workspaces []*workspace
}

// NewNetwork copies the weights, which are in mlp.Network's order.
func NewNetwork(set *simd.Set, run mlp.Run, weights []float32) *Network {
	n := &Network{
		Run: run, routines: routines{set}, layers: run.Network().Layers(), cores: 1,
	}
	switch run.Activation {
	case api.Tanh:
		n.activation = simd.Tanh
	case api.ReLU:
		n.activation = simd.ReLU
	}
	if run.ClassWeight == api.Balanced {
		n.classWeights = run.ClassWeights()
	}
	if t := run.Trial; t.Low != nil {
		n.low, n.high = Aligned(n.padded(len(t.Low))), Aligned(n.padded(len(t.High)))
		copy(n.low, t.Low)
		copy(n.high, t.High)
	}
	n.weights = n.layOut(n.layers, false, Aligned)
	n.transposed = make([]matrix, len(n.layers))
	for k, l := range n.layers[1:] {
		n.transposed[k+1] = n.newMatrix(Aligned(n.padded(l.Out)*n.padded(l.In)), l.Out, l.In)
	}
	n.workspaces = []*workspace{n.newWorkspace()}
	n.Load(weights)
	return n
}

// Load replaces the weights.
func (n *Network) Load(weights []float32) {
	n.weights.load(n.layers, weights)
	n.transposeWeights()
	n.checkWeights()
}

// Export writes the weights.
func (n *Network) Export(to *mlp.State) { n.weights.store(n.routines, n.layers, to.Weights) }

func (n *Network) transposeWeights() {
	for k := 1; k < len(n.layers); k++ {
		from, to := n.weights.layers[k].panels, &n.transposed[k]
		for i := range from {
			for square := range to.panels {
				n.transposeSquare(to, square, &from[i])
			}
		}
	}
}

// Score sums the points, by class, of the rows that are classified rightly.
func (n *Network) Score(ctx context.Context, rows mlp.Selection, points []int32, counts *mlp.Counts) (score int32, err error) {
	const piece = 8 * stripRows
	queue := n.Trial.Rows[rows.Span.From:rows.Span.To]
	if rows.Sample != nil {
		queue = n.rowsAt(rows.Sample)
	}
	err = n.share(ctx, mlp.CeilDiv(len(queue), piece), len(queue)*len(n.weights.all), counts, func(w *workspace, i int) {
		w.score(ctx, queue[i*piece:], min(piece, len(queue)-i*piece), points)
	})
	for _, w := range n.workspaces {
		score, w.points = score+w.points, 0
	}
	return score, err
}
