package chart

// frame is the plotting area of a chart with two axes.
type frame struct{ x, y scale }

const (
	// textMargin is where titles and legends begin.
	textMargin  = 4
	rightMargin = 14
	axisHeight  = 34
)

// frame draws the title, grid and axes of a plot of this width and inner height.
func (c *canvas) frame(title string, x, y Axis, width, height float64) frame {
	top := c.title(title, width)
	bottom, left, right := top+height, 46.0, width-rightMargin
	f := frame{y: y.along(bottom, top)}
	for _, v := range f.y.ticks {
		left = max(left, 25+textWidth(f.y.tickLabel(v)))
	}
	f.x = x.along(left, right)
	for _, v := range f.y.ticks {
		c.path("grid", xy{left, f.y.at(v)}, xy{right, f.y.at(v)})
		c.text("quiet end", xy{left - 5, f.y.at(v) + 4}, f.y.tickLabel(v))
	}
	for _, v := range f.x.ticks {
		label := f.x.tickLabel(v)
		c.path("grid", xy{f.x.at(v), top}, xy{f.x.at(v), bottom})
		c.path("axis", xy{f.x.at(v), bottom}, xy{f.x.at(v), bottom + 4})
		c.text("quiet middle", xy{min(f.x.at(v), width-textWidth(label)/2-2), bottom + 16}, label)
	}
	c.path("axis", xy{left, top}, xy{left, bottom}, xy{right, bottom})
	c.text("middle", xy{(left + right) / 2, bottom + axisHeight - 3}, x.Label)
	c.upright(xy{12, (top + bottom) / 2}, y.Label)
	return f
}

func (f frame) at(x, y float64) xy { return xy{f.x.at(x), f.y.at(y)} }
