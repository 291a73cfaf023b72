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
	header, origin := appendAsText([]string{"prediction"}, r.KeptNames), m.Schema.OutputOrigin()
	var scored []string // the classes whose scores are written
	if withScores {
		scored = m.Schema.ClassNames()
	}
	for _, class := range scored {
		header = append(header, "score_"+class)
	}
	out := csv.NewWriter(w)
	_ = out.Write(header) // the writer keeps its error

	labels := appendAsText(nil, m.Schema.ClassNames())
	var cells []string
	evaluation, notices, err := Rows(m, r, func(made Prediction, kept []string) error {
		switch {
		case labels != nil:
			cells = append(cells[:0], labels[made.Class])
		case origin != 0:
			cells = append(cells[:0], strconv.FormatFloat(origin+float64(made.Outputs[0]), 'g', -1, 64))
		default:
			cells = append(cells[:0], spell(made.Outputs[0]))
		}
		cells = appendAsText(cells, kept)
		for class := range scored {
			cells = append(cells, spell(made.Outputs[class]))
		}
		return out.Write(cells)
	})
	out.Flush()
	if err = cmp.Or(err, out.Error()); err != nil {
		return nil, nil, err
	}
	return evaluation, notices, nil
}

// appendAsText appends a user's texts, so that no spreadsheet takes one for a formula.
func appendAsText(cells, texts []string) []string {
	for _, text := range texts {
		cells = append(cells, spreadsheet.Text(text))
	}
	return cells
}

func spell(output float32) string { return strconv.FormatFloat(float64(output), 'g', -1, 32) }
