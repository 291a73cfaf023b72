package store

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// fill gives everything within a value a different value that is not zero.
func fill(t *testing.T, v reflect.Value, next *int) {
	*next++
	switch {
	case v.CanInt():
		v.SetInt(int64(*next))
	case v.CanUint():
		v.SetUint(uint64(*next))
	case v.CanFloat():
		v.SetFloat(float64(*next) + 0.5)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("text ", *next))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field, next)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 3, 3))
		for i := range v.Len() {
			fill(t, v.Index(i), next)
		}
	default:
		t.Fatalf("teach this test to fill a %v", v.Type())
	}
}

// If this fails for a new field of mlp.State, give the field a section in state.go.
func TestEveryFieldIsStored(t *testing.T) {
	var run Run
	fill(t, reflect.ValueOf(&run).Elem(), new(int))
	run.Short = false // the goals hold it
	s := create(t, t.TempDir())
	check(t, s.Put(iris.Name, &run))
	holds(t, open(t, s.dir), iris.Name, &run)
}

func TestKeyCoversAllThatChangesBits(t *testing.T) {
	keys := map[string]string{}
	differs := func(what string, p Protocol, d Dataset, r *Run) {
		key := Key(p, d, r)
		if other, seen := keys[key]; seen {
			t.Errorf("%s gives the same key as %s", what, other)
		}
		keys[key] = what
	}
	differs("nothing", Protocol{}, Dataset{}, &Run{})
	differs("the seed", Protocol{Seed: 1}, Dataset{}, &Run{})
	differs("the data", Protocol{}, Dataset{Hash: "1"}, &Run{})
	differs("the trial", Protocol{}, Dataset{}, &Run{Trial: 1})
	differs("an inexact device", Protocol{}, Dataset{}, &Run{Device: "a", State: mlp.State{Inexact: true}})
	differs("another inexact device", Protocol{}, Dataset{}, &Run{Device: "b", State: mlp.State{Inexact: true}})
	for field := range reflect.TypeFor[mlp.Setting]().Fields() {
		var run Run
		fill(t, reflect.ValueOf(&run.Setting).Elem().FieldByIndex(field.Index), new(int))
		differs(field.Name, Protocol{}, Dataset{}, &run)
	}
	same := &Run{Setting: mlp.Setting{Hidden: []int{}}, Planned: 5, Device: "cpu", Seconds: 1}
	equal(t, "nothing", keys[Key(Protocol{}, Dataset{Name: "a", Source: "b"}, same)])
}

func TestKeyOutlivesNewSettings(t *testing.T) {
	type grown struct {
		Number float64 `json:"a_number"`
		mlp.Setting
		Word string `json:"word"`
		Flag bool   `json:"flag"`
		List []int  `json:"list"`
	}
	const want = `algorithm="backprop" batch=1 hidden=[2] rate=0.1`
	equal(t, want, Canonical(setting(1, 0.1)))
	equal(t, want, Canonical(grown{Setting: setting(1, 0.1)}))
}

func TestSectionsMayComeAndGo(t *testing.T) {
	counts := []int64{3, -1 << 62, 1 << 62}
	encoded := sections{"stretch": series(&[]int{1, 2, 3}), "updates": series(&counts), "a_new_count": series(&counts)}.encode()
	var got mlp.Ledger
	decode := func(encoded []byte) error {
		in := cursor{rest: encoded}
		ledger(&got).decode(&in)
		return in.err
	}
	check(t, decode(encoded))
	var want mlp.Ledger
	for i, updates := range counts {
		want = append(want, mlp.Stretch{Epochs: i + 1, Each: mlp.Counts{Updates: updates}})
	}
	equal(t, want, got)
	mentions(t, decode(encoded[:len(encoded)-1]), "malformed")

	ragged := appendBlob(appendBlob(nil, []byte("weights")), make([]byte, 5))
	mentions(t, weightSections(&mlp.State{}).decode(ragged), "malformed")
}

func TestRunsOfAnotherArithmeticAreKeptButNotUsed(t *testing.T) {
	s := create(t, t.TempDir())
	other := runRecord(testProtocol, iris, finishedRun(0))
	other.Result.Key, other.Result.Arithmetic = "another key", mlp.ArithmeticVersion+1
	check(t, s.commit(other))
	check(t, s.compact())
	reader := open(t, s.dir)
	equal(t, 0, len(irisRuns(t, reader)))
	if damage := reader.Damage(); len(damage) != 1 || !strings.Contains(damage[0], "another arithmetic") {
		t.Errorf("the damage is %q", damage)
	}
}

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of the current format version, if it has none")

func TestVersion1StillOpens(t *testing.T) {
	wine := Dataset{Name: "wine", Source: "/data/wine.csv", Hash: "5e6f", Inputs: 13, Classes: 3, Parts: mlp.Parts{Train: 178}}
	sweep := Sweep{
		Command: "gradsweep sweep iris wine.csv", Version: "v0.1.0", Began: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC),
		Devices: []string{"cpu", "Odd GPU"}, TrainSeconds: 1.5,
	}
	diverged, inexact := madeUpRun(setting(90, 0.1), 0, 3, 20, 19), finishedRun(1)
	diverged.State.Diverged = true
	inexact.Device, inexact.Packed, inexact.State.Inexact = "Odd GPU", true, true
	runs := []*Run{finishedRun(0), madeUpRun(setting(1, 0.1), 0, 30, 40, 19), inexact, diverged}

	if current := fmt.Sprint("../../testdata/store-v", Version); *writeFixture {
		check(t, os.Mkdir(current, 0o777))
		s := create(t, current)
		check(t, s.AddDataset(wine))
		check(t, s.Put(iris.Name, runs...))
		check(t, s.Put(wine.Name, finishedRun(2)))
		check(t, s.AddSweep(sweep))
		check(t, s.Close())
		check(t, os.Remove(s.path(lockName)))
	}

	s := open(t, "../../testdata/store-v1")
	equal(t, []string(nil), s.Damage())
	equal(t, testProtocol, s.Protocol())
	equal(t, []Dataset{iris, wine}, s.Datasets())
	equal(t, []Sweep{sweep}, s.Sweeps())
	for _, run := range runs {
		holds(t, s, iris.Name, run)
	}
	holds(t, s, wine.Name, finishedRun(2))
	var statuses []string
	for _, run := range irisRuns(t, s) {
		statuses = append(statuses, run.Status())
	}
	equal(t, []string{Interrupted, Done, Diverged}, statuses)
}

func TestPlansOfVersion1StillOpen(t *testing.T) {
	short, unbegun := madeUpRun(setting(1, 0.1), 0, 5, 5, 19), setting(90, 0.1)
	if current := fmt.Sprint("../../testdata/plans-v", goalsVersion); *writeFixture && os.Mkdir(current, 0o777) == nil {
		s := create(t, current)
		check(t, s.Put(iris.Name, short))
		check(t, s.SetGoals(time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Goal{iris.Name, short.Setting, []int{5}, true}, Goal{iris.Name, unbegun, []int{40, 40}, false}))
		check(t, s.Close())
		check(t, os.Remove(s.path(lockName)))
	}
	s := open(t, "../../testdata/plans-v1")
	equal(t, []string(nil), s.Damage())
	var got []string
	for _, run := range irisRuns(t, s) {
		got = append(got, fmt.Sprint(run.Status(), " ", run.Short, run.Batch, run.Trial, run.Planned))
	}
	equal(t, []string{"done true 1 0 5", "interrupted false 90 0 40", "interrupted false 90 1 40"}, got)
}
