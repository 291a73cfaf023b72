package mlp

import (
	"math/bits"

	"github.com/gradsweep/gradsweep/host/api"
)

// ClosedForm is what the setting must count up to a point of its Timeline, or, if bound
// is true, the most that it can. It serves to check and to predict: no trainer
// takes its counts from here. A cascade's net is its inputs and its classes.
func (s Setting) ClosedForm(net Network, parts Parts, point int) (counts Counts, bound bool) {
	switch s.Algorithm {
	case api.Cascade:
		return s.cascadeBound(net, parts, point), true
	case api.Growing:
		return s.growingForm(net, parts, point), false
	}
	timeline := s.Timeline(parts)
	presentations, updates := timeline.Presentations(point), timeline.Updates(point)
	c := s.backpropagationForm(net, parts, int64(point), presentations)
	c.Epochs, c.Presentations, c.Updates = updates/timeline.EpochUpdates(), presentations, updates
	if !s.Online() { // on-line, the gradient's multiply-add is the step
		c.MultiplyAdds += int64(net.Weights()) * c.Updates
	}
	return c, false
}

// backpropagationForm counts so many passes forward and back, and the scoring up to a point.
func (s Setting) backpropagationForm(net Network, parts Parts, point, passes int64) Counts {
	w := int64(net.Weights())
	var carryError int64
	for _, l := range net.Layers()[1:] {
		carryError += int64(l.In) * int64(l.Out)
	}
	return Counts{
		Crossings:        2 * w * passes,
		Operations:       2 * w * passes,
		MultiplyAdds:     (2*w + carryError) * passes,
		ScoringCrossings: w * s.allScoredRows(parts) * (point + 1),
	}
}

func (s Setting) allScoredRows(parts Parts) int64 {
	holdout, test := s.ScoredRows(parts)
	return int64(holdout + test)
}

// growingForm, once every stage is done, has e k w ceil(log2 w) n(n+1)/2 global operations.
func (s Setting) growingForm(net Network, parts Parts, epochs int) Counts {
	done, e := int64(min(epochs, s.GrowingEpochs(parts.Train))), int64(s.StageEpochs)
	stages, begun := done/e, done%e
	presentations := e*stages*(stages+1)/2 + begun*(stages+1)
	passes := int64(s.Passes) * presentations

	c, w := s.backpropagationForm(net, parts, done, passes), net.Weights()
	c.Epochs, c.Presentations, c.Updates = done, presentations, passes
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
		ScoringCrossings: s.allScoredRows(parts) * fanIn * (classes*(e+1) + hidden),
	}
}
