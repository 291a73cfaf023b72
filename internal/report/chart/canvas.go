package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Width is a chart's usual width, in SVG units. The font size is 11 units.
const Width = 360

const (
	letterWidth = 6.0 // a generous mean, since the reader's font is unknown
	lineHeight  = 15
	colours     = 8
)

var letters = &runewidth.Condition{}

func textWidth(text string) float64 { return letterWidth * float64(letters.StringWidth(text)) }

func cut(text string, width float64) string {
	return letters.Truncate(text, int(width/letterWidth), "…")
}

// wrap breaks a label after its commas, since a long one may differ from the next only at its end.
func wrap(label string, width float64) []string {
	var lines []string
	for i, part := range strings.SplitAfter(label, ", ") {
		if last := len(lines) - 1; i > 0 && textWidth(lines[last]+part) <= width {
			lines[last] += part
		} else {
			lines = append(lines, cut(part, width))
		}
	}
	return lines
}

// colour is the class of one of the palette's colours.
func colour(index int) string { return "c" + strconv.Itoa(index%colours) }

// stroke is like colour, with dashes once the colours are used up.
func stroke(index int) string {
	return colour(index) + [...]string{"", " dashed", " dotted"}[index/colours%3]
}

type xy struct{ x, y float64 }

// canvas collects SVG elements. Every text passes through it, and is escaped here.
type canvas struct{ strings.Builder }

func number(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func (c *canvas) text(class string, at xy, text string) {
	fmt.Fprintf(c, `<text class="%s" x="%s" y="%s">%s</text>`, class, number(at.x), number(at.y), escaped(text))
}

// wrapped writes a label from a baseline down, and returns the last baseline.
func (c *canvas) wrapped(class string, at xy, label string, width float64) float64 {
	for i, line := range wrap(label, width) {
		if i > 0 {
			at.y += lineHeight - 2
		}
		c.text(class, at, line)
	}
	return at.y
}

// title returns the height at which the chart under it begins.
func (c *canvas) title(text string, left, right float64) float64 {
	const bolder = 1.15
	return c.wrapped("title", xy{left, 14}, text, (right-left)/bolder) + 12
}

// upright writes a text rotated by 90 degrees, centred on a point.
func (c *canvas) upright(at xy, text string) {
	fmt.Fprintf(c, `<text class="middle" transform="translate(%s %s) rotate(-90)">%s</text>`, number(at.x), number(at.y), escaped(text))
}

func (c *canvas) path(class string, points ...xy) {
	fmt.Fprintf(c, `<path class="%s" d="M`, class)
	for _, p := range points {
		fmt.Fprintf(c, " %s,%s", number(p.x), number(p.y))
	}
	c.WriteString(`"/>`)
}

func (c *canvas) dot(class string, at xy) {
	fmt.Fprintf(c, `<circle class="%s" cx="%s" cy="%s" r="3.4"/>`, class, number(at.x), number(at.y))
}

func (c *canvas) rect(class string, at, size xy, opacity float64) {
	fmt.Fprintf(c, `<rect class="%s" x="%s" y="%s" width="%s" height="%s" fill-opacity="%.2f"/>`,
		class, number(at.x), number(at.y), number(size.x), number(size.y), opacity)
}

// hinted gives what draw makes a tooltip.
func (c *canvas) hinted(hint string, draw func()) {
	fmt.Fprintf(c, "<g><title>%s</title>", escaped(hint))
	draw()
	c.WriteString("</g>")
}

func (c *canvas) finish(size xy, description string) Drawing {
	return Drawing{size, description, c.String()}
}

// key is an entry in a legend; draw makes its symbol around a point.
type key struct {
	label string
	draw  func(at xy)
}

// legend sets the keys in lines from a baseline down, and returns the last baseline.
func (c *canvas) legend(keys []key, from xy, right float64) float64 {
	const symbol, gap = 20, 12
	at := from
	for _, k := range keys {
		if at.x > from.x && at.x+symbol+textWidth(k.label) > right {
			at = xy{from.x, at.y + lineHeight}
		}
		k.draw(xy{at.x + 8, at.y - 4})
		at.y = c.wrapped("", xy{at.x + symbol, at.y}, k.label, right-from.x-symbol)
		at.x += symbol + textWidth(k.label) + gap
	}
	return at.y
}
