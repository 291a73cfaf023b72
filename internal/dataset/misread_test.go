package dataset_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/split"
	"github.com/gradsweep/gradsweep/internal/table"
	"github.com/gradsweep/gradsweep/internal/transform"
)

// misreadFolder holds made-up files, each with one trait of real tables that is easy to misread.
const misreadFolder = "../../testdata/misread/"

// wantLine checks that the opening line has each part, or lacks it if the part starts with "!".
func wantLine(t *testing.T, s *Set, err error, parts ...string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	d := s.Describe()
	line := fmt.Sprintf("%s$ inputs=%d missing=%d.", d.Line(), d.Inputs, d.Missing)
	for _, part := range parts {
		if text, unwanted := strings.CutPrefix(part, "!"); strings.Contains(line, text) == unwanted {
			t.Errorf("want %q of %s", part, line)
		}
	}
}

// noNotice ends the line of a file that needs none.
const noNotice = "nothing left out$"

func TestMisreadFiles(t *testing.T) {
	for _, c := range []struct {
		file    string
		options api.ReadOptions
		want    []string
	}{
		{"percent-first.csv", api.ReadOptions{}, []string{"120 rows", noNotice}},
		{"rare-classes.csv", api.ReadOptions{Nominal: []string{"class"}}, []string{`19 classes; the class is "class"`}},
		{"leading-zero-class.csv", api.ReadOptions{Nominal: []string{"code"}}, []string{"3 classes", noNotice}},
		{"na-class.csv", api.ReadOptions{Missing: []string{"NA"}}, []string{"80 rows", "!--not-missing"}},
		{"na-class.csv", api.ReadOptions{NotMissing: []string{"NA"}}, []string{"120 rows, 2 attributes, 3 classes", noNotice}},
		{"sentinel-float.csv", api.ReadOptions{Missing: []string{"-999"}}, []string{"missing=12.", noNotice}},
		{"sentinel-float.csv", api.ReadOptions{Missing: []string{"-99"}}, []string{"missing=12.", `--missing "-99" matches no cell`}},
		{"bool-mixed-labels.csv", api.ReadOptions{}, []string{"2 classes", `"True" on line 2, read as "TRUE"`}},
		{"single-quoted.csv", api.ReadOptions{}, []string{"nothing left out; no header$"}},
		{"three-plus.csv", api.ReadOptions{}, []string{"inputs=5 ", `"3+" in "children"`}},
		{"mixed-codes.csv", api.ReadOptions{}, []string{"2 attributes", `"QZ 10008" in "booking"`}},
		{"dates.csv", api.ReadOptions{}, []string{"inputs=21 ", noNotice}},
		{"distinct-dates.csv", api.ReadOptions{}, []string{"inputs=21 ", noNotice}},
		{"dates.csv", api.ReadOptions{Nominal: []string{"day"}}, []string{"inputs=41 "}},
		{"many-names.csv", api.ReadOptions{}, []string{`"family" (column 1) makes 530 inputs`, "--ignore 1"}},
		{"big-ints.csv", api.ReadOptions{}, []string{noNotice}},
		{"one-line-a-pair.train", api.ReadOptions{}, []string{`4 rows, 2 attributes, 2 classes; the class is "output"`, "--format csv"}},
		{"spaces.arff", api.ReadOptions{}, []string{"4 rows", "inputs=4 missing=1."}},
	} {
		t.Run(c.file, func(t *testing.T) {
			s, err := Load(misreadFolder+c.file, c.options)
			wantLine(t, s, err, c.want...)
		})
	}
	_, err := Load(misreadFolder+"mixed-marks.csv", api.ReadOptions{})
	wantFault(t, err, `"-0,97" on line 2`, `"0.42" on line 102`, `"1.662"`, "--decimal comma")
}

// textCase is a table, with parts of the opening line as wantLine takes them.
type textCase struct {
	name, text string
	options    api.ReadOptions
	want       []string
}

