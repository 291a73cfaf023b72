package report

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/study"
)

// contrast is one family's comparison of on-line and batch training on one data set.
type contrast struct {
	*study.Contrast
	study *study.Study
	// family is labelled among all the data sets, so that equal labels can be averaged.
	family string
	// slowDown is the contrast's Either, unless it comes from againstOwnPeaks.
	slowDown study.SlowDownInterval
}

func contrasts(studies []*study.Study) []contrast {
	var all []contrast
	var settings []mlp.Setting
	for _, s := range studies {
		for _, c := range s.Contrasts {
			all, settings = append(all, contrast{Contrast: c, study: s, slowDown: c.Either}), append(settings, c.Setting)
		}
	}
	names := study.NewNamer(settings)
	for i := range all {
		all[i].family = names.Family(all[i].Setting)
	}
	return all
}

// byFamily groups the contrasts, in order of first appearance.
func byFamily(all []contrast) [][]contrast {
	var groups [][]contrast
	for _, c := range all {
		i := slices.IndexFunc(groups, func(g []contrast) bool { return g[0].family == c.family })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// allSearched reports whether every slow-down is measured at a target.
func allSearched(all []contrast) bool {
	return !slices.ContainsFunc(all, func(c contrast) bool { return !c.Searched })
}

// againstOwnPeaks measures each method against its own peak. It leaves out searches, whose runs end before their peaks.
func againstOwnPeaks(all []contrast) []contrast {
	own := filter(all, func(c contrast) bool { return !c.Searched })
	for i := range own {
		own[i].slowDown = own[i].Own
	}
	return own
}

// bothBounds is the bound on a mean of lower and upper bounds.
const bothBounds study.Bound = "both"

// meanBound is the bound on a mean of slow-downs.
func meanBound(family []contrast) study.Bound {
	var bound study.Bound
	for _, c := range family {
		if b := c.slowDown.Bound; b != "" && bound != "" && b != bound {
			return bothBounds
		} else if b != "" {
			bound = b
		}
	}
	return bound
}

func overviewRows(studies []*study.Study) [][]study.Column {
	all := contrasts(studies)
	var tried []*study.Result
	for _, c := range all {
		tried = append(append(tried, c.Online.Rates...), c.Batch.Rates...)
	}
	rates := ratesOf(tried)
	var rows, averages [][]study.Column
	for _, safe := range []string{"either", "own"} {
		if safe == "own" {
			all = againstOwnPeaks(all)
		}
		for _, family := range byFamily(all) {
			familyRows := mapped(family, func(c contrast) []study.Column { return c.overviewRow(safe, rates) })
			rows, averages = append(rows, familyRows...), append(averages, averageRow(familyRows, meanBound(family)))
		}
	}
	return append(rows, averages...)
}

func (c contrast) overviewRow(safe string, rates []float64) []study.Column {
	d, m, v := c.study.Dataset, c.study.Metric, c.slowDown
	if c.Searched {
		safe = "target"
	}
	row := []study.Column{
		column("Dataset", d.Name),
		column("Family", c.family),
		column("Safe", safe),
		scoreColumn("Target", c.target()),
		column("Classes", float64(d.Classes)),
		column("Instances", float64(d.Parts.Rows())),
		scoreColumn("MaxC", c.Online.Peak),
		scoreColumn("MaxB", c.Batch.Peak),
		scoreColumn("Max"+m.Abbreviation(), m.Best(c.Online.Peak, c.Batch.Peak)),
		scoreColumn("Diff", c.Difference.Mean),
		column("CSafeLR", v.Small.Rate),
		column("BSafeLR", v.Large.Rate),
		epochColumn("CSafe", v.Small.Epoch),
		epochColumn("BSafe", v.Large.Epoch),
		ratioColumn("xSlower", v.ToPeak()),
		ratioColumn("xSlowerTrained", v.Times),
		column("xSlowerBound", v.Bound),
		ratioColumn("xSlowerEstimated", v.Estimated),
		ratioColumn("xSlowerLow", v.Low),
		ratioColumn("xSlowerHigh", v.High),
		scoreColumn("DiffLow", c.Difference.Low),
		scoreColumn("DiffHigh", c.Difference.High),
		scoreColumn("TestC", c.Online.Test),
		scoreColumn("TestB", c.Batch.Test),
		scoreColumn("TestDiff", c.TestDifference.Mean),
		scoreColumn("TestDiffLow", c.TestDifference.Low),
		scoreColumn("TestDiffHigh", c.TestDifference.High),
		column("Coarse", c.study.Coarse()),
		column("Averaged", nil),
	}
	for _, rate := range rates {
		row = append(row, peakColumns("_c", c.Online.Rates, rate)...)
		row = append(row, peakColumns("_b", c.Batch.Rates, rate)...)
	}
	return row
}

// target is NaN unless the slow-down is measured at it.
func (c contrast) target() float64 {
	if !c.Searched {
		return math.NaN()
	}
	return c.study.Safe
}

// atRate returns the peak and the test score of the result that has a rate. They are NaN if it was not tried.
func atRate(results []*study.Result, rate float64) (peak metric.Point, test float64) {
	if i := slices.IndexFunc(results, func(r *study.Result) bool { return r.Rate == rate }); i >= 0 {
		return results[i].Peak, results[i].Test.Mean
	}
	return metric.Point{Value: math.NaN()}, math.NaN()
}

func peakColumns(method string, results []*study.Result, rate float64) []study.Column {
	peak, test := atRate(results, rate)
	suffix := method + "-" + rateDigits(rate)
	return []study.Column{
		scoreColumn("Peak"+suffix, peak.Value),
		epochColumn("Epoch"+suffix, peak.Epoch),
		scoreColumn("Test"+suffix, test),
	}
}

// averageRow takes the mean of each column over the rows that have a value in it.
func averageRow(rows [][]study.Column, bound study.Bound) []study.Column {
	average := slices.Clone(rows[0])
	for i := range average {
		c := &average[i]
		switch c.Name {
		case "Dataset":
			c.Value = "Average"
		case "Family", "Safe":
		case "xSlowerBound":
			c.Value = bound
		case "Averaged":
			c.Value = len(rows)
		case "xSlowerLow", "xSlowerHigh", "DiffLow", "DiffHigh", "TestDiffLow", "TestDiffHigh", "Coarse":
			c.Value = nil // the mean of several intervals' ends is not an interval
		default:
			mean := meanOf(rows, func(row []study.Column) float64 { return row[i].Value.(float64) })
			if c.Value = mean; !c.Score {
				c.Value = study.Significant(mean, 6)
			}
		}
	}
	return average
}

// meanOf ignores NaNs.
func meanOf[T any](items []T, value func(T) float64) float64 {
	var sum, n float64
	for _, item := range items {
		if v := value(item); !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	return sum / n
}

// overviewTable has the main columns of overview.csv. With intervals it is too wide for a terminal.
func overviewTable(all []contrast, intervals bool) *table {
	m := all[0].study.Metric
	targetHeading, peakHeading := withUnit("target", m), withUnit("peak", m)
	t := &table{Title: "On-line against full batch", Columns: slices.Concat(
		[]heading{{Name: "data set", Text: true}, {Name: "rows"}, {Name: targetHeading}},
		columnsUnder(peakHeading, "on-line", "batch", "diff", interval),
		columnsUnder("safe rate", "on-line", "batch"),
		columnsUnder("epochs", "on-line", "batch"),
		columnsUnder("slow-down", "times", interval, "est."),
	)}
	for _, family := range byFamily(all) {
		if family[0].family != "" {
			t.Rows = append(t.Rows, row{Section: family[0].family})
		}
		for _, c := range family {
			v, d, spread := c.slowDown, c.Difference, ""
			if v.Bound == "" { // beside a bound, it would be taken for the range of the true value
				spread = span(v.Low, v.High, ratio)
			}
			t.add(c.study.Dataset.Name, short(float64(c.study.Dataset.Parts.Rows())), m.Number(c.target(), fine),
				m.Number(c.Online.Peak, fine), m.Number(c.Batch.Peak, fine), m.Difference(d.Mean), span(d.Low, d.High, m.Difference),
				rateText(v.Small.Rate), rateText(v.Large.Rate), safeEpochs(v.Small), safeEpochs(v.Large),
				bounded(v.Times, v.Bound), spread, estimate(v.SlowDown))
		}
		if len(family) > 1 {
			mean := func(value func(contrast) float64) float64 { return meanOf(family, value) }
			t.add("Average", "", "",
				m.Number(mean(func(c contrast) float64 { return c.Online.Peak }), fine),
				m.Number(mean(func(c contrast) float64 { return c.Batch.Peak }), fine),
				m.Difference(mean(func(c contrast) float64 { return c.Difference.Mean })), "", "", "", "", "",
				bounded(mean(func(c contrast) float64 { return c.slowDown.Times }), meanBound(family)), "", "").Strong = true
		}
	}
	t.drop(func(h heading) bool {
		return h.Name == interval && !intervals || h.Group == peakHeading && allSearched(all) || h.Name == targetHeading && !allSearched(all)
	})
	return t
}
