package mlp

import "fmt"

// Difference says how two states of one run differ, or is empty if they do not.
// The weights come first, since the rest follows from them.
func Difference(net Network, a, b *State) string {
	if a.Epoch() != b.Epoch() {
		return fmt.Sprintf("the last epoch is %d against %d", a.Epoch(), b.Epoch())
	}
	if where := weightDifference(net, a.Weights, b.Weights); where != "" {
		return where
	}
	if len(a.Memory) != len(b.Memory) {
		return fmt.Sprintf("the update rule remembers %d numbers against %d", len(a.Memory), len(b.Memory))
	}
	for at, w := 0, len(a.Weights); w > 0 && at+w <= len(a.Memory); at += w {
		if where := weightDifference(net, a.Memory[at:at+w], b.Memory[at:at+w]); where != "" {
			return fmt.Sprintf("in array %d of the update rule, %s", at/w, where)
		}
	}
	for epoch := range a.Holdout {
		if a.Holdout[epoch] != b.Holdout[epoch] || a.Test[epoch] != b.Test[epoch] {
			return fmt.Sprintf("epoch %d has %d hold-out and %d test rows right against %d and %d",
				epoch, a.Holdout[epoch], a.Test[epoch], b.Holdout[epoch], b.Test[epoch])
		}
		ours, theirs := a.Ledger.Through(epoch), b.Ledger.Through(epoch)
		for i, count := range ours.Fields() {
			if other := theirs.Fields()[i]; *count != *other {
				return fmt.Sprintf("the count of %s after epoch %d is %d against %d", CountNames[i], epoch, *count, *other)
			}
		}
	}
	if a.Diverged != b.Diverged {
		return fmt.Sprintf("diverged is %t against %t", a.Diverged, b.Diverged)
	}
	if a.Stopped != b.Stopped {
		return fmt.Sprintf("stopped early is %t against %t", a.Stopped, b.Stopped)
	}
	if a.BestEpoch != b.BestEpoch {
		return fmt.Sprintf("the best epoch is %d against %d", a.BestEpoch, b.BestEpoch)
	}
	if where := weightDifference(net, a.BestWeights, b.BestWeights); where != "" {
		return "at the best epoch, " + where
	}
	return ""
}

func weightDifference(net Network, a, b []float32) string {
	if len(a) != len(b) {
		return fmt.Sprintf("there are %d weights against %d", len(a), len(b))
	}
	if len(a) == 0 {
		return ""
	}
	for k, l := range net.Layers() {
		for i := l.At; i < l.At+l.Size(); i++ {
			if Bits(a[i]) == Bits(b[i]) {
				continue
			}
			which := fmt.Sprintf("the weight from input %d to unit %d", (i-l.At)%l.In, (i-l.At)/l.In)
			if i >= l.Bias(0) {
				which = fmt.Sprintf("the bias of unit %d", i-l.Bias(0))
			}
			return fmt.Sprintf("in layer %d, %s is %g (%08x) against %g (%08x)", k, which, a[i], Bits(a[i]), b[i], Bits(b[i]))
		}
	}
	return ""
}
