package report

import (
	"context"
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// curveColumn is a column of the files in Wilson and Martinez's format, which have a row for each epoch.
type curveColumn struct {
	heading  string
	rows     int
	decimals int
	accuracy func(epoch int) float64
}

// writeAppendix writes a family's raw file and its file of averages.
func (f *Folder) writeAppendix(ctx context.Context, stem string, d store.Dataset, family *study.Family) error {
	var means, trials []curveColumn
	for _, part := range []study.Part{study.Holdout, study.Test} {
		for _, g := range family.Groups {
			full := g.FullScore(part)
			if full == 0 {
				continue
			}
			mean := g.Mean(part)
			means = append(means, curveColumn{curveName(g.Setting, d.Parts, "", part), len(mean), 4,
				func(epoch int) float64 { return mean[epoch] }})
			for _, run := range g.Runs {
				scores, _ := part.Scores(run)
				rescale := g.Rescale(run, part)
				trials = append(trials, curveColumn{curveName(g.Setting, d.Parts, strconv.Itoa(run.Trial), part), len(scores), 2,
					func(epoch int) float64 { return float64(scores[epoch]) * rescale / full }})
			}
		}
	}
	err := f.write(ctx, stem+"-average.csv", func(w io.Writer) error { return writeCurves(w, d.Name, means) })
	if err != nil {
		return err
	}
	return f.write(ctx, stem+"-raw.csv", func(w io.Writer) error { return writeCurves(w, d.Name, append(means, trials...)) })
}

// curveName names a curve, as in "c-1", "b0-01t" or "m32_11-2p5". A mean has no trial.
func curveName(s mlp.Setting, parts mlp.Parts, trial string, part study.Part) string {
	method := "m" + strconv.Itoa(s.Batch)
	switch {
	case s.Batch == 1:
		method = "c"
	case s.Batch >= parts.Train:
		method = "b"
	case trial != "":
		method += "_"
	}
	name := method + trial + "-" + rateDigits(s.Rate)
	if part == study.Test {
		name += "t"
	}
	return name
}

// rateDigits drops the "0." of a rate under 1. A larger rate keeps its point as a p, since "1" is taken by 0.1.
func rateDigits(rate float64) string {
	whole, fraction, found := strings.Cut(strconv.FormatFloat(rate, 'f', -1, 64), ".")
	if !found {
		fraction = "0"
	}
	if whole == "0" {
		return fraction
	}
	return whole + "p" + fraction
}

func writeCurves(w io.Writer, name string, columns []curveColumn) error {
	header, rows := []string{csvText(name), "Itr"}, 0
	for _, c := range columns {
		header, rows = append(header, c.heading), max(rows, c.rows)
	}
	if err := csv.NewWriter(w).WriteAll([][]string{header}); err != nil {
		return err
	}
	var line []byte
	for epoch := range rows {
		line = strconv.AppendInt(append(line[:0], ','), int64(epoch), 10)
		if epoch == 0 {
			line = append(line, ".1"...) // the format's way to put the untrained network on a log axis
		}
		for _, c := range columns {
			line = append(line, ',')
			if epoch < c.rows {
				line = appendPercent(line, c.accuracy(epoch), c.decimals)
			}
		}
		line = append(line, '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// appendPercent formats in integers, because the full study has twenty million cells.
func appendPercent(line []byte, accuracy float64, decimals int) []byte {
	unit := int64(math.Pow10(decimals))
	scaled := int64(math.Round(accuracy * float64(100*unit)))
	line = strconv.AppendInt(line, scaled/unit, 10)
	point := len(line)
	line = strconv.AppendInt(line, unit+scaled%unit, 10) // the leading 1 pads with zeros, and is then replaced by the point
	line[point] = '.'
	return line
}
