package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/study"
)

// A large grid has more settings than charts can show. The tables still have them all.
const (
	maxGrids     = 3
	maxBestRates = 8
)

// figure is a chart with its caption, and the name from which its file's is made.
type figure struct {
	name string
	chart.Drawing
	Caption string
}

// figures are a data set's charts, the most telling first.
func figures(s *study.Study) []figure {
	all := batchFigures(s)
	if hasAnswers(s) {
		return append(all, leadingAnswer(s).endingFigures()...)
	}
	trained := filter(s.Results, func(r *study.Result) bool { return len(r.Curve) > 0 })
	if s.Options.Searched {
		trained = nearBestRates(trained)
	}
	if len(trained) == 0 {
		return all
	}
	families := study.GroupAdjacent(trained, func(a, b *study.Result) bool { return a.Family == b.Family })
	all = append(all, curvesFigures(s, cheapest(s, families, 1)[0])...)
	bestRates := mapped(cheapest(s, byMethod(trained), maxBestRates), func(method []*study.Result) *study.Result {
		if s.Options.Searched {
			return method[slices.IndexFunc(method, isBestRate)]
		}
		return slices.MinFunc(method, s.CheaperFirst)
	})
	all = append(all, workFigure(s, bestRates))
	caption := fmt.Sprintf("Each cell has a setting's peak %s, shaded by how far it is under the best, and its epochs to the %s if it got there. "+
		"The recommended setting is outlined.", s.Metric, levelName(s))
	for _, family := range cheapest(s, families, maxGrids) {
		if len(family) > 1 && !s.Options.Searched {
			all = append(all, figure{english.Join(", ", "grid", family[0].Family), heatMap(s, family).Draw(), caption})
			caption = "The same for another family."
		}
	}
	return append(all, lossFigures(s, slices.MinFunc(bestRates, s.CheaperFirst))...)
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

// byMethod groups the results that differ only in rate.
func byMethod(results []*study.Result) [][]*study.Result {
	return study.GroupAdjacent(results, func(a, b *study.Result) bool { return a.Family == b.Family && a.Batch == b.Batch })
}

// keepSmallest keeps so many of the smallest items, in their order.
func keepSmallest[T any](items []T, count int, compare func(a, b T) int) []T {
	indexes := make([]int, len(items))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return compare(items[a], items[b]) })
	indexes = indexes[:min(count, len(items))]
	slices.Sort(indexes)
	return mapped(indexes, func(i int) T { return items[i] })
}

// cheapest keeps the groups that hold the cheapest settings.
func cheapest(s *study.Study, groups [][]*study.Result, count int) [][]*study.Result {
	return keepSmallest(groups, count, func(a, b []*study.Result) int {
		return s.CheaperFirst(slices.MinFunc(a, s.CheaperFirst), slices.MinFunc(b, s.CheaperFirst))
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
	h := chart.HeatMap{Title: english.Join(": ", axisName("Peak "+s.Metric.String(), s.Metric), family[0].Family), RowLabel: "batch size", ColumnLabel: "learning rate"}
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
