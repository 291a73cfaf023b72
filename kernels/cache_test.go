package kernels

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// withCache returns a builder for a device that is only described.
func withCache(folder string, run mlp.Run) builder {
	device := cl.Device{Name: "Made up", Driver: "1", MaxGroupSize: 1024, LocalMemory: 48 << 10, ComputeUnits: 132, GlobalMemory: 1 << 30, MaxAllocation: 1 << 28}
	t := &Trainer{device: device, limits: limitsOf(device), room: roomOf(device), listForms: listForms, cache: cacheFolder{path: folder}}
	return t.builderFor(run)
}

func rememberCandidate(t *testing.T, b builder, runs, index int) record {
	t.Helper()
	lists := b.lists(runs, b.limits)
	r := record{plan{lists[trainingPhase][index], lists[scoringPhase][index]}, []string{"a", "b"}}
	if !b.remember(classOf(runs), r) {
		t.Fatal("the plan was not stored")
	}
	return r
}

func TestAPlanIsRememberedForItsDeviceShapeAndRuns(t *testing.T) {
	folder, run := filepath.Join(t.TempDir(), "new"), mixedJobs(100)[0].Run
	want := rememberCandidate(t, withCache(folder, run), 40, 2)
	if got, there := withCache(folder, mixedJobs(100)[3].Run).recall(classOf(20)); !there || got.plan.id() != want.plan.id() || !slices.Equal(got.tried, want.tried) {
		t.Errorf("another rate and trial recall %v", got.plan)
	}
	for name, change := range map[string]func(*builder){
		"device":  func(b *builder) { b.device.Name = "Another" },
		"driver":  func(b *builder) { b.device.Driver = "2" },
		"source":  func(b *builder) { tamper(b.Trainer, "Tile", "Slab") },
		"batch":   func(b *builder) { b.shape.batch++ },
		"rule":    func(b *builder) { b.shape.rule = mlp.AdamRule },
		"network": func(b *builder) { b.shape.net = letter },
	} {
		b := withCache(folder, run)
		change(&b)
		if _, there := b.recall(classOf(40)); there {
			t.Errorf("another %s recalls the plan", name)
		}
	}
	b := withCache(folder, run)
	if _, there := b.recall(classOf(400)); there {
		t.Error("ten times the runs recall the plan")
	}
	rememberCandidate(t, b, 2, 2)
	rememberCandidate(t, b, 400, 1)
	if got := b.RememberedFor(run); len(got) != 2 {
		t.Errorf("three files with two plans give %v", got)
	}
}

func TestADamagedCacheIsIgnored(t *testing.T) {
	b := withCache(t.TempDir(), mixedJobs(100)[0].Run)
	rememberCandidate(t, b, 40, 1)
	path := filepath.Join(b.cache.path, b.fileName(classOf(40)))
	sound, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	damaged := []string{"", "null", "[]", `{"version": 1}`, string(sound[:len(sound)/2])}
	for field, values := range map[string][]string{
		"version": {"2"}, "id": {`"x\n#error"`, "7"},
		"runs": {"0", "-1", "9223372036854775807"}, "items": {"0", "1000000"}, "multiple": {"0", "-32", "1000"}, "local_floats": {"0", "1e9", "99999999"},
	} {
		for _, value := range values {
			damaged = append(damaged, regexp.MustCompile(`"`+field+`": [^,\n]*`).ReplaceAllLiteralString(string(sound), `"`+field+`": `+value))
		}
	}
	for _, text := range damaged {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if r, there := b.recall(classOf(40)); there {
			t.Errorf("%v was recalled from %s", r.plan, text)
		}
	}
	r := rememberCandidate(t, b, 40, 1)
	if _, there := b.recall(classOf(40)); !there {
		t.Error("a damaged file was not replaced")
	}

	for _, folder := range []string{filepath.Join(path, "under a file"), ""} {
		b := withCache(folder, mixedJobs(100)[0].Run)
		if _, mayBuild := b.mark(r.plan[0]); b.remember(classOf(40), r) || !mayBuild {
			t.Errorf("the folder %q took a plan, or stopped a build", folder)
		}
	}
}

func TestACandidateThatKilledTheProcessIsNotBuiltAgain(t *testing.T) {
	folder, run := t.TempDir(), mixedJobs(100)[0].Run
	first := withCache(folder, run)
	c := first.lists(1, first.limits)[trainingPhase]
	unmark, _ := first.mark(c[0])
	unmark()
	first.mark(c[1])
	first.cache.close()
	withCache(folder, run).mark(c[2])
	for i, fate := range []string{"built", "abandoned at Close", "never finished"} {
		if _, mayBuild := withCache(folder, run).mark(c[i]); mayBuild != (i < 2) {
			t.Errorf("for a candidate that was %s, the answer is %t", fate, mayBuild)
		}
	}
}
