package mlp

import "github.com/gradsweep/gradsweep/host/api"

// GrowingEpochs is the length of a run on a growing training set: every stage's epochs.
func (s Setting) GrowingEpochs(trainRows int) int {
	return s.StageEpochs * min(trainRows, s.MaxPatterns)
}

// Lesson is the training that leads to a scoring point. A growing training set presents only its first rows.
func (s Setting) Lesson(point int, parts Parts) Lesson {
	lesson := s.Timeline(parts).Lesson(point)
	if s.Algorithm == api.Growing {
		lesson.To = CeilDiv(point, s.StageEpochs)
	}
	return lesson
}

// RowsPresented is how many training rows are presented between a scoring point and the one before.
func (s Setting) RowsPresented(point int, parts Parts) int { return s.Lesson(point, parts).Len() }
