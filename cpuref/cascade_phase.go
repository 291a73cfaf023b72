package cpuref

const (
	// These are divided by sums of squares, so that they suit any size of data.
	outputRate     = 32
	candidateRate  = 10
	candidateReach = 4

	// A phase ends once its merit has moved by no more than its gain, as a share,
	// for phasePatience epochs, and at the latest after phaseLimit.
	outputGain    = 0.003
	candidateGain = 0.03
	phasePatience = 8
	phaseLimit    = 100
)

// phase is the training, by quickprop, of the outputs or of a pool of candidates.
type phase struct {
	ofCandidates                              bool
	weights, gradient, lastGradient, lastMove matrix
	epochs, stalledFor                        int
	record                                    float32 // the merit when it last moved
}

func newPhase(weights matrix, ofCandidates bool) phase {
	blank := func() matrix { return newMatrix(weights.rows, weights.columns, weights.lanes) }
	return phase{ofCandidates: ofCandidates, weights: weights, gradient: blank(), lastGradient: blank(), lastMove: blank()}
}

// settled takes an epoch's merit, and reports whether the phase is over.
func (p *phase) settled(merit float32) bool {
	gain := float32(outputGain)
	if p.ofCandidates {
		gain = candidateGain
	}
	p.epochs++
	p.stalledFor++
	if p.epochs == 1 || magnitude(merit-p.record) > gain*magnitude(p.record) {
		p.record, p.stalledFor = merit, 0
	}
	return p.stalledFor >= phasePatience || p.epochs >= phaseLimit
}
