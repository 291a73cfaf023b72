package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/infer"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// This file finds the columns by which rows resemble one another, so that a random split would score near copies of training rows.

// leastOrderedRows is the fewest in which neighbours can be told from strangers.
const leastOrderedRows = 30

// ordering collects the values of a column that may put the rows in order, whether or not it is an input.
type ordering struct {
	infer.Order
	values      []float64
	first, last float64 // of the values, once they make stretches
}

// add takes the reader's row. A row with no value gets that of the row above it.
func (o *ordering) add(r *Reader) {
	value := o.read(r)
	if math.IsNaN(value) && len(o.values) > 0 {
		value = o.values[len(o.values)-1]
	}
	o.values = append(o.values, value)
}

// read gives the value of the reader's row, or NaN.
func (o *ordering) read(r *Reader) float64 {
	if r.cellOf[o.Column] < 0 {
		return math.NaN()
	}
	if cell := r.cells[r.cellOf[o.Column]]; o.IsDate {
		if m, ok := table.ParseDate(cell, o.DateOrder); ok {
			return m.Days()
		}
	} else if n, reading := r.table.Decimal.Parse(cell); reading == table.Number && !r.missing.Marked(cell) {
		return n
	}
	return math.NaN()
}

// sorted returns the rows in the order of their values, and each row's rank among the different values.
func (o *ordering) sorted() (rows, ranks []int32, different int) {
	rows, ranks = Consecutive(0, len(o.values)), make([]int32, len(o.values))
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(cmp.Compare(o.values[a], o.values[b]), cmp.Compare(a, b)) })
	for i, row := range rows {
		if i == 0 || cmp.Compare(o.values[row], o.values[rows[i-1]]) != 0 {
			different++
		}
		ranks[row] = int32(different - 1)
	}
	return rows, ranks, different
}

// followsFile reports whether the values rise, or fall, down the file, apart from dates that start again now and then.
func (o *ordering) followsFile() bool {
	up, down := 0, 0
	for i := 1; i < len(o.values); i++ {
		if o.values[i] > o.values[i-1] {
			up++
		} else if o.values[i] < o.values[i-1] {
			down++
		}
	}
	return min(up, down) == 0 || o.IsDate && 10*min(up, down) < up+down
}

// difference measures how much two rows differ in one respect, or is NaN.
type difference func(a, b int32) float64

func (s *Set) outputDifference(a, b int32) float64 {
	if s.Regression() {
		return math.Abs(float64(s.Data.Targets[a]) - float64(s.Data.Targets[b]))
	}
	if s.Data.Labels[a] != s.Data.Labels[b] {
		return 1
	}
	return 0
}

func (s *Set) inputDifference(of schema.Attribute) difference {
	return func(a, b int32) float64 {
		return math.Abs(float64(s.Data.Row(int(a))[of.First]) - float64(s.Data.Row(int(b))[of.First]))
	}
}

// nearness compares the rows that are so many places apart in an order with rows that are far apart in it. It is the ratio
// of their mean differences: about 1 if the order means nothing, and near 0 if neighbours repeat one another.
func nearness(rows []int32, apart int, differ difference) float64 {
	const mostPairs = 20_000
	var near, far float64
	for i := 0; i+apart < len(rows); i += 1 + len(rows)/mostPairs {
		stranger := rows[uint64(i+1)*0x9e3779b97f4a7c15>>32%uint64(len(rows))]
		if a, b := differ(rows[i], rows[i+apart]), differ(rows[i], stranger); !math.IsNaN(a + b) {
			near, far = near+a, far+b
		}
	}
	return near / far
}

// findStretches makes the parts stretches of time, if rows that are neighbours in time have nearly the same output.
// Unless the file itself is in that order, an input must be as steady too, since a date of birth also sorts the rows.
func (s *Set) findStretches(times []*ordering) {
	const near = 0.6 // what a correlation of about 2/3 gives
	if s.Groups != nil || s.OwnRows() < leastOrderedRows {
		return
	}
	for _, o := range times {
		rows, ranks, different := o.sorted()
		if math.IsNaN(o.values[rows[len(rows)-1]]) { // --missing took them all
			continue
		}
		steady := func(differ difference) bool {
			// Where several series are interleaved, a row's neighbour is the row of the same series at the next time.
			return nearness(rows, 1, differ) < near || nearness(rows, (len(rows)+different/2)/different, differ) < near ||
				o.followsFile() && nearness(Consecutive(0, len(rows)), 1, differ) < near
		}
		steadyInput := func(a schema.Attribute) bool {
			isTime := slices.ContainsFunc(times, func(other *ordering) bool { return other.Column == a.Column })
			return !a.Nominal && !isTime && a.Part == "" && steady(s.inputDifference(a))
		}
		if steady(s.outputDifference) && (o.followsFile() || (o.IsDate || s.Schema.Columns[o.Column].Origin != 0) && slices.ContainsFunc(s.Schema.Attributes(), steadyInput)) {
			s.Together, s.InTime, s.hashesTime = ranks, true, !s.Schema.Columns[o.Column].IsInput()
			known := slices.DeleteFunc(o.values, math.IsNaN)
			s.time = &ordering{Order: o.Order, first: slices.Min(known), last: slices.Max(known)}
			s.notes = append(s.notes, "rows that are neighbours by "+s.label(o.Column)+" are alike, so they are split into stretches of time")
			return
		}
	}
}

// checkID refuses a column that looks like an ID, if the output follows it.
func (s *Set) checkID(file string, id *ordering) error {
	rows, _, _ := id.sorted()
	if len(rows) < leastOrderedRows || !(nearness(rows, 1, s.outputDifference) < 0.7) {
		return nil
	}
	number := strconv.Itoa(id.Column + 1)
	return &api.InputError{File: file, Column: id.Column + 1, Flags: []string{"--ignore", number},
		Cause:  s.label(id.Column) + " may be an ID or a measurement, and the " + s.Schema.Columns[s.Schema.OutputColumn()].Role + " follows it",
		Remedy: fmt.Sprintf("add --ignore %s if it is an ID, or --numeric %[1]s if it is a measurement", number)}
}
