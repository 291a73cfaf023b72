package report

import (
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
	"github.com/gradsweep/gradsweep/internal/study/studytest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1") // the command line, parsed later, overrides it
	os.Exit(m.Run())
}

const full = studytest.Full

var run = studytest.Run

// madeUp is a Source that makes each data set's runs when they are asked for.
type madeUp struct {
	datasets []store.Dataset
	runs     func(name string) []*store.Run
	command  string
	failure  error
}

func (m madeUp) Protocol() store.Protocol {
	return store.Protocol{Seed: 1, Split: [3]float64{60, 20, 20}, Scale: "standard"}
}
func (m madeUp) Datasets() []store.Dataset { return m.datasets }
func (m madeUp) Sweeps() []store.Sweep {
	return []store.Sweep{{Command: m.command, Devices: []string{m.command}}}
}
func (m madeUp) Runs(_ context.Context, name string) ([]*store.Run, error) {
	return m.runs(name), m.failure
}

func sameRuns(runs []*store.Run, names ...string) madeUp {
	m := madeUp{runs: func(string) []*store.Run { return runs }}
	for _, name := range names {
		d := studytest.Set
		d.Name = name
		m.datasets = append(m.datasets, d)
	}
	return m
}

// smallSweep has two trials of five settings: one is shorter, and one has a run that diverges.
func smallSweep() []*store.Run {
	return []*store.Run{
		run(1, 0.1, 0, 300, 700, 800, 790), run(1, 0.1, 1, 310, 710, 801, 780),
		run(1, 0.01, 0, 300, 500, 700, 780, 804), run(1, 0.01, 1, 310, 510, 690, 790, 802),
		run(100, 2.5, 0, 300, 600, 700, 799), run(100, 2.5, 1, 310, 620, 720, 801),
		run(full, 0.1, 0, 300, 400, 450, 440), studytest.Diverged(run(full, 0.1, 1, 310, 390, 500)),
		run(full, 0.01, 0, 300, 350, 500, 650, 720), run(full, 0.01, 1, 310, 360, 520, 640, 740),
	}
}

type source interface {
	study.Source
	Sweeps() []store.Sweep
}

func writeAll(dir string, from source, o study.Options) ([]*study.Study, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	ctx, folder := context.Background(), NewFolder(dir)
	studies, err := study.AnalyseFolder(ctx, from, o, func(d store.Dataset, families []*study.Family) error {
		return folder.WriteCurves(ctx, d, families)
	})
	if err != nil {
		return nil, err
	}
	return studies, folder.WriteConclusions(ctx, from.Protocol(), from.Sweeps(), studies)
}

// written makes a report in dir, and returns its files, with "terminal.txt" and "tidy.csv".
func written(t rapid.TB, dir string, from source, o study.Options) map[string]string {
	t.Helper()
	studies, err := writeAll(dir, from, o)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := Text(&text, studies, nil); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(text.String()) {
		if line = strings.TrimSuffix(line, "\n"); measure.StringWidth(line) > 100 || english.Printable(line) != line {
			t.Errorf("the terminal cannot show %q", line)
		}
	}
	var tidy strings.Builder
	if err := Tidy(&tidy, studies, func(name string) ([]*store.Run, error) { return from.Runs(context.Background(), name) }); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"terminal.txt": text.String(), "tidy.csv": tidy.String()}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if content, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil {
			files[entry.Name()] = string(content)
		}
	}
	return files
}

// records fails unless every line has the same number of fields.
func records(t rapid.TB, content string) [][]string {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func mustSay(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is missing from:\n%.3000s", phrase, text)
		}
	}
}

