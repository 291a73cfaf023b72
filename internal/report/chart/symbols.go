package chart

import "slices"

// Symbol is the shape of a point. The zero value draws none.
type Symbol int

// An arrowhead marks a bound, and points to where the true value lies.
const (
	Dot Symbol = iota + 1
	Hollow
	ArrowUp
	ArrowDown
	Cross
	Diamond
	Ring
)

func (c *canvas) symbol(s Symbol, colourIndex int, at xy) {
	class, x, y := colour(colourIndex), at.x, at.y
	switch s {
	case Dot:
		c.circle("solid "+class, at, 3.6)
	case Hollow:
		c.circle("hollow "+class, at, 2.6)
	case ArrowUp:
		c.path("solid "+class, xy{x - 4.4, y + 3}, xy{x, y - 5}, xy{x + 4.4, y + 3})
	case ArrowDown:
		c.path("solid "+class, xy{x - 4.4, y - 3}, xy{x, y + 5}, xy{x + 4.4, y - 3})
	case Cross:
		c.path("line "+class, xy{x - 3, y - 3}, xy{x + 3, y + 3}, at, xy{x - 3, y + 3}, xy{x + 3, y - 3})
	case Diamond:
		c.path("hollow "+class, xy{x, y - 5}, xy{x + 5, y}, xy{x, y + 5}, xy{x - 5, y}, xy{x, y - 5}, xy{x + 5, y})
	case Ring:
		c.circle("ring", at, 6)
	}
}

type box struct{ from, to xy }

func (b box) overlaps(o box) bool {
	return b.from.x < o.to.x && o.from.x < b.to.x && b.from.y < o.to.y && o.from.y < b.to.y
}

// labels writes each point's label where it covers no symbol and no other label. Among many points there may be no such place.
func (c *canvas) labels(f frame, all []Series) {
	var taken []box
	var labelled []Point
	for _, s := range all {
		for _, p := range s.Points {
			if at := f.at(p.X, p.Y); p.Symbol != 0 {
				taken = append(taken, box{xy{at.x - 4, at.y - 4}, xy{at.x + 4, at.y + 4}})
			}
			if p.Label != "" {
				labelled = append(labelled, p)
			}
		}
	}
	for _, p := range labelled {
		at, label := f.at(p.X, p.Y), letters.Truncate(p.Label, 24, "…")
		b, found := f.freePlace(at, textWidth(label), taken)
		if !found {
			continue
		}
		// The box is only a guess at the text's width, so the text is anchored at the end that is nearer to the point.
		if taken = append(taken, b); b.from.x > at.x {
			c.text("halo", xy{b.from.x, b.to.y - 2}, label)
		} else {
			c.text("halo end", xy{b.to.x, b.to.y - 2}, label)
		}
	}
}

func (f frame) freePlace(p xy, width float64, taken []box) (box, bool) {
	for _, drop := range []float64{0, -7, 7} {
		for _, left := range []float64{p.x + 8, p.x - 8 - width} {
			b := box{xy{left, p.y + drop - 5.5}, xy{left + width, p.y + drop + 5.5}}
			if left > f.x.from && b.to.x < f.x.to+rightMargin && !slices.ContainsFunc(taken, b.overlaps) {
				return b, true
			}
		}
	}
	return box{}, false
}
