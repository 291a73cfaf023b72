package store

import (
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

var (
	testProtocol = Protocol{Seed: 1<<63 + 1, Split: [3]float64{60, 20, 20}, Scale: "standard"}
	iris         = Dataset{
		Name: "iris", Source: "iris", Hash: "1a2b", Inputs: 4, Classes: 3,
		Parts: mlp.Parts{Train: 90, Holdout: 30, Test: 30}, CommonestInTest: 10,
	}
	sameBits = cmp.Comparer(func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
)

func setting(batch int, rate float64) mlp.Setting {
	return mlp.Setting{Algorithm: "backprop", Hidden: []int{2}, Batch: batch, Rate: rate}
}

// madeUpRun is a pure function of its arguments. The fixture holds its results, so it must not change.
func madeUpRun(s mlp.Setting, trial, epochs, planned, weights int) *Run {
	random := rand.NewPCG(uint64(trial), uint64(epochs))
	r := &Run{Setting: s, Trial: trial, Planned: planned, Device: "cpu", Seconds: 0.25, Digest: "d1"}
	for epoch := range epochs + 1 {
		trend := int32(3500 * epoch / (epoch + 50))
		each := mlp.Counts{Epochs: 1, Presentations: 90, Updates: 9, Crossings: 1 << 40, Operations: 5, MultiplyAdds: 6, ScoringCrossings: 7}
		if epoch == 0 {
			each = mlp.Counts{ScoringCrossings: 7}
		}
		r.State.Record(trend+int32(random.Uint64()%100), trend+int32(random.Uint64()%100), each)
	}
	r.State.BestEpoch = epochs / 2
	for range weights {
		r.State.Weights = append(r.State.Weights, math.Float32frombits(uint32(random.Uint64())))
		r.State.BestWeights = append(r.State.BestWeights, math.Float32frombits(uint32(random.Uint64())))
	}
	return r
}

func finishedRun(trial int) *Run { return madeUpRun(setting(1, 0.1), trial, 20, 20, 19) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, sameBits); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// create opens a store for writing, with iris in it.
func create(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Create(dir, testProtocol)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	check(t, s.AddDataset(iris))
	return s
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func irisRuns(t *testing.T, s *Store) []*Run {
	t.Helper()
	runs, err := s.Runs(t.Context(), iris.Name)
	check(t, err)
	return runs
}

// holds checks that the store gives a run back whole.
func holds(t *testing.T, s *Store, dataset string, want *Run) {
	t.Helper()
	got, err := s.Load(dataset, want, want.State.Epoch(), want.State.Epoch(), false)
	check(t, err)
	equal(t, want, got)
}

// contents maps each file under a folder to its bytes.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[path] = ""
		if entry.Name() != lockName { // which Windows lets nobody else read
			data, err := os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
			return err
		}
		return nil
	}))
	return files
}

func logSize(t testing.TB, s *Store) int64 {
	t.Helper()
	info, err := os.Stat(s.path(logName))
	check(t, err)
	return info.Size()
}

func TestRunsComeInOneOrder(t *testing.T) {
	var want []*Run
	for _, algorithm := range []string{"adam", "backprop"} {
		for _, hidden := range [][]int{nil, {8}, {8, 4}, {32}} {
			for _, s := range []mlp.Setting{setting(2, 0.1), setting(2, 0.01), setting(10, 1)} {
				for _, s.InitRange = range []float64{0, 2, 10} {
					s.Algorithm, s.Hidden = algorithm, hidden
					want = append(want, madeUpRun(s, 2, 3, 3, 0), madeUpRun(s, 10, 3, 3, 0))
				}
			}
		}
	}
	shuffled := slices.Clone(want)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(want), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	s := create(t, t.TempDir())
	check(t, s.Put(iris.Name, shuffled...))
	equal(t, want, irisRuns(t, s))
}

func TestRunsHaveNoWeights(t *testing.T) {
	s, run := create(t, t.TempDir()), finishedRun(0)
	check(t, s.Put(iris.Name, run))
	run.State.Weights, run.State.BestWeights = nil, nil
	equal(t, []*Run{run}, irisRuns(t, s))
}

