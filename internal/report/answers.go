package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/study"
)

// answered is an answer with the study that it is of.
type answered struct {
	*study.Answer
	study *study.Study
}

func answersOf(s *study.Study) []answered {
	return mapped(s.Answers, func(a *study.Answer) answered { return answered{a, s} })
}

func leadingAnswer(s *study.Study) answered { return answered{s.Leading, s} }

func (a answered) leads() bool { return a.Answer == a.study.Leading }

// answers writes a data set's part of the default sweep's text.
func (t *terminal) answers(s *study.Study, command string) {
	a := leadingAnswer(s)
	advice := a.advice()
	t.paragraph(advice.Advice, advice.Reasons)
	if command != "" {
		t.WriteString("  " + command + "\n") // whole, so that it can be copied
	}
	critical, endings := a.critical(), a.endings()
	if len(s.Answers) > 1 { // their table takes the room
		critical, endings = "", ""
	}
	t.paragraph(a.network(), critical)
	if len(a.Scaling.Sizes) > 0 {
		t.table(a.sizesTable())
	}
	if len(s.Answers) > 1 {
		const mostAnswers, fewAnswers = 6, 4 // many families have long names, which take a line each
		best := s.Ranked()
		if len(best) > mostAnswers {
			best = best[:fewAnswers]
		}
		table := answersTable(func(a answered) bool { return slices.Contains(best, a.Answer) }, s)
		if len(best) < len(s.Answers) {
			table.Title = fmt.Sprintf("The best %d of %d answers. The report and --json have them all.", len(best), len(s.Answers))
		}
		t.table(table)
	}
	t.paragraph(slices.Concat([]string{endings}, answerCautions(s), []string{spending(s)})...)
}

// score is as in "hold-out accuracy of 90.0%".
func (a answered) score(value float64) string {
	return fmt.Sprintf("%s %v of %s", scoredOn(a.study), a.Measure, a.Measure.Text(value, rough))
}

// target shows all the digits that a target has.
func (a answered) target() string {
	if a.Target == nil {
		return none
	}
	return significant(a.Measure.Shown(*a.Target), 9) + a.Measure.Unit()
}

func (a answered) setting(batch int, rate float64) string {
	name := study.BatchName(batch, a.study.Dataset.Parts)
	if batch == 1 {
		name = "batch 1"
	}
	if rate > 0 {
		name += " at rate " + rateText(rate)
	}
	return name
}

// advice says what to use, or why there is nothing to say.
func (a answered) advice() answer {
	lead := a.study.Dataset.Name + ": "
	if a.Advice == nil {
		return answer{Advice: lead + "no rate and batch size can be advised.", Reasons: a.whyNoAdvice()}
	}
	m, scores := metric.Of(a.Advised), []string{}
	if test := a.Advice.TestAccuracy; test != nil {
		scores = append(scores, m.Text(*test, rough)+" on test")
	}
	if holdout := a.Advice.HoldoutAccuracy; holdout != nil {
		scores = append(scores, m.Text(*holdout, rough)+" on hold-out")
	}
	advice := answer{Advice: lead + "use " + english.Join(" with ", a.setting(a.Advice.Batch, a.Advice.Rate), a.Label) + "."}
	if len(scores) > 0 {
		advice.Reasons = fmt.Sprintf("At its best epoch, %v is %s rows (%s).",
			m, english.And(scores), plural(a.Advice.Trials, "trial"))
	}
	return advice
}

func (a answered) whyNoAdvice() string {
	guess := fmt.Sprintf("%s has %s", a.Measure.Guess(), a.Measure.Text(a.Ladder.Chance, rough))
	switch {
	case a.OtherTarget:
		return "The sweep was for another target. Run it with this --target for advice."
	case a.Target == nil && a.Ladder.PilotCut:
		return "The budget ran out before the pilot had learnt anything: raise --budget."
	case a.Target == nil && a.Ladder.Piloted:
		return fmt.Sprintf("The pilot's best %s cannot be told apart from chance: %s. %s", a.score(a.Best), guess, a.remedyAtChance())
	case len(a.Endings) > 0:
		return "Every rate that was trained for longer diverged or fell back: try smaller --rates, or more --weight-decay."
	case a.LongRuns.Cut || a.Cheapest == nil && len(a.Unmeasured) > 0:
		return "The budget ran out first: raise --budget."
	case a.Cheapest == nil && len(a.Batches) > 0:
		return fmt.Sprintf("No run reached the target of %s, and the best had a %s: give an easier --target, or more --epochs.", a.target(), a.score(a.Best))
	}
	return "The sweep has not come so far."
}

