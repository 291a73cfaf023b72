package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// checkTarget finds whether the column of --regress holds numbers.
func (s *survey) checkTarget() *problem {
	switch p := s.class; {
	case p.numbers+p.words == 0:
		return &problem{fault: s.fault(p, "the target, "+p.label()+", is missing in every row", "give --regress a column of numbers")}
	case p.words > p.numbers:
		return &problem{fault: s.fault(p, fmt.Sprintf("the target, %s, has words such as %s", p.label(), table.Quote(p.notNumbers[0].text)),
			fmt.Sprintf("give --regress a column of numbers, or learn these as labels with --class %d in its place", p.index+1))}
	default:
		return s.checkNumbers(p)
	}
}

// checkTargetVaries refuses a target from which nothing can be learnt.
func (s *Set) checkTargetVaries(file string) error {
	if targets := s.Data.Targets; targets == nil || slices.Min(targets) < slices.Max(targets) {
		return nil
	}
	i := s.Schema.class()
	return &Error{File: file, Column: i + 1,
		Cause:  fmt.Sprintf("the target, %s, is %g in every row, to the 7 digits of float32", columnLabel(i, s.Schema.Columns[i].Name), s.Data.Targets[0]),
		Remedy: "give --regress a column that varies"}
}

// standardiseTargets gives a trial's targets a mean of 0 and a standard deviation of 1 over its training rows.
func standardiseTargets(t *mlp.Trial) {
	training := make([]float32, t.Parts.Train)
	for i, row := range t.Rows[:t.Parts.Train] {
		training[i] = t.Data.Targets[row]
	}
	if t.TargetMean, t.TargetSpread = meanAndSpread(training); t.TargetSpread == 0 {
		t.TargetSpread = 1
	}
	t.Targets = make([]float32, len(t.Data.Targets))
	for row, target := range t.Data.Targets {
		t.Targets[row] = withinFloat32((float64(target) - t.TargetMean) / t.TargetSpread)
	}
}

func meanAndSpread(values []float32) (mean, spread float64) {
	for _, value := range values {
		mean += float64(value)
	}
	mean /= float64(len(values))
	var squares float64
	for _, value := range values {
		distance := float64(value) - mean
		squares += float64(distance * distance) // converted, so that it is never fused
	}
	return mean, math.Sqrt(squares / float64(len(values)))
}

func withinFloat32(x float64) float32 { return float32(min(max(x, -math.MaxFloat32), math.MaxFloat32)) }
