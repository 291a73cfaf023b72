package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/study"
)

// axisName is as in "hold-out accuracy (%)".
func axisName(name string, m metric.Metric) string {
	if m.Unit() == "" {
		return name
	}
	return name + " (" + m.Unit() + ")"
}

func scorePlot(s *study.Study, title, x string) *chart.Plot {
	return &chart.Plot{
		Title: title, X: chart.Axis{Label: x, Log: true}, Y: chart.Axis{Label: axisName(curveScore(s), s.Metric)},
		Level: s.Metric.Shown(s.Safe), LevelLabel: safeName(s),
	}
}

// scorePoints is a setting's mean curve by epochs, with a dot where it first gets to the safe score.
func scorePoints(m metric.Metric, r *study.Result) []chart.Point {
	low, high := m.Range()
	shown := func(score float64) float64 { return m.Shown(min(max(score, low, hopeless), high)) }
	return mapped(r.Curve, func(p study.Point) chart.Point {
		point := chart.Point{X: float64(p.Epoch), Y: shown(p.Score), Low: shown(p.Score - p.Deviation), High: shown(p.Score + p.Deviation)}
		if p.Epoch == r.SafeEpoch {
			point.Symbol = chart.Dot
		}
		return point
	})
}

// curveNotes explains the curves that leave the usual range.
func curveNotes(s *study.Study, drawn []*study.Result) (notes string) {
	if slices.ContainsFunc(drawn, func(r *study.Result) bool { return r.Diverged > 0 }) {
		notes += " A run counts as zero from the epoch at which it diverged."
	}
	if slices.ContainsFunc(drawn, func(r *study.Result) bool {
		return slices.ContainsFunc(r.Curve, func(p study.Point) bool { return p.Score < hopeless })
	}) {
		notes += " Values under " + s.Metric.Text(hopeless, 0) + " are drawn at the bottom edge."
	}
	return notes
}

// curvesFigures are Wilson and Martinez's: every rate of a family's smallest batch size, and of its largest.
func curvesFigures(s *study.Study, family []*study.Result) (all []figure) {
	methods := byMethod(family)
	if len(methods) > 2 {
		methods = [][]*study.Result{methods[0], methods[len(methods)-1]}
	}
	drawn := slices.Concat(methods...)
	rates := ratesOf(drawn)
	plots := mapped(methods, func(method []*study.Result) *chart.Plot {
		p := scorePlot(s, capitalised(methodName(s, method[0])), "epochs")
		for i, r := range method {
			series := chart.Series{Label: rateText(r.Rate), Colour: slices.Index(rates, r.Rate), Band: true, Points: scorePoints(s.Metric, r)}
			if r.Rate == 0 {
				series.Label = "mean"
			} else if i == 0 {
				series.Label = "rate " + series.Label
			}
			p.Add(series)
		}
		return p
	})
	chart.ShareAxes(plots...)
	caption := fmt.Sprintf("Mean %s, with a band of one standard deviation across trials. A dot marks where a curve first gets to the %s.", curveScore(s), levelName(s))
	if s.Options.Searched {
		caption += " Only the best rate and its neighbours are drawn."
	}
	for i, p := range plots {
		all = append(all, figure{s.Metric.Key() + ", " + methodName(s, methods[i][0]), p.Draw(), caption + curveNotes(s, methods[i])})
		caption = "The same for the largest batch size, on the same axes."
	}
	return all
}

func workFigure(s *study.Study, bestRates []*study.Result) figure {
	p := scorePlot(s, capitalised(s.Metric.String())+" against work", "operations")
	for i, r := range bestRates {
		points := scorePoints(s.Metric, r)
		for j, at := range points {
			points[j] = chart.Point{X: r.Curve[j].Operations, Y: at.Y, Symbol: at.Symbol}
		}
		// A colour here stands for a batch size, so the four of the study's rates come last.
		p.Add(chart.Series{Label: r.Label, Colour: (4 + i) % maxBestRates, Points: points})
	}
	return figure{s.Metric.Key() + " against work", p.Draw(),
		"The leading batch sizes, each at its best rate. Operations are the same on every device, but seconds are not: a batch's rows can be worked on at once."}
}

// lossFigures has a chart if the setting recorded its training loss.
func lossFigures(s *study.Study, r *study.Result) []figure {
	p := chart.Plot{Title: "Loss: " + r.FullLabel(s.Dataset.Parts), X: chart.Axis{Label: "epochs", Log: true}, Y: chart.Axis{Label: r.Loss + " loss", Log: true}}
	scored := mapped(r.Curve, func(at study.Point) chart.Point { return chart.Point{X: float64(at.Epoch), Y: at.HoldoutLoss} })
	if scored = filter(scored, func(at chart.Point) bool { return at.Y > 0 }); len(scored) > 0 {
		scored[slices.Index(scored, slices.MinFunc(scored, func(a, b chart.Point) int { return cmp.Compare(a.Y, b.Y) }))].Symbol = chart.Dot
	}
	p.Add(chart.Series{Label: scoredOn(s), Points: scored})
	p.Add(chart.Series{Label: "training, as presented", Colour: 1, Points: mapped(r.Curve, func(at study.Point) chart.Point {
		return chart.Point{X: float64(at.Epoch), Y: at.TrainLoss}
	})})
	if len(p.Series) == 0 {
		return nil
	}
	caption := "Mean loss of a row, with a dot at the least. Training loss is taken as the rows are presented, so it lags by half an epoch or, in full batch, by one."
	if s.Dataset.Parts.Holdout > 0 {
		caption += " Where it goes on falling while the hold-out loss rises, the network is overfitting."
	}
	return []figure{{"loss", p.Draw(), caption}}
}