func TestWhichResultIsKept(t *testing.T) {
	type stage struct{ Epochs, Planned int }
	for name, c := range map[string]struct {
		put      []stage
		furthest stage
		load     map[int]stage // the zero stage is none
	}{
		"shorter never replaces longer":    {[]stage{{50, 50}, {20, 20}}, stage{50, 50}, map[int]stage{19: {}, 20: {20, 20}, 49: {20, 20}, 99: {50, 50}}},
		"checkpoints give way":             {[]stage{{10, 50}, {20, 50}, {50, 50}}, stage{50, 50}, map[int]stage{49: {}, 50: {50, 50}}},
		"a late and shorter checkpoint":    {[]stage{{30, 50}, {10, 50}}, stage{30, 50}, map[int]stage{29: {}, 50: {30, 50}}},
		"a shorter run can be resumed":     {[]stage{{50, 50}, {10, 20}}, stage{50, 50}, map[int]stage{20: {10, 20}}},
		"the later on a tie":               {[]stage{{20, 20}, {20, 50}}, stage{20, 50}, map[int]stage{20: {20, 20}, 50: {20, 50}}},
		"going on keeps the finished part": {[]stage{{20, 20}, {20, 50}, {30, 50}}, stage{30, 50}, map[int]stage{25: {20, 20}, 50: {30, 50}}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writer := create(t, dir)
			for _, p := range c.put {
				check(t, writer.Put(iris.Name, madeUpRun(setting(1, 0.1), 0, p.Epochs, p.Planned, 3)))
			}
			stageOf := func(r *Run) stage {
				if r == nil {
					return stage{}
				}
				return stage{r.State.Epoch(), r.Planned}
			}
			agrees := func(s *Store) {
				runs := irisRuns(t, s)
				equal(t, 1, len(runs))
				equal(t, c.furthest, stageOf(runs[0]))
				for epochs, want := range c.load {
					run, err := load(s, iris.Name, setting(1, 0.1), 0, epochs)
					check(t, err)
					equal(t, want, stageOf(run))
				}
			}
			agrees(open(t, dir))
			agrees(writer)
			check(t, writer.compact())
			agrees(writer)
			agrees(open(t, dir))
		})
	}
}

func TestTrainingAgainReplacesAResult(t *testing.T) {
	s, again := create(t, t.TempDir()), finishedRun(0)
	again.Device = "plain"
	check(t, s.Put(iris.Name, finishedRun(0), again))
	holds(t, s, iris.Name, again)
}

func TestInexactRunsAreKeptApart(t *testing.T) {
	dir := t.TempDir()
	s, inexact := create(t, dir), finishedRun(0)
	inexact.Device, inexact.State.Inexact = "Odd GPU", true
	check(t, s.Put(iris.Name, inexact))
	run, err := load(s, iris.Name, inexact.Setting, 0, 20)
	check(t, err)
	equal(t, (*Run)(nil), run)
	check(t, s.Put(iris.Name, finishedRun(0)))
	reader := open(t, dir)
	holds(t, reader, iris.Name, inexact)
	runs := irisRuns(t, reader)
	equal(t, []string{"cpu", "Odd GPU"}, []string{runs[0].Device, runs[1].Device})
}

func TestCheckpointsDoNotPileUp(t *testing.T) {
	const weights, workers, saves = 10_000, 4, 25
	dir := t.TempDir()
	s := create(t, dir)
	check(t, s.AddSweep(Sweep{Command: "first"}))
	var group sync.WaitGroup
	for trial := range workers {
		group.Go(func() {
			for epoch := range saves + 1 {
				if err := s.Put(iris.Name, madeUpRun(setting(1, 0.1), trial, epoch, saves, weights)); err != nil {
					t.Error(err)
				}
				if run, err := load(s, iris.Name, setting(1, 0.1), trial, saves); err != nil || run.State.Epoch() != epoch {
					t.Errorf("trial %d was not read back at epoch %d: %v", trial, epoch, err)
				}
			}
		})
	}
	group.Wait()
	const needed = workers * (8*weights + 1000)
	if size := logSize(t, s); size > needed+leastWaste {
		t.Errorf("the open store takes %d bytes for %d", size, needed)
	}
	check(t, s.Close())
	if size := logSize(t, s); size > needed*8/7 {
		t.Errorf("the closed store takes %d bytes for %d", size, needed)
	}
	reader := open(t, dir)
	equal(t, []Sweep{{Command: "first"}}, reader.Sweeps())
	for trial := range workers {
		holds(t, reader, iris.Name, madeUpRun(setting(1, 0.1), trial, saves, saves, weights))
	}
}

