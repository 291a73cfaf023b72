package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// Tidy writes one CSV table with a row for each run and epoch. It asks for one data set's runs at a time.
func Tidy(w io.Writer, studies []*study.Study, runsOf func(dataset string) ([]*store.Run, error)) error {
	out, m := bufio.NewWriter(w), study.MetricOf(studies) // the writer keeps its first error
	header, results := runColumns("", &store.Run{}), slices.Concat(mapped(studies, func(s *study.Study) []*study.Result { return s.Results })...)
	inUse := columnsInUse(header, len(results), func(i int) []study.Column { return study.Columns(mlp.Setting(results[i].Setting)) })
	out.Write(lineStart(names(inUse(header))))
	fmt.Fprintf(out, "epoch,presentations,updates,operations,train_%s,holdout_%[1]s,test_%[1]s,train_loss,holdout_loss,test_loss\n", m.Key())
	for _, s := range studies {
		runs, err := runsOf(s.Dataset.Name)
		if err != nil {
			return err
		}
		scorer := study.NewScorer(runs, s.Dataset.Parts)
		for _, run := range runs {
			start := lineStart(csvCells(inUse(runColumns(s.Dataset.Name, run)), m))
			if err := writeEpochs(out, start, run.State.Ledger, scorer.Curves(run), m, cmp.Or(run.Parts, s.Dataset.Parts).Train); err != nil {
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
func lineStart(cells []string) []byte {
	var line bytes.Buffer
	_ = csv.NewWriter(&line).WriteAll([][]string{append(cells, "")}) // a buffer takes all
	return bytes.TrimSuffix(line.Bytes(), []byte("\n"))
}

// writeEpochs begins each row with line.
func writeEpochs(w io.Writer, line []byte, ledger mlp.Ledger, c api.Curves, m metric.Metric, trainRows int) error {
	start := len(line)
	var work mlp.Counts
	epoch := 0
	for _, stretch := range ledger {
		for range stretch.Epochs {
			work.Add(stretch.Each, 1)
			if line = strconv.AppendInt(line[:start], int64(epoch), 10); c.Updates != nil { // the point may lie within an epoch
				line = strconv.AppendFloat(line[:start], study.Significant(float64(work.Presentations)/float64(trainRows), 7), 'f', -1, 64)
			}
			for _, count := range []int64{work.Presentations, work.Updates, work.Operations} {
				line = strconv.AppendInt(append(line, ','), count, 10)
			}
			for _, score := range [][]float64{c.TrainAccuracy, c.HoldoutAccuracy, c.TestAccuracy} {
				if line = append(line, ','); hasValueAt(score, epoch) {
					line = strconv.AppendFloat(line, m.Shown(score[epoch]), 'f', 4, 64)
				}
			}
			for _, loss := range [][]float64{c.TrainLoss, c.HoldoutLoss, c.TestLoss} {
				if line = append(line, ','); hasValueAt(loss, epoch) {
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

func hasValueAt(curve []float64, epoch int) bool {
	return epoch < len(curve) && !math.IsNaN(curve[epoch])
}
