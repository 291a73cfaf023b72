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
	letterWidth = 6.3 // the mean in DejaVu Sans, the widest font that a reader is likely to have
	lineHeight  = 15
	colours     = 8
)

// Grey is the palette's last colour.
const Grey = colours - 1

var letters = &runewidth.Condition{}

func textWidth(text string) float64 { return letterWidth * float64(letters.StringWidth(text)) }

// wrap breaks a label after its commas or, failing that, its words or letters. It leaves nothing out.
func wrap(label string, width float64) []string {
	pieces := []string{label}
	for _, separator := range []string{", ", " ", ""} {
		var smaller []string
		for _, piece := range pieces {
			if textWidth(piece) > width {
				smaller = append(smaller, strings.SplitAfter(piece, separator)...)
			} else {
				smaller = append(smaller, piece)
			}
		}
		pieces = smaller
	}
	lines := []string{""}
	for _, piece := range pieces {
		if textWidth(lines[len(lines)-1]+piece) > width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += piece
	}
	return lines
}

// Ordered is the colour of one of several things in order. The colours follow the spectrum, from violet.
func Ordered(index int) int {
	return [colours]int{4, 0, 2, 5, 1, 3, 6, Grey}[index%colours] + index/colours*colours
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
func (c *canvas) title(text string, width float64) float64 {
	const bolder = 1.2
	return c.wrapped("title", xy{textMargin, 14}, text, (width-2*textMargin)/bolder) + 10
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

func (c *canvas) circle(class string, at xy, radius float64) {
	fmt.Fprintf(c, `<circle class="%s" cx="%s" cy="%s" r="%s"/>`, class, number(at.x), number(at.y), number(radius))
}

func (c *canvas) rect(class string, at, size xy, opacity float64) {
	fmt.Fprintf(c, `<rect class="%s" x="%s" y="%s" width="%s" height="%s" fill-opacity="%.2f"/>`,
		class, number(at.x), number(at.y), number(size.x), number(size.y), opacity)
}

// hinted gives what draw makes a tooltip, if there is a hint.
func (c *canvas) hinted(hint string, draw func()) {
	if hint == "" {
		draw()
		return
	}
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

// legend sets each group of keys in lines of its own, under a baseline, and returns the last baseline.
func (c *canvas) legend(baseline, width float64, groups ...[]key) float64 {
	const symbol, gap = 18, 12
	for _, keys := range groups {
		x := width
		for _, k := range keys {
			if x+symbol+textWidth(k.label) > width-textMargin {
				x, baseline = textMargin, baseline+lineHeight
			}
			k.draw(xy{x + 7, baseline - 4})
			baseline = c.wrapped("", xy{x + symbol, baseline}, k.label, width-2*textMargin-symbol)
			x += symbol + textWidth(k.label) + gap
		}
	}
	return baseline
}