func TestGoldenFiles(t *testing.T) {
	files := written(t, t.TempDir(), sameRuns(smallSweep(), "small"), study.Options{})
	for _, name := range []string{"small-raw.csv", "small-average.csv", "overview.csv", "minibatch.csv", "tidy.csv", "terminal.txt"} {
		path := filepath.Join("..", "..", "testdata", "report", name)
		if *update {
			if err := os.WriteFile(path, []byte(files[name]), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), files[name]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	paragraphs := strings.Split(files["terminal.txt"], "\n\n")
	page := strings.NewReplacer("<strong>", "", "</strong>", "", "</p>", "", `<p class="fact">`, "").Replace(files[PageName])
	mustSay(t, page, strings.Join(strings.Fields(paragraphs[len(paragraphs)-1]), " "))
}

func TestAStoreGivesTheSameTables(t *testing.T) {
	direct, dir := sameRuns(smallSweep(), "small"), t.TempDir()
	stored, err := store.Create(dir, direct.Protocol())
	if err != nil {
		t.Fatal(err)
	}
	backwards := smallSweep()
	slices.Reverse(backwards)
	if err := errors.Join(stored.AddDataset(direct.datasets[0]), stored.Put("small", backwards...), stored.Close()); err != nil {
		t.Fatal(err)
	}
	if stored, err = store.Open(dir); err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	got := written(t, dir, stored, study.Options{})
	for name, want := range written(t, t.TempDir(), direct, study.Options{}) {
		if name != PageName && got[name] != want {
			t.Errorf("%s (-direct +stored):\n%s", name, cmp.Diff(want, got[name]))
		}
	}
}

func TestCurveNamesAreUnambiguous(t *testing.T) {
	name := func(batch int, rate float64, trial string, part study.Part) string {
		return curveName(mlp.Setting{Batch: batch, Rate: rate}, studytest.Set.Parts, trial, part)
	}
	got := []string{name(1, 0.1, "", study.Holdout), name(full, 0.01, "0", study.Test), name(32, 1, "11", study.Holdout), name(1, 0, "", study.Test)}
	if want := []string{"c-1", "b0-01t", "m32_11-1p0", "c-0t"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	seen := map[string]bool{}
	for _, batch := range []int{1, 2, 21, 211, full} {
		for _, rate := range []float64{0, 1e-9, 0.01, 0.1, 0.11, 1, 1.1, 10, 11} {
			for _, trial := range []string{"", "0", "1", "11"} {
				n := name(batch, rate, trial, study.Holdout)
				if seen[n] {
					t.Errorf("%s names two curves", n)
				}
				seen[n] = true
			}
		}
	}
}

func TestOverviewEndsWithAverages(t *testing.T) {
	from := sameRuns(nil, "b", "a")
	from.runs = func(name string) []*store.Run {
		if name == "a" {
			return []*store.Run{run(1, 0.1, 0, 0, 800), run(full, 0.1, 0, 0, 0, 800)}
		}
		return []*store.Run{run(1, 0.01, 0, 0, 900), run(full, 0.01, 0, 0, 0, 0, 0, 700)}
	}
	files := written(t, t.TempDir(), from, study.Options{})
	mustSay(t, files["terminal.txt"], "On-line training is the best choice on 2 of the 2 data sets.", "it never comes within half a point of on-line on 1 data set.")
	rows := records(t, files["overview.csv"])
	var got []string
	for _, row := range rows[1:] {
		var cells []string
		for _, name := range []string{"Dataset", "Safe", "Diff", "xSlower", "xSlowerBound", "Peak_c-1", "Averaged"} {
			cells = append(cells, row[slices.Index(rows[0], name)])
		}
		got = append(got, strings.Join(cells, ","))
	}
	want := []string{
		"a,either,0.0000,2,,80.0000,", "b,either,-20.0000,4,lower,,", "a,own,0.0000,2,,80.0000,", "b,own,-20.0000,4,,,",
		"Average,either,-10.0000,3,lower,80.0000,2", "Average,own,-10.0000,3,,80.0000,2",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAlgorithmsAreCompared(t *testing.T) {
	costly, hopeless := run(full, 0.1, 0, 0, 800), run(full, 0, 0, 0, 500)
	costly.Algorithm, costly.Packed, hopeless.Algorithm = "costly", true, "hopeless"
	costly.State.Ledger[1].Each.Operations *= 10
	files := written(t, t.TempDir(), sameRuns([]*store.Run{costly, hopeless, run(1, 0.1, 0, 0, 500, 800)}, "set"), study.Options{Target: 0.75})
	for _, name := range []string{"terminal.txt", PageName} {
		mustSay(t, files[name], "reaches the target hold-out accuracy of 75.0% in 2 epochs", "The best accuracy of hopeless was 50.00%",
			"By epochs, costly is ahead of backprop, yet it needs 5.0 times the operations.", "seconds leaves out costly")
	}
	mustSay(t, files["algorithms.csv"], "true,2,2,6000,2,1200000,2,1200000,1,1200000,2,1,1", "true,1,1,3000,1,600000,1,6000000,2,600000,1,,", "multiply_adds,multiply_adds_rank,seconds")
	mustSay(t, files["set-hopeless-raw.csv"], "set,Itr,b-0,b-0t,b0-0,b0-0t")
	if _, found := files["overview.csv"]; found {
		t.Error("an overview was written, though no algorithm has both on-line and full batch")
	}
}

func TestUnusualSweepsSaySo(t *testing.T) {
	cutShort, inexact := run(1, 0.1, 0, 300), run(1, 0.1, 0, 300, 800)
	inexact.State.Inexact = true
	coarse := sameRuns([]*store.Run{run(1, 0.1, 0, 3, 8), run(1, 0.01, 0, 3, 7)}, "set")
	coarse.datasets[0].Parts.Holdout = 30
	for phrase, from := range map[string]madeUp{
		"This report is partial":          sameRuns([]*store.Run{cutShort}, "set"),
		"unfinished on a and b":           sameRuns(nil, "a", "b"),
		"every run that trained has div":  sameRuns([]*store.Run{studytest.Diverged(run(1, 0.1, 0, 300, 0)), studytest.Diverged(run(full, 0.1, 0, 300, 0))}, "set"),
		"inexact":                         sameRuns([]*store.Run{inexact}, "set"),
		"less than one hold-out row on s": coarse,
		"too few trials":                  coarse,
		"no setting to recommend":         sameRuns(nil),
	} {
		files := written(t, t.TempDir(), from, study.Options{})
		mustSay(t, files["terminal.txt"], phrase)
		mustSay(t, files[PageName], phrase)
	}
}

func TestNamesStayText(t *testing.T) {
	const markup = `<script>alert("x")</script>`
	names := []string{markup, "=1+1", " @SUM(A1)", "../x", ".._x", "/etc/x", `a\b`, "", "..", "Iris", "iris", "iris-2",
		"two\nlines", "\x1b[2J\u202e", "\xff", strings.Repeat("長", 200), strings.Repeat("長", 201)}
	runs := smallSweep()
	runs[0].Device = "=" + markup
	from := sameRuns(runs, names...)
	from.command = markup
	parent := t.TempDir()
	files := written(t, filepath.Join(parent, "out"), from, study.Options{})

	if entries, _ := os.ReadDir(parent); len(entries) != 1 {
		t.Errorf("files were written outside the folder: %v", entries)
	}
	raw := map[string]bool{}
	for name, content := range files {
		if strings.HasSuffix(name, "-raw.csv") {
			raw[strings.ToLower(name)] = true
		}
		if !strings.HasSuffix(name, ".csv") {
			continue
		}
		for _, cell := range slices.Concat(records(t, content)...) {
			if strings.IndexAny(strings.TrimSpace(cell), "=@") == 0 || strings.ContainsAny(cell, "\n\x1b") {
				t.Errorf("%s has the cell %q", name, cell)
			}
		}
	}
	if len(raw) != len(names) {
		t.Errorf("%d data sets have %d raw files", len(names), len(raw))
	}
	if page := files[PageName]; strings.Contains(page, "<script") || strings.Contains(page, "\u202e") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error("a name became part of the page's markup")
	}
}

func TestAFamilyCannotTakeAnotherSetsFiles(t *testing.T) {
	taken := usedStems{}
	got := []string{taken.claim("a", "hidden 8, momentum 0.9"), taken.claim("a-hidden-8-momentum-0.9", "")}
	if want := []string{"a-hidden-8-momentum-0.9", "a-hidden-8-momentum-0.9-2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAwkwardRunsGiveAValidReport(t *testing.T) {
	parent, count := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		d, runs := studytest.Awkward(t)
		from := sameRuns(runs)
		from.datasets = []store.Dataset{d}
		if d.Name = "twin"; rapid.Bool().Draw(t, "twin") {
			from.datasets = append(from.datasets, d)
		}
		count++
		o := study.Options{Target: rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(t, "target"), Searched: rapid.Bool().Draw(t, "searched")}
		for name, content := range written(t, filepath.Join(parent, fmt.Sprint(count)), from, o) {
			for _, sign := range []string{"NaN", "+Inf", "-Inf", "%!", "<nil>"} {
				if at := strings.Index(content, sign); at >= 0 {
					t.Fatalf("%s has %q", name, content[max(0, at-80):at+len(sign)])
				}
			}
			if strings.HasSuffix(name, ".csv") {
				records(t, content)
			}
		}
	})
}

func TestFailuresAreReported(t *testing.T) {
	from, dir := sameRuns(smallSweep(), "small"), t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "summary.csv"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := writeAll(dir, from, study.Options{}); err == nil || !strings.Contains(err.Error(), "summary.csv") {
		t.Errorf("with a folder in a table's place: %v", err)
	}
	from.failure = errors.New("unreadable")
	if _, err := writeAll(dir, from, study.Options{}); !errors.Is(err, from.failure) {
		t.Errorf("with unreadable runs: %v", err)
	}
}

func TestNumbers(t *testing.T) {
	got := []string{short(99_999), short(999_600), short(1_934_000), spoken(456_400), spoken(2.5e12), ratio(0.456), ratio(9.96)}
	want := []string{"99,999", "1.00M", "1.93M", "456,000", "2.50 trillion", "0.46", "10"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
