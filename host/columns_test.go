package host

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
)

// visits returns one table as typed columns and as CSV. It has an ID, free text, dates, groups, and gaps of both types.
func visits(rows int) (columns []TypedColumn, csv string) {
	columns = []TypedColumn{{Name: "id"}, {Name: "note"}, {Name: "day"}, {Name: "shop"}, {Name: "colour"}, {Name: "size"}, {Name: "kind"}}
	csv = "id,note,day,shop,colour,size,kind\n"
	for i := range rows {
		note, day, shop := fmt.Sprint("visit ", i), fmt.Sprintf("2020-03-%02d", 1+i%28), fmt.Sprint("s", i%9)
		colour, size, kind := []string{"red", " blue", "e\u0301cru", "?"}[i%4], math.Sin(float64(i))*1e-3+float64(i%2), 1e6*float64(i%2)
		if i%7 == 0 {
			size = math.NaN()
		}
		for column, value := range map[int]float64{0: float64(i + 1), 5: size, 6: kind} {
			columns[column].Numbers = append(columns[column].Numbers, value)
		}
		for column, value := range map[int]string{1: note, 2: day, 3: shop, 4: colour} {
			columns[column].Categories = append(columns[column].Categories, value)
		}
		columns[4].Missing = append(columns[4].Missing, colour == "?")
		csv += fmt.Sprintf("%d,%s,%s,%s,%s,%g,%.0f\n", i+1, note, day, shop, colour, size, kind)
	}
	return columns, csv
}

func TestTypedColumnsGiveTheHashAndDigestOfTheirCSV(t *testing.T) {
	columns, csv := visits(90)
	for _, options := range []ReadOptions{{}, {Group: "shop"}, {Regress: "size", Ignore: []string{"shop"}}, {Class: "colour", Nominal: []string{"kind"}}} {
		typed, err := FromColumns("stdin", columns, options)
		noError(t, err)
		options.Stdin = strings.NewReader(csv)
		file, err := Load("-", options)
		noError(t, err)
		want := file.Describe()
		want.Format = "memory"
		if diff := cmp.Diff(want, typed.Describe()); diff != "" || typed.set.Hash != file.set.Hash || !slices.Equal(want.Ignored[:2], []string{"id", "note"}) || want.Columns[2].Type != "date" {
			t.Errorf("%+v: %s has the hash %s, want %s\n%s", options, want.Line(), typed.set.Hash, file.set.Hash, diff)
		}
		var digests []string
		for _, data := range []*Data{typed, file} {
			training, err := Train(t.Context(), data, briefTraining(), TrainOptions{})
			noError(t, err)
			digests = append(digests, training.Runs[0].Digest)
		}
		if digests[0] != digests[1] {
			t.Errorf("%+v: the digests are %q", options, digests)
		}
	}
}

func TestDeclaredTypesAreBelieved(t *testing.T) {
	words := []string{"", "-", "12", "?", "NA", "a,b"}
	cycle := slices.Repeat(words, 10)
	data, err := FromColumns("regions", []TypedColumn{
		{Name: "region", Categories: cycle},
		{Name: "code", Categories: slices.Repeat([]string{"1", "2", "30"}, 20)},
		{Name: "class", Categories: slices.Repeat([]string{"NA", "NA", "EU", "NA", "EU", "EU"}, 10)},
	}, ReadOptions{})
	noError(t, err)
	d := data.Describe()
	if !slices.Equal(d.Columns[0].Categories, words) || d.Columns[1].Type != "nominal" || d.Missing != 0 || d.Rows != 60 || d.Classes != 2 || len(d.Notes) > 0 {
		t.Fatalf("got %+v", d)
	}
	training, err := Train(t.Context(), data, briefTraining(), TrainOptions{})
	noError(t, err)

	var notices []string
	labels, scores, err := training.Model.PredictColumns(t.Context(), []TypedColumn{
		{Name: "code", Categories: []string{"1", "2", "1", "1"}},
		{Name: "region", Categories: []string{"", "NA", "NULL", "NA"}, Missing: []bool{false, false, false, true}},
	}, func(notice string) { notices = append(notices, notice) })
	noError(t, err)
	if !slices.Equal(labels[:2], []string{"NA", "EU"}) || !mat.Equal(scores.RowView(2), scores.RowView(3)) || mat.Equal(scores.RowView(0), scores.RowView(3)) {
		t.Errorf("got %q and\n%v", labels, mat.Formatted(scores))
	}
	if len(notices) != 1 || !strings.Contains(notices[0], `(1 row, the first being "NULL" on line 3)`) {
		t.Errorf("the notices are %q", notices)
	}
}