func (a answered) remedyAtChance() string {
	if a.Measure == metric.Accuracy && a.Ladder.Chance > 1.2/float64(a.study.Dataset.Classes) {
		return "With classes of unequal size, --metric balanced or --metric loss may show more."
	}
	return "Check the data, or give a --target."
}

// network names the family in full, as in "16-128-128-26, relu, cross-entropy loss; adam, mean gradient".
func (a answered) network() string {
	s, d := mlp.Setting(a.Family.Setting), a.study.Dataset
	if s.Algorithm == api.Cascade {
		return "Network: built by cascade-correlation, with squared loss."
	}
	network, rule := []string{mlp.NewNetwork(d.Inputs, s.Hidden, d.Classes).String()}, []string{s.Algorithm}
	if len(s.Hidden) > 0 {
		network = append(network, s.Activation)
	}
	for _, c := range study.Columns(s) {
		named := []string{"momentum", "nesterov", "weight_decay", "gradient", "schedule", "warmup", "class_weight", "init_range"}
		if slices.Contains(named, c.Name) && !slices.Contains([]string{"", "0", "false", api.Constant, api.Unweighted}, c.Text()) {
			rule = append(rule, c.Label())
		}
	}
	return fmt.Sprintf("Network: %s, %s loss; %s.", strings.Join(network, ", "), s.Loss, strings.Join(rule, ", "))
}

func (a answered) fit() scalingFit {
	return scalingFit{a.Scaling, a.study, a.Label, *cmp.Or(a.Target, new(math.NaN())), a.Measure, a.leads()}
}

// critical is empty unless several sizes were tried.
func (a answered) critical() string {
	fit := a.fit()
	switch {
	case len(fit.Sizes) < 2:
		return ""
	case math.IsNaN(fit.Critical) && a.Ladder.Family.WithinEpochs && slices.ContainsFunc(fit.Sizes, study.ScalingSize.TooEasy):
		return "Critical batch size: unknown, since two updates are enough at some sizes. A harder --target would show it."
	case math.IsNaN(fit.Critical):
		return fmt.Sprintf("Critical batch size: unknown, since fewer than %d sizes could be measured.", study.MinFittedSizes)
	case fit.Bound != "":
		return "Critical batch size: " + fit.size() + "."
	}
	return fmt.Sprintf("Critical batch size: %s%s. Larger batches save few updates.", fit.size(), intervalAside(fit.Low, fit.High, rowCount))
}

func (a answered) sizesTable() *table {
	origin := ""
	if a.Ladder.Piloted && !a.OtherTarget {
		origin = "set by a pilot; "
	}
	t := &table{
		Title:   fmt.Sprintf("Work to a %s %v of %s (%schance is %s):", scoredOn(a.study), a.Measure, a.target(), origin, a.Measure.Text(a.Ladder.Chance, rough)),
		Columns: append(columnsUnder("", "batch", "quickest rate", "updates", interval, "presentations", "operations"), heading{Text: true}),
	}
	for _, size := range a.Scaling.Sizes {
		var notes []string
		if !size.Reached() {
			notes = append(notes, "not reached")
		} else if size.Batch == a.Cheapest.Batch && len(a.Batches) > 1 {
			notes = append(notes, "cheapest")
		}
		advised := a.Advice != nil && size.Batch == a.Advice.Batch
		if advised && len(a.Batches) > 1 {
			notes = append(notes, "advised size")
		}
		batch := strconv.Itoa(size.Batch)
		if size.Batch >= a.study.Dataset.Parts.Train {
			batch = "full"
		}
		t.add(batch, rateText(size.Rate), short(size.Updates), span(size.Low, size.High, short), short(size.Presentations), short(size.Operations), strings.Join(notes, ", ")).Strong = advised
	}
	if a.Ladder.Trials < study.MinScalingTrials {
		t.drop(func(h heading) bool { return h.Name == interval })
	}
	return t
}

