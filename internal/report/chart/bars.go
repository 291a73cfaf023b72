package chart

// Bars is a chart of lengths from zero, each under its label.
type Bars struct {
	Title string
	Bars  []Bar
}

// Bar is one length, with its value as text. An Open bar is a lower bound.
type Bar struct {
	Label, Text string
	Value       float64
	Colour      int
	Open        bool
}

// Draw lays the chart out.
func (b Bars) Draw() Drawing {
	const left, thickness, gap = 22, 13, 13
	var longest, widestText float64
	for _, bar := range b.Bars {
		longest, widestText = max(longest, bar.Value), max(widestText, textWidth(bar.Text))
	}
	var c canvas
	y := c.title(b.Title, left, Width)
	for _, bar := range b.Bars {
		length, class := 1.5, "solid "
		if bar.Value > 0 {
			length = max(length, bar.Value/longest*(Width-left-widestText-12))
		}
		if bar.Open {
			class = "hollow "
		}
		y = c.wrapped("quiet", xy{left, y + 10}, bar.Label, Width-left)
		c.rect(class+colour(bar.Colour), xy{left, y + 5}, xy{length, thickness}, 1)
		c.text("", xy{left + length + 5, y + 15.5}, bar.Text)
		y += thickness + gap
	}
	return c.finish(xy{Width, y + 2}, b.Title)
}
