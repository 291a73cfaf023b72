package report

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// curveColumn is a column of the files in Wilson and Martinez's format, which have a row for each epoch.
type curveColumn struct {
	heading  string
	decimals int
	values   []float64
}

// WriteCurves writes each family's raw file and its file of averages. Data sets must come in order of name.
func (f *Folder) WriteCurves(ctx context.Context, d store.Dataset, families []*study.Family) error {
	for _, family := range families {
		if family.Groups[0].WithinEpochs { // the format has a row for each epoch
			continue
		}
		stem, m := f.taken.claim(d.Name, family.Label), metric.Of(family.Groups[0].Setting)
		write := func(suffix string, columns []curveColumn) error {
			return f.write(ctx, stem+suffix, func(w io.Writer) error { return writeCurves(w, d.Name, columns, m) })
		}
		means, trials := curveColumns(family, d.Parts)
		if err := cmp.Or(write("-average.csv", means), write("-raw.csv", append(means, trials...))); err != nil {
			return err
		}
	}
	return nil
}

func curveColumns(family *study.Family, parts mlp.Parts) (means, trials []curveColumn) {
	for _, part := range []study.Part{study.Holdout, study.Test} {
		for _, g := range filter(family.Groups, func(g *study.Group) bool { return g.Has(part) }) {
			means = append(means, curveColumn{curveName(g.Setting, parts, "", part), 4, g.Mean(part)})
			for _, run := range g.Runs {
				trials = append(trials, curveColumn{curveName(g.Setting, parts, strconv.Itoa(run.Trial), part), 2, run.Values(part)})
			}
		}
	}
	return means, trials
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

func writeCurves(w io.Writer, name string, columns []curveColumn, m metric.Metric) error {
	header, rows := []string{csvText(name), "Itr"}, 0
	for _, c := range columns {
		header, rows = append(header, c.heading), max(rows, len(c.values))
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
			if epoch < len(c.values) {
				line = m.Append(line, c.values[epoch], c.decimals)
			}
		}
		line = append(line, '\n')
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}
