package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/study"
)

// A large grid has more settings than charts can show. The tables still have them all.
const (
	maxFamiliesDrawn = 6
	maxBestRates     = 8
)

// figure is one or more charts with a caption.
type figure struct {
	Charts  []namedChart
	Caption string
}

// namedChart has a name from which its file's is made.
type namedChart struct {
	name string
	chart.Drawing
}

func (f *figure) add(kind, label string, d chart.Drawing) {
	f.Charts = append(f.Charts, namedChart{english.Join(", ", kind, label), d})
}

func figures(s *study.Study) []figure {
	trained := filter(s.Results, func(r *study.Result) bool { return len(r.Curve) > 0 })
	if s.Options.Searched {
		trained = nearBestRates(trained)
	}
	if len(trained) == 0 {
		return nil
	}
	families := cheapest(s, groupAdjacent(trained, func(a, b *study.Result) bool { return a.Family == b.Family }), maxFamiliesDrawn)
	bestRates := mapped(cheapest(s, byMethod(trained), maxBestRates), func(method []*study.Result) *study.Result {
		if s.Options.Searched {
			return method[slices.IndexFunc(method, isBestRate)]
		}
		return slices.MinFunc(method, s.CheaperFirst)
	})
	all := []figure{curvesFigure(s, families), lossFigure(s, bestRates), costFigure(s, bestRates, families), workAndTimeFigure(s, bestRates)}
	return slices.DeleteFunc(all, func(f figure) bool { return len(f.Charts) == 0 })
}

func isBestRate(r *study.Result) bool { return r.BestRate }

// nearBestRates keeps each batch size's best rate and the rate on each side of it.
func nearBestRates(results []*study.Result) (kept []*study.Result) {
	for _, method := range byMethod(results) {
		if i := slices.IndexFunc(method, isBestRate); i >= 0 {
			kept = append(kept, method[max(0, i-1):min(i+2, len(method))]...)
		}
	}
	return kept
}

