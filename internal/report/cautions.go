package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/study"
)

// coarseNotice names the data sets on which a single row can change what is safe.
func coarseNotice(studies ...*study.Study) string {
	coarse := filter(studies, func(s *study.Study) bool { return s.Coarse() && len(s.Runs) > 0 })
	if len(coarse) == 0 {
		return ""
	}
	return fmt.Sprintf("Half a point is less than one %s row on %s, so a single row can change which settings reach the %s.",
		scoredOn(coarse[0]), nameAll(coarse), levelName(coarse[0]))
}

func nameAll(studies []*study.Study) string {
	return english.And(mapped(studies, func(s *study.Study) string { return s.Dataset.Name }))
}

// cautions lists what a reader must know before trusting a study's figures.
func cautions(s *study.Study) []string {
	var notes []string
	if slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Trials != s.Results[0].Trials }) {
		notes = append(notes, "The settings' means are taken over different numbers of trials.")
	}
	balanced := len(filter(s.Results, func(r *study.Result) bool { return metric.Of(mlp.Setting(r.Setting)) == metric.BalancedAccuracy }))
	if 0 < balanced && balanced < len(s.Results) {
		notes = append(notes, "Some settings are scored by balanced accuracy and others by plain accuracy, so they cannot be compared.")
	} else if balanced > 0 {
		notes = append(notes, "Every accuracy here is balanced: the mean over the classes, whatever their sizes.")
	}
	if s.Estimated {
		notes = append(notes, "Some negative values of R² are estimates, because the folder does not say how much the targets vary. Sweep again with --fresh for exact ones.")
	}
	if s.Recommended != nil && s.Recommended.Result.Diverged > 0 {
		notes = append(notes, fmt.Sprintf("The recommended setting later diverged in %s.", plural(s.Recommended.Result.Diverged, "run")))
	}
	if s.Recommended != nil && s.Recommended.Result.AtChance {
		notes = append(notes, "The recommended setting never left chance: it does no better than a constant guess.")
	}
	if methods := methodsWhere(s, func(r *study.Result) bool { return r.Unsettled }); len(methods) > 0 && s.Options.Searched {
		notes = append(notes, "The search was unfinished, or was for another target, for "+listSome(methods)+
			". Sweep those with this --target before you trust their figures.")
	}
	return slices.Concat(notes, edgeCautions(s), scalingCautions(s))
}

// edgeCautions names the batch sizes whose best rate has no other beyond it.
func edgeCautions(s *study.Study) []string {
	var clauses []string
	for _, edge := range []study.Edge{study.Largest, study.Smallest} {
		if methods := methodsWhere(s, func(r *study.Result) bool { return r.Edge == edge }); len(methods) > 0 {
			clauses = append(clauses, fmt.Sprintf("the %s tried for %s", edge, listSome(methods)))
		}
	}
	if len(clauses) == 0 {
		return nil
	}
	remedy := ": --rates auto searches for it."
	if s.Options.Searched {
		remedy = "."
	}
	return []string{"The best rate is " + strings.Join(clauses, ", and ") + ". A better one may lie beyond" + remedy}
}

func methodsWhere(s *study.Study, applies func(*study.Result) bool) []string {
	return mapped(filter(s.Results, applies), func(r *study.Result) string { return methodName(s, r) })
}

// methodName labels the settings that differ from this one only in rate.
func methodName(s *study.Study, r *study.Result) string {
	return english.Join(", ", r.Family, study.BatchName(r.Batch, s.Dataset.Parts))
}

// partialNotice is empty if every run is finished.
func partialNotice(studies []*study.Study) string {
	unfinished := filter(studies, (*study.Study).Partial)
	if len(unfinished) == 0 {
		return ""
	}
	return "This report is partial: training is unfinished on " + nameAll(unfinished) + ". Run the sweep again to finish it."
}