func TestNamesAreOnlyText(t *testing.T) {
	root := t.TempDir()
	s := create(t, filepath.Join(root, "out"))
	want := []Dataset{iris}
	for trial, name := range []string{"", "../../x", "<script>", "caf\xe8", "caf\xe9", "a\x00\n" + magic} {
		d := iris
		d.Name, d.Source = name, "/data/"+name
		check(t, s.AddDataset(d))
		check(t, s.Put(name, finishedRun(trial)))
		holds(t, open(t, s.dir), name, finishedRun(trial))
		want = append(want, d)
	}
	slices.SortFunc(want, func(a, b Dataset) int { return strings.Compare(a.Name, b.Name) })
	equal(t, want, open(t, s.dir).Datasets())
	files := contents(t, root)
	for _, name := range []string{lockName, logName, versionName} {
		delete(files, "out/store/"+name)
	}
	equal(t, map[string]string{}, files)
}

func TestDataMayMove(t *testing.T) {
	s, moved := create(t, t.TempDir()), iris
	moved.Source = "/elsewhere/iris.csv"
	check(t, s.Put(iris.Name, finishedRun(0)))
	check(t, s.AddDataset(moved))
	check(t, s.compact())
	reader := open(t, s.dir)
	equal(t, []Dataset{moved}, reader.Datasets())
	holds(t, reader, iris.Name, finishedRun(0))
}

func TestMisuseIsAnError(t *testing.T) {
	s := create(t, t.TempDir())
	_, unknown := s.Runs(t.Context(), "wine")
	unstorable := s.Put(iris.Name, finishedRun(0), madeUpRun(setting(1, math.NaN()), 0, 1, 1, 1))
	equal(t, 0, len(irisRuns(t, open(t, s.dir))))
	readOnly := open(t, s.dir).Put(iris.Name, finishedRun(0))
	check(t, s.Close())
	_, closed := load(s, iris.Name, setting(1, 0.1), 0, 1)
	mentions(t, unknown, `no data set named "wine"`)
	mentions(t, unstorable, "NaN")
	mentions(t, readOnly, "only for reading")
	mentions(t, closed, "closed")
	mentions(t, s.AddSweep(Sweep{}), "closed")
}

func mentions(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want one with %q", err, word)
		}
	}
}

// The full study has 2,080 runs of this size, and must take under 100 MB.
const studyRuns = 2080

func studyRun(trial int) *Run { return madeUpRun(setting(1, 0.1), trial, 4250, 4250, 1500) }

func TestTheStudyFits(t *testing.T) {
	s := create(t, t.TempDir())
	check(t, s.Put(iris.Name, studyRun(0)))
	if size := logSize(t, s) * studyRuns; size > 50e6 {
		t.Errorf("the study would take %d bytes", size)
	}
}

func BenchmarkReadStudy(b *testing.B) {
	s := create(b, b.TempDir())
	for trial := range studyRuns {
		check(b, s.Put(iris.Name, studyRun(trial)))
	}
	for b.Loop() {
		_, err := open(b, s.dir).Runs(b.Context(), iris.Name)
		check(b, err)
	}
	b.ReportMetric(float64(logSize(b, s))/1e6, "MB")
}

func BenchmarkPut(b *testing.B) {
	s, run := create(b, b.TempDir()), studyRun(0)
	for b.Loop() {
		run.Trial++
		check(b, s.Put(iris.Name, run))
	}
}

func load(s *Store, dataset string, setting mlp.Setting, trial, epochs int) (*Run, error) {
	return s.Load(dataset, &Run{Setting: setting, Trial: trial}, epochs, epochs, false)
}
