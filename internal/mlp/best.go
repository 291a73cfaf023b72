package mlp

import (
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
)

// Standing says how a scoring point compares with the best before it. kernels/opencl/epoch.cl mirrors the rule.
type Standing int

// The standings.
const (
	NoBetter Standing = iota
	// WinsTie makes the point the best, but does not renew the patience: on rows
	// that are all right the loss falls for ever, and the run would never stop.
	WinsTie
	Improves
)

// Standing judges the last point that the job has recorded.
func (j *Job) Standing() Standing {
	point, best := j.Epoch(), j.BestEpoch
	lessLoss := j.ScoresLosses() && j.HoldoutLoss[point] < j.HoldoutLoss[best]
	switch {
	case point <= 1 || j.Trial.Parts.Holdout == 0:
		return Improves
	case j.Metric == api.ByLoss && lessLoss, j.Metric != api.ByLoss && j.Holdout[point] > j.Holdout[best]:
		return Improves
	case j.TieBreak == api.ByLoss && j.Holdout[point] == j.Holdout[best] && lessLoss:
		return WinsTie
	}
	return NoBetter
}

// LastImprovement is the point from which the job's patience counts: the last whose standing was Improves.
func (j *Job) LastImprovement() int {
	if j.BestEpoch < 1 || j.Metric == api.ByLoss || j.Trial.Parts.Holdout == 0 {
		return j.BestEpoch
	}
	return 1 + slices.Index(j.Holdout[1:], j.Holdout[j.BestEpoch])
}

// PatienceUpdates is the run's patience, in the updates of its Timeline.
func (r Run) PatienceUpdates() int64 { return int64(r.Patience) * r.Timeline().EpochUpdates() }
