package dataset_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/transform"
)

const trainingText = "id,size,colour,kind\n7,1,red,a\n8,2,blue,b\n9,3,red,a\n10,4,blue,b\n"

// readAll prints the rows that a text gives by the schema of trainingText, and then the notices.
func readAll(t *testing.T, text string, keep []string, o api.ReadOptions) (string, error) {
	r, err := readText(t, io.MultiReader(strings.NewReader(text)), must(loadText(trainingText, api.ReadOptions{})).Schema, keep, o)
	if err != nil {
		return "", err
	}
	printed := fmt.Sprint(r.HasClass(), r.KeptNames)
	for {
		row, err := r.Next()
		if err == io.EOF {
			return printed + strings.Join(r.Notices(), "; "), nil
		} else if err != nil {
			return "", err
		}
		printed += fmt.Sprintf("{%d %v %d %v}", row.Line, row.Inputs, row.Class, row.Kept)
	}
}

func TestColumnsAreMatched(t *testing.T) {
	for _, c := range []struct {
		name, text string
		keep       []string
		options    api.ReadOptions
		want       string
	}{
		{"another order", "kind,note,colour,size\nb,\"x, y\",red,5\n?,z,blue,\n", []string{"note"}, api.ReadOptions{}, "true [note]{2 [5 0 1] 1 [x, y]}{3 [NaN 1 0] -1 [z]}"},
		{"no class, other case", "Size,COLOUR\n5,red\n", nil, api.ReadOptions{}, "false []{2 [5 0 1] -1 []}"},
		{"the class renamed", "size,colour,truth\n5,red,b\n", nil, api.ReadOptions{Class: "truth"}, "true []{2 [5 0 1] 1 []}"},
		{"no rows", "size,colour\n", nil, api.ReadOptions{}, "false []"},
		{"by position", "007,5,red,a\n", []string{"id"}, api.ReadOptions{}, "true [id]{1 [5 0 1] 0 [007]}"},
		{"by position, no class", "7,5,\n", nil, api.ReadOptions{}, "false []{1 [5 NaN NaN] -1 []}"},
		{"by position, inputs only", "5,red\n", nil, api.ReadOptions{}, "false []{1 [5 0 1] -1 []}"},
		{"ARFF", "@attribute colour {red}\n@attribute size real\n@data\nred,5\n", nil, api.ReadOptions{}, "false []{4 [5 0 1] -1 []}"},
		{"unseen values", "size,colour,kind\n5,pink,c\n6,grey,a\n", nil, api.ReadOptions{}, "true []{2 [5 NaN NaN] -2 []}{3 [6 NaN NaN] 0 []}" +
			`categories of "colour" (column 2) that training never saw count as missing (2 rows, the first being "pink" on line 2); ` +
			`classes that training never saw cannot be predicted (1 row, the first being "c" on line 2)`},
	} {
		if got, err := readAll(t, c.text, c.keep, c.options); got != c.want {
			t.Errorf("%s: got %s, %v\nwant %s", c.name, got, err, c.want)
		}
	}
	for text, want := range map[string]string{
		"size,kind\n5,a\n":       `lacks 1 column that training had: "colour"`,
		"1,2,3,4,5\n":            "has 5 columns, and training had 4",
		"size,colour\nbig,red\n": `line 2, column 1: "big"`,
	} {
		_, err := readAll(t, text, nil, api.ReadOptions{})
		wantFault(t, err, want)
	}
}

// endless is a pipe that never ends.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, "5,red\n"[e.read%6:])
	e.read += n
	return n, nil
}

func TestAReaderStreams(t *testing.T) {
	var pipe endless
	r := must(readText(t, &pipe, must(loadText(trainingText, api.ReadOptions{})).Schema, nil, api.ReadOptions{}))
	for range 5000 {
		must(r.Next())
	}
	if pipe.read > 6*6000 {
		t.Errorf("5000 rows of 6 bytes took %d bytes", pipe.read)
	}
}

func TestWithTest(t *testing.T) {
	s := must(loadText(trainingText, api.ReadOptions{}))
	with := func(text string) (*Set, error) {
		path := filepath.Join(t.TempDir(), "test.csv")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		return withTest(t, s, path, api.ReadOptions{})
	}
	joined := must(with("kind,colour,size\nb,red,100\na,blue,200\n"))
	for _, trial := range must(transform.Trials(t.Context(), joined, split.Options{Seed: 1, Shares: [3]float64{100, 0, 0}}, "standard", 3)) {
		if test := trial.Rows[trial.Parts.TestSpan().From:]; !slices.Equal(test, []int32{4, 5}) || trial.Offset[0] != 2.5 {
			t.Errorf("the test rows are %v and the mean is %g", test, trial.Offset[0])
		}
	}
	if other := must(with("kind,colour,size\nb,red,100\na,blue,201\n")); joined.Hash == s.Hash || joined.Hash == other.Hash || len(s.Data.Labels) != 4 {
		t.Error("the hash does not cover the test rows, or the original changed")
	}
	_, err := split.Parts(joined, split.Options{Shares: [3]float64{50, 25, 25}}, 1)
	wantFault(t, err, "two shares")
	_, err = with("size,colour\n1,red\n")
	wantFault(t, err, `lacks the class, "kind"`)
	_, err = with("size,colour,kind\n1,red,z\n")
	wantFault(t, err, "column 3", `"z"`)
}

func TestSchemaSurvivesJSON(t *testing.T) {
	want := must(loadText(trainingText, api.ReadOptions{Missing: []string{"-99"}})).Schema
	want.Seen = nil // a model stores it apart
	encoded := string(must(json.Marshal(want)))
	decode := func(text string) (s schema.Schema) {
		if err := json.Unmarshal([]byte(text), &s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	if got := decode(encoded); !cmp.Equal(got, want) || got.Validate() != nil {
		t.Errorf("got %+v, %v", got, got.Validate())
	}
	for _, damage := range [][2]string{
		{`"class"`, `"input"`}, {`"input"`, `"ignored"`}, {`"input"`, `"weight"`}, {`"nominal"`, `"numeric"`},
		{`["a","b"]`, `["a"]`}, {`["blue","red"]`, `["red","blue"]`}, {`"columns"`, `"other"`},
	} {
		wantFault(t, decode(strings.ReplaceAll(encoded, damage[0], damage[1])).Validate(), "damaged")
	}
}

func TestFromMatrixRefuses(t *testing.T) {
	for want, labels := range map[string][]string{"1 label for 2 rows": {"a"}, "only one class": {"a", "a"}, "index 1 is empty": {"a", ""}, "(0, 0)": {"a", "b"}} {
		cell := 1.0
		if want == "(0, 0)" {
			cell = math.Inf(1)
		}
		_, err := FromMatrix("made up", mat.NewDense(2, 1, []float64{cell, cell}), labels)
		wantFault(t, err, want)
	}
}