func runTextCases(t *testing.T, cases []textCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s, err := loadText(c.text, c.options)
			wantLine(t, s, err, c.want...)
		})
	}
}

// withColumn makes a table of n rows: a number that never repeats, a column "c" made by cell, and a class.
func withColumn(n int, cell func(i int) string) string {
	return "x,c,class\n" + repeatRows(n, func(i int) string { return fmt.Sprintf("%d.5,%s,k%d", i, cell(i), i%2) })
}

func cycle(cells ...string) func(int) string {
	return func(i int) string { return cells[i%len(cells)] }
}

func TestLinesPassedOverAreCounted(t *testing.T) {
	const header, rows = "what,x,class\n", "mass,1.5,a\nsize,2.5,b\nmass,3.5,b\n"
	runTextCases(t, []textCase{
		{"a comment", header + rows + "# so far, so good, then\n" + rows, api.ReadOptions{}, []string{"6 rows", "1 comment line (line 5", "!nothing"}},
		{"a comment saved by a spreadsheet", header + rows + "# more,,\n" + rows, api.ReadOptions{}, []string{"6 rows", "1 comment line"}},
		{"a row that was commented out", "x,class\n1.5,a\n# 2.5,a\n3.5,b\n", api.ReadOptions{}, []string{"2 rows", "1 comment line (line 3"}},
		{"rows that start like comments", header + "# of legs,4,a\n" + rows + "// x,5,b\n% a,\"1,234.5\",b\n", api.ReadOptions{}, []string{"6 rows", noNotice}},
		{"such a row first, with no header", "% cover,0.5,a\n" + rows + rows, api.ReadOptions{Class: "3"}, []string{"7 rows", "nothing left out"}},
		{"a comment with as many words as columns", "colour class\nred a\n# more\nblue b\n", api.ReadOptions{}, []string{"2 rows", "1 comment line"}},
		{"empty rows", header + rows + "\n,,\n\n" + rows + "\n\n", api.ReadOptions{}, []string{"6 rows", "3 empty rows (first at line 5)"}},
		{"a repeated header", header + rows + header + rows, api.ReadOptions{}, []string{"1 repeat of the header (line 5)"}},
		{"--skip", "a\n\nb\n" + header + rows, api.ReadOptions{Skip: 3}, []string{"3 lines by --skip", "!empty"}},
		{"totals", header + rows + "Total,7.5,\n", api.ReadOptions{}, []string{"3 rows", `1 last line of totals or remarks (line 5: "Total,7.5,")`}},
		{"Total as a category", header + "Total,9,b\n" + rows + "Total,7.5,a\n", api.ReadOptions{}, []string{"5 rows", noNotice}},
		{"a real line break in a cell", header + rows + "\"two\nlines, or so\",1,a\n", api.ReadOptions{}, []string{"4 rows", noNotice}},
		{"ARFF", "% about\n@attribute x real\n@attribute y {a,b}\n@data\n1,a\n% 2,a\n3,b\n", api.ReadOptions{}, []string{"1 comment line (line 6"}},
		{"LIBSVM", "# about\n1 1:1\n\n0 2:1\n", api.ReadOptions{}, []string{"1 comment line (line 1", "1 empty row (line 3)"}},
	})
	// Every line of these files is a row, a header or counted.
	for file, want := range map[string]int{"spreadsheet.csv": 6, "comments.csv": 4, "joined.csv": 1, "numpy.txt": 0} {
		if d := must(Load(formsFolder+"/"+file, api.ReadOptions{})).Describe(); d.PassedOver != want {
			t.Errorf("%d lines are counted, want %d: %s", d.PassedOver, want, d.Line())
		}
	}
	s, err := withTest(t, must(loadText(header+rows, api.ReadOptions{})), misreadFolder+"percent-first.csv", api.ReadOptions{Header: "no", Skip: 1})
	wantLine(t, s, err, "gives 120 of the rows", "in it, passed over 1 line by --skip", "!nothing left out")
}

