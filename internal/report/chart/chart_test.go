package chart

import (
	"encoding/xml"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		log       bool
		low, high float64
		want      string
	}{
		{false, 3.3, 86.9, "0 20 40 60 80 100"},
		{false, 96.4, 99.1, "96 96.5 97 97.5 98 98.5 99 99.5"},
		{false, 100, 100, "99.8 100"},
		{false, 0, 0, "0 0.2"},
		{true, 1, 10_000, "1 10 100 1000 10000"},
		{true, 1, 1, "1 2"},
		{true, 0.6, 13, "1 2 5 10 20"},
		{true, 3e7, 8e8, "5×10⁷ 10⁸ 2×10⁸ 5×10⁸"},
		{true, 10, 1e12, "10² 10⁴ 10⁶ 10⁸ 10¹⁰ 10¹²"},
	} {
		a := Axis{Log: c.log}
		a.Include(c.low, math.NaN(), c.high)
		s := a.along(0, 100)
		var labels []string
		for _, v := range s.major {
			labels = append(labels, s.tickLabel(v))
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%g to %g: got %s, want %s", c.low, c.high, got, c.want)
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

func TestLongLabelsKeepTheirEnds(t *testing.T) {
	got := wrap("adam, hidden 64x32, on-line at rate 0.1", 22*letterWidth)
	if want := []string{"adam, hidden 64x32, ", "on-line at rate 0.1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabelsStayText(t *testing.T) {
	const label = `"><b>&`
	nan := math.NaN()
	for name, drawing := range map[string]Drawing{
		"lines":   Lines{Title: label, Level: nan, Series: []Series{{Label: label, Points: []Point{{X: 1, Y: nan}, {X: 2, Y: 1}}}}}.Draw(),
		"bars":    Bars{Title: label, Bars: []Bar{{Label: label, Text: label}}}.Draw(),
		"heat":    HeatMap{Title: label, Rows: []string{label}, Columns: []string{label}, Cells: [][]Cell{{{Text: label}}}}.Draw(),
		"scatter": Scatter{Title: label, Marks: []Mark{{Label: label, Hint: label, X: 1, Y: 1, Side: 1, Estimate: nan}}}.Draw(Width),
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
