package host

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strconv"

	"github.com/gradsweep/gradsweep/internal/study"
)

// WriteJSON writes what a function of this package returned, as the command's --json does. It differs from package
// encoding/json in that a regression's scores are named _r2, and its evaluations leave out the figures of classes.
func WriteJSON(w io.Writer, result any) error {
	switch r := result.(type) {
	case *Result:
		return writeDocument(w, r.document(), nil)
	case *Training:
		return writeDocument(w, struct {
			resultDocument
			Evaluation any `json:"evaluation"`
		}{r.document(), evaluationFields(r.Evaluation)}, r.Evaluation)
	case *Evaluation:
		return writeDocument(w, map[string]any{"evaluation": evaluationFields(r)}, r)
	case *Fitting:
		return writeDocument(w, struct {
			*Fitting
			Estimate any `json:"estimate"`
			Test     any `json:"test"`
		}{r, qualityFields(r.Estimate), qualityFields(r.Test)}, nil)
	}
	return writeDocument(w, result, nil)
}

// resultDocument is a Result whose rows name their scores after the metric.
type resultDocument struct {
	Answers []any `json:"answers,omitempty"`
	Runs    any   `json:"runs"`
	Summary any   `json:"summary"`
	*Result
}

func (r *Result) document() resultDocument {
	m := study.MetricOf(r.found.Studies)
	var answers []any
	for _, a := range r.Answers {
		var advice any
		if a.Advice != nil {
			advice = study.ForJSON([]Advice{*a.Advice}, m)[0]
		}
		answers = append(answers, struct {
			Answer
			Advice any `json:"advice"`
		}{a, advice})
	}
	return resultDocument{answers, study.ForJSON(r.Runs, m), study.ForJSON(r.Summary, m), r}
}

// evaluationFields leaves the figures of classes out of a regression's evaluation. It leaves the confusion matrix to writeDocument.
func evaluationFields(e *Evaluation) any {
	if e == nil {
		return nil
	}
	if len(e.Classes) == 0 {
		return map[string]any{"part": e.Part, "rows": e.Rows, "rmse": e.RMSE, "mae": e.MAE, "r2": e.R2}
	}
	fields := *e
	fields.Confusion = nil
	return &fields
}

func qualityFields(q *Quality) any {
	if q == nil {
		return nil
	}
	return map[string]any{"model": evaluationFields(q.Model), "constant": evaluationFields(q.Constant)}
}

// writeDocument takes the evaluation, if any, that is the document's field "evaluation".
func writeDocument(w io.Writer, document any, e *Evaluation) error {
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps its first error
	// No text in JSON holds a line break, so this can only be the field.
	const field = "\n    \"confusion\": "
	if before, after, found := bytes.Cut(text, []byte(field+"null")); found && e != nil {
		out.Write(before)
		out.WriteString(field)
		writeConfusion(out, e)
		text = after
	}
	out.Write(text)
	out.WriteString("\n")
	return out.Flush()
}

// writeConfusion writes a row to a line. The matrix may have a hundred million cells, so it is never held whole.
func writeConfusion(out *bufio.Writer, e *Evaluation) {
	out.WriteString("[")
	var row []int
	var line []byte
	for class := range e.Classes {
		row, line = e.ConfusionRow(row[:0], class), append(line[:0], "\n      ["...)
		for _, count := range row {
			line = append(strconv.AppendInt(line, int64(count), 10), ',')
		}
		if line[len(line)-1] = ']'; class+1 < len(e.Classes) {
			line = append(line, ',')
		}
		out.Write(line)
	}
	out.WriteString("\n    ]")
}
