package parameter

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// otherValues are texts of which each parameter takes at least one, as a value that is not its default.
var otherValues = []string{"3", "0.25", "true", "50,25,25", "adam", "tanh", "cross-entropy", "mean", "cosine", "balanced", "range", "all", "loss"}

func withOtherValue(t *testing.T, p *parameter) api.Grid {
	t.Helper()
	usual := Defaults()
	for _, text := range otherValues {
		if g := Defaults(); p.set(&g, text) == nil && p.check(&g) == nil && Text(g, p.Flag) != Text(usual, p.Flag) {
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
	inGrid := []string{"AutoRates", "Ladder", "LowTarget", "WithinEpochs"} // --rates auto and --preset set these
	inSetting := []string{"ScheduleEpochs", "WithinEpochs"}                // these follow from --epochs, --schedule and the preset
	for _, p := range table {
		usual, other := Defaults(), withOtherValue(t, p)
		inGrid = append(inGrid, differingFields(usual, other)...)

		if p.Default != "" && Text(usual, p.Flag) != p.Default || p.check(&usual) != nil {
			t.Errorf("the default of --%s is ill formed", p.Flag)
		}
		if p.effect == notInSetting {
			continue
		}
		var a, b mlp.Setting
		p.settingField(&b).Set(reflect.ValueOf(p.values(&other)[0]))
		inSetting = append(inSetting, differingFields(a, b)...)
		if p.List && a.String() == b.String() {
			t.Errorf("--%s needs a label tag, or a sweep's settings would print alike", p.Flag)
		}
		if a.Key() == b.Key() || store.Canonical(a) == store.Canonical(b) {
			t.Errorf("--%s is missing from a key", p.Flag)
		}
		if cmp.Equal(study.Columns(a), study.Columns(b)) {
			t.Errorf("--%s has no CSV column", p.Flag)
		}
		if again := GridOf(b); Text(again, p.Flag) != Text(other, p.Flag) && p.OptionOf != api.Cascade {
			t.Errorf("--%s %s comes back from a setting as %s", p.Flag, Text(other, p.Flag), Text(again, p.Flag))
		}
	}
	wantEachFieldOnce[api.Grid](t, inGrid)
	wantEachFieldOnce[mlp.Setting](t, inSetting)
}

func TestAnEmptyListOfSchedulesIsTheDefault(t *testing.T) {
	g := Defaults()
	g.Schedules = nil
	if diff := cmp.Diff(Settings(Defaults(), 90), Settings(g, 90)); Check(g) != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", Check(g), diff)
	}
}

func TestAnUnknownAlgorithmIsRefused(t *testing.T) {
	g := Defaults()
	g.Algorithms = []string{"lion"}
	if err := Check(g); err == nil || !strings.Contains(err.Error(), `--algorithm cannot be "lion": give backprop`) {
		t.Errorf("got %v", err)
	}
}

func TestKindsFollowTheTable(t *testing.T) {
	kindOf := func(flags ...string) string {
		g := Defaults()
		for pair := range slices.Chunk(flags, 2) {
			if err := Set(&g, pair[0], pair[1]); err != nil {
				t.Fatal(err)
			}
		}
		trial := &mlp.Trial{Data: &mlp.Data{Inputs: 4, Classes: 3}, Parts: mlp.Parts{Train: 90}}
		return Kind(mlp.Run{Setting: Settings(g, 90)[0], Trial: trial})
	}
	if kindOf("momentum", "0.5") != kindOf("momentum", "0.9", "rate", "0.3", "weight-decay", "0.1", "gradient", "mean", "schedule", "cosine", "patience", "4") {
		t.Error("runs that differ only in their numbers are of two kinds")
	}
	seen := map[string][]string{}
	for _, flags := range [][]string{
		nil, {"hidden", "5"}, {"batch", "8"}, {"activation", "relu"}, {"loss", "cross-entropy"}, {"class-weight", "balanced"}, {"metric", "loss"},
		{"momentum", "0.9"}, {"momentum", "0.9", "nesterov", "true"}, {"weight-decay", "0.1"}, {"algorithm", "adam"},
		{"algorithm", "growing"}, {"algorithm", "growing", "passes", "3"}, {"algorithm", "cascade"}, {"algorithm", "cascade", "pool", "3"},
	} {
		if other, there := seen[kindOf(flags...)]; there {
			t.Errorf("%v and %v are of one kind", flags, other)
		}
		seen[kindOf(flags...)] = flags
	}
}

func TestAnUnknownFlagIsRefused(t *testing.T) {
	g := Defaults()
	if err := Set(&g, "dropout", "0.5"); !errors.Is(err, badinput.Err) || Text(g, "dropout") != "" {
		t.Errorf("got %v", err)
	}
}
