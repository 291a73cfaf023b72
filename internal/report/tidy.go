package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// epochHeadings follow those that name the run.
const epochHeadings = "epoch,presentations,updates,operations,train_accuracy,holdout_accuracy,test_accuracy,train_loss,holdout_loss,test_loss\n"

// Tidy writes one CSV table with a row for each run and epoch. It asks for one data set's runs at a time.
func Tidy(w io.Writer, studies []*study.Study, runsOf func(dataset string) ([]*store.Run, error)) error {
	out := bufio.NewWriter(w)
	out.Write(lineStart(runColumns("", &store.Run{}), func(c study.Column) string { return c.Name })) // the writer keeps its first error
	if regressions(studies) {
		out.WriteString(namesOfR2.Replace(epochHeadings))
	} else {
		out.WriteString(epochHeadings)
	}
	for _, s := range studies {
		runs, err := runsOf(s.Dataset.Name)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if err := writeEpochs(out, s.Dataset, run); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

func runColumns(dataset string, run *store.Run) []study.Column {
	return slices.Concat([]study.Column{column("dataset", dataset)}, study.Columns(run.Setting),
		[]study.Column{column("trial", run.Trial), column("exact", !run.State.Inexact)})
}

// lineStart encodes some cells, with a comma after the last.
func lineStart(columns []study.Column, cell func(study.Column) string) []byte {
	var cells []string
	for _, c := range columns {
		cells = append(cells, cell(c))
	}
	var line bytes.Buffer
	_ = csv.NewWriter(&line).WriteAll([][]string{append(cells, "")}) // a buffer takes all
	return bytes.TrimSuffix(line.Bytes(), []byte("\n"))
}

func writeEpochs(w io.Writer, d store.Dataset, run *store.Run) error {
	line, c := lineStart(runColumns(d.Name, run), csvCell), study.CurvesOf(run, d.Parts)
	start := len(line)
	var work mlp.Counts
	epoch := 0
	for _, stretch := range run.State.Ledger {
		for range stretch.Epochs {
			work.Add(stretch.Each, 1)
			line = strconv.AppendInt(line[:start], int64(epoch), 10)
			for _, count := range []int64{work.Presentations, work.Updates, work.Operations} {
				line = strconv.AppendInt(append(line, ','), count, 10)
			}
			for _, accuracy := range [][]float64{c.TrainAccuracy, c.HoldoutAccuracy, c.TestAccuracy} {
				if line = append(line, ','); has(accuracy, epoch) {
					line = strconv.AppendFloat(line, 100*accuracy[epoch], 'f', 4, 64)
				}
			}
			for _, loss := range [][]float64{c.TrainLoss, c.HoldoutLoss, c.TestLoss} {
				if line = append(line, ','); has(loss, epoch) {
					line = strconv.AppendFloat(line, loss[epoch], 'g', 7, 64)
				}
			}
			line, epoch = append(line, '\n'), epoch+1
			if _, err := w.Write(line); err != nil {
				return err
			}
		}
	}
	return nil
}

func has(curve []float64, epoch int) bool { return epoch < len(curve) && !math.IsNaN(curve[epoch]) }
