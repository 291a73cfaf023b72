package study

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Column is one field of a setting or a row, under its JSON name. Keys, labels
// and CSV files are built from columns, so a new field of mlp.Setting needs no code here.
type Column struct {
	Name     string
	Value    any  // nil for null
	Accuracy bool // the value is a float64 that tables give in per cent
}

// Columns flattens an mlp.Setting, a RunRow or a SummaryRow.
func Columns(row any) []Column {
	var columns []Column
	value := reflect.ValueOf(row)
	for i := range value.NumField() {
		field, v := value.Type().Field(i), reflect.Indirect(value.Field(i))
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case !field.IsExported() || name == "-":
		case field.Anonymous:
			columns = append(columns, Columns(v.Interface())...)
		case field.Type == reflect.TypeFor[mlp.Counts]():
			counts := v.Interface().(mlp.Counts)
			for j, count := range counts.Fields() {
				columns = append(columns, Column{Name: mlp.CountNames[j] + strings.TrimPrefix(name, "counts"), Value: *count})
			}
		default:
			column := Column{Name: cmp.Or(name, field.Name), Accuracy: field.Tag.Get("csv") == "percent"}
			if v.IsValid() {
				column.Value = v.Interface()
			}
			columns = append(columns, column)
		}
	}
	return columns
}

// Text spells the value as the command line would.
func (c Column) Text() string {
	switch v := c.Value.(type) {
	case nil:
		return ""
	case []int:
		return mlp.HiddenName(v)
	case float64:
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return fmt.Sprint(c.Value)
}

func (c Column) compare(other Column) int {
	switch v := c.Value.(type) {
	case int:
		return cmp.Compare(v, other.Value.(int))
	case float64:
		return cmp.Compare(v, other.Value.(float64))
	case []int:
		return slices.Compare(v, other.Value.([]int))
	}
	return cmp.Compare(c.Text(), other.Text())
}

func settingKey(s mlp.Setting) string {
	var key []byte
	for _, c := range Columns(s) {
		key = strconv.AppendQuote(key, c.Text())
	}
	return string(key)
}

func familyOf(s mlp.Setting) mlp.Setting {
	s.Batch, s.Rate = 0, 0
	return s
}

// FamilyKey is the same for settings that differ only in batch and rate.
func FamilyKey(s mlp.Setting) string { return settingKey(familyOf(s)) }

func compareSettings(a, b mlp.Setting) int {
	return cmp.Or(
		slices.CompareFunc(Columns(familyOf(a)), Columns(familyOf(b)), Column.compare),
		cmp.Compare(a.Batch, b.Batch),
		cmp.Compare(b.Rate, a.Rate))
}
