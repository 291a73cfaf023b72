package mlp

// GrowingEpochs is the length of a run on a growing training set: every stage's epochs.
func (s Setting) GrowingEpochs(trainRows int) int {
	return s.StageEpochs * min(trainRows, s.MaxPatterns)
}

// EpochRows is how many of the training rows, from the first, an epoch presents. Epochs count from 1.
func (r Run) EpochRows(epoch int) int {
	if r.Algorithm == Growing {
		return CeilDiv(epoch, r.StageEpochs)
	}
	return r.Trial.Parts.Train
}
