package chart

import "html/template"

// Bars is a chart of lengths from zero, each under its label.
type Bars struct {
	Title string
	Bars  []Bar
}

// Bar is one length, with its value in words. An Open bar is only a least length.
type Bar struct {
	Label, Text string
	Value       float64
	Colour      int
	Open        bool
}

// SVG draws the chart.
func (b Bars) SVG() template.HTML {
	const left, pitch, thickness = 22, 36, 13
	var longest, widestText float64
	for _, bar := range b.Bars {
		longest, widestText = max(longest, bar.Value), max(widestText, textWidth(bar.Text))
	}
	var c canvas
	c.text("title", xy{left, 14}, b.Title)
	y := float64(topMargin)
	for _, bar := range b.Bars {
		length, class := 1.5, "solid "
		if bar.Value > 0 {
			length = max(length, bar.Value/longest*(Width-left-widestText-12))
		}
		if bar.Open {
			class = "hollow "
		}
		c.text("quiet", xy{left, y + 10}, cut(bar.Label, Width-left))
		c.rect(class+colour(bar.Colour), xy{left, y + 15}, xy{length, thickness}, 1)
		c.text("", xy{left + length + 5, y + 25.5}, bar.Text)
		y += pitch
	}
	return c.svg(xy{Width, y + 2}, b.Title)
}
