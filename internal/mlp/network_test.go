package mlp

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"
)

func TestWeightsLieRowByRowThenBiases(t *testing.T) {
	net := NewNetwork(4, []int{3, 5}, 2)
	var indices []int
	for _, l := range net.Layers() {
		for unit := range l.Out {
			for input := range l.In {
				indices = append(indices, l.Weight(unit, input))
			}
		}
		for unit := range l.Out {
			indices = append(indices, l.Bias(unit))
		}
	}
	if len(indices) != 47 || net.Weights() != 47 {
		t.Fatalf("%v has %d indices and %d weights, want 47", net, len(indices), net.Weights())
	}
	for want, got := range indices {
		if got != want {
			t.Fatalf("indices are out of order: %v", indices)
		}
	}
}

func TestDigestHashesLittleEndianBitsWithOneNaN(t *testing.T) {
	weights := []float32{1, math.Float32frombits(1 << 31), math.Float32frombits(0xffc12345)}
	want := fmt.Sprintf("%x", sha256.Sum256([]byte{0, 0, 0x80, 0x3f, 0, 0, 0, 0x80, 0, 0, 0xc0, 0x7f}))
	if got := Digest(weights); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFinite(t *testing.T) {
	if !Finite([]float32{0, 1e-45, -math.MaxFloat32}) {
		t.Error("finite weights were refused")
	}
	for _, bad := range []float64{math.Inf(1), math.Inf(-1), math.NaN()} {
		if Finite([]float32{1, float32(bad)}) {
			t.Errorf("%g passed as finite", bad)
		}
	}
}
