package chart

import (
	"cmp"
	"maps"
	"slices"
)

// Plot is a chart of curves and points. Its axes are widened to fit them.
type Plot struct {
	Title  string
	X, Y   Axis
	Series []Series
	// Level, unless it is 0, is the height of a dashed line.
	Level      float64
	LevelLabel string
	// Meanings explain, in the legend, those of the symbols that are used.
	Meanings map[Symbol]string
	// Width is 0 for the usual one.
	Width float64
}

// Series is one curve, or one set of points. It is in the legend if it has a Label.
type Series struct {
	Label  string
	Colour int
	Line   Line
	// Band shades the points' intervals, which are otherwise whiskers.
	Band   bool
	Points []Point
}

// Line is a way to join points.
type Line int

// A Guide is drawn as a plot's Level is.
const (
	Solid Line = iota
	Dotted
	Guide
	Unjoined
)

// Point is a place on a plot. It has an interval if Low is under High.
type Point struct {
	X, Y, Low, High float64
	Symbol          Symbol
	// Label is written beside it if there is room, and Hint is its tooltip.
	Label, Hint string
}

// Add adds a series, and widens the axes for it.
func (p *Plot) Add(s Series) {
	s.Points = slices.DeleteFunc(slices.Clone(s.Points), func(at Point) bool { return !p.X.shows(at.X) || !p.Y.shows(at.Y) })
	for i := range s.Points {
		at := &s.Points[i]
		if !(at.Low < at.High && p.Y.shows(at.Low) && p.Y.shows(at.High)) {
			at.Low, at.High = at.Y, at.Y
		}
		p.X.Include(at.X)
		p.Y.Include(at.Y, at.Low, at.High)
	}
	if len(s.Points) > 0 {
		p.Series = append(p.Series, s)
	}
}

// ShareAxes gives each plot the ranges of them all, so that they can be compared side by side.
func ShareAxes(plots ...*Plot) {
	for _, p := range plots {
		for _, other := range plots {
			if len(other.Series) > 0 {
				p.X.Include(other.X.low, other.X.high)
				p.Y.Include(other.Y.low, other.Y.high)
			}
		}
	}
}

// Draw lays the chart out.
func (p Plot) Draw() Drawing {
	var c canvas
	width := cmp.Or(p.Width, Width)
	if p.Level != 0 {
		p.Y.Include(p.Level)
	}
	f := c.frame(p.Title, p.X, p.Y, width, 110+0.28*width)
	for _, s := range p.Series {
		c.intervals(f, s)
	}
	if p.hasLevel() {
		c.path("level", xy{f.x.from, f.y.at(p.Level)}, xy{f.x.to, f.y.at(p.Level)})
	}
	for _, s := range slices.Backward(p.Series) { // the first ends up on top
		if s.Line != Unjoined && len(s.Points) > 1 {
			c.hinted(s.Label, func() { c.path(s.lineClass(), f.places(s.Points)...) })
		}
	}
	for _, s := range slices.Backward(p.Series) {
		for _, at := range s.Points {
			if len(s.Points) == 1 {
				at.Symbol = cmp.Or(at.Symbol, Dot)
			}
			c.hinted(at.Hint, func() { c.symbol(at.Symbol, s.Colour, f.at(at.X, at.Y)) })
		}
	}
	c.labels(f, p.Series)
	last := c.legend(f.y.from+axisHeight, width, p.seriesKeys(&c), p.symbolKeys(&c))
	return c.finish(xy{width, last + 6}, p.Title+": "+p.Y.Label+" against "+p.X.Label)
}

func (p Plot) hasLevel() bool { return p.Level != 0 && p.Y.shows(p.Level) }

func (f frame) places(points []Point) (places []xy) {
	for _, p := range points {
		places = append(places, f.at(p.X, p.Y))
	}
	return places
}

func (s Series) lineClass() string {
	switch s.Line {
	case Guide:
		return "level"
	case Dotted:
		return "line dotted " + colour(s.Colour)
	}
	return "line " + stroke(s.Colour)
}

func (c *canvas) intervals(f frame, s Series) {
	outline := make([]xy, 2*len(s.Points))
	for i, p := range s.Points {
		outline[i], outline[len(outline)-1-i] = f.at(p.X, p.High), f.at(p.X, p.Low)
		if !s.Band && p.Low < p.High {
			c.path("whisker "+colour(s.Colour), f.at(p.X, p.Low), f.at(p.X, p.High))
		}
	}
	if s.Band {
		c.path("band "+colour(s.Colour), outline...)
	}
}

func (p Plot) seriesKeys(c *canvas) (keys []key) {
	add := func(s Series) {
		keys = append(keys, key{s.Label, func(at xy) {
			if s.Line == Unjoined {
				c.symbol(Dot, s.Colour, at)
			} else {
				c.path(s.lineClass(), xy{at.x - 7, at.y}, xy{at.x + 7, at.y})
			}
		}})
	}
	for _, s := range p.Series {
		if s.Label != "" {
			add(s)
		}
	}
	if p.hasLevel() && p.LevelLabel != "" {
		add(Series{Label: p.LevelLabel, Line: Guide})
	}
	return keys
}

func (p Plot) symbolKeys(c *canvas) (keys []key) {
	for _, symbol := range slices.Sorted(maps.Keys(p.Meanings)) {
		has := func(at Point) bool { return at.Symbol == symbol }
		if slices.ContainsFunc(p.Series, func(s Series) bool { return slices.ContainsFunc(s.Points, has) }) {
			keys = append(keys, key{p.Meanings[symbol], func(at xy) { c.symbol(symbol, Grey, at) }})
		}
	}
	return keys
}
