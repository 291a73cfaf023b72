package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/destination"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/predictor"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/source"
)

// Evaluation says how well a model predicted some rows. [api.Evaluation] has its fields.
type Evaluation = api.Evaluation

// Predict returns the class of each row of x, and a row of scores in the order
// of [Model.Classes]. x has the columns that [FromMatrix] was given; for a
// model of a file, its inputs, with a 0 or 1 for each category, and a date as docs/data.md encodes it. NaN is a missing value.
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
	all, origins := m.newPredictions(), make([]float64, columns)
	for _, a := range m.file.Schema.Attributes() {
		if a.Part == "" || a.Part == schema.Elapsed {
			origins[a.First] = m.file.Schema.Columns[a.Column].Origin
		}
	}
	rowOf := func(i int) []float32 {
		raw := make([]float32, columns)
		for j := range raw {
			raw[j] = float32(x.At(i, j) - origins[j])
		}
		return raw
	}
	for i, made := range predictor.All(predictor.New(m.file), rows, rowOf) {
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		if !made.Finite {
			return nil, nil, predictor.Overflow(fmt.Sprint("row index ", i), 0)
		}
		all.add(made)
	}
	return all.labels, mat.NewDense(rows, m.file.Schema.Outputs(), all.scores), nil
}

// PredictColumns is like [Model.Predict], for typed columns. They are matched to the training columns as a file's are, by name
// or else by position. notice, unless it is nil, is told what was assumed, such as categories that training never saw.
func (m *Model) PredictColumns(ctx context.Context, columns []TypedColumn, notice func(string)) (labels []string, scores *mat.Dense, err error) {
	if m.empty() {
		return nil, nil, errEmptyModel
	}
	reader, err := dataset.NewReader(ctx, source.FromColumns("", columns), m.file.ReadingSchema(), nil, ReadOptions{})
	if err != nil {
		return nil, nil, err
	}
	all := m.newPredictions()
	_, notices, err := predictor.Rows(m.file, reader, func(p predictor.Prediction, _ []string) error {
		all.add(p)
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	tell(notice, notices...)
	if len(all.scores) == 0 {
		return nil, nil, badInput("the columns have no rows: give one or more")
	}
	outputs := m.file.Schema.Outputs()
	return all.labels, mat.NewDense(len(all.scores)/outputs, outputs, all.scores), nil
}

// predictions collects labels and scores, a row after another.
type predictions struct {
	classes, labels []string
	scores          []float64
	origin          float64 // of the target
}

func (m *Model) newPredictions() predictions {
	return predictions{classes: m.Classes(), origin: m.file.Schema.OutputOrigin()}
}

func (all *predictions) add(p predictor.Prediction) {
	if len(all.classes) > 0 {
		all.labels = append(all.labels, all.classes[p.Class])
	}
	for _, score := range p.Outputs {
		all.scores = append(all.scores, all.origin+float64(score))
	}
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
}

// PredictFile reads a source as [Load] would, a row at a time, and writes CSV:
// a header, then for each row its "prediction". After an error, w has the rows before it.
//
// The evaluation is of the rows that came with a class or a target, and nil if none did.
func (m *Model) PredictFile(ctx context.Context, name string, w io.Writer, options PredictOptions) (*Evaluation, error) {
	if m.empty() {
		return nil, errEmptyModel
	}
	src, err := source.Open(name, options.Reading.Stdin)
	if err != nil {
		return nil, err
	}
	defer src.Close()
	reader, err := dataset.NewReader(ctx, src, m.file.ReadingSchema(), options.Keep, options.Reading)
	if err != nil {
		return nil, err
	}
	evaluation, notices, err := predictor.WriteCSV(w, m.file, reader, options.Scores)
	tell(options.Notice, notices...)
	return evaluation, err
}

// tell gives lines to a caller's callback, which may be nil.
func tell(notice func(string), lines ...string) {
	for _, line := range lines {
		if notice != nil {
			notice(line)
		}
	}
}

// SavePredictions is like [Model.PredictFile], but writes to a path. It replaces only an empty file or
// earlier predictions, and never its input. After a failure, whatever was at the path is still there.
func (m *Model) SavePredictions(ctx context.Context, name, path string, options PredictOptions) (evaluation *Evaluation, err error) {
	writing := destination.Predictions.Write(path, func(w io.Writer) error {
		evaluation, err = m.PredictFile(ctx, name, w, options)
		err = cmp.Or(context.Cause(ctx), err)
		return err
	}, name)
	if err != nil && (ctx.Err() != nil || errors.Is(err, ErrBadInput)) { // not a failure to write
		return nil, err
	}
	return evaluation, writing
}
