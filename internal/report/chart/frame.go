package chart

// frame is the plotting area of a chart with two axes.
type frame struct{ x, y scale }

const (
	leftMargin  = 46
	rightMargin = 18
	axisHeight  = 34
)

// frame draws the title, grid and axes of a plot of this width and inner height.
func (c *canvas) frame(title string, x, y Axis, width, height float64) frame {
	top := c.title(title, leftMargin, width)
	left, right, bottom := float64(leftMargin), width-rightMargin, top+height
	f := frame{x.along(left, right), y.along(bottom, top)}
	for _, v := range f.y.major {
		c.path("grid", xy{left, f.y.at(v)}, xy{right, f.y.at(v)})
		c.text("quiet end", xy{left - 6, f.y.at(v) + 4}, f.y.tickLabel(v))
	}
	for _, v := range f.y.minor {
		c.path("axis", xy{left - 2.5, f.y.at(v)}, xy{left, f.y.at(v)})
	}
	for _, v := range f.x.major {
		c.path("grid", xy{f.x.at(v), top}, xy{f.x.at(v), bottom})
		c.path("axis", xy{f.x.at(v), bottom}, xy{f.x.at(v), bottom + 4.5})
		c.text("quiet middle", xy{f.x.at(v), bottom + 16}, f.x.tickLabel(v))
	}
	for _, v := range f.x.minor {
		c.path("axis", xy{f.x.at(v), bottom}, xy{f.x.at(v), bottom + 2.5})
	}
	c.path("axis", xy{left, top}, xy{left, bottom}, xy{right, bottom})
	c.text("middle", xy{(left + right) / 2, bottom + axisHeight - 3}, x.Label)
	c.upright(xy{11, (top + bottom) / 2}, y.Label)
	return f
}

func (f frame) shows(x, y float64) bool { return f.x.shows(x) && f.y.shows(y) }

func (f frame) at(x, y float64) xy { return xy{f.x.at(x), f.y.at(y)} }

// level draws a dashed line across the plot.
func (c *canvas) level(f frame, y float64) {
	c.path("level", xy{f.x.from, f.y.at(y)}, xy{f.x.to, f.y.at(y)})
}

// close puts the legend under the plot.
func (c *canvas) close(f frame, keys []key, description string) Drawing {
	width := f.x.to + rightMargin
	last := c.legend(keys, xy{leftMargin - 24, f.y.from + axisHeight + lineHeight}, width)
	return c.finish(xy{width, last + 6}, description)
}
