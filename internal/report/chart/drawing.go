package chart

import (
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"regexp"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
)

var (
	//go:embed palette.css
	palette string
	//go:embed chart.css
	rules string
)

// Style is the CSS for a page with charts. It defines the variables --paper, --ink, --muted and --rule.
func Style() string { return palette + rules }

// Drawing is a finished chart.
type Drawing struct {
	size                  xy
	description, elements string
}

// Inline is the chart for a page that has Style. One too wide for its place scrolls instead of becoming too small to read.
func (d Drawing) Inline() template.HTML {
	return template.HTML(d.svg(fmt.Sprintf(`style="min-width:%.0fpx"`, 0.78*d.size.x), ""))
}

// File is the chart as a document that needs nothing else, in the light colours.
func (d Drawing) File() string {
	const pixelsPerUnit = 1.4
	attributes := fmt.Sprintf(`xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" font-family="system-ui, sans-serif"`,
		pixelsPerUnit*d.size.x, pixelsPerUnit*d.size.y)
	return d.svg(attributes, withLightColours("<style>"+rules+`</style><rect width="100%" height="100%" fill="var(--paper)"/>`)) + "\n"
}

func (d Drawing) svg(attributes, first string) string {
	return fmt.Sprintf(`<svg viewBox="0 0 %s %s" %s role="img" aria-label="%s">%s%s</svg>`,
		number(d.size.x), number(d.size.y), attributes, escaped(d.description), first, d.elements)
}

func escaped(text string) string { return html.EscapeString(english.Printable(text)) }

var variable = regexp.MustCompile(`(--\w+): (#\w+)`)

// withLightColours spells out the variables, which editors and converters of SVG do not know.
func withLightColours(text string) string {
	light, _, _ := strings.Cut(palette, "@media")
	for _, defined := range variable.FindAllStringSubmatch(light, -1) {
		text = strings.ReplaceAll(text, "var("+defined[1]+")", defined[2])
	}
	return text
}