func TestChoosingTheClass(t *testing.T) {
	table := func(header string, row func(i int) string) string { return header + "\n" + repeatRows(600, row) }
	ports := table("survived,age,port", func(i int) string { return fmt.Sprintf("%d,%d.5,p%d", i%2, i, i%3) })
	ages := table("x,age", func(i int) string { return fmt.Sprintf("%d.5,%d", i, 20+i%40) })
	runTextCases(t, []textCase{
		{"named by a flag", ports, api.ReadOptions{Class: "port"}, []string{noNotice}},
		{"named by the header", strings.Replace(ports, "port", "Class", 1), api.ReadOptions{}, []string{noNotice}},
		{"mostly binary inputs", table("a,b,c,d,digit", func(i int) string { return fmt.Sprint(i&1, ",", i>>1&1, ",", i>>2&1, ",", i>>3&1, ",", i%5) }), api.ReadOptions{}, []string{noNotice}},
		{"ages as labels", ages, api.ReadOptions{Nominal: []string{"age"}}, []string{noNotice}},
		{"a label for each row", table("label,x,y", func(i int) string { return fmt.Sprintf("n%d,%d.5,%d", i, i, i%2) }), api.ReadOptions{}, []string{`the class is "y" (column 3); left out "label"`}},
		{"a label that is a name", table("label,x,class,y", func(i int) string { return fmt.Sprintf("n%d,%d.5,%d,1", i, i, i%2) }), api.ReadOptions{}, []string{`the class is "class"`}},
	})
}

func TestAColumnIsJudgedOnAllItsRows(t *testing.T) {
	const categories = table.MaxCategories + 100
	name := func(i int) string { return fmt.Sprint("v", i%categories) }
	_, err := loadText(withColumn(3*categories, name), api.ReadOptions{})
	wantFault(t, err, "limit of 10000 categories", "--ignore 2")
	_, err = loadText("x,y,class\n"+repeatRows(categories, func(i int) string { return fmt.Sprintf("1.5,%d,%s", i%2, name(i)) }), api.ReadOptions{})
	wantFault(t, err, `"class" (column 3), has more than the limit of 10000 classes`)

	first := func(n int, cell func(i int) int) string {
		return "t,x,class\n" + repeatRows(n, func(i int) string { return fmt.Sprintf("%d,%d.5,k%d", cell(i), i, i%2) })
	}
	// In a wide table, a column that starts with many numbers keeps few spellings at first.
	wide := repeatRows(400, func(i int) string {
		code := fmt.Sprint(i % 200)
		if i >= 300 {
			code = fmt.Sprint("A/", i%50)
		}
		return strings.Repeat("0.5,", 500) + code + strings.Repeat(",0.5", 500) + fmt.Sprint(",k", i%2)
	})
	runTextCases(t, []textCase{
		{"IDs", withColumn(2*categories, func(i int) string { return fmt.Sprint("v", i) }), api.ReadOptions{}, []string{"[an ID or free text]$"}},
		{"time steps that start again", first(2*categories, func(i int) int { return i % categories }), api.ReadOptions{}, []string{noNotice}},
		{"shuffled row numbers", first(2*categories, func(i int) int { return i * 7919 % (2 * categories) }), api.ReadOptions{}, []string{"[an ID]$"}},
		{"codes whose words come late", wide, api.ReadOptions{}, []string{"column 501 makes 250 inputs"}},
	})
}

