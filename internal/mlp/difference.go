package mlp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
)

// Difference says how two states of one run differ, or is empty if they do not.
// The weights come first, since the rest follows from them.
func Difference(net Network, a, b *State) string {
	if where := cmp.Or(
		unequal("the last epoch is %d against %d", a.Epoch(), b.Epoch()),
		unequal("there are %d hidden units against %d", a.HiddenUnits, b.HiddenUnits),
		weightDifference("", net, a.Weights, b.Weights),
		memoryDifference(net, a, b),
	); where != "" {
		return where
	}
	for epoch := range a.Holdout {
		if a.Holdout[epoch] != b.Holdout[epoch] || a.Test[epoch] != b.Test[epoch] {
			return fmt.Sprintf("epoch %d has %d hold-out and %d test rows right against %d and %d",
				epoch, a.Holdout[epoch], a.Test[epoch], b.Holdout[epoch], b.Test[epoch])
		}
		if where := a.DifferenceAt(epoch, &b.LossCurves); where != "" {
			return where
		}
		ours, theirs := a.Ledger.Through(epoch), b.Ledger.Through(epoch)
		for i, count := range ours.Fields() {
			if other := theirs.Fields()[i]; *count != *other {
				return fmt.Sprintf("the count of %s after epoch %d is %d against %d", api.CountNames[i], epoch, *count, *other)
			}
		}
	}
	return cmp.Or(
		unequal("diverged is %t against %t", a.Diverged, b.Diverged),
		unequal("stopped early is %t against %t", a.Stopped, b.Stopped),
		unequal("the best epoch is %d against %d", a.BestEpoch, b.BestEpoch),
		weightDifference("at the best epoch, ", net, a.BestWeights, b.BestWeights))
}

// unequal formats two values, or is empty if they are equal.
func unequal[T comparable](format string, a, b T) string {
	if a == b {
		return ""
	}
	return fmt.Sprintf(format, a, b)
}

func memoryDifference(net Network, a, b *State) string {
	if len(a.Memory) != len(b.Memory) {
		return fmt.Sprintf("the update rule remembers %d numbers against %d", len(a.Memory), len(b.Memory))
	}
	i, w := firstDifference(a.Memory, b.Memory), net.Weights()
	switch {
	case i < 0:
		return ""
	case a.HiddenUnits > 0 || len(a.Memory)%w != 0: // a cascade's is not in the weights' order
		return fmt.Sprintf("number %d of the update rule's memory is %s", i, against(a.Memory[i], b.Memory[i]))
	}
	return fmt.Sprintf("in array %d of the update rule, %s is %s", i/w, weightName(net.Layers(), i%w), against(a.Memory[i], b.Memory[i]))
}

func weightDifference(when string, net Network, a, b []float32) string {
	if len(a) != len(b) {
		return when + fmt.Sprintf("there are %d weights against %d", len(a), len(b))
	}
	if i := firstDifference(a, b); i >= 0 {
		return when + fmt.Sprintf("%s is %s", weightName(net.layersHolding(len(a)), i), against(a[i], b[i]))
	}
	return ""
}

// firstDifference is -1 if there is none.
func firstDifference(a, b []float32) int {
	for i := range a {
		if Bits(a[i]) != Bits(b[i]) {
			return i
		}
	}
	return -1
}

func weightName(layers []Layer, i int) string {
	k := slices.IndexFunc(layers, func(l Layer) bool { return i < l.At+l.Size() })
	l := layers[k]
	if i >= l.Bias(0) {
		return fmt.Sprintf("in layer %d, the bias of unit %d", k, i-l.Bias(0))
	}
	return fmt.Sprintf("in layer %d, the weight from input %d to unit %d", k, (i-l.At)%l.In, (i-l.At)/l.In)
}

func against(a, b float32) string {
	return fmt.Sprintf("%g (%08x) against %g (%08x)", a, Bits(a), b, Bits(b))
}
