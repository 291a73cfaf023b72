package split

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Notices says what in a split may surprise, judging by its first trial.
func Notices(s *dataset.Set, o Options, t *mlp.Trial) (notices []string) {
	if s.TrainsOnAll && o.Folds == 0 {
		notices = append(notices, s.Name+" trains on all its rows, whatever the split")
	}
	var rare []string
	outsideTest := countClasses(t, mlp.Span{To: t.Parts.TestSpan().From})
	for class, name := range s.ClassNames {
		if outsideTest[class] < o.Folds {
			rare = append(rare, name)
		}
	}
	if rare != nil {
		return append(notices, fmt.Sprintf("some classes have fewer rows than the %d folds, so not every fold holds them out, and their figures are rough: %s",
			o.Folds, english.QuoteSome(rare, 3)))
	}
	if class := slices.Index(countClasses(t, mlp.Span{To: t.Parts.Train}), 0); class >= 0 {
		remedy := "give training more with --split, or drop --no-shuffle"
		if s.Groups != nil {
			remedy = "its rows lie in too few groups of --group"
		} else if o.inTime(s) {
			remedy = "its rows lie in too short a stretch of time"
		}
		notices = append(notices, fmt.Sprintf("warning: no training row has the class %.60q; %s", s.ClassNames[class], remedy))
	}
	return notices
}

// CommonestInTest counts the test rows that a trial would get right by always
// guessing the commonest class of its training rows. The first class wins a tie.
func CommonestInTest(t *mlp.Trial) int {
	training := countClasses(t, mlp.Span{To: t.Parts.Train})
	return countClasses(t, t.Parts.TestSpan())[slices.Index(training, slices.Max(training))]
}

func countClasses(t *mlp.Trial, span mlp.Span) []int {
	counts := make([]int, t.Data.Classes)
	for _, row := range t.Rows[span.From:span.To] {
		counts[t.Data.Labels[row]]++
	}
	return counts
}
