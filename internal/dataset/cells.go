package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

// This file turns one cell into its inputs.

var gap = math.Float32frombits(0x7fc00000)

// encode writes a field's inputs, which must be all zeros.
func (r *Reader) encode(f *field, inputs []float32) (err error) {
	switch cell := r.cells[f.cell]; {
	case f.numbers != nil:
		return r.encodeNumbers(f, inputs, r.row.Line-1)
	case f.seen.Empty && !r.earlierRules:
		f.gaps++
		oneHot(inputs, NoClass)
	case f.categories != nil:
		oneHot(inputs, r.category(f, cell))
	case f.Parts != nil:
		err = r.date(f, cell, inputs)
	default:
		inputs[0], err = r.number(f, cell)
	}
	if err != nil && f.Unused {
		oneHot(inputs, NoClass)
		return nil
	}
	return err
}

func oneHot(inputs []float32, category int) {
	if category >= 0 {
		inputs[category] = 1
		return
	}
	for i := range inputs {
		inputs[i] = gap
	}
}

// category returns a cell's index among the categories, NoClass or UnseenClass.
func (r *Reader) category(f *field, cell string) int {
	if i, ok := f.categories.Find(cell); ok {
		return i
	}
	if r.missing.Marked(cell) || table.MissingAmongNumbers(cell) && !r.missing.IsCategory(cell) && f.seen.Spellings[cell] == "" {
		f.gaps++
		return NoClass
	}
	if i, obvious := f.categories.FindOther(cell); i >= 0 {
		if !obvious {
			r.noteRespelt(f, cell, f.Categories[i])
		}
		return i
	}
	if r.resemblesMark(f, cell) {
		f.gaps++
		return NoClass
	}
	f.unseen.add(func() string { return fmt.Sprintf("%s on line %d", english.Quote(cell), r.table.Line) })
	return UnseenClass
}

// resemblesMark reports whether a cell that would otherwise be unknown is another spelling of a mark from --missing.
func (r *Reader) resemblesMark(f *field, cell string) bool {
	i, _ := r.markSpellings.FindOther(cell)
	if i >= 0 {
		r.noteRespelt(f, cell, r.marks[i])
	}
	return i >= 0
}

func (r *Reader) noteRespelt(f *field, cell, known string) {
	f.respelt.add(func() string {
		return fmt.Sprintf("%s on line %d, read as %s", english.Quote(cell), r.table.Line, english.Quote(known))
	})
}

func (r *Reader) number(f *field, cell string) (float32, error) {
	if r.missing.Marked(cell) {
		f.gaps++
		return gap, nil
	}
	if f.Unit != "" && !table.MissingAmongNumbers(cell) {
		cell = table.WithoutUnit(cell, f.Unit)
	}
	n, isNumber := r.table.ShortNumber(cell)
	hasNoSigns := isNumber && r.table.Decimal != table.Comma
	if !isNumber {
		var err error
		if n, isNumber, err = r.table.Number(f.cell+1, cell); err != nil {
			return 0, err
		}
	}
	isSentinel := isNumber && f.IsSentinel(n)
	if raw, fits := table.Float32(n - f.Origin); isNumber && fits && !isSentinel {
		if hasNoSigns && f.perCentKnown && !f.perCent {
			return raw, nil
		}
		return raw, r.checkSigns(f, cell, n)
	}
	if isSentinel || !isNumber && (table.MissingAmongNumbers(cell) || r.resemblesMark(f, cell)) {
		f.gaps++
		return gap, nil
	}
	return 0, r.table.BadNumber(r.table.Line, f.cell, cell)
}

// checkSigns refuses 9 in a column that has had 9%, and the reverse, since they differ a hundredfold. In training it also records the signs.
func (r *Reader) checkSigns(f *field, cell string, n float64) error {
	perCent, decimalComma := false, r.table.Decimal == table.Comma
	// Cells with units do not decide the file's mark.
	if _, after, found := strings.Cut(cell, ","); found && f.Unit != "" && !strings.ContainsAny(after, ",.") {
		withComma, _ := table.Comma.Parse(cell)
		decimalComma = n == withComma
	}
	for _, c := range cell {
		if '0' <= c && c <= '9' || c == '-' && !strings.HasSuffix(cell, "-") || c == '+' || c == 'e' || c == 'E' || c == '.' && !decimalComma {
			continue
		}
		perCent = perCent || c == '%' || c == '％'
		if r.training && !strings.ContainsRune(f.seen.Signs, c) {
			f.seen.Signs, f.seen.DecimalComma = f.seen.Signs+string(c), f.seen.DecimalComma || decimalComma
		}
	}
	switch {
	case n == 0 || r.earlierRules:
		return nil
	case r.training && !f.perCentKnown:
		f.perCent, f.perCentKnown = perCent, true
	}
	if !f.perCentKnown || perCent == f.perCent {
		return nil
	}
	// A declared number has no sign to show. It is the fraction if it is about as large as training's.
	if r.table.Columns[f.cell].Kind == table.Numeric && math.Abs(n) <= 2*float64(max(-f.seen.Low, f.seen.High)) {
		return nil
	}
	others, has := "in training", "no per cent sign, but the numbers of %s %s have one"
	if r.training {
		others = "above it"
	}
	if perCent {
		has = "a per cent sign, but the numbers of %s %s have none"
	}
	return r.table.Fault(f.cell+1, english.Quote(cell)+" has "+fmt.Sprintf(has, english.Column(f.cell, f.Name), others),
		"write them alike, since 9% is read as 0.09")
}

// checkClock refuses UTC in a column that had only local times in training, and the reverse. In training it records the clocks.
func (r *Reader) checkClock(f *field, cell string) error {
	switch clock := table.ClockOf(cell); {
	case clock == "" || slices.Contains(f.seen.Clocks, clock):
	case r.training:
		f.seen.Clocks = append(f.seen.Clocks, clock)
	case f.seen.Clocks != nil:
		return r.table.Fault(f.cell+1, fmt.Sprintf("%s is in %s, but %s was in %s in training", english.Quote(cell), clock, english.Column(f.cell, f.Name), f.seen.Clocks[0]),
			"convert the times to training's zone, or remove their zones if the hours are right as they stand")
	}
	return nil
}

// date writes the parts of a date.
func (r *Reader) date(f *field, cell string, inputs []float32) error {
	m, ok := table.ParseDate(cell, f.DateOrder)
	switch {
	case r.missing.Marked(cell) || !ok && (table.MissingAmongNumbers(cell) || r.resemblesMark(f, cell)):
		f.gaps++
		oneHot(inputs, NoClass)
		return nil
	case !ok || m.Fields == "" && f.Parts[0] == schema.Elapsed || len(m.Fields) < len("ymd") && slices.Contains(f.Parts, schema.Weekday):
		return r.table.BadDate(r.table.Line, f.cell, cell)
	case m.Ambiguous:
		return r.table.AmbiguousDate(r.table.Line, f.cell, cell)
	}
	if err := r.checkClock(f, cell); err != nil {
		return err
	}
	weekday, month := m.Calendar()
	for _, part := range f.Parts {
		switch part {
		case schema.Elapsed:
			inputs[0] = float32(m.Days() - f.Origin)
		case schema.Weekday:
			inputs[weekday] = 1
		case schema.Month:
			inputs[month] = 1
		case schema.Hour:
			inputs[0] = float32(m.Seconds / 3600)
		}
		inputs = inputs[schema.PartWidths[part]:]
	}
	return nil
}
