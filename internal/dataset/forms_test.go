package dataset_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/source"
)

func TestEveryFormGivesTheSameData(t *testing.T) {
	plain := must(Load(filepath.Join(formsFolder, "plain.csv"), api.ReadOptions{}))
	if got, want := plain.Data.Row(9), []float32{10.5, 1200, 0}; !slices.Equal(got, want) || !slices.Equal(plain.ClassCounts, []int{4, 4, 4}) {
		t.Fatalf("row 9 is %v and the classes have %v rows", got, plain.ClassCounts)
	}
	for _, path := range must(source.Expand([]string{formsFolder})) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			pipe := io.MultiReader(strings.NewReader(string(must(os.ReadFile(path)))))
			for _, name := range []string{path, "-"} {
				s, err := Load(name, api.ReadOptions{Stdin: pipe})
				if err != nil {
					t.Fatal(err)
				}
				if s.Hash != plain.Hash {
					t.Errorf("%s\n%s", s.Describe().Line(), cmp.Diff(plain.Data, s.Data))
				}
			}
			// A model trained on the file reads the same rows from it.
			s := must(Load(path, api.ReadOptions{}))
			joined, err := withTest(t, s, path, api.ReadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(joined.Data.Raw[len(s.Data.Raw):], s.Data.Raw) || !slices.Equal(joined.Data.Labels[12:], s.Data.Labels) {
				t.Errorf("as its own test file it gives %v", joined.Data)
			}
		})
	}
}

