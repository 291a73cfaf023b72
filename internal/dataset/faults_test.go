package dataset

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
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
		options    Options
		want       []string
	}{
		{"empty", " \n", Options{}, []string{"standard input: the file is empty"}},
		{"header only", "x,y\n", Options{}, []string{"no rows"}},
		{"comments only", "# nothing yet\n", Options{}, []string{"no rows"}},
		{"one class", "x,y\n1,a\n2,a\n", Options{}, []string{"column 2", `only one class, "a"`}},
		{"one column", "y\na\nb\na\nb\n", Options{}, []string{"no column is left"}},
		{"continuous class", good, Options{Class: "x"}, []string{"continuous", "--regress 1", `perhaps "y"`, "--nominal 1"}},
		{"two likely classes", "letter,x,k\n" + repeatRows(30, func(i int) string { return fmt.Sprintf("c%d,1.5,%d", i%3, i%4) }), Options{}, []string{"--class 1 or --class 3"}},
		{"unclear header", "a,b\nc,d\ne,f\n", Options{}, []string{"line 1", "--header"}},
		{"unclear comma", "x;y\n1,234;a\n5,678;b\n", Options{}, []string{"line 2, column 1", "--decimal"}},
		{"a point used both ways", "x;z;y\n0.5;1.000,5;a\n1.5;1.200;b\n", Options{}, []string{"line 3, column 2", `"1.000,5" on line 2`, "--decimal comma"}},
		{"unclear point", "x;y\n950;a\n1.200;b\n", Options{}, []string{"line 3, column 1", "--decimal"}},
		{"stray word above categories", "two,a,p\n" + strings.Repeat("1,a,p\n2,b,q\n", 3), Options{}, []string{`line 1, column 1: "two"`}},
		{"short row", good + "1,c0\n", Options{}, []string{"line 32", "is 2, but the table's is 3"}},
		{"long row", good + "1,2,3,c0\n", Options{}, []string{"line 32", "is 4"}},
		{"short first row", "1,2,3\n" + strings.Repeat("1,2,3,a\n4,5,6,b\n", 3), Options{}, []string{"line 1:"}},
		{"long header", "w," + good, Options{}, []string{"line 1", "is 4, but the table's is 3"}},
		{"stray word", good + "1,two,c0\n", Options{}, []string{`line 32, column 2: "two"`, "--missing", "--nominal 2"}},
		{"stray word in the first row", "1.5,two,3,a\n" + strings.Repeat("1,2,3,a\n4,5,6,b\n", 3), Options{}, []string{`line 1, column 2: "two"`}},
		{"stray class", good + "1,two,c0\n", Options{Class: "z"}, []string{"line 32, column 2", "only word"}},
		{"units", "x,y\n" + repeatRows(30, func(i int) string { return fmt.Sprintf("%d kg,c%d", i%25, i%2) }), Options{}, []string{"column 1", "units", "--ignore 1"}},
		{"too large", good + "1e39,2,c0\n", Options{}, []string{"line 32, column 1", "float32"}},
		{"open quote", good + "1,2,\"c0\n1,2,c1\n", Options{}, []string{"line 32, column 3", "not closed"}},
		{"not UTF-8", good + "1,2,\xe9\n", Options{}, []string{"line 32", "--encoding"}},
		{"UTF-16 with no mark", "x\x00,\x00y\x00", Options{}, []string{"--encoding utf-16le"}},
		{"truncated gzip", zipped.String()[:zipped.Len()-20], Options{}, []string{"truncated"}},
		{"gzip without its checksum", zipped.String()[:zipped.Len()-4], Options{}, []string{"truncated"}},
		{"workbook", "PK\x03\x04\x14", Options{}, []string{"workbook", "CSV"}},
		{"JSON", `[{"x": 1, "y": "a"}]`, Options{}, []string{"JSON"}},
		{"endless line", strings.Repeat("1", 17<<20), Options{}, []string{"line 1", "16 MiB"}},
		{"too many columns", strings.Repeat("1,", 100_001), Options{Separator: "comma"}, []string{"limit is 100000"}},
		{"too many categories", "x,y\n" + repeatRows(20_004, func(i int) string { return fmt.Sprintf("v%d,%d", i/2, i%2) }), Options{}, []string{"10000 categories", "--ignore 1"}},
		{"ARFF with no data", "@relation r\n@attribute x real\n", Options{}, []string{"@data"}},
		{"ARFF type", "@attribute x relational\n", Options{}, []string{"line 1", `"relational"`}},
		{"ARFF value", arff + "2,c\n", Options{}, []string{`line 5, column 2: "c"`}},
		{"ARFF word", arff + "two,b\n", Options{}, []string{`line 5, column 1: "two"`}},
		{"ARFF weight", arff + "2,b,{3}\n", Options{}, []string{"weight"}},
		{"ARFF index", arff + "{2000000000 1}\n", Options{}, []string{"line 5", "2000000000"}},
		{"LIBSVM index", "1 1:1\n-1 2000000000:1\n", Options{}, []string{"line 2", "limit of 100000"}},
		{"LIBSVM size", strings.Repeat("1 99999:1\n", 20_000), Options{}, []string{"limit of 1073741824 cells"}},
		{"LIBSVM repeat", "1 1:1\n-1 2:1 2:3\n", Options{}, []string{"line 2", "twice"}},
		{"LIBSVM labels", "1,2 1:1\n", Options{}, []string{"several labels"}},
		{"FANN cut short", "3 2 1\n0 0\n0\n0 1\n1\n", Options{}, []string{"after 2 of the 3 rows"}},
		{"FANN too long", "1 2 1\n0 0\n0\n0 1\n1\n", Options{}, []string{"line 4", "goes on"}},
		{"FANN outputs", "2 1 2\n0\n0 1\n1\n1 1\n", Options{}, []string{"line 5", "one class"}},
		{"FANN size", "2000000000 2 1\n0 0\n0\n", Options{}, []string{"limit"}},
		{"unknown column", good, Options{Class: "\x1b[2J"}, []string{`no column "\x1b[2J"`, `"x", "z", "y"`}},
		{"ignored class", good, Options{Class: "y", Ignore: []string{"3"}}, []string{"is the class"}},
		{"unknown encoding", good, Options{Encoding: "morse"}, []string{`"morse"`}},
		{"unknown format", good, Options{Format: "xlsx"}, []string{"--format", "libsvm"}},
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
		_, err := Load(source, Options{})
		wantFault(t, err, want)
	}
}
