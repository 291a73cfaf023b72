package predictor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// Rows hands the prediction for each of a reader's rows to use, with the row's kept cells.
// The evaluation is of the rows that came with a class or a target, and nil if none did.
func Rows(m *modelfile.Model, r *dataset.Reader, use func(p Prediction, kept []string) error) (_ *api.Evaluation, notices []string, _ error) {
	e := NewEvaluator("labelled", m.Schema.ClassNames())
	blankRows, firstBlankLine := 0, 0 // a row that lacks every input may hold units or a remark
	err := eachPrediction(New(m), r, func(row dataset.Row, made Prediction) error {
		if !made.Finite {
			return Overflow(r.Name(), row.Line)
		}
		e.add(row, made)
		if !slices.ContainsFunc(row.Inputs, func(raw float32) bool { return raw == raw }) {
			blankRows, firstBlankLine = blankRows+1, cmp.Or(firstBlankLine, row.Line)
		}
		return use(made, row.Kept)
	})
	if err != nil {
		return nil, nil, err
	}
	notices = r.Notices()
	if blankRows > 0 {
		notices = append(notices, fmt.Sprintf("rows that lack every input get the prediction for the training means (%s, the first on line %d)",
			english.Count(blankRows, "row"), firstBlankLine))
	}
	return withMatrix(e.Evaluation()), notices, nil
}

// Overflow is the error for a row whose prediction is not finite.
func Overflow(file string, line int) error {
	return &api.InputError{File: file, Line: line,
		Cause: "the row is so far beyond the training rows that the network overflows float32", Remedy: "mend its largest values, or mark them as missing"}
}
