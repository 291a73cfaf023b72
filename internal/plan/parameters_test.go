package plan

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// otherValues are texts of which each parameter takes at least one, as a value that is not its default.
var otherValues = []string{"3", "0.25", "true", "50,25,25", "adam", "tanh", "cross-entropy", "mean", "cosine", "balanced", "range", "all", "loss"}

func withOtherValue(t *testing.T, p *Parameter) Grid {
	t.Helper()
	usual := DefaultGrid()
	for _, text := range otherValues {
		if g := DefaultGrid(); p.Parse(&g, text) == nil && p.check(&g, "") == nil && p.Spell(&g) != p.Spell(&usual) {
			return g
		}
	}
	t.Fatalf("add a value of --%s to otherValues", p.Flag)
	return usual
}

func differingFields[T any](a, b T) (names []string) {
	for field, value := range reflect.ValueOf(a).Fields() {
		if !cmp.Equal(value.Interface(), reflect.ValueOf(b).FieldByName(field.Name).Interface(), cmpopts.EquateEmpty()) {
			names = append(names, field.Name)
		}
	}
	return names
}

func wantEachFieldOnce[T any](t *testing.T, got []string) {
	t.Helper()
	var want []string
	for field := range reflect.TypeFor[T]().Fields() {
		want = append(want, field.Name)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("%v (-its fields +those that the table sets):\n%s", reflect.TypeFor[T](), diff)
	}
}

func TestEveryFieldHasOneParameter(t *testing.T) {
	inGrid := []string{"AutoRates", "LowTarget"} // --rates auto and --preset set these
	inSetting := []string{"ScheduleEpochs"}      // it follows from --epochs and --schedule
	for _, p := range Parameters {
		usual, other := DefaultGrid(), withOtherValue(t, p)
		inGrid = append(inGrid, differingFields(usual, other)...)

		var a, b mlp.Setting
		p.apply(&usual, 0, &a)
		p.apply(&other, 0, &b)
		fields := differingFields(a, b)
		if inSetting = append(inSetting, fields...); len(fields) == 0 {
			continue
		}
		if a.Key() == b.Key() || store.Canonical(a) == store.Canonical(b) || shardName(a) == shardName(b) {
			t.Errorf("--%s is missing from a key", p.Flag)
		}
		if cmp.Equal(study.Columns(a), study.Columns(b)) {
			t.Errorf("--%s has no CSV column", p.Flag)
		}
		if again := GridOf(b); p.Spell(&again) != p.Spell(&other) && p.OptionOf != api.Cascade {
			t.Errorf("--%s %s comes back from a setting as %s", p.Flag, p.Spell(&other), p.Spell(&again))
		}
	}
	wantEachFieldOnce[Grid](t, inGrid)
	wantEachFieldOnce[mlp.Setting](t, inSetting)
}

func TestAnEmptyListOfSchedulesIsTheDefault(t *testing.T) {
	g := DefaultGrid()
	g.Schedules = nil
	if diff := cmp.Diff(DefaultGrid().settings(90), g.settings(90)); g.Check() != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", g.Check(), diff)
	}
}

func TestAnUnknownAlgorithmIsRefused(t *testing.T) {
	g := DefaultGrid()
	g.Algorithms = []string{"lion"}
	if err := g.Check(); err == nil || !strings.Contains(err.Error(), `--algorithm cannot be "lion": give backprop`) {
		t.Errorf("got %v", err)
	}
}