func TestEncoding(t *testing.T) {
	s := must(loadText("size,colour,class\n1.5,red,yes\nNA,blue,no\n-0.0,?,yes\n-,\"dark,\n\"\"red\"\"\",no\n7,green,\n", api.ReadOptions{}))
	nan := float32(math.NaN())
	want := []float32{1.5, 0, 0, 1, nan, 1, 0, 0, 0, nan, nan, nan, nan, 0, 1, 0}
	if diff := cmp.Diff(want, s.Data.Raw, cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
	wantDescription := api.Description{
		Name: "stdin", Format: "csv", Rows: 4, Attributes: 2, Inputs: 4, Classes: 2, ClassColumn: "class", Missing: 3, Unlabelled: 1,
		Columns: []api.Column{
			{Number: 1, Name: "size", Type: "numeric", Role: "input", Missing: 2},
			{Number: 2, Name: "colour", Type: "nominal", Role: "input", Categories: []string{"blue", "dark,\n\"red\"", "red"}, Missing: 1},
			{Number: 3, Name: "class", Type: "nominal", Role: "class", Categories: []string{"no", "yes"}, Missing: 1},
		},
		ClassCounts: []api.ClassCount{{Class: "no", Rows: 2}, {Class: "yes", Rows: 2}},
	}
	if diff := cmp.Diff(wantDescription, s.Describe(), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestInference(t *testing.T) {
	rows := func(format string) string {
		return repeatRows(30, func(i int) string {
			return strings.NewReplacer("I", fmt.Sprint(i+1), "X", fmt.Sprint(float64(i*7%30)+0.5), "W", []string{"a", "b", "c"}[i%3],
				"B", fmt.Sprint(i%2), "K", fmt.Sprint(i%5), "D", []string{"2", "4", "more"}[i%3]).Replace(format)
		})
	}
	for _, c := range []struct {
		name, text string
		options    api.ReadOptions
		inputs     int
		line       string
	}{
		{"only labels come first", rows("W,X,K"), api.ReadOptions{}, 2, "the class is column 1;"},
		{"labels after an ID", rows("I,W,X,X"), api.ReadOptions{}, 2, "the class is column 2; left out column 1 [an ID]"},
		{"a binary last column", rows("W,X,B"), api.ReadOptions{}, 4, "the class is column 3;"},
		{"a column named as the class", "x,Label,k\n" + rows("X,B,K"), api.ReadOptions{}, 2, `the class is "Label" (column 2)`},
		{"free text last", "x,k,note\n" + rows("X,K,seen I times"), api.ReadOptions{}, 1, `"k" (column 2); left out "note" (column 3) [an ID or free text]`},
		{"numbers among categories", "doors,y\n" + rows("D,B"), api.ReadOptions{}, 3, "nothing left out"},
		{"words only, with a header", "shape,kind\n" + rows("W,yB"), api.ReadOptions{}, 3, "30 rows"},
		{"words only, without", rows("W,yB"), api.ReadOptions{}, 3, "30 rows"},
		{"years as names", "2019,2020,2021,class\n" + rows("X,X,X,W"), api.ReadOptions{}, 3, "30 rows"},
		{"a hash as a name and in cells", "#,colour,y\n" + rows("I,#ffB,W"), api.ReadOptions{}, 2, `left out "#" (column 1)`},
		{"a title as wide as the table", "Survey of trees\nx z y\n" + rows("X K W"), api.ReadOptions{}, 2, `passed over 1 line above the table (line 1: "Survey of trees")`},
		{"spaces within tabbed cells", "town\tx\ty\n" + rows("New W\t\tB"), api.ReadOptions{}, 4, "2 attributes"},
		{"spaces and decimal commas", rows("I,5 K,25 W"), api.ReadOptions{}, 2, "30 rows"},
		{"a bare quote", "disk,y\n" + rows(`B" disk,W`), api.ReadOptions{}, 2, "30 rows"},
		{"tabs that turn ragged late", strings.Repeat(rows("X\tK\tW"), 40) + "1\t\t2\ta\n", api.ReadOptions{}, 2, "1201 rows"},
		{"one integer spelt twice", "x,y\n1,1\n2,1.0\n3,0\n4,+1\n", api.ReadOptions{}, 1, "2 classes"},
		{"one accent spelt twice", "x,y\n1,\u00e9\n2,e\u0301\n3,a\n", api.ReadOptions{}, 1, "2 classes"},
		{"a dash among numbered classes", rows("X,B") + "1,-\n", api.ReadOptions{}, 1, "left out 1 row with no class"},

		{"a declared NA", "@attribute r {NA,EU}\n@attribute y {a,b}\n@data\nNA,a\nEU,b\n", api.ReadOptions{}, 2, "2 rows"},
		{"--class and --ignore", "x,w,k\n" + rows("X,W,K"), api.ReadOptions{Class: "2", Ignore: []string{"K"}}, 1, `"w" (column 2); left out "k" (column 3) [--ignore]`},
		{"--nominal", rows("X,K,W"), api.ReadOptions{Nominal: []string{"2"}}, 6, "2 attributes"},
		{"--nominal on the class", rows("K,X"), api.ReadOptions{Nominal: []string{"2"}}, 1, "30 classes"},
		{"--numeric", rows("I,X,W"), api.ReadOptions{Numeric: []string{"1"}}, 2, "nothing left out"},
		{"--missing", rows("X,W") + "unknown,a\n", api.ReadOptions{Missing: []string{"unknown"}}, 1, "31 rows"},
		{"--encoding", "x,gr\xf6\xdfe\n" + rows("X,W"), api.ReadOptions{Encoding: "latin1"}, 1, `"größe"`},
		{"--separator and --skip", "1:2\n" + rows("X:W"), api.ReadOptions{Separator: ":", Skip: 1}, 1, "30 rows"},
		{"--header", "a,b\nc,d\ne,f\n", api.ReadOptions{Header: "no"}, 3, "3 rows"},
		{"--decimal", "x;y\n1,234;a\n5,678;b\n", api.ReadOptions{Decimal: "comma"}, 1, "2 rows"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, err := loadText(c.text, c.options)
			if err != nil {
				t.Fatal(err)
			}
			if line := s.Describe().Line(); s.Data.Inputs != c.inputs || !strings.Contains(line, c.line) {
				t.Errorf("got %d inputs and %s\nwant %d and %s", s.Data.Inputs, line, c.inputs, c.line)
			}
		})
	}
}

// TestRoundTrip writes random tables in random styles, and expects the numbers and labels back.
func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := rapid.IntRange(4, 9).Draw(t, "rows"), rapid.IntRange(1, 5).Draw(t, "columns")
		values := rapid.SliceOfN(rapid.Float32(), rows*columns, rows*columns).Draw(t, "values")
		style := rapid.SampledFrom([]string{",", ";", "\t", "|", "  ", " , ", "arff", "libsvm", "fann"}).Draw(t, "style")
		quote := rapid.SampledFrom([]string{"", `"`}).Draw(t, "quote")
		commas := style == ";" && rapid.Bool().Draw(t, "decimal commas")
		var labels, lines, names []string
		for j := range columns {
			names = append(names, fmt.Sprint("x", j))
		}
		switch style {
		case "arff":
			lines = []string{"@attribute " + strings.Join(names, " real\n@attribute ") + " real\n@attribute y {0,1}\n@data"}
		case "fann":
			lines = []string{fmt.Sprint(rows, columns, 1)}
		case "libsvm":
		default:
			if rapid.Bool().Draw(t, "header") {
				lines = []string{strings.Join(append(names, "y"), style)}
			}
		}
		for i := range rows {
			label := fmt.Sprint(i % 2)
			labels = append(labels, label)
			var cells []string
			for j, value := range values[i*columns:][:columns] {
				cell := strconv.FormatFloat(float64(value), 'e', 9, 32)
				if commas {
					cell = strings.Replace(cell, ".", ",", 1)
				}
				if style == "libsvm" {
					cell = fmt.Sprint(j+1, ":", cell)
				}
				cells = append(cells, cell)
			}
			switch style {
			case "arff":
				lines = append(lines, strings.Join(append(cells, quote+label+quote), ","))
			case "fann":
				lines = append(lines, strings.Join(cells, " "), label)
			case "libsvm":
				lines = append(lines, label+" "+strings.Join(cells, " "))
			default:
				lines = append(lines, quote+strings.Join(append(cells, label), quote+style+quote)+quote)
			}
		}
		text := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\n \n"}).Draw(t, "line ends"))
		var o api.ReadOptions
		if style != "libsvm" {
			o.Numeric = []string{"1"} // large integers could pass for an ID
		}
		got, err := loadText(text, o)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		x := mat.NewDense(rows, columns, nil)
		x.Apply(func(i, j int, _ float64) float64 { return float64(values[i*columns+j]) }, x)
		want := must(FromMatrix("want", x, labels))
		if got.Hash != want.Hash {
			t.Fatalf("%s\n%s", text, cmp.Diff(want.Data, got.Data))
		}
	})
}
