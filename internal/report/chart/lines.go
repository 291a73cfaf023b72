package chart

import (
	"slices"
)

// Lines is a chart of curves. Drawing does not widen its axes, so several charts can share them.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
	// Level is the height of a dashed line, or NaN.
	Level      float64
	LevelLabel string
}

// Series is one curve.
type Series struct {
	Label  string
	Colour int
	Points []Point
	// Dots draws only the points: solid if they are Marked, and otherwise hollow.
	Dots bool
	// Guide draws the line as the chart's Level is drawn.
	Guide bool
}

func (s Series) lineClass() string {
	if s.Guide {
		return "level"
	}
	return "line " + stroke(s.Colour)
}

// Point is a place on a curve, with a band of Spread on each side.
type Point struct {
	X, Y, Spread float64
	Marked       bool
}

// Add adds a curve, and widens the axes for it.
func (l *Lines) Add(s Series) {
	for _, p := range s.Points {
		l.X.Include(p.X)
		l.Y.Include(p.Y)
	}
	l.Series = append(l.Series, s)
}

// Draw lays the chart out.
func (l Lines) Draw() Drawing {
	var c canvas
	f := c.frame(l.Title, l.X, l.Y, Width, 190)
	var keys []key
	for _, s := range l.Series {
		if len(s.Points) == 0 {
			continue
		}
		c.band(f, s)
		keys = append(keys, key{s.Label, func(at xy) {
			if s.Dots {
				c.point(s, s.Points[0], at)
			} else {
				c.path(s.lineClass(), xy{at.x - 8, at.y}, xy{at.x + 8, at.y})
			}
		}})
	}
	if f.y.shows(l.Level) {
		c.level(f, l.Level)
		keys = append(keys, key{l.LevelLabel, func(at xy) { c.path("level", xy{at.x - 8, at.y}, xy{at.x + 8, at.y}) }})
	}
	for _, s := range slices.Backward(l.Series) { // the first ends up on top
		c.hinted(s.Label, func() { c.curve(f, s) })
	}
	return c.close(f, keys, l.Title+": "+l.Y.Label+" against "+l.X.Label)
}

func (f frame) visible(points []Point) []Point {
	return slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return !f.shows(p.X, p.Y) })
}

func (c *canvas) band(f frame, s Series) {
	points := f.visible(s.Points)
	if !slices.ContainsFunc(points, func(p Point) bool { return p.Spread > 0 }) {
		return
	}
	outline := make([]xy, 2*len(points))
	for i, p := range points {
		outline[i], outline[len(outline)-1-i] = f.at(p.X, p.Y+p.Spread), f.at(p.X, p.Y-p.Spread)
	}
	c.path("band "+colour(s.Colour), outline...)
}

func (c *canvas) curve(f frame, s Series) {
	points := f.visible(s.Points)
	line := make([]xy, len(points))
	for i, p := range points {
		line[i] = f.at(p.X, p.Y)
	}
	if len(line) > 1 && !s.Dots {
		c.path(s.lineClass(), line...)
	}
	for i, p := range points {
		if p.Marked || s.Dots || len(points) == 1 {
			c.point(s, p, line[i])
		}
	}
}

func (c *canvas) point(s Series, p Point, at xy) {
	if p.Marked {
		c.dot("solid "+colour(s.Colour), at)
	} else {
		c.dot("hollow "+colour(s.Colour), at)
	}
}
