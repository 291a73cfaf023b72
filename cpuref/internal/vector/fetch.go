package vector

import "slices"

// rowsAt returns the rows of the data at some positions. They last until the next call.
func (n *Network) rowsAt(order []int32) []int32 {
	n.listedRows = slices.Grow(n.listedRows[:0], len(order))
	rows, rowAt := n.listedRows[:len(order)], n.Trial.Rows
	for i, position := range order {
		rows[i] = rowAt[position]
	}
	return rows
}

// longRowFloats is the width from which the processor's own prefetcher does better without help.
const longRowFloats = 512

// rowsReadTogether is how many rows of a width are read side by side, and how far ahead the cache is asked for them.
// Many wide rows would be more streams than the processor's prefetcher follows, and would push the weights out of the cache.
func rowsReadTogether(width int) int {
	const floatsTogether, fewestRows = 6 << 10, 8
	return min(max(floatsTogether/width, fewestRows), mostStripRows)
}

// fetch takes as many of the data's rows as there are classes, from the head of a queue. In a regression, classes gets the targets' labels.
func (n *Network) fetch(inputs strip, classes, queue []int32) {
	// These slicings and look-ups check the bounds, which Gather does not.
	labels, data := n.Trial.Labels(), n.Trial.Data
	for i, row := range queue[:len(classes)] {
		classes[i] = labels[row]
	}
	n.scale(inputs, data.Raw[:len(labels)*data.Inputs], queue, len(classes))
}

// scale makes inputs of so many raw rows from the head of a queue. The rows must exist.
func (n *Network) scale(inputs strip, raw []float32, queue []int32, patterns int) {
	t, width := n.Trial, n.Trial.Data.Inputs
	together := rowsReadTogether(width)
	for from := 0; from < patterns; from += together {
		rows := queue[from:min(from+together, patterns)]
		var upcoming *int32
		if width < longRowFloats {
			upcoming = &queue[min(from+together, len(queue)-len(rows))]
		}
		n.Gather(inputs.from(from).first(len(rows)), inputs.stride, raw, rows, upcoming, t.Offset[:width], &t.Factor[:width][0], &t.Fill[:width][0])
	}
	if n.low != nil {
		for i := range patterns {
			n.Clamp(inputs.row(i)[:len(n.low)], n.low, n.high)
		}
	}
}