// groupAdjacent splits the results wherever two neighbours do not belong together.
func groupAdjacent(results []*study.Result, together func(a, b *study.Result) bool) [][]*study.Result {
	var groups [][]*study.Result
	for i, r := range results {
		if i == 0 || !together(results[i-1], r) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}

// byMethod groups the results that differ only in rate.
func byMethod(results []*study.Result) [][]*study.Result {
	return groupAdjacent(results, func(a, b *study.Result) bool { return a.Family == b.Family && a.Batch == b.Batch })
}

// cheapest keeps, in their order, the groups that hold the cheapest settings.
func cheapest(s *study.Study, groups [][]*study.Result, most int) [][]*study.Result {
	ranked := slices.SortedStableFunc(slices.Values(groups), func(a, b []*study.Result) int {
		return s.CheaperFirst(slices.MinFunc(a, s.CheaperFirst), slices.MinFunc(b, s.CheaperFirst))
	})
	kept := ranked[:min(most, len(ranked))]
	return filter(groups, func(g []*study.Result) bool {
		return slices.ContainsFunc(kept, func(k []*study.Result) bool { return k[0] == g[0] })
	})
}

// ratesOf lists each rate once, the largest first.
func ratesOf(results []*study.Result) []float64 {
	rates := mapped(results, func(r *study.Result) float64 { return r.Rate })
	slices.SortFunc(rates, func(a, b float64) int { return cmp.Compare(b, a) })
	return slices.Compact(rates)
}

func safeName(s *study.Study) string {
	if s.Options.Target > 0 {
		return "target"
	}
	return "safe"
}

// levelName is as in "safe accuracy".
func levelName(s *study.Study) string { return safeName(s) + " " + s.Metric.String() }

// axisName is as in "hold-out accuracy (%)".
func axisName(name string, m metric.Metric) string {
	if m.Unit() == "" {
		return name
	}
	return name + " (" + m.Unit() + ")"
}

func scoreChart(s *study.Study, x string) chart.Lines {
	l := chart.Lines{
		X:     chart.Axis{Label: x, Log: true},
		Y:     chart.Axis{Label: axisName(curveScore(s), s.Metric)},
		Level: s.Metric.Shown(s.Safe), LevelLabel: safeName(s),
	}
	l.Y.Include(l.Level)
	return l
}

// curvePoints widens the chart's axes for a curve, and marks where it first gets to the safe score.
func curvePoints(m metric.Metric, l *chart.Lines, r *study.Result, x func(study.Point) float64, withSpread bool) []chart.Point {
	points := make([]chart.Point, len(r.Curve))
	low, high := m.Range()
	bottom, top := m.Shown(max(low, hopeless)), m.Shown(high)
	for i, p := range r.Curve {
		points[i] = chart.Point{X: x(p), Y: m.Shown(p.Score), Marked: p.Epoch == r.SafeEpoch}
		if withSpread {
			points[i].Spread = m.Shown(p.Deviation)
		}
		l.X.Include(points[i].X)
		l.Y.Include(max(bottom, points[i].Y-points[i].Spread), min(top, max(bottom, points[i].Y+points[i].Spread)))
	}
	return points
}

func curvesFigure(s *study.Study, families [][]*study.Result) figure {
	drawn := slices.Concat(families...)
	rates, shared := ratesOf(drawn), scoreChart(s, "epochs")
	var panels []chart.Lines
	for _, method := range byMethod(drawn) {
		panel := shared
		panel.Title = methodName(s, method[0])
		for _, r := range method {
			series := chart.Series{Label: rateText(r.Rate), Colour: slices.Index(rates, r.Rate)}
			if s.Options.Searched { // the sizes have different rates, so a colour stands for larger, best or smaller
				series.Colour = [...]int{2, 0, 1}[1+cmp.Compare(r.Rate, method[slices.IndexFunc(method, isBestRate)].Rate)]
			}
			if r.Rate == 0 {
				series.Label = "mean"
			} else if r == method[0] {
				series.Label = "rate " + series.Label
			}
			series.Points = curvePoints(s.Metric, &shared, r, func(p study.Point) float64 { return float64(p.Epoch) }, true)
			panel.Series = append(panel.Series, series)
		}
		panels = append(panels, panel)
	}
	f := figure{Caption: fmt.Sprintf("Mean %s after each epoch, with a band of one standard deviation across trials. "+
		"A dot marks where a curve first gets to the %s.", curveScore(s), levelName(s))}
	for _, panel := range panels {
		panel.X, panel.Y = shared.X, shared.Y
		f.add(s.Metric.Key(), panel.Title, panel.Draw())
	}
	if slices.ContainsFunc(drawn, func(r *study.Result) bool { return r.Diverged > 0 }) {
		f.Caption += " A run counts as zero from the epoch at which it diverged."
	}
	if slices.ContainsFunc(drawn, leavesChart) {
		f.Caption += " Values under " + s.Metric.Text(hopeless, 0) + " are drawn at the bottom edge."
	}
	if s.Options.Searched {
		f.Caption += " Of the rates that the search tried, only the best and its neighbours are drawn."
	}
	if len(families) == maxFamiliesDrawn && len(drawn) < len(s.Results) {
		f.Caption += " Only the families with the best settings are drawn; the table has them all."
	}
	return f
}

func leavesChart(r *study.Result) bool {
	return slices.ContainsFunc(r.Curve, func(p study.Point) bool { return p.Score < hopeless })
}

func logChart(title, x, y string) chart.Lines {
	return chart.Lines{Title: title, X: chart.Axis{Label: x, Log: true}, Y: chart.Axis{Label: y, Log: true}, Level: math.NaN()}
}

// bestRateColour skips the four colours of the default grid's rates, since here a colour stands for a batch size.
func bestRateColour(index int) int { return (4 + index) % maxBestRates }

func costFigure(s *study.Study, bestRates []*study.Result, families [][]*study.Result) figure {
	l := scoreChart(s, "operations")
	l.Title = capitalised(s.Metric.String()) + " against work"
	for i, r := range bestRates {
		points := curvePoints(s.Metric, &l, r, func(p study.Point) float64 { return p.Operations }, false)
		l.Series = append(l.Series, chart.Series{Label: r.Label, Colour: bestRateColour(i), Points: points})
	}
	f := figure{Caption: l.Title + " shows the leading batch sizes, each at its best rate."}
	f.add(s.Metric.Key()+" against work", "", l.Draw())
	for _, family := range families {
		if len(family) > 1 && !s.Options.Searched {
			f.add("grid", family[0].Family, heatMap(s, family).Draw())
		}
	}
	if len(f.Charts) > 1 {
		f.Caption += fmt.Sprintf(" Each cell of a grid has a setting's peak %s, shaded by how far it is under the best, "+
			"and its epochs to the %s %[1]s if it reached that. The recommended setting is outlined.", s.Metric.String(), safeName(s))
	}
	return f
}

// shades are steps, because a smooth scale would spend its range on the settings that failed.
var shades = []struct {
	within float64
	chart.Shade
}{
	{0.005, chart.Shade{Label: "within 0.5", Heat: 1}},
	{0.02, chart.Shade{Label: "2", Heat: 0.62}},
	{0.05, chart.Shade{Label: "5", Heat: 0.36}},
	{0.15, chart.Shade{Label: "15 points", Heat: 0.16}},
	{1, chart.Shade{Label: "further", Heat: 0}},
}

func heatMap(s *study.Study, family []*study.Result) chart.HeatMap {
	h := chart.HeatMap{Title: cmp.Or(family[0].Family, axisName("Peak "+s.Metric.String(), s.Metric)), RowLabel: "batch size", ColumnLabel: "rate"}
	rates := ratesOf(family)
	h.Columns = mapped(rates, rateText)
	for _, shade := range shades {
		h.Shades = append(h.Shades, shade.Shade)
	}
	for _, method := range byMethod(family) {
		cells := make([]chart.Cell, len(rates))
		for _, r := range method {
			cells[slices.Index(rates, r.Rate)] = heatCell(s, r)
		}
		h.Rows, h.Cells = append(h.Rows, batchText(method[0].Batch, s)), append(h.Cells, cells)
	}
	return h
}

func heatCell(s *study.Study, r *study.Result) chart.Cell {
	cell := chart.Cell{Text: s.Metric.Number(r.Peak.Value, rough), Chosen: r.Recommended}
	for _, shade := range slices.Backward(shades) {
		if s.Metric.Gain(r.Peak.Value, s.Best) <= shade.within+1e-9 {
			cell.Heat = shade.Heat
		}
	}
	if r.ToSafe != nil {
		cell.Detail = short(float64(r.ToSafe.Epochs)) + " ep."
	} else if r.Diverged > 0 {
		cell.Detail = "diverged"
	} else if r.AtChance {
		cell.Detail = "chance"
	}
	return cell
}

func workAndTimeFigure(s *study.Study, bestRates []*study.Result) figure {
	goal := " to the " + levelName(s)
	work, time := chart.Bars{Title: "Work: operations" + goal}, chart.Bars{Title: "Wall time: seconds" + goal}
	for i, r := range bestRates {
		bar := chart.Bar{Label: r.Label, Colour: bestRateColour(i), Open: r.ToSafe == nil}
		operations, took, lead := float64(r.Operations), r.Seconds, "> "
		if r.ToSafe != nil {
			operations, lead = float64(r.ToSafe.Operations), ""
			took *= operations / math.Max(1, float64(r.Operations))
		}
		bar.Value, bar.Text = operations, lead+short(operations)
		work.Bars = append(work.Bars, bar)
		bar.Value, bar.Text = took, lead+seconds(took)+" s"
		if r.Packed {
			bar.Text += ", shared"
		}
		time.Bars = append(time.Bars, bar)
	}
	return figure{[]namedChart{{"work", work.Draw()}, {"time", time.Draw()}},
		"Operations depend only on the method, and are the same on every device. Seconds also depend on the machine: " +
			"a batch's patterns can be worked on at once, so batch training can need a hundred times the operations and still finish first on a GPU. " +
			"Seconds are a run's total time, scaled by the share of its operations. Shared seconds also trained other runs. " +
			"An open bar is the whole of a run that never reached it."}
}

// lossFigure has a chart for each of the settings that recorded their losses.
func lossFigure(s *study.Study, bestRates []*study.Result) figure {
	f := figure{Caption: "Mean loss of a row in each epoch, for the leading batch sizes at their best rates. A dot marks the least " + scoredOn(s) +
		" loss. Training loss is taken as the rows are presented, so it lags behind by half an epoch or, in full batch, by one."}
	if s.Dataset.Parts.Holdout > 0 {
		f.Caption += " Where it goes on falling while the hold-out loss rises, the network is overfitting."
	}
	for _, r := range bestRates {
		presented, scored := chart.Series{Label: "training, as presented", Colour: 1}, chart.Series{Label: scoredOn(s)}
		for _, p := range r.Curve {
			if !math.IsNaN(p.TrainLoss) {
				presented.Points = append(presented.Points, chart.Point{X: float64(p.Epoch), Y: p.TrainLoss})
			}
			if !math.IsNaN(p.HoldoutLoss) {
				scored.Points = append(scored.Points, chart.Point{X: float64(p.Epoch), Y: p.HoldoutLoss})
			}
		}
		if len(scored.Points) == 0 {
			continue
		}
		least := slices.MinFunc(scored.Points, func(a, b chart.Point) int { return cmp.Compare(a.Y, b.Y) })
		scored.Points[slices.Index(scored.Points, least)].Marked = true
		l := logChart(r.FullLabel(s.Dataset.Parts), "epochs", r.Loss+" loss")
		l.Add(scored)
		l.Add(presented)
		f.add("loss", l.Title, l.Draw())
	}
	return f
}
