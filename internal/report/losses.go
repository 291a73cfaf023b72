package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/study"
)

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
