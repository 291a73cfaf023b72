package dataset

import (
	"cmp"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
)

// Describe says how the set was read.
func (s *Set) Describe() api.Description {
	d := api.Description{
		Name: s.Name, Format: s.format, Rows: len(s.Data.Labels), Inputs: s.Data.Inputs, Classes: len(s.ClassNames),
		Unlabelled: s.unlabelled, PassedOver: s.passedOver, TestRows: s.TestRows, Ignored: []string{}, Notes: append([]string{}, s.notes...),
	}
	for i, c := range s.Schema.Columns {
		d.Columns = append(d.Columns, api.Column{
			Number: i + 1, Name: c.Name, Type: c.Type, Role: c.Role, Categories: c.Categories, Missing: s.gaps[i] + s.ignored[i].Missing, Reason: s.ignored[i].Reason,
		})
		nameOrNumber := cmp.Or(c.Name, strconv.Itoa(i+1))
		switch c.Role {
		case api.RoleInput:
			d.Attributes++
			d.Missing += s.gaps[i]
		case api.RoleClass, api.RoleTarget:
			d.ClassColumn = nameOrNumber
		case api.RoleIgnored:
			d.Ignored = append(d.Ignored, nameOrNumber)
		}
	}
	for i, name := range s.ClassNames {
		d.ClassCounts = append(d.ClassCounts, api.ClassCount{Class: name, Rows: s.ClassCounts[i]})
	}
	return d
}
