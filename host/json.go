package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print one JSON document, and nothing else, on standard output", DisableDefaultText: true}
}

// printJSON prints a command's result. A regression's names are changed here and not by MarshalJSON
// methods in host, since Go would promote those to users' structs that embed its types.
func printJSON(result any) error {
	switch r := result.(type) {
	case *host.Result:
		return printDocument(r, isRegression(r), nil)
	case *host.Training:
		return printDocument(struct {
			host.Result
			Evaluation any `json:"evaluation"`
		}{r.Result, evaluationFields(r.Evaluation)}, isRegression(&r.Result), r.Evaluation)
	case *host.Evaluation:
		return printDocument(map[string]any{"evaluation": evaluationFields(r)}, false, r)
	case *host.Fitting:
		return printDocument(struct {
			*host.Fitting
			Estimate any `json:"estimate"`
			Test     any `json:"test"`
		}{r, qualityFields(r.Estimate), qualityFields(r.Test)}, false, nil)
	}
	return printDocument(result, false, nil)
}

// isRegression looks at one setting, since a sweep never mixes regressions with classes.
func isRegression(r *host.Result) bool {
	return len(r.Summary) > 0 && mlp.Setting(r.Summary[0].Setting).Regression()
}

// evaluationFields leaves the figures of classes out of a regression's evaluation.
func evaluationFields(e *host.Evaluation) any {
	if e == nil || len(e.Classes) > 0 {
		return e
	}
	return map[string]any{"part": e.Part, "rows": e.Rows, "rmse": e.RMSE, "mae": e.MAE, "r2": e.R2}
}

func qualityFields(q *host.Quality) any {
	if q == nil {
		return nil
	}
	return map[string]any{"model": evaluationFields(q.Model), "constant": evaluationFields(q.Constant)}
}

// printDocument takes the evaluation, if any, that is the document's field "evaluation".
func printDocument(document any, scoresAreR2 bool, e *host.Evaluation) error {
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	if scoresAreR2 { // a quote within a value is escaped, so only names can match
		text = bytes.ReplaceAll(text, []byte(`_accuracy":`), []byte(`_r2":`))
	}
	out := bufio.NewWriter(os.Stdout) // it keeps its first error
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
func writeConfusion(out *bufio.Writer, e *host.Evaluation) {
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
