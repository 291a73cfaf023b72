package host

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// These keep every index and count of a run well within 32 and 64 bits.
const (
	mostEpochs  = 100_000_000
	mostWeights = 100_000_000
	mostLayers  = 100
	mostOfAKind = 1_000_000 // trials, candidates, passes and the like
)

var algorithms = []string{mlp.Backprop, mlp.Adam, mlp.Quickprop, mlp.Rprop, mlp.Cascade, mlp.Growing}

// check returns the first fault of the grid that shows without the data.
func (g Grid) check() error {
	return cmp.Or(
		checkWords("--algorithm", g.Algorithms, algorithms...),
		checkEach("--hidden", g.Hidden, "give widths of 1 or more, such as 32 or 64x32, for up to 100 layers", func(widths []int) bool {
			return len(widths) <= mostLayers && !slices.ContainsFunc(widths, func(w int) bool { return w < 1 })
		}),
		checkEach("--batch", g.Batches, "give a number of rows from 1, online or full", func(b int) bool { return b >= 1 || b == FullBatch }),
		checkEach("--rates", g.Rates, "give a number above 0 that fits a float32, such as 0.1", positive),
		checkWords("--activation", g.Activations, mlp.Sigmoid, mlp.Tanh, mlp.ReLU),
		checkWords("--loss", g.Losses, mlp.Squared, mlp.CrossEntropy),
		checkEach("--momentum", g.Momenta, "give a number from 0 to under 1, such as 0.9", func(m float64) bool { return m == 0 || positive(m) && float32(m) < 1 }),
		checkEach("--weight-decay", g.WeightDecays, "give 0 or a small number above it, such as 0.0001", zeroOrPositive),
		checkWords("--gradient", []string{g.Gradient}, mlp.Sum, mlp.Mean),
		checkWords("--class-weight", []string{g.ClassWeight}, mlp.Unweighted, mlp.Balanced),
		checkWords("--metric", []string{g.Metric}, mlp.Accuracy, mlp.Balanced),
		checkWords("--scale", []string{g.Scale}, "standard", "range", "none"),
		checkEach("--init-range", []float64{g.InitRange}, "give a number above 0, such as 0.1", zeroOrPositive),
		checkRange("--epochs", cmp.Or(g.Epochs, 1), 1, mostEpochs),
		checkRange("--patience", g.Patience, 0, mostEpochs),
		checkRange("--pool", g.Pool, 1, mostOfAKind),
		checkRange("--max-hidden", g.MaxHidden, 0, mostOfAKind),
		checkRange("--stage-epochs", g.StageEpochs, 1, mostOfAKind),
		checkRange("--max-patterns", g.MaxPatterns, 1, mostEpochs),
		checkRange("--passes", g.Passes, 1, mostOfAKind),
		checkRange("--trials", g.Trials, 1, mostOfAKind),
		checkSplit(g.Split),
	)
}

// positive reports whether a number is above 0 and finite as a float32. NaN is not.
func positive(x float64) bool { return float32(x) > 0 && x <= math.MaxFloat32 }

func zeroOrPositive(x float64) bool { return x == 0 || positive(x) }

func checkEach[T any](flag string, values []T, remedy string, valid func(T) bool) error {
	if len(values) == 0 {
		return badInput("%s has no value: %s", flag, remedy)
	}
	for _, value := range values {
		if !valid(value) {
			return badInput("%s cannot be %v: %s", flag, value, remedy)
		}
	}
	return nil
}

func checkWords(flag string, words []string, known ...string) error {
	remedy := "give " + strings.Join(known[:len(known)-1], ", ") + " or " + known[len(known)-1]
	if len(words) == 0 {
		return badInput("%s has no value: %s", flag, remedy)
	}
	for _, word := range words {
		if !slices.Contains(known, word) {
			return badInput("%s cannot be %q: %s", flag, word, remedy)
		}
	}
	return nil
}

func checkRange(flag string, value, least, most int) error {
	if value < least || value > most {
		return badInput("%s cannot be %d: give a whole number from %d to %d", flag, value, least, most)
	}
	return nil
}

func checkSplit(split [3]float64) error {
	sum := split[0] + split[1] + split[2]
	if !(math.Abs(sum-100) < 1e-6) {
		return badInput("--split sums to %g, not 100: give the per cent for training, hold-out and test, such as 60,20,20", sum)
	}
	if split[0] <= 0 || split[1] < 0 || split[2] < 0 {
		return badInput("--split cannot be %g,%g,%g: give training more than 0, and no part less", split[0], split[1], split[2])
	}
	return nil
}
