package host

import (
	"io"
	"slices"

	"github.com/gradsweep/gradsweep/internal/report"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Result is what a sweep found. Its JSON is what the command prints.
type Result struct {
	Runs    []Run     `json:"runs"`
	Summary []Summary `json:"summary"`
	Seconds Seconds   `json:"seconds"`
	// Reused counts the runs that were finished already.
	Reused int `json:"reused"`
	// Partial says that training is still owed.
	Partial bool `json:"partial"`
	// Page is the path of report.html, if one was written.
	Page string `json:"report,omitempty"`

	studies []*study.Study
}

// Seconds is wall time.
type Seconds struct {
	Total float64 `json:"total"`
	// Train is for training and scoring, without loading, kernel builds or reports.
	Train float64 `json:"train"`
}

func newResult(studies []*study.Study) *Result {
	r := &Result{Runs: []Run{}, Summary: []Summary{}, studies: studies}
	for _, s := range studies {
		r.Runs, r.Summary = append(r.Runs, published[Run](s.Runs)...), append(r.Summary, published[Summary](s.Summary)...)
		r.Partial = r.Partial || s.Partial()
	}
	return r
}

// WriteText writes the tables that end a sweep on the terminal, and the answer in a sentence.
// The wording is for people, and may change.
func (r *Result) WriteText(w io.Writer) error { return report.Text(w, r.studies) }

func devicesOf(runs []Run) (devices []string) {
	for _, run := range runs {
		if run.Device != "" && !slices.Contains(devices, run.Device) {
			devices = append(devices, run.Device)
		}
	}
	return devices
}
