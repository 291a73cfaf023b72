package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/study"
)

// scoredOn names the rows behind the hold-out curve.
func scoredOn(s *study.Study) string {
	if s.Dataset.Parts.Holdout == 0 {
		return "training"
	}
	return "hold-out"
}

// scoreName is what the curves measure. A folder's data sets are all regressions, or none is.
func scoreName(studies ...*study.Study) string {
	if len(studies) > 0 && studies[0].Dataset.Regression {
		return "R²"
	}
	return "accuracy"
}

// curveScore is as in "hold-out accuracy".
func curveScore(s *study.Study) string { return scoredOn(s) + " " + scoreName(s) }

// guessName says what a model has to beat.
func guessName(studies ...*study.Study) string {
	if len(studies) > 0 && studies[0].Dataset.Regression {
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

const mostTiedNamed = 3

func tiedSentence(s *study.Study) string {
	var labels []string
	for _, r := range s.Recommended.Tied {
		labels = append(labels, r.Label)
	}
	if more := len(labels) - mostTiedNamed; more > 1 {
		labels = append(labels[:mostTiedNamed], fmt.Sprintf("%d more", more))
	}
	switch {
	case len(labels) > 0:
		return fmt.Sprintf("Its %s cannot be told apart from that of %s.", curveScore(s), list(labels))
	case len(s.Results) == 1:
		return ""
	case !slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Tied != nil }):
		return "There are too few trials to compare its " + scoreName(s) + " with that of the other settings."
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

func typicalSlowDown(family []contrast) string {
	typical := math.Exp(meanOf(family, func(c contrast) float64 {
		if math.IsNaN(c.Either.Estimated) {
			return math.Log(c.Either.Times)
		}
		return math.Log(c.Either.Estimated)
	}))
	if math.IsNaN(typical) {
		return ""
	}
	times := ratio(typical)
	if meanBound(family, either) != "" {
		times = "an estimated " + times
	}
	text := "Full batch takes " + times + " times the epochs of on-line (geometric mean)"
	count := func(bound study.Bound) int {
		return len(slices.DeleteFunc(slices.Clone(family), func(c contrast) bool { return c.Either.Bound != bound }))
	}
	if n := count(study.Lower); n > 0 {
		text += fmt.Sprintf("; it never comes within half a point of on-line on %s", plural(n, "data set"))
	}
	if n := count(study.Upper); n > 0 {
		text += fmt.Sprintf("; on-line never comes within half a point of full batch on %s", plural(n, "data set"))
	}
	return text + "."
}

func boundWords(bound study.Bound) string {
	return map[study.Bound]string{study.Lower: "over ", study.Upper: "under "}[bound]
}

// contrastSentence compares on-line with full batch, with safe meaning near the better of the two.
func contrastSentence(c *study.Contrast) string {
	v, lead := c.Either, "On-line and full batch "
	if c.Family != "" {
		lead += "(" + c.Family + ") "
	}
	if math.IsNaN(v.Times) {
		return lead + "cannot be compared, because there is no usable epoch on one side or both."
	}
	text := lead + fmt.Sprintf("peak at %s and %s, a difference of %s points%s. ", percent(c.Online.Peak), percent(c.Batch.Peak),
		signedPoints(c.Difference.Mean), intervalAside(c.Difference.Low, c.Difference.High, signedPoints))
	text += fmt.Sprintf("To come within half a point of the better, on-line %s and full batch %s: a slow-down of %s%s",
		safeClause(v.Small), safeClause(v.Large), boundWords(v.Bound), ratio(v.Times))
	switch {
	case v.Bound == "":
		text += intervalAside(v.Low, v.High, ratio)
	case !math.IsNaN(v.Estimated):
		text += fmt.Sprintf(", estimated at %s from the lag between the curves", ratio(v.Estimated))
	}
	return text + "."
}

func intervalAside(low, high float64, format func(float64) string) string {
	if math.IsNaN(low) {
		return ""
	}
	return " (95% interval " + span(low, high, format) + ")"
}

func safeClause(s study.SafeRate) string {
	if !s.Reached {
		return fmt.Sprintf("falls short (its peak is at epoch %s, rate %s)", whole(float64(s.Epoch)), rateText(s.Rate))
	}
	return fmt.Sprintf("takes %s at rate %s", plural(s.Epoch, "epoch"), rateText(s.Rate))
}

// coarseNotice names the data sets on which a single row can change what is safe.
func coarseNotice(studies ...*study.Study) string {
	coarse := slices.DeleteFunc(slices.Clone(studies), func(s *study.Study) bool { return !s.Coarse() || len(s.Runs) == 0 })
	consequence := ", so a single row can change which settings reach the safe " + scoreName(studies...) + "."
	switch {
	case len(coarse) == 0:
		return ""
	case len(studies) == 1:
		rows := coarse[0].Dataset.Parts.HoldoutSpan().Len()
		return fmt.Sprintf("Half a point is less than one of the %d %s rows", rows, scoredOn(coarse[0])) + consequence
	}
	return "Half a point is less than one hold-out row on " + nameAll(coarse) + consequence
}

func nameAll(studies []*study.Study) string {
	names := make([]string, len(studies))
	for i, s := range studies {
		names[i] = s.Dataset.Name
	}
	return list(names)
}

// cautions lists what a reader must know before trusting a study's figures.
func cautions(s *study.Study) []string {
	var notes []string
	if slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Trials != s.Results[0].Trials }) {
		notes = append(notes, "The settings' means are taken over different numbers of trials.")
	}
	if s.MixedMetrics() {
		notes = append(notes, "Some settings are scored by balanced accuracy and others by plain accuracy, so they cannot be compared.")
	} else if len(s.Results) > 0 && s.Results[0].Metric == mlp.Balanced {
		notes = append(notes, "Every accuracy here is balanced: the mean over the classes, whatever their sizes.")
	}
	if s.Dataset.Regression {
		notes = append(notes, "R² is given in per cent, and counts as 0 where it is negative.")
	}
	if s.Recommended != nil && s.Recommended.Result.Diverged > 0 {
		notes = append(notes, fmt.Sprintf("The recommended setting later diverged in %s.", plural(s.Recommended.Result.Diverged, "run")))
	}
	return notes
}

// partialNotice is empty if every run is finished.
func partialNotice(studies []*study.Study) string {
	unfinished := slices.DeleteFunc(slices.Clone(studies), func(s *study.Study) bool { return !s.Partial() })
	if len(unfinished) == 0 {
		return ""
	}
	return "This report is partial: training is unfinished on " + nameAll(unfinished) + ". Run the sweep again to finish it."
}
