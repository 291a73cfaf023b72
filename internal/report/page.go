package report

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

// page is what page.html shows.
type page struct {
	Title  string
	Style  template.CSS
	Metric metric.Metric
	// Critical, if it has any text, comes before the Answer.
	Critical critical
	Answer   answer
	Notices  []string
	Advice   *table // nil for a single data set
	Overview *overview
	Sections []section
	Protocol store.Protocol
	Sweeps   []store.Sweep
}

// overview is the part of the page that compares on-line with full batch.
type overview struct {
	Sentence    string // only where there is a single comparison
	Either, Own *table // Own is nil after a search
	// The chart of slow-downs comes in two widths, since its labels need all the room there is.
	Wide, Narrow *chart.Drawing
}

// section is one data set's part of the page.
type section struct {
	Anchor, Name, About string
	Fixed               string // what all its settings share
	Answer              answer
	Notices             []string
	Figures             []figure
	Settings            *table
	Searched            bool // the settings are then so many that they are folded away
	Tables              []*table
	Findings            []string // of the last table, if that compares algorithms
}

func newPage(p store.Protocol, sweeps []store.Sweep, studies []*study.Study) *page {
	pg := &page{
		Title:    plural(len(studies), "data set"),
		Style:    template.CSS(pageStyle + chart.Style()),
		Critical: criticalAnswer(slices.DeleteFunc(slices.Clone(studies), hasAnswers)),
		Metric:   study.MetricOf(studies),
		Answer:   overallAnswer(studies),
		Notices:  []string{partialNotice(studies)},
		Overview: newOverview(contrasts(studies)),
		Protocol: p,
		Sweeps:   sweeps,
	}
	for i, s := range studies {
		pg.Sections = append(pg.Sections, newSection(i, s))
	}
	if len(studies) == 1 {
		pg.Title, pg.Notices = studies[0].Dataset.Name, append(pg.Notices, pg.Sections[0].Notices...)
	} else if len(studies) > 1 && !slices.ContainsFunc(studies, hasAnswers) {
		pg.Advice = adviceTable(studies)
	}
	return pg
}

func newOverview(all []contrast) *overview {
	if len(all) == 0 {
		return nil
	}
	o := &overview{Either: overviewTable(all, either, true)}
	o.Either.Title = "Each method at its best rate, to the target"
	if !allSearched(all) {
		o.Own = overviewTable(all, own, true)
		o.Either.Title = "Safe is within half a point of the better method's peak"
		o.Own.Title = "Safe is within half a point of the method's own peak"
	}
	if len(all) == 1 {
		o.Sentence = contrastSentence(all[0])
	}
	if slices.ContainsFunc(all, func(c contrast) bool { return !math.IsNaN(c.Either.Times) }) {
		c := slowDownChart(all)
		o.Narrow = new(c.Draw(chart.Width))
		if all[0].study != all[len(all)-1].study {
			o.Wide = new(c.Draw(2.2 * chart.Width))
		}
	}
	return o
}

func newSection(index int, s *study.Study) section {
	if hasAnswers(s) {
		a := leadingAnswer(s)
		return section{
			Anchor: anchor(index), Name: s.Dataset.Name, About: describeData(s), Answer: a.advice(), Notices: answerCautions(s), Figures: scalingFigures(s),
			Tables: []*table{a.sizesTable(), answersTable(s)}, Findings: []string{a.network(), a.critical(), a.endings(), spending(s)},
		}
	}
	sec := section{
		Anchor: anchor(index), Name: s.Dataset.Name, About: describeData(s), Fixed: sharedSettings(s),
		Answer: answerFor(s), Notices: append(cautions(s), coarseNotice(s)), Figures: append(scalingFigures(s), figures(s)...),
	}
	sec.Tables, sec.Findings = comparisons(s, math.MaxInt)
	if len(s.Results) > 0 {
		sec.Settings, sec.Searched = pageSettings(s), s.Options.Searched
	}
	return sec
}

// sharedSettings lists the fields that all settings share and that are not zero. Labels leave these out.
func sharedSettings(s *study.Study) string {
	if len(s.Results) == 0 {
		return ""
	}
	labels := func(s api.Setting) []string { return mapped(study.Columns(mlp.Setting(s)), study.Column.Label) }
	zero := labels(api.Setting{})
	shared := filter(labels(s.Results[0].Setting), func(label string) bool { return !slices.Contains(zero, label) })
	for _, r := range s.Results {
		own := labels(r.Setting)
		shared = filter(shared, func(label string) bool { return slices.Contains(own, label) })
	}
	return strings.Join(shared, ", ")
}

func (p *page) write(w io.Writer) error {
	functions := template.FuncMap{"plain": english.Printable, "seconds": seconds}
	return template.Must(template.New("page").Funcs(functions).Parse(pageSource)).Execute(w, p)
}
