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
	// Answer opens the page, and Facts are the lines under it.
	Answer  answer
	Facts   []string
	Notices []string
	// Summaries compare several data sets, or several critical sizes.
	Summaries []*table
	Overview  *overview
	Sections  []section
	// HasLadders and HasGrids choose the notes on method.
	HasLadders, HasGrids bool
	Protocol             store.Protocol
	Sweeps               []store.Sweep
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
	Answer              answer
	Facts               []string
	Notices             []string
	Figures             []figure
	Settings            *table
	Tables              []*table
	Findings            []string // under the last table
}

// ManySettings reports whether their table is so long that it is folded away.
func (s section) ManySettings() bool { return len(s.Settings.Rows) > 20 }

// openFigures is how many of a data set's charts are not folded away, if the page has several data sets.
const openFigures = 2

// Open and Folded divide a section's charts.
func (s section) Open() []figure   { return s.Figures[:min(openFigures, len(s.Figures))] }
func (s section) Folded() []figure { return s.Figures[len(s.Open()):] }

func newPage(p store.Protocol, sweeps []store.Sweep, studies []*study.Study) *page {
	ladders, grids := filter(studies, hasAnswers), slices.DeleteFunc(slices.Clone(studies), hasAnswers)
	pg := &page{
		Title:      plural(len(studies), "data set"),
		Style:      template.CSS(pageStyle + chart.Style()),
		Metric:     study.MetricOf(studies),
		Answer:     overallAnswer(studies),
		Notices:    []string{partialNotice(studies)},
		Overview:   newOverview(contrasts(studies)),
		HasLadders: len(ladders) > 0, HasGrids: len(grids) > 0,
		Protocol: p,
		Sweeps:   sweeps,
	}
	for i, s := range studies {
		pg.Sections = append(pg.Sections, newSection(i, s))
	}
	switch {
	case len(studies) == 1:
		only := pg.Sections[0]
		pg.Title, pg.Facts, pg.Notices = only.Name, only.Facts, append(pg.Notices, only.Notices...)
	case pg.HasLadders:
		pg.Summaries = []*table{answersTable(answered.leads, studies...)}
		pg.Summaries[0].Caption = "Of several families or targets, a row has the one whose advice scores best on the hold-out rows."
	case pg.HasGrids:
		pg.Summaries = []*table{adviceTable(studies)}
	}
	if critical, list := criticalAnswer(grids); critical.Advice != "" && !pg.HasLadders {
		pg.Answer, pg.Facts = critical, slices.Insert(pg.Facts, 0, pg.Answer.String())
		if list != nil {
			pg.Summaries = slices.Insert(pg.Summaries, 0, list)
		}
	}
	return pg
}

func newOverview(all []contrast) *overview {
	if len(all) == 0 {
		return nil
	}
	o := &overview{Either: overviewTable(all, true)}
	o.Either.Title = "Each method at its best rate, to the target"
	if !allSearched(all) {
		o.Own = overviewTable(againstOwnPeaks(all), true)
		o.Either.Title = "Safe is within half a point of the better method's peak"
		o.Own.Title = "Safe is within half a point of the method's own peak"
	}
	if len(all) == 1 {
		o.Sentence = contrastSentence(all[0])
	}
	if slices.ContainsFunc(all, func(c contrast) bool { return !math.IsNaN(c.slowDown.Times) }) {
		o.Narrow = new(slowDownChart(all, chart.Width))
		if all[0].study != all[len(all)-1].study {
			o.Wide = new(slowDownChart(all, 2*chart.Width))
		}
	}
	return o
}

func newSection(index int, s *study.Study) section {
	sec := section{Anchor: anchor(index), Name: s.Dataset.Name, About: describeData(s), Answer: answerFor(s), Figures: figures(s)}
	if hasAnswers(s) {
		a := leadingAnswer(s)
		if a.Target != nil {
			sec.Facts = []string{english.Join(" ", "Target: "+a.fit().goal()+".", a.critical())}
		}
		sec.Facts, sec.Notices, sec.Findings = append(sec.Facts, a.network()), answerCautions(s), []string{a.endings(), spending(s)}
		if len(s.Answers) > 1 {
			sec.Tables = append(sec.Tables, answersTable(func(answered) bool { return true }, s))
			sec.Tables[0].Title = "Every answer, with the advised one in bold"
		}
		if sizes := a.sizesTable(); len(sizes.Rows) > 0 {
			sizes.Title = english.Join(": ", strings.TrimSuffix(sizes.Title, ":"), a.Label)
			sec.Tables = append(sec.Tables, sizes)
		}
		return sec
	}
	if shared := sharedSettings(s); shared != "" {
		sec.Facts = []string{"Throughout: " + shared + "."}
	}
	sec.Notices = append(cautions(s), coarseNotice(s))
	sec.Tables, sec.Findings = comparisons(s, math.MaxInt)
	if len(s.Results) > 0 {
		sec.Settings = pageSettings(s)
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
	functions := template.FuncMap{"plain": english.Printable, "seconds": seconds, "mostWaste": func() float64 { return study.MostWaste }}
	return template.Must(template.New("page").Funcs(functions).Parse(pageSource)).Execute(w, p)
}
