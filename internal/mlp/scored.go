package mlp

import "github.com/gradsweep/gradsweep/host/api"

// SampleRows is the most hold-out rows that a run scores within epochs. It is part of the arithmetic.
// Near an accuracy of 98% so many rows have a standard error of 0.3 points.
const SampleRows = 2048

// ScoredRows is how many hold-out rows and test rows are scored at each point. With no hold-out rows, training rows stand in.
// The balanced metric takes no sample, which would hold too few rows of a rare class.
func (s Setting) ScoredRows(parts Parts) (holdout, test int) {
	holdout = parts.HoldoutSpan().Len()
	switch {
	case !s.ScoresWithinEpochs():
		return holdout, parts.Test
	case s.Metric == api.Balanced:
		return holdout, 0
	}
	return min(holdout, SampleRows), 0
}

// Selection is the positions of a span or, unless Sample is nil, those of them that it lists.
type Selection struct {
	Span   Span
	Sample []int32
}

// Len is the number of positions.
func (s Selection) Len() int {
	if s.Sample != nil {
		return len(s.Sample)
	}
	return s.Span.Len()
}

// At returns the i-th position.
func (s Selection) At(i int) int {
	if s.Sample != nil {
		return int(s.Sample[i])
	}
	return s.Span.From + i
}

// Scored returns the rows behind the run's two curves.
func (r Run) Scored() (holdout, test Selection) {
	parts := r.Trial.Parts
	if !r.ScoresWithinEpochs() {
		return Selection{Span: parts.HoldoutSpan()}, Selection{Span: parts.TestSpan()}
	}
	rows, _ := r.ScoredRows(parts)
	return Selection{parts.HoldoutSpan(), r.Trial.sample(parts.HoldoutSpan(), rows)}, Selection{}
}

// sample cuts a span into so many even stretches, and draws one position from each.
// So rows that are sorted are covered evenly, and rows whose classes take turns cannot fall in step with it.
func (t *Trial) sample(of Span, size int) []int32 {
	stream, positions := NewStream(t.Seed, t.Index, ForSample), make([]int32, size)
	for i := range positions {
		from, to := i*of.Len()/size, (i+1)*of.Len()/size
		positions[i] = int32(of.From + from + stream.Below(uint64(i), to-from))
	}
	return positions
}
