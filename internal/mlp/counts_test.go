package mlp

import (
	"encoding/json"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
)

func TestLedger(t *testing.T) {
	var ledger Ledger
	if got := ledger.Through(3); got != (Counts{}) {
		t.Errorf("an empty ledger sums to %+v", got)
	}
	for _, updates := range []int64{1, 10, 10, 10, 100, 10} {
		ledger.Append(Counts{Updates: updates})
	}
	if len(ledger) != 4 {
		t.Errorf("equal epochs in a row should share a stretch: %+v", ledger)
	}
	for epoch, want := range map[int]int64{-1: 0, 0: 1, 1: 11, 2: 21, 3: 31, 4: 131, 5: 141, 99: 141} {
		if got := ledger.Through(epoch); got != (Counts{Updates: want}) {
			t.Errorf("through epoch %d: %+v, want %d updates", epoch, got, want)
		}
	}
}

func TestFieldsAndNamesMatchTheJSON(t *testing.T) {
	var counts Counts
	for i, field := range counts.Fields() {
		*field = int64(i + 1)
	}
	encoded, err := json.Marshal(counts)
	if err != nil {
		t.Fatal(err)
	}
	var byName map[string]int
	if err := json.Unmarshal(encoded, &byName); err != nil {
		t.Fatal(err)
	}
	for i, name := range api.CountNames {
		if byName[name] != i+1 || len(byName) != len(api.CountNames) {
			t.Errorf("%s should be field %d of %d in %s", name, i+1, len(api.CountNames), encoded)
		}
	}
}

// 4-3-2 has 23 weights, of which 6 carry errors back.
func TestClosedFormByHand(t *testing.T) {
	net, parts := Network{4, 3, 2}, Parts{Train: 10, Holdout: 3, Test: 2}
	want := Counts{
		Epochs: 2, Presentations: 20, Updates: 20, Crossings: 920, Operations: 920,
		MultiplyAdds: 920 + 6*20, ScoringCrossings: 23 * 5 * 3,
	}
	if got, _ := (Setting{Batch: 1}).ClosedForm(net, parts, 2); got != want {
		t.Errorf("on-line: %+v, want %+v", got, want)
	}
	want.Updates, want.MultiplyAdds = 6, want.MultiplyAdds+23*6
	if got, _ := (Setting{Batch: 4}).ClosedForm(net, parts, 2); got != want {
		t.Errorf("batch 4: %+v, want %+v", got, want)
	}
	for _, s := range []Setting{{Batch: 1, Momentum: 0.9}, {Batch: 1, WeightDecay: 0.1}, {Batch: 1, Algorithm: api.Adam}} {
		if got, _ := s.ClosedForm(net, parts, 2); got.MultiplyAdds != 920+6*20+23*20 {
			t.Errorf("%v has %d multiply-adds, which leaves out its steps", s, got.MultiplyAdds)
		}
	}
	parts.Holdout, want.ScoringCrossings = 0, 23*12*3
	if got, _ := (Setting{Batch: 4}).ClosedForm(net, parts, 2); got != want {
		t.Errorf("no hold-out rows: %+v, want %+v", got, want)
	}
}

// Four stages of 3 epochs present 3 * (1 + 2 + 3 + 4) patterns. Sorting 23 weights takes 5 rounds.
func TestGrowingClosedFormByHand(t *testing.T) {
	net, parts := Network{4, 3, 2}, Parts{Train: 10, Holdout: 3, Test: 2}
	s := Setting{Algorithm: api.Growing, Batch: 1, StageEpochs: 3, MaxPatterns: 4, Passes: 2}
	want := Counts{
		Epochs: 12, Presentations: 30, Updates: 60, Crossings: 46 * 60, GlobalOperations: 23 * 5 * 60,
		Operations: (46 + 23*5) * 60, MultiplyAdds: 52 * 60, ScoringCrossings: 23 * 5 * 13,
	}
	for _, epochs := range []int{s.GrowingEpochs(parts.Train), 1000} {
		if got, bound := s.ClosedForm(net, parts, epochs); got != want || bound {
			t.Errorf("%d epochs: %+v (a bound: %t), want %+v", epochs, got, bound, want)
		}
	}
	if got, _ := s.ClosedForm(net, parts, 7); got.Presentations != 3+6+3 {
		t.Errorf("7 epochs present %d patterns", got.Presentations)
	}
	if got := s.GrowingEpochs(2); got != 6 {
		t.Errorf("2 rows take %d epochs", got)
	}
}
