package kernels

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// withCache returns a builder for a device that is only described.
func withCache(folder string, run mlp.Run) builder {
	device := cl.Device{Name: "Made up", Driver: "1", MaxGroupSize: 1024, LocalMemory: 48 << 10, ComputeUnits: 132, Memory: 1 << 30, MaxAllocation: 1 << 28}
	t := &Trainer{device: device, limits: limitsOf(device), room: roomOf(device), listForms: listForms, cache: newCacheFolder(folder)}
	return t.builderFor(run)
}

func rememberCandidate(t *testing.T, b builder, runs, index int) record {
	t.Helper()
	lists := b.lists(runs, b.limits)
	r := record{variant{lists[trainingPhase][index], lists[scoringPhase][index]}, []string{"a", "b"}}
	if !b.remember(classOf(runs), r) {
		t.Fatal("the variant was not stored")
	}
	return r
}

func TestAVariantIsRememberedForItsDeviceShapeAndRuns(t *testing.T) {
	folder, run := filepath.Join(t.TempDir(), "new"), mixedJobs(100)[0].Run
	want := rememberCandidate(t, withCache(folder, run), 40, 2)
	if got, there := withCache(folder, mixedJobs(100)[3].Run).recall(classOf(20)); !there || got.variant.id() != want.variant.id() || !slices.Equal(got.tried, want.tried) {
		t.Errorf("another rate and trial recall %v", got.variant)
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
			t.Errorf("another %s recalls the variant", name)
		}
	}
	b := withCache(folder, run)
	if _, there := b.recall(classOf(400)); there {
		t.Error("ten times the runs recall the variant")
	}
	rememberCandidate(t, b, 2, 2)
	rememberCandidate(t, b, 400, 1)
	if got := b.RememberedFor(run); len(got) != 2 {
		t.Errorf("three files with two variants give %v", got)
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
			t.Errorf("%v was recalled from %s", r.variant, text)
		}
	}
	r := rememberCandidate(t, b, 40, 1)
	if _, there := b.recall(classOf(40)); !there {
		t.Error("a damaged file was not replaced")
	}

	for _, folder := range []string{filepath.Join(path, "under a file"), ""} {
		b := withCache(folder, mixedJobs(100)[0].Run)
		if _, mayBuild := b.mark(r.variant[0]); b.remember(classOf(40), r) || !mayBuild {
			t.Errorf("the folder %q took a variant, or stopped a build", folder)
		}
	}
}

func TestACandidateThatKilledTheProcessIsTriedOnceMore(t *testing.T) {
	folder, run := t.TempDir(), mixedJobs(100)[0].Run
	b := withCache(folder, run)
	c := b.lists(1, b.limits)[trainingPhase]
	for i, fates := range []string{"built", "closed closed", "killed", "killed built killed", "killed closed", "killed killed"} {
		for fate := range strings.FieldsSeq(fates) {
			process := withCache(folder, run)
			switch unmark, _ := process.mark(c[i]); fate {
			case "built":
				unmark()
			case "closed":
				process.cache.close()
			}
		}
		if _, mayBuild := withCache(folder, run).mark(c[i]); mayBuild == (fates == "killed killed") {
			t.Errorf("after builds that were %s, the answer is %t", fates, mayBuild)
		}
	}
}

func TestSpeedsAreRememberedForTheirShape(t *testing.T) {
	folder, run := t.TempDir(), mixedJobs(100)[0].Run
	for _, measured := range [][]packSpeed{{{2, time.Second}, {40, time.Minute}}, {{3, 4 * time.Second}, {3, 2 * time.Second}, {2, 3 * time.Second}}} {
		tuner := newTuner(withCache(folder, run), false)
		for _, speed := range measured {
			tuner.noteSpeed(speed.Runs, speed.Epoch)
		}
		tuner.rememberSpeeds()
	}
	b := withCache(folder, run)
	if got, want := b.RememberedSpeeds(run), (map[int]time.Duration{3: 2 * time.Second, 40: time.Minute}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := b.RememberedSpeeds(mixedJobs(1)[0].Run); len(got) > 0 {
		t.Errorf("another batch size recalls %v", got)
	}
}
