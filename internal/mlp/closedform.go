package mlp

import (
	"math/bits"

	"github.com/gradsweep/gradsweep/host/api"
)

// ClosedForm is what the setting must count in so many epochs, or, if bound
// is true, the most that it can. It serves to check and to predict: no trainer
// takes its counts from here. A cascade's net is its inputs and its classes.
func (s Setting) ClosedForm(net Network, parts Parts, epochs int) (counts Counts, bound bool) {
	switch s.Algorithm {
	case api.Cascade:
		return s.cascadeBound(net, parts, epochs), true
	case api.Growing:
		return s.growingForm(net, parts, epochs), false
	}
	n, e := int64(parts.Train), int64(epochs)
	c := backpropagationForm(net, parts, e, n*e)
	c.Presentations, c.Updates = n*e, e*int64(CeilDiv(parts.Train, s.Batch))
	if !s.Online() { // on-line, the gradient's multiply-add is the step
		c.MultiplyAdds += int64(net.Weights()) * c.Updates
	}
	return c, false
}

// backpropagationForm counts so many passes forward and back, and the scoring of so many epochs.
func backpropagationForm(net Network, parts Parts, epochs, passes int64) Counts {
	w := int64(net.Weights())
	var carryError int64
	for _, l := range net.Layers()[1:] {
		carryError += int64(l.In) * int64(l.Out)
	}
	return Counts{
		Epochs:           epochs,
		Crossings:        2 * w * passes,
		Operations:       2 * w * passes,
		MultiplyAdds:     (2*w + carryError) * passes,
		ScoringCrossings: w * scoredRows(parts) * (epochs + 1),
	}
}

func scoredRows(parts Parts) int64 { return int64(parts.HoldoutSpan().Len() + parts.Test) }

// growingForm, once every stage is done, has e k w ceil(log2 w) n(n+1)/2 global operations.
func (s Setting) growingForm(net Network, parts Parts, epochs int) Counts {
	done, e := int64(min(epochs, s.GrowingEpochs(parts.Train))), int64(s.StageEpochs)
	stages, begun := done/e, done%e
	presentations := e*stages*(stages+1)/2 + begun*(stages+1)
	passes := int64(s.Passes) * presentations

	c, w := backpropagationForm(net, parts, done, passes), net.Weights()
	c.Presentations, c.Updates = presentations, passes
	c.Global(passes * int64(w) * int64(bits.Len(uint(w-1))))
	return c
}

// cascadeBound counts every epoch as one of the costlier phase, in the largest network that so many epochs can build.
func (s Setting) cascadeBound(net Network, parts Parts, epochs int) Counts {
	n, e, pool, classes := int64(parts.Train), int64(epochs), int64(s.Pool), int64(net[len(net)-1])
	hidden := min(int64(s.MaxHidden), e/2)
	fanIn := int64(net[0]) + 1 + hidden
	crossings := 2 * n * e * max(classes*fanIn, pool*(fanIn+classes))
	return Counts{
		Epochs:           e,
		Presentations:    n * e,
		Updates:          e,
		Crossings:        crossings,
		Operations:       crossings,
		MultiplyAdds:     crossings + e*fanIn*max(classes, pool),
		ScoringCrossings: scoredRows(parts) * fanIn * (classes*(e+1) + hidden),
	}
}
