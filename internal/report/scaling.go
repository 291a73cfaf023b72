package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/study"
)

// scalingFit is the fit of one family on one data set.
type scalingFit struct {
	*study.Scaling
	study  *study.Study
	family string
	target float64
	// measure is the metric of the target.
	measure metric.Metric
	// leads says that the fit is of the family and target that the advice is for.
	leads bool
}

func scalingFits(studies ...*study.Study) (all []scalingFit) {
	for _, s := range studies {
		for _, b := range s.BatchTables {
			if b.Scaling != nil {
				leads := s.Recommended != nil && s.Recommended.Result.Family == b.Family
				all = append(all, scalingFit{b.Scaling, s, b.Family, b.Safe, s.Metric, leads})
			}
		}
		all = append(all, mapped(answersOf(s), answered.fit)...)
	}
	return all
}

// scalingRows is scaling.csv: a row for each batch size of each fit.
func scalingRows(studies []*study.Study) (rows [][]study.Column) {
	for _, f := range scalingFits(studies...) {
		for _, size := range f.Sizes {
			rows = append(rows, []study.Column{
				column("dataset", f.study.Dataset.Name),
				column("family", f.family),
				column("batch", size.Batch),
				column("target", f.measure.Number(f.target, 4)),
				column("rate", size.Rate),
				column("reached", size.Reached()),
				ratioColumn("epochs", size.Epochs),
				column("updates", study.Significant(size.Updates, 9)),
				column("presentations", math.Round(size.Presentations)),
				column("operations", math.Round(size.Operations)),
				column("fitted", size.Fitted()),
				column("least_updates", study.Significant(f.Least, 4)),
				column("critical_batch", study.Significant(f.Critical, 4)),
				column("critical_low", study.Significant(f.Low, 4)),
				column("critical_high", study.Significant(f.High, 4)),
				column("critical_bound", f.Bound),
				column("misfit", study.Significant(f.Misfit, 4)),
			})
		}
	}
	return rows
}

func scalingCells(s *study.Scaling, size study.ScalingSize) []string {
	fitted := none
	if size.TooEasy() {
		fitted = "too easy"
	} else if size.Fitted() {
		fitted = short(s.Updates(float64(size.Batch)))
	}
	return []string{fixed(size.Epochs, 1), short(size.Updates), fitted}
}

// rowCount gives a fitted batch size to the two digits that it deserves.
func rowCount(rows float64) string { return ratio(study.Significant(rows, 2)) }

// size is the critical batch size in words.
func (f scalingFit) size() string {
	if f.Bound != "" {
		return boundWords(f.Bound) + whole(float64(f.Nearest))
	}
	return rowCount(f.Critical)
}

// interval is left out beside a bound, where it would be taken for the range of the true size.
func (f scalingFit) interval() string {
	if f.Bound != "" {
		return none
	}
	return span(f.Low, f.High, rowCount)
}

// name tells the fit apart from the others of a report.
func (f scalingFit) name(studies []*study.Study) string {
	if len(studies) == 1 {
		return f.family
	}
	return english.Join(", ", f.study.Dataset.Name, f.family)
}

const criticalMeaning = "Well under it, doubling the batch halves the updates, and wastes no work; well over it, that only doubles the work."

// criticalAnswer is the answer of a search with fits. A table lists them, if there are several.
func criticalAnswer(studies []*study.Study) (c answer, list *table) {
	all := scalingFits(studies...)
	if len(all) == 0 {
		return c, nil
	}
	var sizes []string
	for _, f := range all {
		switch {
		case math.IsNaN(f.Critical):
		case len(all) > 1 || len(studies) > 1:
			sizes = append(sizes, f.size()+" for "+f.name(studies))
		case f.Bound == "":
			sizes = append(sizes, f.size()+intervalAside(f.Low, f.High, rowCount))
		default:
			sizes = append(sizes, f.size())
		}
	}
	lead := "The critical batch size"
	if len(studies) == 1 {
		lead = fmt.Sprintf("On %s, to a target of %s, the critical batch size", studies[0].Dataset.Name, studies[0].Metric.Text(all[0].target, rough))
	}
	if len(sizes) == 0 {
		return answer{Advice: fmt.Sprintf("%s cannot be given: fewer than %d batch sizes could be measured.", lead, study.MinFittedSizes)}, nil
	}
	c.Advice, c.Reasons = lead+" is "+listSome(sizes)+".", criticalMeaning
	if slices.ContainsFunc(all, scalingFit.FitsBadly) {
		c.Reasons += " Where the model fits badly, that is only a rough guide."
	}
	if len(all) > 1 {
		list = criticalTable(studies)
	}
	return c, list
}

func criticalTable(studies []*study.Study) *table {
	t := &table{Title: "Critical batch sizes", WholeNames: true, Columns: []heading{
		{Name: "for", Text: true}, {Name: withUnit("target", study.MetricOf(studies))}, {Name: "critical size"}, {Name: interval}, {Name: "least updates"}, {Name: "fit", Text: true},
	}}
	for _, f := range scalingFits(studies...) {
		least, fit := short(f.Least), "good"
		if f.Bound != "" {
			least = none
		}
		if math.IsNaN(f.Critical) {
			fit = "none"
		} else if f.FitsBadly() {
			fit = "bad"
		}
		t.add(f.name(studies), f.study.Metric.Number(f.target, fine), f.size(), f.interval(), least, fit)
	}
	return t
}

// scalingCautions says what each fit leaves out, and how far it can be trusted.
func scalingCautions(s *study.Study) (notes []string) {
	for _, f := range scalingFits(s) {
		if text := strings.Join(f.cautions(), " "); text != "" {
			notes = append(notes, english.Join(": ", f.family, text))
		}
	}
	return notes
}

func (f scalingFit) cautions() (notes []string) {
	easy := filter(f.Sizes, study.ScalingSize.TooEasy)
	never := slices.DeleteFunc(slices.Clone(f.Sizes), study.ScalingSize.Reached)
	if len(easy) > 0 {
		notes = append(notes, "The target is too easy to measure at "+f.batchList(easy)+": reaching it takes at most two epochs, so the fit leaves that out. A higher --target would fix that.")
	}
	if len(never) > 0 {
		notes = append(notes, "The target is never reached at "+f.batchList(never)+", which would need more --epochs or a lower --target.")
	}
	if f.FitsBadly() {
		notes = append(notes, fmt.Sprintf("The model of the critical batch size fits badly: at the batch size %s the updates are off by a factor of %s.",
			batchText(f.Worst, f.study), ratio(f.Misfit)))
	}
	switch {
	case math.IsNaN(f.Critical) || !math.IsNaN(f.Low):
	case f.Trials < study.MinScalingTrials:
		notes = append(notes, "There are too few trials to give the critical batch size an interval.")
	default:
		notes = append(notes, "The critical batch size has no interval, because too many trials fall short of the target.")
	}
	return notes
}

func (f scalingFit) batchList(sizes []study.ScalingSize) string {
	names := mapped(sizes, func(size study.ScalingSize) string { return batchText(size.Batch, f.study) })
	if len(names) == 1 {
		return "the batch size " + names[0]
	}
	return "the batch sizes " + english.And(names)
}
