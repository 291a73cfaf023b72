package mlp

import "github.com/gradsweep/gradsweep/host/api"

// ClassWeight is what one row of a class weighs: in its output deltas, and in
// each score when it is classified rightly. kernels/opencl/network.cl mirrors it.
type ClassWeight struct {
	Training      float32
	Holdout, Test int32
}

// fullScore is an R² of 1, and about what a perfect balanced score comes to.
const fullScore = 1 << 30

// ClassWeights returns each class's weights. Unless the setting asks for
// balance they are all 1. Balanced, the classes that occur in a part of the
// split weigh the same there in sum.
func (r Run) ClassWeights() []ClassWeight {
	weights := make([]ClassWeight, r.Trial.Data.Classes)
	for class := range weights {
		weights[class] = ClassWeight{1, 1, 1}
	}
	parts := r.Trial.Parts
	if r.ClassWeight == api.Balanced {
		for class, share := range r.Trial.rowShares(Span{0, parts.Train}) {
			weights[class].Training = float32(float64(parts.Train) / float64(share))
		}
	}
	if r.Metric == api.Balanced {
		holdout, test := r.Trial.rowShares(parts.HoldoutSpan()), r.Trial.rowShares(parts.TestSpan())
		for class := range weights {
			weights[class].Holdout = int32((fullScore + holdout[class]/2) / holdout[class])
			weights[class].Test = int32((fullScore + test[class]/2) / test[class])
		}
	}
	return weights
}

// CountsRows reports whether a score is the number of rows that are right.
func (s Setting) CountsRows() bool { return s.Metric != api.Balanced && !s.Regression() }

// FullScores returns the scores of a network that gets every row right.
func (r Run) FullScores() (holdout, test int32) {
	if r.Regression() {
		return fullScore, fullScore
	}
	parts := r.Trial.Parts
	holdoutRows, testRows := r.ScoredRows(parts)
	if r.CountsRows() {
		return int32(holdoutRows), int32(testRows)
	}
	weights := r.ClassWeights()
	for class, rows := range r.Trial.classCounts(parts.HoldoutSpan()) {
		holdout += int32(rows) * weights[class].Holdout
	}
	if testRows == 0 {
		return holdout, 0
	}
	for class, rows := range r.Trial.classCounts(parts.TestSpan()) {
		test += int32(rows) * weights[class].Test
	}
	return holdout, test
}

func (t *Trial) classCounts(rows Span) []int64 {
	counts := make([]int64, t.Data.Classes)
	for _, row := range t.Rows[rows.From:rows.To] {
		counts[t.Data.Labels[row]]++
	}
	return counts
}

// rowShares returns, for each class, into how many parts a balanced total is cut to give one of its rows.
func (t *Trial) rowShares(rows Span) []int64 {
	counts := t.classCounts(rows)
	var present int64
	for _, n := range counts {
		present += min(n, 1)
	}
	for class := range counts {
		counts[class] = max(1, counts[class]*present)
	}
	return counts
}
