package mlp

import "iter"

// These place the scoring points of a run with WithinEpochs. They are part of the arithmetic.
const (
	// A gap between points is this fraction of the updates so far.
	updatesForEachOfGap = 10
	// Early gaps double, until they present one row for so many that are scored.
	scoredForEachPresented = 32
)

// Timeline says where a run's scoring points lie. Curves, ledgers, State.Epoch, BestEpoch and Job.Until all count in these points.
// Point 0 is the untrained network, and the end of every epoch is a point. Unless the setting ScoresWithinEpochs
// there are no others, so point i is the end of epoch i.
//
// Updates and presentations are those of epochs that present all the training rows. For a cascade
// or a growing training set, take them from the closed form or the ledger.
type Timeline struct {
	rows, batch, epochUpdates int64
	// leastGap is in updates. It is 0 if the points are only the ends of epochs.
	leastGap int64
}

// Timeline returns the scoring points of the setting on a trial with these parts.
func (s Setting) Timeline(parts Parts) Timeline {
	batch := max(1, s.Batch)
	t := Timeline{rows: int64(parts.Train), batch: int64(batch), epochUpdates: int64(max(1, CeilDiv(parts.Train, batch)))}
	if s.ScoresWithinEpochs() {
		scored, _ := s.ScoredRows(parts)
		t.leastGap = int64(CeilDiv(scored, scoredForEachPresented*batch))
	}
	return t
}

// Timeline returns the run's scoring points.
func (r Run) Timeline() Timeline { return r.Setting.Timeline(r.Trial.Parts) }

// ScoresWithinEpochs reports whether the setting has WithinEpochs, and an algorithm that heeds it.
func (s Setting) ScoresWithinEpochs() bool { return s.WithinEpochs && !s.CPUOnly() }

// earlyPoints yields each point with its updates, from 0 to the one after which all are the ends of epochs.
func (t Timeline) earlyPoints() iter.Seq2[int, int64] {
	return func(yield func(int, int64) bool) {
		for point, updates := 0, int64(0); yield(point, updates) && t.leastGap > 0; point++ {
			gap := max(1, min(updates, t.leastGap), updates/updatesForEachOfGap)
			restOfEpoch := t.epochUpdates - updates%t.epochUpdates
			if gap >= t.epochUpdates && restOfEpoch == t.epochUpdates {
				return
			}
			updates += min(gap, restOfEpoch)
		}
	}
}

// EpochUpdates is the number of updates in an epoch.
func (t Timeline) EpochUpdates() int64 { return t.epochUpdates }

// Updates is how many updates come before a point.
func (t Timeline) Updates(point int) int64 {
	var last int
	var updates int64
	for last, updates = range t.earlyPoints() {
		if last >= point {
			return updates
		}
	}
	return updates + int64(point-last)*t.epochUpdates
}

// Presentations is how many training rows are presented before a point.
func (t Timeline) Presentations(point int) int64 {
	updates := t.Updates(point)
	return updates/t.epochUpdates*t.rows + updates%t.epochUpdates*t.batch
}

// Epochs is how many epochs come before a point, with the share of one that is under way.
func (t Timeline) Epochs(point int) float64 { return float64(t.Presentations(point)) / float64(t.rows) }

// PointAfterUpdates is the first point that has at least so many updates before it.
func (t Timeline) PointAfterUpdates(wanted int64) int {
	var last int
	var updates int64
	for last, updates = range t.earlyPoints() {
		if updates >= wanted {
			return last
		}
	}
	return last + int((wanted-updates+t.epochUpdates-1)/t.epochUpdates)
}

// PointAfterEpochs is the point at the end of an epoch.
func (t Timeline) PointAfterEpochs(epochs int) int {
	return t.PointAfterUpdates(int64(epochs) * t.epochUpdates)
}

// Lesson is the training between one scoring point and the next: whole batches, all of one epoch.
type Lesson struct {
	// Epoch counts from 1, and decides the rate and the order of rows.
	Epoch int
	// Span is the part of that epoch's order that is presented.
	Span
	EndsEpoch bool
}

// Lesson is the training that leads to a point. That of point 0 is empty.
func (t Timeline) Lesson(point int) Lesson {
	if point < 1 {
		return Lesson{}
	}
	before, after := t.Presentations(point-1), t.Presentations(point)
	from := before % t.rows
	return Lesson{int(before/t.rows) + 1, Span{int(from), int(from + after - before)}, after%t.rows == 0}
}

// Matching returns the point that stands for one of another trial, whose epochs may be of another length.
// It is the end of the same epoch, or else the first point as many updates into it.
func (t Timeline) Matching(other Timeline, point int) int {
	updates := other.Updates(point)
	return t.PointAfterUpdates(updates/other.epochUpdates*t.epochUpdates + min(updates%other.epochUpdates, t.epochUpdates))
}
