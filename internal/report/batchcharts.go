package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/study"
)

// A sweep may have more families and targets than charts can show. The tables still have them all.
const maxFamiliesDrawn, maxTargetsDrawn = 6, 4

var (
	batchAxis   = chart.Axis{Label: "batch size", Log: true, Binary: true}
	rateAxis    = chart.Axis{Label: "learning rate", Log: true}
	updatesAxis = chart.Axis{Label: "updates", Log: true}
)

// batchFigures are the charts of a search for each batch size's rate. There are none unless some size reached a target.
func batchFigures(s *study.Study) (all []figure) {
	fits := filter(drawnFits(s), func(f scalingFit) bool { return slices.ContainsFunc(f.Sizes, study.ScalingSize.Reached) })
	if len(fits) == 0 {
		return nil
	}
	leading := fits[max(0, slices.IndexFunc(fits, isLeading))]
	if slices.ContainsFunc(fits, func(f scalingFit) bool { return len(f.Sizes) > 1 }) {
		if all = updatesFigures(fits); len(drawnFits(s)) < len(scalingFits(s)) {
			all[0].Caption += " Only the leading families are drawn; the table has them all."
		}
	}
	if hasAnswers(s) {
		all = append(all, rateFigure(leading))
	}
	if len(leading.Sizes) > 1 {
		all = append(all, bestRateFigure(fits, leading))
	}
	return all
}

// drawnFits are those of the leading family, and of the others that need the fewest presentations to the easiest target.
func drawnFits(s *study.Study) []scalingFit {
	fits := scalingFits(s)
	families := study.GroupAdjacent(fits, func(a, b scalingFit) bool { return a.family == b.family })
	cost := func(family []scalingFit) float64 {
		if slices.ContainsFunc(family, isLeading) {
			return 0
		}
		return study.FewestPresentations(family[0].Sizes)
	}
	return slices.Concat(keepSmallest(families, maxFamiliesDrawn, func(a, b []scalingFit) int { return cmp.Compare(cost(a), cost(b)) })...)
}

func isLeading(f scalingFit) bool { return f.leads }

// advice is nil except for a ladder's leading answer.
func (f scalingFit) advice() *api.Advice {
	if hasAnswers(f.study) && f.leads {
		return f.study.Leading.Advice
	}
	return nil
}

// goal is as in "90% accuracy" or "loss 0.3".
func (f scalingFit) goal() string {
	value := significant(f.measure.Shown(f.target), 4)
	if f.measure == metric.Loss {
		return "loss " + value
	}
	return value + f.measure.Unit() + " " + f.measure.String()
}

// colour is the same for a family in every chart.
func (f scalingFit) colour() int { return slices.Index(familiesOf(drawnFits(f.study)), f.family) }

// familiesOf lists each family once.
func familiesOf(fits []scalingFit) []string {
	return slices.Compact(mapped(fits, func(f scalingFit) string { return f.family }))
}

// updatesFigures overlays the families, in a chart for each target, or else the one family's targets.
func updatesFigures(fits []scalingFit) (all []figure) {
	const caption = "Each dot is a batch size at its quickest rate, with its 95% interval if it has one. The curve is the fit of " +
		"updates = least × (1 + critical / batch). Well under the critical size, twice the batch takes half the updates; well over it, no fewer."
	families := familiesOf(fits)
	byTarget := [][]scalingFit{fits}
	if len(families) > 1 {
		sorted := slices.SortedStableFunc(slices.Values(fits), func(a, b scalingFit) int { return a.measure.BetterFirst(b.target, a.target) })
		byTarget = study.GroupAdjacent(sorted, func(a, b scalingFit) bool { return a.target == b.target })
		byTarget = byTarget[max(0, len(byTarget)-maxTargetsDrawn):]
	}
	plots := mapped(byTarget, func(drawn []scalingFit) *chart.Plot {
		p := &chart.Plot{
			Title: "Updates to " + drawn[0].goal(), X: batchAxis, Y: updatesAxis,
			Meanings: map[chart.Symbol]string{chart.Hollow: "too easy to measure", chart.ArrowUp: "not reached", chart.Diamond: "critical size", chart.Ring: "advised"},
		}
		for i, f := range drawn {
			name, colour := f.family, f.colour()
			if len(families) == 1 && len(drawn) > 1 {
				p.Title, name, colour = "Updates to each target", f.goal(), i
			}
			f.addUpdates(p, name, colour)
		}
		addPerfectScaling(p, drawn)
		return p
	})
	chart.ShareAxes(plots...)
	all = append(all, figure{"updates", plots[0].Draw(), caption})
	for i, p := range plots[1:] {
		all = append(all, figure{fmt.Sprint("updates ", i+2), p.Draw(), "The same for a harder target, on the same axes."})
	}
	return all
}

