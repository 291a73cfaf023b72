package cpuref

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

var (
	infinity  = float32(math.Inf(1))
	nan       = float32(math.NaN())
	minusZero = math.Float32frombits(1 << 31)
)

func exactFMA(a, b, c float32) float32 {
	const roomForAnySum = 1000 // bits
	exact := func(x float32) *big.Float { return big.NewFloat(float64(x)).SetPrec(roomForAnySum) }
	sum := exact(a)
	rounded, _ := sum.Add(sum.Mul(sum, exact(b)), exact(c)).Float32()
	return rounded
}

func TestFMAOnKnownAnswers(t *testing.T) {
	for _, c := range []struct {
		name          string
		a, b, c, want float32
	}{
		{"just above a tie, where rounding twice errs", 1 + 0x1p-12, 1 + 0x1p-12, 0x1p-60, math.Float32frombits(0x3f801001)},
		{"a tie", 1 + 0x1p-12, 1 + 0x1p-12, 0, math.Float32frombits(0x3f801000)},
		{"just below a tie", 1 + 0x1p-12, 1 + 0x1p-12, -0x1p-60, math.Float32frombits(0x3f801000)},
		{"only the product overflows", 0x1p127, 2, -0x1p127, 0x1p127},
		{"overflow", 3e38, 2, 0, infinity},
		{"infinite addend", 1, 1, -infinity, -infinity},
		{"zero times infinity", 0, infinity, 1, nan},
		{"-0 plus -0", 0, minusZero, minusZero, minusZero},
		{"-0 plus +0", 0, minusZero, 0, 0},
		{"underflow keeps the sign", -0x1p-100, 0x1p-100, 0, minusZero},
	} {
		if got := fma(c.a, c.b, c.c); mlp.Bits(got) != mlp.Bits(c.want) {
			t.Errorf("%s: got %08x, want %08x", c.name, mlp.Bits(got), mlp.Bits(c.want))
		}
	}
}

func TestFMARoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	// Factors of 13 bits often put the product on a tie, which a far smaller addend must break.
	draw := func(bits, exponent int) float32 {
		return float32(math.Ldexp(float64(random.IntN(2<<bits)-1<<bits), exponent-bits))
	}
	caughtRoundingTwice := false
	for i := range 100_000 {
		bits, exponent := []int{13, 24}[i%2], random.IntN(140)-75
		a, b, c := draw(bits, exponent), draw(bits, exponent), draw(24, min(127, 2*exponent+10-random.IntN(90)))
		want := exactFMA(a, b, c)
		if got := fma(a, b, c); mlp.Bits(got) != mlp.Bits(want) {
			t.Fatalf("fma(%x, %x, %x) = %x, want %x", a, b, c, got, want)
		}
		if float32(math.FMA(float64(a), float64(b), float64(c))) != want {
			caughtRoundingTwice = true
		}
	}
	if !caughtRoundingTwice {
		t.Error("no case was hard enough to tell one rounding from two")
	}
}

func TestSigmoidIsWithinItsErrorBound(t *testing.T) {
	const steps = 200_003
	for i := range steps + 1 {
		z := float32(-16 + 32*float64(i)/steps)
		got, want := sigmoid(z), 1/(1+math.Exp(-float64(z)))
		if relative := math.Abs(float64(got)/want - 1); !(relative < 5e-7) {
			t.Fatalf("sigmoid(%g) = %g is off by %g of its value", z, got, relative)
		}
	}
}

func TestTanhIsWithinItsErrorBound(t *testing.T) {
	const steps = 200_003
	for i := range steps + 1 {
		z := float32(-20 + 40*float64(i)/steps)
		if got := tanh(z); !(math.Abs(float64(got)-math.Tanh(float64(z))) < 5e-7) || magnitude(got) > 1 {
			t.Fatalf("tanh(%g) = %g, want %g", z, got, math.Tanh(float64(z)))
		}
	}
}

func TestSquareRootAndReciprocalAreWithinTheirErrorBounds(t *testing.T) {
	for bits := math.Float32bits(negligible); bits < math.Float32bits(0x1p120); bits += 9973 {
		x := math.Float32frombits(bits)
		if got := squareRoot(x); !(math.Abs(float64(got)/math.Sqrt(float64(x))-1) < 3e-7) {
			t.Fatalf("squareRoot(%g) = %g", x, got)
		}
		if got := reciprocal(x); !(math.Abs(float64(got)*float64(x)-1) < 1e-7) {
			t.Fatalf("reciprocal(%g) = %g", x, got)
		}
	}
	if got := squareRoot(0); mlp.Bits(got) != 0 {
		t.Errorf("squareRoot(0) = %g", got)
	}
}

func TestSoftmaxIsWithinItsErrorBound(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		sums, spread := make([]float32, 2+random.IntN(30)), math.Exp(8*random.Float64()-3)
		for unit := range sums {
			sums[unit] = float32(spread * random.NormFloat64())
		}
		deltas, class := make([]float32, len(sums)), random.IntN(len(sums))
		softmax(deltas, sums, class)
		logTotal := floats.LogSumExp(widened(sums))
		for unit, sum := range sums {
			want := float64(target(unit, class)) - math.Exp(float64(sum)-logTotal)
			if !(math.Abs(float64(deltas[unit])-want) < 1e-6) {
				t.Fatalf("delta %d of %v is %g, want %g", unit, sums, deltas[unit], want)
			}
		}
	}
}

func TestReLUGivesPlusZeroForAllButPositiveSums(t *testing.T) {
	for _, sum := range []float32{-1, minusZero, 0, nan, -infinity} {
		a := activate(api.ReLU, sum)
		if delta := hiddenDelta(api.ReLU, infinity, a); mlp.Bits(a) != 0 || mlp.Bits(delta) != 0 {
			t.Errorf("a sum of %g has the value %g and the delta %g", sum, a, delta)
		}
	}
}

func TestSigmoidClamps(t *testing.T) {
	for _, c := range []struct{ z, as float32 }{{nan, -16}, {-infinity, -16}, {-17, -16}, {17, 16}, {infinity, 16}} {
		if got, want := sigmoid(c.z), sigmoid(c.as); got != want {
			t.Errorf("sigmoid(%g) = %g, want %g", c.z, got, want)
		}
	}
}

func TestLargest(t *testing.T) {
	for _, c := range []struct {
		values []float32
		want   int
	}{
		{[]float32{-3, -1, -2}, 1},
		{[]float32{1, 2, 2}, 1},
		{[]float32{minusZero, 0}, 0},
		{[]float32{nan, 5}, 0},
		{[]float32{1, nan, 2}, 2},
	} {
		if got := largest(c.values); got != c.want {
			t.Errorf("largest(%v) = %d, want %d", c.values, got, c.want)
		}
	}
}
