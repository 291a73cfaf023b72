package study

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Column is one field of a setting or a row, under its JSON name. Keys, labels
// and CSV files are built from columns, so a new field of mlp.Setting needs no code here.
type Column struct {
	Name     string
	Value    any  // nil for null
	Accuracy bool // the value is a float64 that tables give in per cent
	// Added says that the column is newer than the first release. CSV files put such columns last, so that the others keep their places.
	Added bool
}

// Columns flattens an mlp.Setting, a RunRow or a SummaryRow. Fields tagged omitempty are Added.
func Columns(row any) (columns []Column) {
	value := reflect.ValueOf(row)
	for _, field := range fieldsOf(value.Type()) {
		v := reflect.Indirect(value.FieldByIndex(field.index))
		column := Column{Name: field.name, Accuracy: field.percent, Added: field.added}
		if v.IsValid() {
			column.Value = v.Interface()
		}
		if column.Value == "" {
			column.Value = field.ifEmpty
		}
		if counts, several := column.Value.(mlp.Counts); several {
			for i, count := range counts.Fields() {
				columns = append(columns, Column{Name: api.CountNames[i] + strings.TrimPrefix(field.name, "counts"), Value: *count})
			}
		} else {
			columns = append(columns, column)
		}
	}
	return columns
}

// columnField holds a field's struct tags.
type columnField struct {
	index          []int
	name, ifEmpty  string
	percent, added bool
}

// knownFields caches the tags, since a folder may have many thousands of runs.
var knownFields sync.Map

func fieldsOf(row reflect.Type) (fields []columnField) {
	if known, ok := knownFields.Load(row); ok {
		return known.([]columnField)
	}
	for _, f := range reflect.VisibleFields(row) {
		if name, option, _ := strings.Cut(f.Tag.Get("json"), ","); f.IsExported() && !f.Anonymous && name != "-" {
			fields = append(fields, columnField{f.Index, cmp.Or(name, f.Name), f.Tag.Get("empty"), f.Tag.Get("csv") == "percent", option == "omitempty"})
		}
	}
	knownFields.Store(row, fields)
	return fields
}

// Text formats the value as it is written on the command line.
func (c Column) Text() string {
	switch v := c.Value.(type) {
	case nil:
		return ""
	case []int:
		return api.HiddenName(v)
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
	s.Batch, s.Rate, s.ScheduleEpochs = 0, 0, 0 // unless --epochs is given, a schedule's length follows the rate
	return s
}

func compareFamilies(a, b mlp.Setting) int {
	return slices.CompareFunc(Columns(familyOf(a)), Columns(familyOf(b)), Column.compare)
}

func compareSettings(a, b mlp.Setting) int {
	return cmp.Or(compareFamilies(a, b), cmp.Compare(a.Batch, b.Batch), cmp.Compare(b.Rate, a.Rate), cmp.Compare(a.ScheduleEpochs, b.ScheduleEpochs))
}