// addUpdates adds the measured sizes, and the fit through them.
func (f scalingFit) addUpdates(p *chart.Plot, name string, colour int) {
	measured := chart.Series{Label: name, Colour: colour, Line: chart.Unjoined}
	for _, size := range f.Sizes {
		point := chart.Point{X: float64(size.Batch), Y: size.Updates, Low: size.Low, High: size.High, Symbol: chart.Dot}
		if i := slices.IndexFunc(size.Rates, func(r study.RateCost) bool { return r.Rate == size.Rate && !r.Reached && !r.Diverged }); i >= 0 {
			point.Y, point.Symbol = size.Rates[i].Updates, chart.ArrowUp
		} else if size.TooEasy() {
			point.Symbol = chart.Hollow
		}
		point.Hint = english.Join(": ", name, f.hint(size.Batch, size.Rate, point))
		if measured.Points = append(measured.Points, point); f.advice() != nil && size.Batch == f.advice().Batch {
			measured.Points = append(measured.Points, chart.Point{X: point.X, Y: point.Y, Symbol: chart.Ring})
		}
	}
	if math.IsNaN(f.Critical) {
		p.Add(measured)
		return
	}
	const steps = 40
	fitted := filter(f.Sizes, study.ScalingSize.Fitted)
	first, last := float64(fitted[0].Batch), float64(fitted[len(fitted)-1].Batch)
	model := chart.Series{Label: cmp.Or(name, "fit") + ": critical size " + f.size(), Colour: colour}
	for i := range steps + 1 {
		batch := first * math.Pow(last/first, float64(i)/steps)
		model.Points = append(model.Points, chart.Point{X: batch, Y: f.Updates(batch)})
	}
	if measured.Label = ""; f.Bound == "" {
		measured.Points = slices.Insert(measured.Points, 0, chart.Point{X: f.Critical, Y: f.Updates(f.Critical), Symbol: chart.Diamond, Hint: model.Label})
	}
	p.Add(measured)
	p.Add(model)
}

// addPerfectScaling adds the line that the quickest fit follows at small sizes. It ends just under that fit, so that it does not stretch the axes.
func addPerfectScaling(p *chart.Plot, fits []scalingFit) {
	if fits = filter(fits, func(f scalingFit) bool { return f.Critical > 0 && f.Bound != study.Upper }); len(fits) == 0 {
		return
	}
	f := slices.MinFunc(fits, func(a, b scalingFit) int { return cmp.Compare(a.Least*a.Critical, b.Least*b.Critical) })
	fitted := filter(f.Sizes, study.ScalingSize.Fitted)
	guide := chart.Series{Label: "perfect scaling", Line: chart.Guide}
	for _, batch := range []float64{float64(fitted[0].Batch), min(1.3*f.Critical, float64(fitted[len(fitted)-1].Batch))} {
		guide.Points = append(guide.Points, chart.Point{X: batch, Y: f.Least * f.Critical / batch})
	}
	p.Add(guide)
}

func (f scalingFit) hint(batch int, rate float64, p chart.Point) string {
	updates := map[chart.Symbol]string{chart.Hollow: "about ", chart.ArrowUp: "over "}[p.Symbol] + short(p.Y) + " updates"
	if p.Symbol == chart.Cross {
		updates = "diverged"
	}
	return fmt.Sprintf("%s at rate %s, %s", study.BatchName(batch, f.study.Dataset.Parts), rateText(rate), updates)
}

// rateFigure has a curve for each of a ladder's batch sizes. It leaves out a rate that was dropped
// before the quickest one arrived, since an early lag says little about the updates to the target.
func rateFigure(f scalingFit) figure {
	p := chart.Plot{
		Title: english.Join(": ", "Updates to "+f.goal()+", by rate", f.family), X: rateAxis, Y: updatesAxis,
		Meanings: map[chart.Symbol]string{chart.Dot: "measured", chart.Hollow: "estimated", chart.ArrowUp: "at least", chart.Cross: "diverged"},
	}
	for i, size := range filter(f.Sizes, study.ScalingSize.Reached) {
		curve := chart.Series{Label: batchText(size.Batch, f.study), Colour: chart.Ordered(i)}
		if i == 0 {
			curve.Label = "batch " + strconv.Itoa(size.Batch)
		}
		failed := chart.Series{Colour: curve.Colour, Line: chart.Unjoined}
		for _, cost := range size.Rates {
			point, series := chart.Point{X: cost.Rate, Y: cost.Updates, Symbol: chart.Dot}, &curve
			switch {
			case cost.Reached:
			case cost.Diverged:
				point.Y, point.Symbol, series = size.Updates, chart.Cross, &failed
			case cost.Updates < size.Updates:
				continue
			case math.IsNaN(cost.Estimate):
				point.Symbol, series = chart.ArrowUp, &failed
			default:
				point.Y, point.Symbol = cost.Estimate, chart.Hollow
			}
			point.Hint = f.hint(size.Batch, cost.Rate, point)
			series.Points = append(series.Points, point)
		}
		p.Add(curve)
		p.Add(failed)
	}
	return figure{"rates", p.Draw(), "A curve for each batch size: the flatter it is, the wider the range of good rates. " +
		"A rate that was stopped short of the target is estimated from its lag behind the quickest. A list of --rates measures a wider range."}
}

