package chart

import (
	"math"
	"slices"
)

// Scatter is a chart of named measurements, some of which are only bounds.
type Scatter struct {
	Title string
	X, Y  Axis
	Level float64
	Marks []Mark
	// Groups names the marks' colours, if they have several.
	Groups []string
}

// Mark is a measurement with its interval or, with Side set, a bound with an estimate. Any but X and Y may be NaN.
type Mark struct {
	Label, Hint string
	Colour      int
	X, Y        float64
	Low, High   float64
	// Side is 1 if the true value is above Y, and -1 if it is below.
	Side     float64
	Estimate float64
}

// Draw lays the chart out at a width.
func (s Scatter) Draw(width float64) Drawing {
	s.Y.Include(s.Level)
	for _, m := range s.Marks {
		s.X.Include(m.X/1.3, m.X*1.5)
		for _, y := range m.heights() {
			s.Y.Include(y/1.15, y*1.15)
		}
	}
	var c canvas
	f := c.frame(s.Title, s.X, s.Y, width, 150+0.28*width)
	c.level(f, s.Level)
	marks := slices.DeleteFunc(slices.Clone(s.Marks), func(m Mark) bool { return !f.shows(m.X, m.Y) })
	var taken []box
	for _, m := range marks {
		c.hinted(m.Hint, func() { c.mark(f, m) })
		taken = append(taken, around(f.at(m.X, m.Y)))
		if m.Side != 0 && f.y.shows(m.Estimate) {
			taken = append(taken, around(f.at(m.X, m.Estimate)))
		}
	}
	for _, m := range marks {
		label := cut(m.Label, 140)
		if b, found := freePlace(f, f.at(m.X, m.Y), textWidth(label), taken); found {
			taken = append(taken, b)
			c.label(b, f.x.at(m.X), label)
		}
	}
	return c.close(f, s.keys(&c, marks), s.Title)
}

func (m Mark) heights() []float64 {
	if m.Side != 0 {
		return []float64{m.Y, m.Estimate}
	}
	return []float64{m.Y, m.Low, m.High}
}

func (c *canvas) mark(f frame, m Mark) {
	at, class := f.at(m.X, m.Y), colour(m.Colour)
	if m.Side == 0 {
		if f.y.shows(m.Low) && f.y.shows(m.High) {
			c.path("whisker "+class, f.at(m.X, m.Low), f.at(m.X, m.High))
		}
		c.dot("solid "+class, at)
		return
	}
	if f.y.shows(m.Estimate) {
		c.path("whisker dotted "+class, at, f.at(m.X, m.Estimate))
		c.dot("hollow "+class, f.at(m.X, m.Estimate))
	}
	c.arrowhead(class, at, m.Side)
}

func (c *canvas) arrowhead(class string, at xy, side float64) {
	c.path("solid "+class, xy{at.x - 4.6, at.y + 3*side}, xy{at.x, at.y - 5*side}, xy{at.x + 4.6, at.y + 3*side})
}

func (s Scatter) keys(c *canvas, marks []Mark) []key {
	class := colour(0)
	if len(s.Groups) > 1 {
		class = colour(colours - 1)
	}
	var keys []key
	add := func(label string, needs func(Mark) bool, draw func(at xy)) {
		if slices.ContainsFunc(marks, needs) {
			keys = append(keys, key{label, draw})
		}
	}
	add("measured, with 95% interval", func(m Mark) bool { return m.Side == 0 }, func(at xy) { c.dot("solid "+class, at) })
	add("at least", func(m Mark) bool { return m.Side > 0 }, func(at xy) { c.arrowhead(class, at, 1) })
	add("at most", func(m Mark) bool { return m.Side < 0 }, func(at xy) { c.arrowhead(class, at, -1) })
	add("estimated", func(m Mark) bool { return m.Side != 0 && !math.IsNaN(m.Estimate) }, func(at xy) { c.dot("hollow "+class, at) })
	for i, name := range s.Groups {
		add(name, func(Mark) bool { return len(s.Groups) > 1 }, func(at xy) { c.dot("solid "+colour(i), at) })
	}
	return keys
}

type box struct{ from, to xy }

func around(p xy) box { return box{xy{p.x - 4, p.y - 4}, xy{p.x + 4, p.y + 4}} }

func (b box) overlaps(o box) bool {
	return b.from.x < o.to.x && o.from.x < b.to.x && b.from.y < o.to.y && o.from.y < b.to.y
}

// freePlace finds room for a label beside a point. Among many points there may be none, and then the point has only its tooltip.
func freePlace(f frame, p xy, width float64, taken []box) (box, bool) {
	for _, drop := range []float64{0, -7, 7} {
		for _, left := range []float64{p.x + 6.5, p.x - 6.5 - width} {
			b := box{xy{left, p.y + drop - 5.5}, xy{left + width, p.y + drop + 5.5}}
			if left > f.x.from && b.to.x < f.x.to+rightMargin && !slices.ContainsFunc(taken, b.overlaps) {
				return b, true
			}
		}
	}
	return box{}, false
}

// label anchors a text at the end of its box that is nearer to x, since the box is only a guess at its width.
func (c *canvas) label(b box, x float64, text string) {
	if b.from.x > x {
		c.text("halo", xy{b.from.x, b.to.y - 2}, text)
	} else {
		c.text("halo end", xy{b.to.x, b.to.y - 2}, text)
	}
}