// answersTable compares some answers. Those of several data sets link to their sections, and of one data set's the leading one is in bold.
func answersTable(shown func(answered) bool, studies ...*study.Study) *table {
	m, several := study.MetricOf(studies), len(studies) > 1
	t := &table{Columns: slices.Concat(
		[]heading{{Name: "data set", Text: true}, {Name: "family", Text: true}, {Name: "target"}},
		columnsUnder("advice", "batch", "rate", withUnit("test", m)),
		columnsUnder("critical batch size", "size", interval),
		columnsUnder("cheapest", "batch", "operations"))}
	hasFamilies := false
	for i, s := range studies {
		for _, a := range filter(answersOf(s), shown) {
			advised, cheapest := []string{none, none, none}, []string{none, none}
			if a.Advice != nil {
				advised = []string{strconv.Itoa(a.Advice.Batch), rateText(a.Advice.Rate), m.Number(*cmp.Or(a.Advice.TestAccuracy, new(math.NaN())), rough)}
			}
			if a.Cheapest != nil {
				cheapest = []string{strconv.Itoa(a.Cheapest.Batch), short(float64(*a.Cheapest.Operations))}
			}
			row := t.add(slices.Concat([]string{s.Dataset.Name, a.Label, a.target()}, advised, []string{a.fit().size(), a.fit().interval()}, cheapest)...)
			if several {
				row.Link = anchor(i)
			} else {
				row.Strong = a.leads()
			}
			hasFamilies = hasFamilies || a.Label != ""
		}
	}
	t.drop(func(h heading) bool { return h.Name == "data set" && !several || h.Name == "family" && !hasFamilies })
	t.WholeNames = hasFamilies
	return t
}

// endings says why the advised rate may not be the quickest.
func (a answered) endings() string {
	if len(a.Endings) == 0 || len(a.Endings) == 1 && a.Endings[0].Holds() {
		return ""
	}
	rates := mapped(a.Endings, func(e study.Ending) string {
		switch {
		case e.Diverged:
			return rateText(e.Rate) + ": diverged"
		case e.FellBack:
			return rateText(e.Rate) + ": fell back"
		}
		return rateText(e.Rate) + ": " + a.Measure.Text(e.Score, fine)
	})
	return fmt.Sprintf("How the rates end at %s, by %s %v. %s.", a.setting(a.LongRuns.Batch, 0), scoredOn(a.study), a.Measure, strings.Join(rates, "; "))
}

// answerCautions says what the budget left out of any answer, and how far the leading one can be trusted.
func answerCautions(s *study.Study) (notes []string) {
	var left []string
	for _, a := range answersOf(s) {
		var parts []string
		if a.Ladder.PilotCut && a.Target != nil {
			parts = append(parts, "the pilot's plateau")
		}
		if len(a.Unmeasured) > 0 {
			parts = append(parts, "batch "+strings.Join(mapped(a.Unmeasured, strconv.Itoa), ", "))
		}
		if a.LongRuns.Cut {
			parts = append(parts, "how the rates end when trained for longer")
		}
		if text := strings.Join(parts, "; "); text != "" && len(s.Answers) > 1 {
			left = append(left, text+" ("+english.Join(", ", a.Label, a.target())+")")
		} else if text != "" {
			left = append(left, text)
		}
	}
	if len(left) > 0 {
		notes = append(notes, "The budget ran out, and left unmeasured: "+listSome(left)+". Raise --budget to carry on.")
	}
	a := leadingAnswer(s)
	if a.OtherTarget {
		notes = append(notes, "The runs were ended for another target, so quicker rates may be missing.")
	}
	if coarse := filter(a.Scaling.Sizes, study.ScalingSize.TooEasy); len(coarse) > 0 && !a.Ladder.Family.WithinEpochs && a.Ladder.Family.Algorithm != api.Cascade {
		notes = append(notes, "Listed rates are scored only after each epoch, so the work at "+a.fit().batchList(coarse)+" is an upper bound. --rates auto counts updates.")
	}
	if a.Scaling.FitsBadly() {
		notes = append(notes, fmt.Sprintf("The critical size is only a rough guide: at batch %d the updates are %s times off its curve.", a.Scaling.Worst, ratio(a.Scaling.Misfit)))
	}
	return notes
}

// spending gives the cost of a data set's ladders.
func spending(s *study.Study) string {
	var spent, budget float64
	for i, a := range s.Answers {
		if i == 0 || a.Label != s.Answers[i-1].Label {
			spent, budget = spent+float64(a.Ladder.Spent), budget+cmp.Or(float64(a.Ladder.Budget), math.Inf(1))
		}
	}
	text := fmt.Sprintf("Cost: %.3g operations", spent)
	if !math.IsInf(budget, 1) {
		text += fmt.Sprintf(", of a budget of %.3g", budget)
	}
	return text + "."
}
