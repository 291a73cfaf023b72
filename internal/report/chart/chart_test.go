package chart

import (
	"encoding/xml"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func tickLabels(s scale) string {
	var labels []string
	for _, v := range s.ticks {
		labels = append(labels, s.tickLabel(v))
	}
	return strings.Join(labels, " ")
}

func TestTicks(t *testing.T) {
	linear, log, binary := Axis{}, Axis{Log: true}, Axis{Log: true, Binary: true}
	for _, c := range []struct {
		Axis
		low, high float64
		want      string
	}{
		{linear, 3.3, 86.9, "0 10 20 30 40 50 60 70 80 90"},
		{linear, 96.4, 99.1, "96.5 97 97.5 98 98.5 99"},
		{linear, 0.085, 0.167, "0.1 0.12 0.14 0.16"},
		{linear, 100, 100, "99 99.2 99.4 99.6 99.8 100"},
		{linear, 0, 0, "0 0.2 0.4 0.6 0.8 1"},
		{log, 1, 10_000, "1 3 10 30 100 300 1k 3k 10k"},
		{log, 10, 1e12, "100 10k 1M 100M 10G 1T"},
		{log, 1, 1, "0.5 1 2"},
		{log, 0.6, 13, "1 2 5 10"},
		{log, 1e-6, 1e-3, "1e-6 1e-5 0.0001 0.001"},
		{log, 3e7, 8e8, "50M 100M 200M 500M"},
		{binary, 1, 12_000, "1 4 16 64 256 1024 4096 16384"},
		{binary, 1, 4, "1 2 4"},
	} {
		c.Include(c.low, math.NaN(), c.high)
		if got := tickLabels(c.along(0, 290)); got != c.want {
			t.Errorf("%g to %g: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestAnAxisFitsItsValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		a := Axis{Log: random.IntN(2) == 0}
		low := math.Pow(10, -9+15*random.Float64())
		high := low * 5 * math.Pow(10, 9*random.Float64()*random.Float64())
		a.Include(low, high)
		for _, s := range []scale{a.along(0, 290), a.along(210, 0)} {
			length := s.to - s.from
			first, last := (s.at(low)-s.from)/length, (s.at(high)-s.from)/length
			if first <= 0 || first > 0.05 || last >= 1 || last < 0.95 || len(s.ticks) < 2 {
				t.Fatalf("%g to %g (log: %t) lies from %.2f to %.2f of its axis, with the ticks %s", low, high, a.Log, first, last, tickLabels(s))
			}
		}
	}
}

func TestLogScalePlacesDecadesEvenly(t *testing.T) {
	a := Axis{Log: true}
	a.Include(1, 100, 0, -1)
	if at := a.along(200, 0).at(10); math.Abs(at-100) > 1e-9 {
		t.Errorf("10 is at %g, want 100", at)
	}
}

func TestLongLabelsAreWrappedWhole(t *testing.T) {
	for label, want := range map[string][]string{
		"adam, hidden 64x32, on-line at rate 0.1": {"adam, hidden 64x32, ", "on-line at rate 0.1"},
		"Updates to 90% balanced accuracy":        {"Updates to 90% ", "balanced accuracy"},
		strings.Repeat("長", 15):                   {strings.Repeat("長", 11), strings.Repeat("長", 4)},
	} {
		if got := wrap(label, 22.5*letterWidth); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	const label = `"><b>&`
	nan := math.NaN()
	plot := Plot{Title: label, Level: nan}
	plot.Add(Series{Label: label, Points: []Point{{X: 1, Y: nan}, {X: 2, Y: 1, Low: nan, High: nan, Label: label, Hint: label}}})
	for name, drawing := range map[string]Drawing{
		"plot": plot.Draw(),
		"heat": HeatMap{Title: label, Rows: []string{label}, Columns: []string{label}, Cells: [][]Cell{{{Text: label}}}}.Draw(),
	} {
		svg := drawing.File()
		decoder, texts := xml.NewDecoder(strings.NewReader(svg)), 0
		for {
			token, err := decoder.Token()
			if err == io.EOF {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if text, ok := token.(xml.CharData); ok && string(text) == label {
				texts++
			}
		}
		if texts < 3 || strings.Contains(svg, "NaN") || strings.Contains(svg, "var(") {
			t.Errorf("%s: the label is text %d times in %s", name, texts, svg)
		}
	}
}
