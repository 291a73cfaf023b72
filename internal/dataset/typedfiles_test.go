package dataset_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/source"
)

// typedFolder holds Parquet files and workbooks as other programs write them, and the script that makes them.
const typedFolder = "../../testdata/typed/"

func TestTypedFilesHaveTheHashOfTheirCSV(t *testing.T) {
	for csv, others := range map[string][]string{
		"orders.csv": {"orders-snappy.parquet", "orders-gzip-pages.parquet", "orders-delta.parquet", "orders-polars.parquet",
			"orders-pandas.parquet", "orders-pandas-index.parquet"},
		"zoneless.csv": {"zoneless-duckdb.parquet", "zoneless-spark"},
		"visits.csv":   {"visits.parquet"},
		"sales.csv":    {"sales.xlsx", "sales-1904.xlsx", "sales-two-sheets.xlsx", "sales-libreoffice.xlsx"},
		"formulas.csv": {"formulas-libreoffice.xlsx"},
	} {
		want := must(Load(typedFolder+csv, api.ReadOptions{}))
		for _, name := range others {
			t.Run(name, func(t *testing.T) {
				var o api.ReadOptions
				if strings.Contains(name, "two-sheets") {
					o.Sheet = "all"
				}
				got, err := Load(typedFolder+name, o)
				if err != nil {
					t.Fatal(err)
				}
				if got.Hash != want.Hash {
					t.Errorf("the hash differs:\n%s", cmp.Diff(want.Describe(), got.Describe())+cmp.Diff(want.Data.Row(0), got.Data.Row(0)))
				}
				// A test file is read a row at a time, and a pipe is first copied.
				if content, err := os.ReadFile(typedFolder + name); err == nil {
					o.Stdin = io.MultiReader(bytes.NewReader(content))
					if must(withTest(t, want, "-", o)).Hash != must(withTest(t, want, typedFolder+csv, api.ReadOptions{})).Hash {
						t.Error("as a test file it differs")
					}
				}
			})
		}
	}
}

func TestParquetTypesAreBelieved(t *testing.T) {
	s := must(Load(typedFolder+"declared.parquet", api.ReadOptions{}))
	columns := s.Describe().Columns
	if region := columns[0]; !slices.Equal(region.Categories, []string{"", "12", "NA"}) || region.Missing != 3 {
		t.Errorf("strings: got %+v", region)
	}
	for row, want := range []float32{0.5, -2, 0x1p-24} {
		if got := s.Data.Row(row)[3]; got != want {
			t.Errorf("float16: got %g, want %g", got, want)
		}
	}
	if columns[1].Missing != 3 || columns[2].Missing != 12 || len(columns[3].Categories) != 2 {
		t.Errorf("nulls and bytes: got %+v", columns[1:4])
	}
	if size := must(Load(typedFolder+"categorical.parquet", api.ReadOptions{AllInputs: true})).Describe().Columns[1]; len(size.Categories) != 12 {
		t.Errorf("pandas' categories that are numbers: got %+v", size)
	}
	var roles []string
	for _, c := range must(Load(typedFolder+"orders-pandas-index.parquet", api.ReadOptions{})).Describe().Columns[:2] {
		roles = append(roles, c.Name+": "+c.Reason)
	}
	if want := []string{": pandas' index", "order_id: an ID"}; !slices.Equal(roles, want) {
		t.Errorf("got %q, want %q", roles, want)
	}
}

func TestNestedColumnsMustBeIgnored(t *testing.T) {
	_, err := Load(typedFolder+"nested.parquet", api.ReadOptions{})
	wantFault(t, err, `"tags"`, `"place"`, "--ignore 1,2")
	_, err = Load(typedFolder+"nested.parquet", api.ReadOptions{Class: "tags", Ignore: []string{"place"}})
	wantFault(t, err, `"tags"`, "lists")
	s := must(Load(typedFolder+"nested.parquet", api.ReadOptions{Ignore: []string{"tags", "place"}}))
	if s.Data.Inputs != 1 || s.Data.Row(11)[0] != 5.5 {
		t.Errorf("got %v", s.Data.Raw)
	}
	must(withTest(t, s, typedFolder+"nested.parquet", api.ReadOptions{}))
	_, err = withTest(t, must(loadText("tags,class\n1,a\n2,b\n", api.ReadOptions{})), typedFolder+"nested.parquet", api.ReadOptions{})
	wantFault(t, err, `"tags"`, "lists")
}

func TestAllInputsKeepsIDsAndSubjects(t *testing.T) {
	text := "id,patient_id,note,class\n" + repeatRows(40, func(i int) string { return fmt.Sprintf("%d,%d,note %d,%c", i, i/2, i, 'a'+i%2) })
	s := must(loadText(text, api.ReadOptions{AllInputs: true}))
	if s.Data.Inputs != 42 || s.Groups != nil {
		t.Errorf("got %+v", s.Describe())
	}
	s = must(loadText(text, api.ReadOptions{AllInputs: true, Ignore: []string{"note"}, Group: "patient_id"}))
	if s.Data.Inputs != 1 || s.Groups == nil {
		t.Errorf("with flags, got %+v", s.Describe())
	}
	typed := source.FromColumns("", []api.TypedColumn{
		{Name: "answer", Categories: []string{"Yes", "yes", "YES"}},
		{Name: "day", Categories: []string{"2024-01-01", "2024-01-02", "2024-01-03"}},
		{Name: "class", Categories: []string{"a", "b", "a"}},
	})
	if s = must(Read(t.Context(), typed, api.ReadOptions{AllInputs: true})); s.Data.Inputs != 6 {
		t.Errorf("strings: got %+v", s.Describe())
	}
}

