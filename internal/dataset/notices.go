package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/table"
)

// Notices says what was passed over or assumed in the rows so far, once for each column or kind of line.
func (r *Reader) Notices() []string {
	notices := slices.DeleteFunc(r.notes(), func(note string) bool { return note == table.NoHeader })
	if r.headerIsGuessed {
		notices = append(notices, "the first row is taken as a header, and the columns are matched by position (--header no reads it as data)")
	}
	for _, f := range r.inputs {
		if f.unseen.rows > 0 && !f.Unused {
			notices = append(notices, fmt.Sprintf("categories of %s that training never saw count as missing %v", english.Column(f.cell, f.Name), f.unseen))
		}
	}
	if f := r.class; f != nil && f.unseen.rows > 0 {
		notices = append(notices, fmt.Sprintf("classes that training never saw cannot be predicted %v", f.unseen))
	}
	return append(notices, r.missing.UnmatchedNotices(r.ownMarks)...)
}

// notes gives the notices that also apply to a training file.
func (r *Reader) notes() []string {
	notes := slices.Clone(r.table.Notes)
	if skipped, _ := r.table.PassedOver(); skipped != nil {
		notes = append(notes, "passed over "+strings.Join(skipped, ", "))
	}
	for _, f := range r.fields() {
		if f.respelt.rows > 0 {
			notes = append(notes, fmt.Sprintf("other spellings in %s are matched to the known ones %v", english.Column(f.cell, f.Name), f.respelt))
		}
	}
	return notes
}

// fields lists the inputs, and the class if the file has it.
func (r *Reader) fields() []*field {
	if r.class == nil {
		return r.inputs
	}
	return append(slices.Clip(r.inputs), r.class)
}

// occurrences counts rows, and describes the first.
type occurrences struct {
	rows  int
	first string
}

func (o *occurrences) add(describe func() string) {
	if o.rows++; o.rows == 1 {
		o.first = describe()
	}
}

func (o occurrences) String() string {
	return fmt.Sprintf("(%s, the first being %s)", english.Count(o.rows, "row"), o.first)
}
