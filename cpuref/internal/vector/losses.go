package vector

import "github.com/gradsweep/gradsweep/internal/mlp"

// TakeLosses returns what Train or Score has summed since the last call.
func (n *Network) TakeLosses() (taken mlp.LossSum) {
	for _, w := range n.workspaces {
		taken.Add(w.losses)
		w.losses = mlp.LossSum{}
	}
	return taken
}

// addPresented adds some training patterns to the losses, given their output sums.
func (w *workspace) addPresented(sums strip, classes []int32) {
	if w.outputs.linear {
		w.addSquaredMisses(sums, classes)
		return
	}
	var right int32
	for i, predicted := range w.outputs.predict(sums, len(classes)) {
		if predicted == classes[i] {
			right++
		}
	}
	w.losses.Right += right
	w.addLosses(classes)
}

// addLosses adds the losses of the patterns that were last predicted.
func (w *workspace) addLosses(classes []int32) {
	o, losses, sum := &w.outputs, w.rowLosses[:w.padded(len(classes))], w.losses.Loss
	copy(o.classes, classes)
	inColumns := o.SquaredLosses
	if o.softmax {
		inColumns = o.CrossEntropies
	}
	inColumns(losses, o.byClass.cells, o.byClass.stride, o.units, o.classes)
	for i, class := range classes {
		weight := float32(1)
		if w.classWeights != nil {
			weight = w.classWeights[class].Training
		}
		sum += mlp.FixedLoss(losses[i], weight)
	}
	w.losses.Loss = sum
}

// addSquaredMisses adds the losses of a regression's patterns.
func (w *workspace) addSquaredMisses(sums strip, labels []int32) {
	for i, label := range labels {
		by := miss(sums, i, label)
		loss := 0.5 * (by * by)
		if !(loss < mlp.MostLoss) {
			loss = mlp.MostLoss
		}
		w.losses.Loss += mlp.FixedLoss(loss, 1)
	}
}

// keepSums copies the output sums of the pattern that was just presented, for the runs that record their training loss.
func (t *team) keepSums(pattern int) {
	if !t.allCurves {
		return
	}
	for i, m := range t.members {
		if m.AllCurves {
			copy(m.presented.row(pattern), t.sums.row(i))
		}
	}
}
