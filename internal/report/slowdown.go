package report

import (
	"fmt"
	"math"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/study"
)

// typicalSlowDown sums up several data sets. Bounds enter as they are, and estimates not at all.
func typicalSlowDown(family []contrast) string {
	typical, bound := math.Exp(meanOf(family, func(c contrast) float64 { return math.Log(c.slowDown.Times) })), meanBound(family)
	if !(study.SlowDown{Times: typical, Bound: bound}).Informative() {
		return ""
	}
	text := "Full batch takes " + boundWords(bound) + ratio(typical) + " times the epochs of on-line (geometric mean)"
	for _, side := range []struct {
		bound       study.Bound
		name, other string
	}{{study.Lower, "it", "on-line"}, {study.Upper, "on-line", "full batch"}} {
		goal := "comes within half a point of " + side.other
		if allSearched(family) {
			goal = "reaches the target"
		}
		if n := len(filter(family, func(c contrast) bool { return c.slowDown.Bound == side.bound })); n > 0 {
			text += fmt.Sprintf("; %s never %s on %s", side.name, goal, plural(n, "data set"))
		}
	}
	return text + "."
}

func boundWords(bound study.Bound) string {
	return map[study.Bound]string{study.Lower: "over ", study.Upper: "under ", bothBounds: "roughly "}[bound]
}

// contrastSentence compares on-line with full batch, near the better of the two or, after a search, at the target.
func contrastSentence(c contrast) string {
	m, v, lead := c.study.Metric, c.slowDown, "On-line and full batch "
	if c.Family != "" {
		lead += "(" + c.Family + ") "
	}
	var text string
	switch {
	case v.Small.Epoch == 0 || v.Large.Epoch == 0:
		return lead + "cannot be compared, because there is no usable epoch on one side or both."
	case math.IsNaN(v.Times):
		return lead + "cannot be compared, because neither reaches the target."
	case c.Searched:
		text = lead + "are each at their best rate. To reach " + m.Text(c.target(), rough)
	default:
		text = lead + fmt.Sprintf("peak at %s and %s, a difference of %s points%s. To come within half a point of the better",
			m.Text(c.Online.Peak, rough), m.Text(c.Batch.Peak, rough), m.Difference(c.Difference.Mean), differenceAside(m, c.Difference))
	}
	text += fmt.Sprintf(", on-line %s and full batch %s: ", safeClause(v.Small), safeClause(v.Large))
	if v.Informative() {
		text += "a slow-down of " + boundWords(v.Bound) + ratio(v.Times)
	} else {
		text += "too few epochs to say which is the slower"
	}
	switch {
	case v.Bound == "":
		text += intervalAside(v.Low, v.High, ratio)
	case !math.IsNaN(v.Estimated):
		text += fmt.Sprintf(". The lag between the curves suggests a slow-down of about %s", ratio(v.Estimated))
	}
	return text + "."
}

func differenceAside(m metric.Metric, d study.Interval) string {
	if d.TooWide() {
		return " (there are too few trials to say whether it is real)"
	}
	return intervalAside(d.Low, d.High, m.Difference)
}

func intervalAside(low, high float64, format func(float64) string) string {
	if math.IsNaN(low) {
		return ""
	}
	return " (95% interval " + span(low, high, format) + ")"
}

func safeClause(s study.SafeRate) string {
	if !s.Reached {
		return fmt.Sprintf("falls short in %s at rate %s", plural(s.Trained, "epoch"), rateText(s.Rate))
	}
	return fmt.Sprintf("takes %s at rate %s", plural(s.Epoch, "epoch"), rateText(s.Rate))
}

// slowDownChart has a point for each data set and family.
func slowDownChart(all []contrast, width float64) chart.Drawing {
	p := chart.Plot{
		Title: "Slow-down against training-set size", Level: 1, Width: width,
		X:        chart.Axis{Label: "training rows", Log: true},
		Y:        chart.Axis{Label: "batch epochs / on-line epochs", Log: true},
		Meanings: map[chart.Symbol]string{chart.Dot: "measured, with 95% interval", chart.ArrowUp: "at least", chart.ArrowDown: "at most", chart.Hollow: "estimated"},
	}
	for i, family := range byFamily(all) {
		series := chart.Series{Label: family[0].family, Colour: i, Line: chart.Unjoined}
		for _, one := range family {
			v, d := one.slowDown, one.study.Dataset
			point := chart.Point{
				X: float64(d.Parts.Train), Y: v.Times, Label: d.Name, Hint: english.Join(", ", d.Name, one.family) + ": " + bounded(v.Times, v.Bound),
				Symbol: map[study.Bound]chart.Symbol{"": chart.Dot, study.Lower: chart.ArrowUp, study.Upper: chart.ArrowDown}[v.Bound],
			}
			if v.Bound == "" {
				point.Low, point.High = v.Low, v.High
			} else if !math.IsNaN(v.Estimated) {
				p.Add(chart.Series{Colour: i, Line: chart.Dotted, Points: []chart.Point{{X: point.X, Y: v.Times}, {X: point.X, Y: v.Estimated, Symbol: chart.Hollow}}})
			}
			series.Points = append(series.Points, point)
		}
		p.Add(series)
	}
	return p.Draw()
}
