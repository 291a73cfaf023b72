package predictor

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/spreadsheet"
)

// WriteCSV is like [Rows], and writes a header and then each prediction. After an error, w has the rows before it.
func WriteCSV(w io.Writer, m *modelfile.Model, r *dataset.Reader, withScores bool) (_ *api.Evaluation, notices []string, _ error) {
	out := newCSVWriter(w, m.Schema.ClassNames(), r.KeptNames, withScores)
	out.origin = m.Schema.OutputOrigin()
	evaluation, notices, err := Rows(m, r, out.write)
	out.csv.Flush()
	if err = cmp.Or(err, out.csv.Error()); err != nil {
		return nil, nil, err
	}
	return evaluation, notices, nil
}

// csvWriter writes the rows of predict's CSV.
type csvWriter struct {
	csv        *csv.Writer
	labels     []string
	withScores bool
	origin     float64 // of the target
	cells      []string
}

func newCSVWriter(w io.Writer, classes, kept []string, withScores bool) *csvWriter {
	p, header := &csvWriter{csv: csv.NewWriter(w), withScores: withScores && len(classes) > 0}, []string{"prediction"}
	for _, name := range kept {
		header = append(header, spreadsheet.Text(name))
	}
	for _, class := range classes {
		p.labels = append(p.labels, spreadsheet.Text(class))
		if withScores {
			header = append(header, "score_"+class)
		}
	}
	_ = p.csv.Write(header) // the writer keeps its error
	return p
}

func (p *csvWriter) write(made Prediction, kept []string) error {
	spell := func(output float32) string { return strconv.FormatFloat(float64(output), 'g', -1, 32) }
	if p.origin != 0 {
		p.cells = append(p.cells[:0], strconv.FormatFloat(p.origin+float64(made.Outputs[0]), 'g', -1, 64))
	} else if p.labels == nil {
		p.cells = append(p.cells[:0], spell(made.Outputs[0]))
	} else {
		p.cells = append(p.cells[:0], p.labels[made.Class])
	}
	for _, cell := range kept {
		p.cells = append(p.cells, spreadsheet.Text(cell))
	}
	if p.withScores {
		for _, score := range made.Outputs {
			p.cells = append(p.cells, spell(score))
		}
	}
	return p.csv.Write(p.cells)
}
