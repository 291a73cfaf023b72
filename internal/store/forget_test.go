package store

import (
	"os"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func TestForget(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	finished := func(trial, epochs int) *Run {
		run := &Run{Trial: trial, Planned: epochs}
		for range epochs + 1 {
			run.State.Record(1, 1, mlp.Counts{})
		}
		return run
	}
	dir := t.TempDir()
	held := func(trial, epochs int) bool {
		t.Helper()
		s, err := Open(dir)
		must(err)
		defer s.Close()
		run, err := load(s, "d", mlp.Setting{}, trial, epochs)
		must(err)
		return run != nil
	}
	forget := func(withRoom bool) error {
		s, err := Create(dir, Protocol{Seed: 1})
		must(err)
		defer s.Close()
		must(s.AddDataset(Dataset{Name: "d"}))
		must(s.Put("d", finished(0, 3), finished(0, 5), finished(0, 9), finished(1, 5)))
		if !withRoom {
			must(os.Mkdir(s.path(asideName), 0o777))
			defer os.Remove(s.path(asideName))
		}
		return s.Forget(Goal{Dataset: "d", Until: []int{5}}, Goal{Dataset: "absent", Until: []int{5}})
	}

	if err := forget(false); err == nil || !held(0, 3) {
		t.Errorf("with no room for the copy: got %v, want an error and nothing forgotten", err)
	}
	must(forget(true))
	if held(0, 8) || !held(0, 9) || !held(1, 5) {
		t.Error("only trial 0's results of up to 5 epochs should be gone")
	}
}
