package cpuref

// Probabilities writes the softmax of a network's output sums.
func Probabilities(probabilities, sums []float32) {
	const noTarget = -1 // so that each delta is minus a probability
	softmax(probabilities, sums, noTarget)
	for unit, delta := range probabilities {
		probabilities[unit] = magnitude(delta)
	}
}
