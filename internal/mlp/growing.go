package mlp

import "github.com/gradsweep/gradsweep/host/api"

// GrowingEpochs is the length of a run on a growing training set: every stage's epochs.
func (s Setting) GrowingEpochs(trainRows int) int {
	return s.StageEpochs * min(trainRows, s.MaxPatterns)
}

// EpochRows is how many of the training rows, from the first, an epoch presents. Epochs count from 1.
func (r Run) EpochRows(epoch int) int { return r.RowsPresented(epoch, r.Trial.Parts) }

// RowsPresented is EpochRows for a trial with these parts.
func (s Setting) RowsPresented(epoch int, parts Parts) int {
	if s.Algorithm == api.Growing {
		return CeilDiv(epoch, s.StageEpochs)
	}
	return parts.Train
}
