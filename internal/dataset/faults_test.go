package dataset_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
)

func TestBadInput(t *testing.T) {
	good := "x,z,y\n" + repeatRows(30, func(i int) string { return fmt.Sprintf("%d.5,%d,c%d", i, i%4, i%2) })
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	w.Write([]byte(good))
	w.Close()
	const arff = "@attribute x real\n@attribute y {a,b}\n@data\n1,a\n"
	for _, c := range []struct {
		name, text string
		options    api.ReadOptions
		want       []string
	}{
		{"empty", " \n", api.ReadOptions{}, []string{"standard input: the file is empty"}},
		{"header only", "x,y\n", api.ReadOptions{}, []string{"no rows"}},
		{"comments only", "# nothing yet\n", api.ReadOptions{}, []string{"no rows"}},
		{"one class", "x,y\n1,a\n2,a\n", api.ReadOptions{}, []string{"column 2", `only one class, "a"`}},
		{"one column", "y\na\nb\na\nb\n", api.ReadOptions{}, []string{"no column is left"}},
		{"continuous class", good, api.ReadOptions{Class: "x"}, []string{"continuous", "--regress x", `perhaps "y"`, "--nominal 1"}},
		{"two likely classes", "letter,x,k\n" + repeatRows(30, func(i int) string { return fmt.Sprintf("c%d,1.5,%d", i%3, i%4) }), api.ReadOptions{}, []string{"--class 1 or --class 3"}},
		{"unclear header", "a,b\nc,d\ne,f\n", api.ReadOptions{}, []string{"line 1", "--header"}},
		{"unclear comma", "x;y\n1,234;a\n5,678;b\n", api.ReadOptions{}, []string{"line 2, column 1", "--decimal"}},
		{"a point used both ways", "x;z;y\n0.5;1.000,5;a\n1.5;1.200;b\n", api.ReadOptions{}, []string{"line 3, column 2", `"1.000,5" on line 2`, "--decimal comma"}},
		{"unclear point", "x;y\n950;a\n1.200;b\n", api.ReadOptions{}, []string{"line 3, column 1", "--decimal"}},
		{"stray word above categories", "two,a,p\n" + strings.Repeat("1,a,p\n2,b,q\n", 3), api.ReadOptions{}, []string{`line 1, column 1: "two"`}},
		{"short row", good + "1,c0\n", api.ReadOptions{}, []string{"line 32", "is 2, but the table's is 3"}},
		{"long row", good + "1,2,3,c0\n", api.ReadOptions{}, []string{"line 32", "is 4"}},
		{"short first row", "1,2,3\n" + strings.Repeat("1,2,3,a\n4,5,6,b\n", 3), api.ReadOptions{}, []string{"line 1:"}},
		{"long header", "w," + good, api.ReadOptions{}, []string{"line 1", "is 4, but the table's is 3"}},
		{"stray word", good + "1,two,c0\n", api.ReadOptions{}, []string{`line 32, column 2: "two"`, "--missing", "--nominal 2"}},
		{"stray word in the first row", "1.5,two,3,a\n" + strings.Repeat("1,2,3,a\n4,5,6,b\n", 3), api.ReadOptions{}, []string{`line 1, column 2: "two"`}},
		{"stray class", good + "1,two,c0\n", api.ReadOptions{Class: "z"}, []string{"line 32, column 2", "only word"}},
		{"units", "x,y\n" + repeatRows(30, func(i int) string { return fmt.Sprintf("%d %s,c%d", i%11, cycle("kg", "g")(i), i%2) }), api.ReadOptions{}, []string{"column 1", "units", "--ignore 1"}},
		{"too large", good + "1e39,2,c0\n", api.ReadOptions{}, []string{"line 32, column 1", "float32"}},
		{"open quote", good + "1,2,\"c0\n1,2,c1\n", api.ReadOptions{}, []string{"line 32, column 3", "not closed"}},
		{"not UTF-8", good + "1,2,\xe9\n", api.ReadOptions{}, []string{"line 32", "--encoding"}},
		{"UTF-16 with no mark", "x\x00,\x00y\x00", api.ReadOptions{}, []string{"--encoding utf-16le"}},
		{"truncated gzip", zipped.String()[:zipped.Len()-20], api.ReadOptions{}, []string{"truncated"}},
		{"gzip without its checksum", zipped.String()[:zipped.Len()-4], api.ReadOptions{}, []string{"truncated"}},
		{"workbook", "PK\x03\x04\x14", api.ReadOptions{}, []string{"workbook", "cut short"}},
		{"JSON", `[{"x": 1, "y": "a"}]`, api.ReadOptions{}, []string{"JSON"}},
		{"endless line", strings.Repeat("1", 17<<20), api.ReadOptions{}, []string{"line 1", "16 MiB"}},
		{"too many columns", strings.Repeat("1,", 100_001), api.ReadOptions{Separator: "comma"}, []string{"limit is 100000"}},
		{"too many categories", "x,y\n" + repeatRows(20_004, func(i int) string { return fmt.Sprintf("v%d,%d", i/2, i%2) }), api.ReadOptions{}, []string{"10000 categories", "--ignore 1"}},
		{"ARFF with no data", "@relation r\n@attribute x real\n", api.ReadOptions{}, []string{"@data"}},
		{"ARFF type", "@attribute x relational\n", api.ReadOptions{}, []string{"line 1", `"relational"`}},
		{"ARFF value", arff + "2,c\n", api.ReadOptions{}, []string{`line 5, column 2: "c"`}},
		{"ARFF word", arff + "two,b\n", api.ReadOptions{}, []string{`line 5, column 1: "two"`}},
		{"ARFF weight", arff + "2,b,{3}\n", api.ReadOptions{}, []string{"weight"}},
		{"ARFF index", arff + "{2000000000 1}\n", api.ReadOptions{}, []string{"line 5", "2000000000"}},
		{"LIBSVM index", "1 1:1\n-1 2000000000:1\n", api.ReadOptions{}, []string{"line 2", "limit of 100000"}},
		{"LIBSVM size", strings.Repeat("1 99999:1\n", 20_000), api.ReadOptions{}, []string{"limit of 1073741824 cells"}},
		{"LIBSVM repeat", "1 1:1\n-1 2:1 2:3\n", api.ReadOptions{}, []string{"line 2", "twice"}},
		{"LIBSVM labels", "1,2 1:1\n", api.ReadOptions{}, []string{"several labels"}},
		{"FANN cut short", "3 2 1\n0 0\n0\n0 1\n1\n", api.ReadOptions{}, []string{"after 2 of the 3 rows"}},
		{"FANN too long", "1 2 1\n0 0\n0\n0 1\n1\n", api.ReadOptions{}, []string{"line 4", "goes on"}},
		{"FANN outputs", "2 1 2\n0\n0 1\n1\n1 1\n", api.ReadOptions{}, []string{"line 5", "one class"}},
		{"FANN size", "2000000000 2 1\n0 0\n0\n", api.ReadOptions{}, []string{"limit"}},
		{"unknown column", good, api.ReadOptions{Class: "\x1b[2J"}, []string{`no column "\x1b[2J"`, `"x", "z", "y"`}},
		{"ignored class", good, api.ReadOptions{Class: "y", Ignore: []string{"3"}}, []string{"is the class"}},
		{"unknown encoding", good, api.ReadOptions{Encoding: "morse"}, []string{`"morse"`}},
		{"unknown format", good, api.ReadOptions{Format: "json"}, []string{"--format", "libsvm"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := loadText(c.text, c.options)
			wantFault(t, err, c.want...)
		})
	}
}

func TestUnknownSource(t *testing.T) {
	for source, want := range map[string]string{
		"iirs":          "did you mean iris?",
		"leter":         "did you mean letter-recognition?",
		"no/such/file":  "shuttle, sonar",
		"bundled":       "many data sets",
		formsFolder:     "folder",
		"bad\x00.csv\n": `"bad\x00.csv\n"`,
	} {
		_, err := Load(source, api.ReadOptions{})
		wantFault(t, err, want)
	}
}

func TestTargetsThatCannotBeLearnt(t *testing.T) {
	for text, want := range map[string]string{
		"x,y\n1,4\n2,4\n3,4\n":                  "is 4 in every row",
		"x,y\n1,low\n2,high\n3,low\n":           `has words such as "low"`,
		"x,y\n1,?\n2,\n3,NA\n":                  "missing in every row",
		"x,y\n1,1.5\n2,2.5\n3,about 4\n4,0.5\n": `line 4, column 2: "about 4" is not a number`,
		"x,y\n1,1.5\n2,1e39\n":                  "beyond the range of float32",
	} {
		_, err := loadText(text, api.ReadOptions{Regress: "y"})
		wantFault(t, err, want)
	}
}
