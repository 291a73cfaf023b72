package mlp

// ClosedForm is what the setting must count in so many epochs, or, if bound
// is true, the most that it can. It is a witness and an estimate: no trainer
// takes its counts from here.
func (s Setting) ClosedForm(net Network, parts Parts, epochs int) (counts Counts, bound bool) {
	w, n, e := int64(net.Weights()), int64(parts.Train), int64(epochs)
	var carryError int64
	for _, l := range net.Layers()[1:] {
		carryError += int64(l.In * l.Out)
	}
	c := Counts{
		Epochs:           e,
		Presentations:    n * e,
		Updates:          e * int64(CeilDiv(parts.Train, s.Batch)),
		Crossings:        2 * w * n * e,
		Operations:       2 * w * n * e,
		MultiplyAdds:     (2*w + carryError) * n * e,
		ScoringCrossings: w * int64(parts.HoldoutSpan().Len()+parts.Test) * (e + 1),
	}
	if !s.Online() { // on-line, the gradient's multiply-add is the step
		c.MultiplyAdds += w * c.Updates
	}
	return c, false
}