// bestRateFigure overlays the families, at the leading fit's target.
func bestRateFigure(fits []scalingFit, leading scalingFit) figure {
	p := chart.Plot{
		Title: "Quickest rate to " + leading.goal(), X: batchAxis, Y: rateAxis,
		Meanings: map[chart.Symbol]string{chart.Hollow: "best, but not reached", chart.Ring: "advised for a long run"},
	}
	for _, f := range filter(fits, func(f scalingFit) bool { return f.target == leading.target }) {
		series := chart.Series{Label: f.family, Colour: f.colour()}
		for _, size := range f.Sizes {
			point := chart.Point{X: float64(size.Batch), Y: size.Rate, Symbol: chart.Dot}
			if !size.Reached() {
				point.Symbol = chart.Hollow
			}
			series.Points = append(series.Points, point)
		}
		p.Add(series)
	}
	if a := leading.advice(); a != nil {
		p.Add(chart.Series{Points: []chart.Point{{X: float64(a.Batch), Y: a.Rate, Symbol: chart.Ring}}})
	}
	return figure{"best rate", p.Draw(), "The rate at which each batch size takes the fewest updates, of those that were tried."}
}

// endingFigures has a chart of how the advised size's rates end, if several were trained for longer.
func (a answered) endingFigures() []figure {
	if len(a.Endings) < 2 {
		return nil
	}
	m, long := a.Measure, a.LongRuns
	p := chart.Plot{
		Title: english.Join(": ", "Trained for longer, at "+a.setting(long.Batch, 0), a.Label),
		X:     rateAxis, Y: chart.Axis{Label: axisName("final "+scoredOn(a.study)+" "+m.String(), m)},
		Meanings: map[chart.Symbol]string{chart.Hollow: "fell back", chart.Cross: "diverged", chart.Ring: "advised"},
	}
	if slices.ContainsFunc(a.Endings, func(e study.Ending) bool { return e.Diverged || m.Better(*a.Target, e.Score) }) {
		p.Level, p.LevelLabel = m.Shown(*a.Target), "target"
	}
	curve, marks := chart.Series{Colour: a.fit().colour()}, chart.Series{Line: chart.Unjoined}
	for _, e := range slices.SortedFunc(slices.Values(a.Endings), func(a, b study.Ending) int { return cmp.Compare(a.Rate, b.Rate) }) {
		point := chart.Point{X: e.Rate, Y: m.Shown(e.Score), Symbol: chart.Dot, Hint: "rate " + rateText(e.Rate) + ": " + m.Text(e.Score, fine)}
		if e.Diverged { // it has no score, so it goes where it stretches no axis
			marks.Points = append(marks.Points, chart.Point{X: e.Rate, Y: p.Level, Symbol: chart.Cross})
			continue
		}
		if e.FellBack {
			point.Symbol = chart.Hollow
		} else if a.Advice != nil && e.Rate == a.Advice.Rate {
			marks.Points = append(marks.Points, chart.Point{X: point.X, Y: point.Y, Symbol: chart.Ring})
		}
		if slices.ContainsFunc(a.Scaling.Sizes, func(size study.ScalingSize) bool { return size.Batch == long.Batch && size.Rate == e.Rate }) {
			point.Label = "quickest"
		}
		curve.Points = append(curve.Points, point)
	}
	marks.Colour = curve.Colour
	p.Add(curve)
	p.Add(marks)
	return []figure{{"long runs", p.Draw(), fmt.Sprintf("Where each rate ends after up to %s, in %s. "+
		"The quickest to the target need not end best, so the advice goes by the end.", plural(long.Epochs, "epoch"), plural(long.Trials, "trial"))}}
}
