package cpuref

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/cpuref/internal/simd"
)

func renamed(set *simd.Set, name string) *simd.Set {
	twin := *set
	twin.Name = name
	return &twin
}

func TestChoosingAnInstructionSet(t *testing.T) {
	needVectorCode(t)
	good := supportedSets()[0]
	wide, narrow, absent, faulty := renamed(good, "wide"), renamed(good, "narrow"), renamed(good, "absent"), renamed(good, "faulty")
	absent.Supported, faulty.Add = false, func(_, _ []float32) {}
	for _, c := range []struct {
		sets                 []*simd.Set
		widest, want, notice string
	}{
		{[]*simd.Set{wide, narrow}, "", "wide", ""},
		{[]*simd.Set{wide, narrow}, "narrow", "narrow", ""},
		{[]*simd.Set{wide, narrow}, "plain", "plain", ""},
		{[]*simd.Set{absent, narrow}, "absent", "narrow", ""},
		{nil, "", "plain", ""},
		{[]*simd.Set{wide, narrow}, "sse", "wide", `"sse" is ignored: on this kind of processor, set it to wide or narrow or plain`},
		{[]*simd.Set{faulty, narrow}, "", "narrow", "the faulty code failed its start-up check"},
		{[]*simd.Set{faulty}, "", "plain", "the CPU trains with the plain code"},
	} {
		got := chooseSet(c.sets, c.widest)
		if got.name() != c.want || !strings.Contains(got.notice, c.notice) || c.notice == "" && got.notice != "" {
			t.Errorf("up to %q: got %s and the notice %q, want %s and %q", c.widest, got.name(), got.notice, c.want, c.notice)
		}
	}
}

func TestEverySetPassesTheStartUpCheck(t *testing.T) {
	forEachSet(t, func(t *testing.T, set *simd.Set) {
		if difference := differenceFromPlain(set); difference != "" {
			t.Error(difference)
		}
	})
}

// Each routine in turn is replaced by one that does nothing.
func TestTheStartUpCheckUsesEveryRoutine(t *testing.T) {
	needVectorCode(t)
	set := renamed(supportedSets()[0], "faulty")
	set.SparsePercent = 70 // as on a processor that uses the sparse routines
	var disable func(v reflect.Value, name string)
	disable = func(v reflect.Value, name string) {
		switch v.Kind() {
		case reflect.Array:
			for i := range v.Len() {
				disable(v.Index(i), name)
			}
		case reflect.Func:
			routine := reflect.ValueOf(v.Interface())
			v.Set(reflect.MakeFunc(v.Type(), func([]reflect.Value) []reflect.Value { return nil }))
			if differenceFromPlain(set) == "" {
				t.Errorf("the check passes without a routine of %s", name)
			}
			v.Set(routine)
		}
	}
	for field, v := range reflect.ValueOf(set).Elem().Fields() {
		disable(v, field.Name)
	}
}

func BenchmarkStartUpCheck(b *testing.B) {
	for b.Loop() {
		chooseSet(simd.Sets, "")
	}
}
