package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/study"
)

// scoredOn names the rows behind the hold-out curve.
func scoredOn(s *study.Study) string {
	if s.Dataset.Parts.Holdout == 0 {
		return "training"
	}
	return "hold-out"
}

// regressions reports whether the data sets are regressions. In one folder all are, or none is.
func regressions(studies []*study.Study) bool {
	return len(studies) > 0 && studies[0].Dataset.Regression
}

// scoreName is what the curves measure.
func scoreName(studies ...*study.Study) string {
	if regressions(studies) {
		return "R²"
	}
	return "accuracy"
}

// curveScore is as in "hold-out accuracy".
func curveScore(s *study.Study) string { return scoredOn(s) + " " + scoreName(s) }

// guessName says what a model has to beat.
func guessName(studies ...*study.Study) string {
	if regressions(studies) {
		return "always guessing the mean"
	}
	return "always guessing the commonest class"
}

// answer says which setting to use, in a few words and then with its reasons.
type answer struct{ Advice, Reasons, Ties string }

func (a answer) String() string { return joinText(joinText(a.Advice, " ", a.Reasons), " ", a.Ties) }

func answerFor(s *study.Study) answer {
	name := s.Dataset.Name
	if s.Recommended == nil {
		if slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Diverged > 0 }) {
			return answer{"On " + name + ", every run that trained has diverged:", "try smaller rates.", ""}
		}
		if s.Dataset.Regression {
			return answer{"For " + name + ", there is nothing to recommend yet:", "no trained run has an R² above 0.", ""}
		}
		return answer{"For " + name + ", there is nothing to recommend yet:", "no trained run has classified a row correctly.", ""}
	}
	r := s.Recommended.Result
	reasons := "it " + costClause(s, r)
	if !math.IsNaN(r.Test.Mean) {
		reasons += fmt.Sprintf(", and at its best epoch scores %s on the test rows, where %s scores %s",
			percent(r.Test.Mean), guessName(s), percent(r.Guess))
	}
	return answer{fmt.Sprintf("For %s, use %s:", name, r.FullLabel(s.Dataset.Parts)), reasons + ".", tiedSentence(s)}
}

func costClause(s *study.Study, r *study.Result) string {
	if r.ToSafe == nil {
		return fmt.Sprintf("gets nearest to the target of %s, which no setting reached, with a mean %s of %s after %s",
			percent(s.Safe), curveScore(s), percent(r.Peak.Accuracy), plural(r.Peak.Epoch, "epoch"))
	}
	goal := fmt.Sprintf("comes within half a point of the best mean %s, %s,", curveScore(s), percent(s.Best))
	if s.Options.Target > 0 {
		goal = fmt.Sprintf("reaches the target %s of %s", curveScore(s), percent(s.Safe))
	}
	return fmt.Sprintf("%s in %s and %s operations", goal, plural(int(r.ToSafe.Epochs), "epoch"), spoken(float64(r.ToSafe.Operations)))
}

func tiedSentence(s *study.Study) string {
	var labels []string
	for _, r := range s.Recommended.Tied {
		labels = append(labels, r.Label)
	}
	tied, undecided := "", s.Recommended.Undecided
	if len(labels) > 0 {
		tied = fmt.Sprintf("Its %s cannot be told apart from that of %s.", curveScore(s), listSome(labels))
	}
	switch {
	case undecided > 0 && undecided == len(s.Results)-1:
		return "There are too few trials to compare its " + scoreName(s) + " with that of the other settings."
	case undecided > 0:
		return joinText(tied, " ", "There are too few trials to compare its "+scoreName(s)+" with that of "+plural(undecided, "other setting")+".")
	case tied != "" || !slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Tied != nil }):
		return tied
	case slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Tied == nil && !r.Recommended }):
		return "Its " + curveScore(s) + " can be told apart from that of every other setting that did not diverge."
	}
	return "Its " + curveScore(s) + " can be told apart from that of every other setting."
}

func list(items []string) string {
	between, last := ", ", " and "
	if slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, ",") }) {
		between, last = "; ", "; and "
	}
	return joinText(strings.Join(items[:len(items)-1], between), last, items[len(items)-1])
}

// listSome names three items, or four, and counts the rest.
func listSome(items []string) string {
	const named = 3
	if more := len(items) - named; more > 1 {
		items = append(items[:named:named], fmt.Sprintf("%d more", more))
	}
	return list(items)
}

// overallAnswer opens the page and ends the terminal's text.
func overallAnswer(studies []*study.Study) answer {
	if len(studies) == 1 {
		return answerFor(studies[0])
	}
	if len(studies) == 0 {
		return answer{"There is no setting to recommend:", "the folder holds no runs.", ""}
	}
	var online, mini, full int
	for _, s := range studies {
		switch {
		case s.Recommended == nil:
		case s.Recommended.Setting.Batch == 1:
			online++
		case s.Recommended.Setting.Batch < s.Dataset.Parts.Train:
			mini++
		default:
			full++
		}
	}
	var shares []string
	for i, n := range []int{online, mini, full} {
		if n > 0 {
			choice := [...]string{"on-line training", "a mini-batch", "full batch"}[i]
			if len(shares) == 0 {
				shares = append(shares, capitalised(choice)+" is the best choice on "+someOf(n, len(studies)))
			} else {
				shares = append(shares, fmt.Sprintf("%s on %d", choice, n))
			}
		}
	}
	if len(shares) == 0 {
		return answer{"There is no setting to recommend:", "every run diverged or has yet to train.", ""}
	}
	a := answer{Advice: strings.Join(shares, ", and ") + "."}
	if families := byFamily(contrasts(studies)); len(families) == 1 {
		a.Reasons = typicalSlowDown(families[0])
	}
	return a
}

func someOf(n, datasets int) string {
	switch {
	case n < datasets:
		return fmt.Sprintf("%d of the %d data sets", n, datasets)
	case n == 2:
		return "both data sets"
	}
	return fmt.Sprintf("all %d data sets", n)
}
