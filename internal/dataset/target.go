package dataset

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset/table"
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
