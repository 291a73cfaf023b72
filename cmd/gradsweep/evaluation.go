package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/gradsweep/gradsweep/host"
)

const (
	// mostClassesInMatrix is about what a wide terminal holds.
	mostClassesInMatrix = 40
	longestClassHeading = 20
)

func perCent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// figure is one named value of an evaluation.
type figure struct{ name, value string }

func figuresOf(e *host.Evaluation) (all []figure) {
	if len(e.Classes) > 0 {
		all = []figure{{"accuracy", perCent(e.Accuracy)}, {"balanced accuracy", perCent(e.BalancedAccuracy)}}
	}
	add := func(name, format string, value *float64) {
		if value != nil {
			all = append(all, figure{name, strings.Replace(fmt.Sprintf(format, *value), "-0.0000", "0.0000", 1)})
		}
	}
	add("log loss", "%.4f", e.LogLoss)
	add("AUC", "%.4f", e.AUC)
	add("RMSE", "%.6g", e.RMSE)
	add("mean absolute error", "%.6g", e.MAE)
	add("R²", "%.4f", e.R2)
	return all
}

func writeEvaluation(p *page, e *host.Evaluation) {
	line := e.Part + " rows: " + grouped(e.Rows)
	for _, f := range figuresOf(e) {
		line += "; " + f.name + " " + f.value
	}
	p.line("%s", line)
	if len(e.Classes) == 0 {
		return
	}
	if e.UnseenRows > 0 {
		p.line("rows of classes that the model lacks, counted as wrong: %s", grouped(e.UnseenRows))
	}
	if len(e.Classes) > mostClassesInMatrix {
		p.line("the confusion matrix of %d classes is too wide to show: --json gives it", len(e.Classes))
		return
	}
	p.line("\nconfusion matrix, with a row for each true class and a column for each prediction:")
	rows := [][]string{{""}}
	for i, class := range e.Classes {
		rows[0] = append(rows[0], runewidth.Truncate(class, longestClassHeading, "…"))
		row := []string{class}
		for _, count := range e.ConfusionRow(nil, i) {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, row)
	}
	p.table(rows)
}