func TestSpellingsInTraining(t *testing.T) {
	column := func(cells ...string) string { return withColumn(60, cycle(cells...)) }
	runTextCases(t, []textCase{
		{"a no-break space", column("New York", "New\u00a0York", "Oslo"), api.ReadOptions{}, []string{"inputs=3 "}},
		{"one integer beside a word", column("1", "1.0", "more"), api.ReadOptions{}, []string{"inputs=3 ", "!spellings"}},
		{"codes that parse as one number", column("0E1", "0E2", "1E1", "10E0", "AB"), api.ReadOptions{}, []string{"inputs=6 "}},
		{"equally common cases", column("Yes", "yes", "no"), api.ReadOptions{}, []string{"inputs=3 ", `read as "Yes"`}},
		{"a dash in another case", column("None", "none", "none", "some"), api.ReadOptions{}, []string{"inputs=3 missing=0."}},
		{"symbols of elements", column("Co", "CO", "Fe"), api.ReadOptions{}, []string{"inputs=4 "}},
		{"a mark by value among categories", column("a", "b", "-1.0"), api.ReadOptions{Missing: []string{"-1"}}, []string{"inputs=3 missing=20."}},
		{"a mark with the other decimal mark", "x;y\n1,5;a\n-99,90;b\n2,5;b\n", api.ReadOptions{Missing: []string{"-99.9"}}, []string{"missing=1."}},
		{"NA as R writes it", column("M", "NA", "F"), api.ReadOptions{}, []string{noNotice, "missing=20."}},
		{"NA among numbers stays missing", column("1", "NA", "2"), api.ReadOptions{NotMissing: []string{"NA"}}, []string{"inputs=2 missing=20."}},
	})
}

func TestSpellingsThatTrainingNeverSaw(t *testing.T) {
	names := []string{"007", "1", "New York", "True", "hId", "hid"}
	trained := schema.Schema{Missing: []string{"none", "-9"}, Columns: []schema.Column{
		{Name: "x", Type: api.TypeNumeric, Role: api.RoleInput}, {Name: "class", Type: api.TypeNominal, Role: api.RoleClass, Categories: names},
	}}
	for cell, c := range map[string]struct {
		class  int
		notice bool
	}{
		"hid": {5, false}, "1.0": {1, false}, "-9.0": {NoClass, false}, "NA": {NoClass, false},
		"TRUE": {3, true}, "newyork": {2, true}, "'New York'": {2, true}, "True.": {3, true}, "7": {0, true}, "NONE": {NoClass, true},
		"HID": {UnseenClass, true}, "-1": {UnseenClass, true},
	} {
		r := must(readText(t, strings.NewReader("x,class\n1.5,"+cell+"\n"), trained, nil, api.ReadOptions{}))
		if row := must(r.Next()); row.Class != c.class || len(r.Notices()) > 0 != c.notice {
			t.Errorf("%q is class %d with the notices %q, want %+v", cell, row.Class, r.Notices(), c)
		}
	}
	for training, test := range map[string]string{"bool-label-train.csv": "bool-label-excel.csv", "plain-train.csv": "dot-label-test.csv"} {
		s, err := withTest(t, must(Load(misreadFolder+training, api.ReadOptions{})), misreadFolder+test, api.ReadOptions{})
		wantLine(t, s, err, "140 rows", "other spellings")
		if own := must(Load(misreadFolder+test, api.ReadOptions{})); !slices.Equal(s.Data.Labels[120:], own.Data.Labels) {
			t.Errorf("%s has the labels %v, want %v", test, s.Data.Labels[120:], own.Data.Labels)
		}
	}
}

func TestOrdinaryColumns(t *testing.T) {
	formatted := func(format string) string {
		return withColumn(120, func(i int) string { return fmt.Sprintf(format, 1+i/2%28) })
	}
	cases := []textCase{
		{"a single 3+", withColumn(20, func(i int) string { return []string{"0", "1", "2", "3+"}[i%3+i/19*2] }), api.ReadOptions{}, []string{"inputs=5 "}},
		{"seats", withColumn(240, func(i int) string { return fmt.Sprintf("%d%c", i/2%10, 'A'+i/20%6) }), api.ReadOptions{}, []string{"inputs=61 ", noNotice}},
		{"ranges", formatted("%d-90"), api.ReadOptions{}, []string{"inputs=29 "}},
		{"versions are categories", withColumn(60, cycle("1.2.10", "1.3.10")), api.ReadOptions{}, []string{"inputs=3 ", noNotice}},
		{"many categories in ARFF", "@attribute c string\n@attribute y {a,b}\n@data\n" + repeatRows(300, func(i int) string { return fmt.Sprintf("n%d,%c", i/2, 'a'+i%2) }), api.ReadOptions{}, []string{"makes 150 inputs"}},
		{"rounding noise", withColumn(60, cycle("0.3", "0.30000000000000004", "1")), api.ReadOptions{}, []string{noNotice}},
	}
	runTextCases(t, cases)
}

