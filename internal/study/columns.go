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
	"github.com/gradsweep/gradsweep/internal/metric"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Column is one field of a setting or a row, under its JSON name. Keys, labels
// and CSV files are built from columns, so a new field of mlp.Setting needs no code here.
type Column struct {
	Name  string
	Value any  // nil for null
	Score bool // the value is a float64 of the study's metric
	// Unused marks the zero value of a field that a table leaves out unless some row sets it.
	Unused bool
}

// Columns lists a setting's fields.
func Columns(s mlp.Setting) []Column { return RowColumns(s, metric.Accuracy) }

// RowColumns flattens an api.Run or an api.Summary, and names its scores after the metric.
func RowColumns(row any, m metric.Metric) (columns []Column) {
	value := reflect.ValueOf(row)
	for _, field := range fieldsOf(value.Type(), m) {
		column := Column{Name: field.name, Score: field.score}
		if v := reflect.Indirect(value.FieldByIndex(field.Index)); v.IsValid() {
			column.Value, column.Unused = v.Interface(), v.IsZero() && field.Tag.Get("column") == "omitempty"
		}
		if column.Value == "" {
			column.Value = field.Tag.Get("empty")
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

// ForJSON copies rows into structs whose JSON names the scores after the metric.
func ForJSON[Row api.Run | api.Summary | api.Advice](rows []Row, m metric.Metric) []any {
	fields := fieldsOf(reflect.TypeFor[Row](), m)
	tagged := make([]reflect.StructField, len(fields))
	for i, f := range fields {
		tagged[i] = reflect.StructField{Name: f.Name, Type: f.Type, Tag: reflect.StructTag(fmt.Sprintf(`json:"%s,%s"`, f.name, f.options))}
	}
	copies, renamed := make([]any, len(rows)), reflect.StructOf(tagged)
	for r := range rows {
		row := reflect.New(renamed)
		for i, f := range fields {
			row.Elem().Field(i).Set(reflect.ValueOf(&rows[r]).Elem().FieldByIndex(f.Index))
		}
		copies[r] = row.Interface()
	}
	return copies
}

// rowField is a field of a row, with what its tags say.
type rowField struct {
	reflect.StructField
	name, options string // in JSON
	score         bool
}

// knownFields caches fieldsOf, since a folder may have many thousands of runs.
var knownFields sync.Map

// fieldsOf takes a field with a score tag for a score. If the tag is not empty, the name is the tag and then the metric's key.
func fieldsOf(row reflect.Type, m metric.Metric) (fields []rowField) {
	key := [2]any{row, m}
	if known, ok := knownFields.Load(key); ok {
		return known.([]rowField)
	}
	for _, f := range reflect.VisibleFields(row) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		prefix, score := f.Tag.Lookup("score")
		if prefix != "" {
			name = prefix + m.Key()
		}
		if name != "" && name != "-" {
			fields = append(fields, rowField{f, name, options, score})
		}
	}
	knownFields.Store(key, fields)
	return fields
}

// Label gives the name and the value in words, as in "weight decay 0.01".
func (c Column) Label() string { return strings.ReplaceAll(c.Name, "_", " ") + " " + c.Text() }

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
