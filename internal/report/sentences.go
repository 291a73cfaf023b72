package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/study"
)

// scoredOn names the rows behind the hold-out curve.
func scoredOn(s *study.Study) string {
	if s.Dataset.Parts.Holdout == 0 {
		return "training"
	}
	return "hold-out"
}

// curveScore is as in "hold-out accuracy".
func curveScore(s *study.Study) string { return scoredOn(s) + " " + s.Metric.String() }

// answer says which setting to use, in a few words and then with its reasons.
type answer struct{ Advice, Reasons, Ties string }

func (a answer) String() string { return english.Join(" ", a.Advice, a.Reasons, a.Ties) }

func answerFor(s *study.Study) answer {
	name := s.Dataset.Name
	if hasAnswers(s) {
		return leadingAnswer(s).advice()
	}
	if s.Recommended == nil {
		someDiverged := slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Diverged > 0 })
		if someDiverged && !slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Diverged < r.Trials }) {
			return answer{"On " + name + ", every run that trained has diverged:", "try smaller rates.", ""}
		}
		return answer{"For " + name + ", there is nothing to recommend yet:",
			fmt.Sprintf("no setting's mean %s is better than %g.", curveScore(s), s.Metric.Failed()), ""}
	}
	r := s.Recommended.Result
	reasons := "it " + costClause(s, r)
	if !math.IsNaN(r.Test.Mean) {
		reasons += fmt.Sprintf(", and at its best epoch scores %s on the test rows, where %s scores %s",
			s.Metric.Text(r.Test.Mean, rough), s.Metric.Guess(), s.Metric.Text(r.Guess, rough))
	}
	return answer{fmt.Sprintf("For %s, use %s:", name, r.FullLabel(s.Dataset.Parts)), reasons + ".", tiedSentence(s)}
}

func costClause(s *study.Study, r *study.Result) string {
	if r.ToSafe == nil {
		return fmt.Sprintf("gets nearest to the target of %s, which no setting reached, with a mean %s of %s after %s",
			s.Metric.Text(s.Safe, rough), curveScore(s), s.Metric.Text(r.Peak.Value, rough), plural(r.Peak.Epoch, "epoch"))
	}
	goal := fmt.Sprintf("comes within half a point of the best mean %s, %s,", curveScore(s), s.Metric.Text(s.Best, rough))
	if s.Options.Target > 0 {
		goal = fmt.Sprintf("reaches the target %s of %s", curveScore(s), s.Metric.Text(s.Safe, rough))
	}
	return fmt.Sprintf("%s in %s and %s operations", goal, plural(int(r.ToSafe.Epochs), "epoch"), spoken(float64(r.ToSafe.Operations)))
}

func tiedSentence(s *study.Study) string {
	var sentences []string
	if labels := mapped(s.Recommended.Tied, func(r *study.Result) string { return r.Label }); len(labels) > 0 {
		sentences = append(sentences, fmt.Sprintf("Its %s cannot be told apart from that of %s.", curveScore(s), listSome(labels)))
	}
	if n := s.Recommended.Undecided; n > 0 {
		sentences = append(sentences, fmt.Sprintf("There are too few trials to compare its %s with that of %s.", s.Metric, plural(n, "other setting")))
	}
	if len(sentences) == 0 && slices.ContainsFunc(s.Results, func(r *study.Result) bool { return r.Tied != nil }) {
		return "Its " + curveScore(s) + " can be told apart from that of every other setting that did not diverge."
	}
	return strings.Join(sentences, " ")
}

// overallAnswer opens the page and ends the terminal's text.
func overallAnswer(studies []*study.Study) answer {
	if len(studies) == 1 {
		return answerFor(studies[0])
	}
	if len(studies) == 0 {
		return answer{"There is no setting to recommend:", "the folder holds no runs.", ""}
	}
	if slices.ContainsFunc(studies, hasAnswers) {
		return answer{Advice: "The batch size and rate to use on each data set:"}
	}
	const online, mini, full = "on-line training", "a mini-batch", "full batch"
	wins := map[string]int{}
	for _, s := range studies {
		switch {
		case s.Recommended == nil:
		case s.Recommended.Result.Batch == 1:
			wins[online]++
		case s.Recommended.Result.Batch < s.Dataset.Parts.Train:
			wins[mini]++
		default:
			wins[full]++
		}
	}
	winners := filter([]string{online, mini, full}, func(choice string) bool { return wins[choice] > 0 })
	if len(winners) == 0 {
		return answer{"There is no setting to recommend:", "every run diverged or has yet to train.", ""}
	}
	shares := mapped(winners, func(choice string) string { return fmt.Sprintf("%s on %d", choice, wins[choice]) })
	shares[0] = fmt.Sprintf("%s is the best choice on %d of the %d data sets", capitalised(winners[0]), wins[winners[0]], len(studies))
	a := answer{Advice: strings.Join(shares, ", and ") + "."}
	if families := byFamily(contrasts(studies)); len(families) == 1 {
		a.Reasons = typicalSlowDown(families[0])
	}
	return a
}