func TestTypedColumnsArePredictedAndTestedAsTheirCSVIs(t *testing.T) {
	columns, csv := visits(60)
	data, err := FromColumns("visits", columns, ReadOptions{Regress: "kind", Stdin: strings.NewReader(csv)})
	noError(t, err)
	training, err := Train(t.Context(), data, briefTraining(), TrainOptions{})
	noError(t, err)
	var want strings.Builder
	_, err = training.Model.PredictFile(t.Context(), "-", &want, PredictOptions{Reading: ReadOptions{Stdin: strings.NewReader(csv)}})
	noError(t, err)
	_, values, err := training.Model.PredictColumns(t.Context(), columns, nil)
	noError(t, err)
	got := "prediction\n"
	for _, value := range mat.Col(nil, 0, values) {
		got += fmt.Sprintln(float32(value))
	}
	if got != want.String() {
		t.Error(cmp.Diff(want.String(), got))
	}

	columns, csv = visits(90)
	data.reading.Options.Stdin = strings.NewReader(csv)
	typed, err := data.WithTestColumns(columns)
	noError(t, err)
	file, err := data.WithTest("-")
	noError(t, err)
	if typed.set.Hash != file.set.Hash || typed.Describe().TestRows != 90 {
		t.Errorf("got %s, want %s", typed.Describe().Line(), file.Describe().Line())
	}
}

func TestBadTypedColumnsAreRefused(t *testing.T) {
	x, class := TypedColumn{Name: "x", Numbers: []float64{0.5, 1.5}}, TypedColumn{Name: "class", Categories: []string{"a", "b"}}
	for want, columns := range map[string][]TypedColumn{
		"no columns":                      nil,
		"no rows":                         {{Name: "x"}, {Name: "class"}},
		"column 2: the column has 1 val":  {x, {Categories: []string{"a"}}},
		"both Numbers and Categories":     {{Numbers: x.Numbers, Categories: class.Categories}, class},
		"Missing has a length of 1":       {{Numbers: x.Numbers, Missing: []bool{true}}, class},
		`line 2, column 2: "\xe9" is not`: {x, {Categories: []string{"a", "\xe9"}}},
		`"\x00" is not valid text`:        {x, {Categories: []string{"a", "\x00"}}},
		"line 2, column 1: \"+Inf\" is i": {{Numbers: []float64{0.5, math.Inf(1)}}, class},
		"only one class":                  {x, {Categories: []string{"a", "a"}}},
	} {
		_, err := FromColumns("bad", columns, ReadOptions{})
		if _, placed := errors.AsType[*InputError](err); !placed || !errors.Is(err, ErrBadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
	length, colour := TypedColumn{Name: "length", Numbers: []float64{2}}, TypedColumn{Name: "colour", Categories: []string{"red"}}
	for want, columns := range map[string][]TypedColumn{
		"lacks 1 column":          {length, colour},
		`"heavy" is not a number`: {length, colour, {Name: "weight", Categories: []string{"heavy"}}},
		"no rows":                 {{Name: "length"}, {Name: "colour"}, {Name: "weight"}},
	} {
		if _, _, err := fixtureModel(t).PredictColumns(t.Context(), columns, nil); !errors.Is(err, ErrBadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}
