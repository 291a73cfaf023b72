package main

import (
	"fmt"
	"strconv"

	"github.com/mattn/go-runewidth"

	"github.com/gradsweep/gradsweep/host"
)

const (
	// mostClassesInMatrix is about what a wide terminal holds.
	mostClassesInMatrix = 40
	longestClassHeading = 20
)

func perCent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func writeEvaluation(p *page, e *host.Evaluation) {
	p.line("%s rows: %s; accuracy %s; balanced accuracy %s", e.Part, grouped(e.Rows), perCent(e.Accuracy), perCent(e.BalancedAccuracy))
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
		for _, count := range e.Confusion[i] {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, row)
	}
	p.table(rows)
}
