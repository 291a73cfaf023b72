package mlp

import (
	"math"
	"slices"
	"testing"
)

func smallRun(batch int) Run {
	return Run{Setting: Setting{Hidden: []int{25}, Batch: batch, Rate: 0.1}, Trial: SyntheticTrial(100, 20, Parts{Train: 30}, 1)}
}

func TestInitialWeightsFillTheirRange(t *testing.T) {
	for initRange, reaches := range map[float64][]float32{0: {0.1, 0.2}, 3: {3, 3}} {
		run := smallRun(1)
		run.InitRange = initRange
		weights := run.InitialWeights()
		for k, l := range run.Network().Layers() {
			layer := weights[l.At:][:l.Size()]
			for _, end := range []float32{-slices.Min(layer), slices.Max(layer)} {
				if end > reaches[k] || end < 0.95*reaches[k] {
					t.Errorf("layer %d reaches %g, want just under %g", k, end, reaches[k])
				}
			}
			if slices.Contains(layer, 0) {
				t.Errorf("layer %d has a weight that was not drawn", k)
			}
		}
	}
}

func TestInitialWeightsFollowTheTrialAlone(t *testing.T) {
	want := smallRun(1).InitialWeights()
	otherSetting, otherSeed, otherTrial := smallRun(7), smallRun(1), smallRun(1)
	otherSetting.Rate = 5
	otherSeed.Trial.Seed++
	otherTrial.Trial.Index++
	if !slices.Equal(otherSetting.InitialWeights(), want) {
		t.Error("the batch or the rate changed the weights")
	}
	if slices.Equal(otherSeed.InitialWeights(), want) || slices.Equal(otherTrial.InitialWeights(), want) {
		t.Error("another seed or trial has the same weights")
	}
}

func TestOnlyFullBatchKeepsItsOrder(t *testing.T) {
	positions := func(batch, epoch int) []int32 {
		order := make([]int32, 30)
		run := smallRun(batch)
		run.Positions(run.Timeline().Lesson(epoch), order)
		return order
	}
	if full := positions(30, 2); !slices.Equal(full, slices.Sorted(slices.Values(positions(1, 2)))) {
		t.Errorf("full batch takes the order %v", full)
	}
	if slices.Equal(positions(1, 1), positions(1, 2)) {
		t.Error("two on-line epochs have one order")
	}
	if !slices.Equal(positions(1, 2), positions(29, 2)) {
		t.Error("the batch size changed an epoch's order")
	}
}

func TestPatternFillsAndScales(t *testing.T) {
	trial := Trial{
		Data: &Data{Inputs: 2, Raw: []float32{9, 9, 5, float32(math.NaN())}, Labels: []int32{0, 3}},
		Rows: []int32{1, 0},
	}
	trial.Offset, trial.Factor, trial.Fill = []float32{1, 2}, []float32{0.5, 3}, []float32{7, 4}
	inputs := make([]float32, 2)
	if class := trial.Pattern(0, inputs); class != 3 || !slices.Equal(inputs, []float32{2, 6}) {
		t.Errorf("got %v of class %d, want [2 6] of class 3", inputs, class)
	}
}
