package host

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/predictor"
	"github.com/gradsweep/gradsweep/internal/spreadsheet"
)

const (
	overflowCause  = "the row is so far beyond the training rows that the network overflows float32"
	overflowRemedy = "mend its largest values, or mark them as missing"
)

// Predict returns the class of each row of x, and a row of scores in the order
// of [Model.Classes]. x has the columns that [FromMatrix] was given; for a
// model of a file, its inputs, with a 0 or 1 for each category. NaN is a missing value.
//
// Scores are probabilities under the loss "cross-entropy". Under "squared" each is from 0 to 1 by itself.
// A regression has no labels, and its one column of scores is the predicted values.
func (m *Model) Predict(ctx context.Context, x mat.Matrix) (labels []string, scores *mat.Dense, err error) {
	if m.empty() {
		return nil, nil, errEmptyModel
	}
	var rows, columns int
	if x != nil {
		rows, columns = x.Dims()
	}
	if inputs := m.file.Schema.Inputs(); rows < 1 || columns != inputs {
		return nil, nil, badInput("the matrix is %d by %d: give one or more rows of the model's %s", rows, columns, english.Count(inputs, "input"))
	}
	p, classes := predictor.New(m.file), m.Classes()
	raw, scores := make([]float32, columns), mat.NewDense(rows, m.file.Schema.Outputs(), nil)
	for i := range rows {
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		for j := range raw {
			raw[j] = float32(x.At(i, j))
		}
		made := p.Predict(raw)
		if !made.Finite {
			return nil, nil, badInput("row index %d: %s; %s", i, overflowCause, overflowRemedy)
		}
		if len(classes) > 0 {
			labels = append(labels, classes[made.Class])
		}
		for j, score := range made.Outputs {
			scores.Set(i, j, float64(score))
		}
	}
	return labels, scores, nil
}

// PredictOptions are the choices of [Model.PredictFile].
type PredictOptions struct {
	// Reading is for this file alone: it need not be saved as the training file
	// was. The model fixes the columns' types, so Ignore, Nominal and Numeric are not used.
	Reading ReadOptions
	// Scores adds a column score_CLASS for each class. A regression has none.
	Scores bool
	// Keep names columns of the file to copy, after the prediction and before the scores.
	Keep []string
	// Notice, if set, is told what was passed over or assumed, such as categories that training never saw.
	Notice func(string)
	// SparseConfusion is as in [TrainOptions].
	SparseConfusion bool
}

// PredictFile reads a source as [Load] would, a row at a time, and writes CSV:
// a header, then for each row its "prediction". After an error, w has the rows before it.
//
// The evaluation is of the rows that came with a class or a target, and nil if none did.
func (m *Model) PredictFile(ctx context.Context, source string, w io.Writer, options PredictOptions) (*Evaluation, error) {
	if m.empty() {
		return nil, errEmptyModel
	}
	reader, err := dataset.OpenContext(ctx, source, m.file.Schema, options.Keep, dataset.Options(options.Reading))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	out := newPredictionWriter(w, m.Classes(), reader.KeptNames, options.Scores)
	var blanks blankRows
	e, err := m.predictRows(source, reader, out, &blanks)
	out.csv.Flush()
	if err = cmp.Or(err, out.csv.Error()); err != nil {
		return nil, err
	}
	if options.Notice != nil {
		for _, notice := range append(reader.Notices(), blanks.notices()...) {
			options.Notice(notice)
		}
	}
	return e.concluded(options.SparseConfusion), nil
}

func (m *Model) predictRows(source string, reader *dataset.Reader, out *predictionWriter, blanks *blankRows) (*Evaluation, error) {
	p, e := predictor.New(m.file), newEvaluation("labelled", m.Classes())
	for {
		row, err := reader.Next()
		if err == io.EOF {
			return e, nil
		} else if err != nil {
			return nil, err
		}
		made := p.Predict(row.Inputs)
		if !made.Finite {
			return nil, &dataset.Error{File: source, Line: row.Line, Cause: overflowCause, Remedy: overflowRemedy}
		}
		e.add(row.Class, row.Target, made)
		blanks.add(row)
		if err := out.write(made, row.Kept); err != nil {
			return nil, err
		}
	}
}

// blankRows counts the rows that lack every input. Such a row may hold units or a remark, and not an example.
type blankRows struct{ count, firstLine int }

func (b *blankRows) add(row dataset.Row) {
	if !slices.ContainsFunc(row.Inputs, func(raw float32) bool { return !math.IsNaN(float64(raw)) }) {
		b.count, b.firstLine = b.count+1, cmp.Or(b.firstLine, row.Line)
	}
}

func (b *blankRows) notices() []string {
	if b.count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("rows that lack every input get the prediction for the training means (%s, the first on line %d)", english.Count(b.count, "row"), b.firstLine)}
}

// predictionWriter writes the rows of predict's CSV.
type predictionWriter struct {
	csv        *csv.Writer
	labels     []string
	withScores bool
	cells      []string
}

func newPredictionWriter(w io.Writer, classes, kept []string, withScores bool) *predictionWriter {
	p, header := &predictionWriter{csv: csv.NewWriter(w), withScores: withScores && len(classes) > 0}, []string{"prediction"}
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

func (p *predictionWriter) write(made predictor.Prediction, kept []string) error {
	spell := func(output float32) string { return strconv.FormatFloat(float64(output), 'g', -1, 32) }
	if p.labels == nil {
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