// Numbers that are read a column at a time must give what their cells give, also where rows have no class and pages end unevenly.
func TestParquetNumbersAgreeWithTheirCells(t *testing.T) {
	type record struct {
		Counter int64    `parquet:"counter"`
		Few     *int32   `parquet:"few,dict"`
		Wide    *float64 `parquet:"wide"`
		Single  float32  `parquet:"single"`
		Time    int64    `parquet:"time"`
		Serial  int64    `parquet:"serial_id"`
		Amount  *float64 `parquet:"amount"`
		Class   *int32   `parquet:"class"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	var records []record
	text := []byte("counter,few,wide,single,time,serial_id,amount,class\n")
	for i := range int64(12_000) {
		r := record{i, orNull(random, random.Int32N(5)), orNull(random, random.NormFloat64()), random.Float32(),
			1_700_000_000 + 60*i, 1<<60 + 3*i, orNull(random, float64(random.IntN(900))), orNull(random, random.Int32N(3))}
		records = append(records, r)
		text = fmt.Appendf(text, "%d,%s,%s,%g,%d,%d,%s,%s\n", i, cellOf(r.Few), cellOf(r.Wide), r.Single, r.Time, r.Serial, cellOf(r.Amount), cellOf(r.Class))
	}
	written := func() io.Reader {
		var file bytes.Buffer
		if err := parquet.Write(&file, records, parquet.PageBufferSize(3000), parquet.MaxRowsPerRowGroup(5000)); err != nil {
			t.Fatal(err)
		}
		return bytes.NewReader(file.Bytes())
	}
	load := func(o api.ReadOptions) (*Set, error) {
		o.Stdin = written()
		return Load("-", o)
	}
	for _, o := range []api.ReadOptions{{}, {Regress: "amount"}, {Missing: []string{"3", fmt.Sprint(records[11_000].Single)}}, {Nominal: []string{"few"}, Group: "amount"}} {
		want, got := must(loadText(string(text), o)), must(load(o))
		described := got.Describe()
		described.Format = "csv"
		if diff := cmp.Diff(want.Describe(), described) + cmp.Diff(want.Schema, got.Schema); diff != "" || got.Hash != want.Hash {
			t.Errorf("with %+v the hash or the description differs:\n%s", o, diff)
		}
		want.Source = "" // so that standard input may give the test rows too
		byText := must(withTest(t, want, "-", api.ReadOptions{Stdin: bytes.NewReader(text)}))
		if byRows := must(withTest(t, want, "-", api.ReadOptions{Stdin: written()})); byRows.Hash != byText.Hash {
			t.Errorf("with %+v it differs as a test file", o)
		}
	}
	for _, bad := range []float64{math.Inf(-1), 1e39} {
		records[11_500].Wide, records[11_500].Class = &bad, new(int32(1))
		_, err := load(api.ReadOptions{})
		wantFault(t, err, "line 11501, column 3", map[bool]string{true: "is infinite", false: "float32"}[bad < 0])
		if _, err := load(api.ReadOptions{Missing: []string{fmt.Sprint(bad)}}); err != nil {
			t.Errorf("--missing does not settle %g: %v", bad, err)
		}
	}
}

func orNull[T any](random *rand.Rand, value T) *T {
	if random.IntN(20) == 0 {
		return nil
	}
	return &value
}

func cellOf[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

func TestWorkbookRowsKeepTheirNumbers(t *testing.T) {
	notes := strings.Join(must(Load(typedFolder+"sales.xlsx", api.ReadOptions{})).Describe().Notes, "\n")
	for _, part := range []string{`line 1: "Sales in 2024`, "2 empty rows", `line 35: "Total`} {
		if !strings.Contains(notes, part) {
			t.Errorf("the notes %q lack %q", notes, part)
		}
	}
}

func TestTotalsArePassedOverBesideAMargin(t *testing.T) {
	s := must(loadText(",,class,size\n,,a,1\n,,b,2\n,,a,4\n,,Total,7\n", api.ReadOptions{}))
	if !slices.Equal(s.ClassNames, []string{"a", "b"}) {
		t.Errorf("got the classes %q", s.ClassNames)
	}
}

func TestWorkbookRefusals(t *testing.T) {
	_, err := Load(typedFolder+"sales-two-sheets.xlsx", api.ReadOptions{})
	wantFault(t, err, `"First ten", "All"`, "--sheet")
	_, err = Load(typedFolder+"sales-two-sheets.xlsx", api.ReadOptions{Sheet: "Other"})
	wantFault(t, err, `no sheet "Other"`, `"All"`)
	_, err = Load(typedFolder+"formulas-not-calculated.xlsx", api.ReadOptions{})
	wantFault(t, err, "B2", "no stored result")
	for want, archive := range map[string][]byte{
		"xlsx or CSV": zipOf(map[string][]byte{"mimetype": nil, "content.xml": nil}),
		"unpack it":   zipOf(map[string][]byte{"table.csv": nil}),
	} {
		_, err = loadText(string(archive), api.ReadOptions{})
		wantFault(t, err, want)
	}
}