func TestOneSetOfFlagsSettlesEveryColumn(t *testing.T) {
	text := "group,weight,age,ratio,price\n" + repeatRows(200, func(i int) string {
		age, ratio := fmt.Sprint(i%50), fmt.Sprint(i, ".25")
		if i == 70 {
			age, ratio = "not known", "inf"
		}
		return fmt.Sprintf("g%d,%d %s,%s,%s,%d.5", i%3, i%40, cycle("kg", "g")(i), age, ratio, i)
	})
	_, err := loadText(text, api.ReadOptions{})
	wantFault(t, err, "4 columns", `"weight"`, `line 72, column 3: "not known"`, `line 72, column 4: "inf"`, `"price"`, `add --regress price --ignore 2 --missing "not known,inf"`)
	if fault, _ := errors.AsType[*api.InputError](err); !slices.Equal(fault.Flags, []string{"--regress", "price", "--ignore", "2", "--missing", "not known,inf"}) {
		t.Errorf("the flags are %q", fault.Flags)
	}
	s, err := loadText(text, api.ReadOptions{Regress: "price", Ignore: []string{"2"}, Missing: []string{"not known", "inf"}})
	wantLine(t, s, err, "200 rows, 3 attributes", "missing=2.")

	// Without its second column, this table's class would be in doubt.
	_, err = loadText("group,weight,grade\n"+repeatRows(200, func(i int) string { return fmt.Sprintf("g%d,%d %s,%d", i%3, i%40, cycle("kg", "g")(i), i%4) }), api.ReadOptions{})
	if fault, _ := errors.AsType[*api.InputError](err); fault == nil || !slices.Equal(fault.Flags, []string{"--class", "3", "--ignore", "2"}) {
		t.Errorf("got %#v", fault)
	}
}

func TestFormatsAsTheirOwnReadersTakeThem(t *testing.T) {
	const arff = "@attribute x real\n@attribute c {'?','a b',k}\n@attribute y {p q}\n@data\n"
	many := func(format string) string {
		return repeatRows(1500, func(i int) string { return fmt.Sprintf(format, i, i%7, i%2) })
	}
	for name, texts := range map[string][]string{
		"FANN": {
			"3 2 2\n1 2\n0 1\n3 4\n1 0\n5 6\n0 1\n", "3 2 2\n1 2 0 1\n3 4 1 0\n5 6 0 1\n",
			"3 2 2\n1\n2\n0\n1 3\t4 1\n\n0 5 6 0 1", "1,2,1\n3,4,0\n5,6,1\n",
		},
		"FANN past the head":           {many("%d.5,%d,%d"), "1500 2 1\n" + many("%d.5 %d %d")},
		"a table that starts like one": {"1600,2,1\n" + many("%d.5,%d,%d"), "1600 2 1\n" + many("%d.5 %d %d")},
		"ARFF": {
			arff + "1,'?',p\n2,?,q\n3,'a b',q\n", arff + "1 '?',p,\n2\t? q % a, b\n3,a b,q\n",
			arff + "{0 1}\n{0 2 1 ? 2 q}\n{0,3, 1 a b, 2 q}\n", "x,c,y\n1,!,p\n2,?,q\n3,a b,q\n",
		},
		"ARFF strings": {"@attribute s string\n@attribute y {p,q}\n@data\nNA,p\n?,q\n'?',q\nz,p\n", "s,class\nb,p\n,q\na,q\nz,p\n"},
	} {
		want := must(loadText(texts[0], api.ReadOptions{}))
		for i, text := range texts[1:] {
			if got, err := loadText(text, api.ReadOptions{}); err != nil {
				t.Errorf("%s, form %d: %v", name, i+1, err)
			} else if got.Hash != want.Hash {
				t.Errorf("%s, form %d: %s", name, i+1, cmp.Diff(want.Data, got.Data, cmpopts.EquateNaNs()))
			}
		}
	}
}

func TestSparseRowsEqualDenseOnes(t *testing.T) {
	const sparse, dense = "1 2:5\n0 1:3 3:7\n1\n0 3:0\n1 3:9\n", "label,x1,x2,x3\n1,0,5,0\n0,3,0,7\n1,0,0,0\n0,0,0,0\n1,0,0,9\n"
	for _, o := range []api.ReadOptions{{}, {Missing: []string{"0.0"}, Class: "x3", Nominal: []string{"x3"}}, {Nominal: []string{"x2"}}, {Ignore: []string{"x1"}}} {
		got, want := must(loadText(sparse, o)), must(loadText(dense, o))
		if got.Hash != want.Hash || !cmp.Equal(got.Describe().Columns, want.Describe().Columns) {
			t.Errorf("%+v: got %v and %v, want %v and %v", o, got.Data, got.Describe().Columns, want.Data, want.Describe().Columns)
		}
	}
	r := must(readText(t, strings.NewReader("1 1:4 9:1\n0 2:6\n"), must(loadText(sparse, api.ReadOptions{})).Schema, nil, api.ReadOptions{}))
	must(r.Next())
	if row := must(r.Next()); !slices.Equal(row.Inputs, []float32{0, 6, 0}) || !strings.Contains(fmt.Sprint(r.Notices()), `never saw (line 1: "9:1")`) {
		t.Errorf("the second row is %v, with the notices %q", row.Inputs, r.Notices())
	}
}

func TestACommaInAColumnsName(t *testing.T) {
	const text = "a,b,\"a,b\",\"size, cm\",size,class\n1,2,3,4,5,p\n6,7,8,9,0,q\n"
	for given, want := range map[string][]string{
		"a|b": {"a", "b"}, "a,b": {"a,b"}, "3": {"a,b"}, "size": {"size"}, "size|CM": {"size, cm"}, "b|size| cm|size": {"b", "size, cm", "size"},
	} {
		if got := must(loadText(text, api.ReadOptions{Ignore: strings.Split(given, "|")})).Describe().Ignored; !slices.Equal(got, want) {
			t.Errorf("%s leaves out %q, want %q", given, got, want)
		}
	}
}

// cancellingReader ends a context when it is first read.
type cancellingReader struct {
	*strings.Reader
	cancel func()
}

func (r cancellingReader) Read(p []byte) (int, error) {
	r.cancel()
	return r.Reader.Read(p)
}

func TestAnEndedContextStopsTheWork(t *testing.T) {
	stopped := errors.New("stopped")
	ctx, cancel := context.WithCancelCause(t.Context())
	input := cancellingReader{strings.NewReader("x,y\n" + strings.Repeat("1,a\n2,b\n", 100_000)), func() { cancel(stopped) }}
	if _, err := Read(ctx, opened(t, "-", input), api.ReadOptions{}); err != stopped || input.Len() == 0 {
		t.Errorf("loading gave %v, with %d bytes unread", err, input.Len())
	}
	silent, unblock := io.Pipe()
	defer unblock.Close()
	iris := must(Load("iris", api.ReadOptions{}))
	_, waiting := Read(ctx, opened(t, "-", silent), api.ReadOptions{})
	_, joining := iris.WithTest(ctx, opened(t, "iris", nil), api.ReadOptions{})
	_, drawing := transform.Trials(ctx, iris, split.Options{Shares: [3]float64{60, 20, 20}}, "standard", 3)
	for name, err := range map[string]error{"a silent pipe": waiting, "a test file": joining, "trials": drawing} {
		if err != stopped {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
