package main

func activateAll(a activation) {
	alongSlices(groupSizes, []string{"values"}, func(s []group) { s[0].assign(a.value(s[0])) })
}

func hiddenDeltas(a activation) {
	alongSlices(groupSizes, []string{"blames", "values"}, func(s []group) { s[0].assign(a.delta(s[0], s[1].copied())) })
}

func addAll() {
	alongSlices(groupSizes, []string{"to", "from"}, func(s []group) { s[0].assign(s[0].plus(s[1])) })
}

func scaleAll() {
	factor := broadcast(parameter("factor"))
	alongSlices([]int{1}, []string{"values"}, func(s []group) { s[0].assign(factor.times(s[0])) })
}

func clampAll() {
	alongSlices([]int{1}, []string{"values", "low", "high"}, func(s []group) { s[0].assign(s[0].atLeast(s[1]).atMost(s[2])) })
}

func stepBiases() {
	rate := broadcast(parameter("rate"))
	alongSlices([]int{1}, []string{"biases", "steps", "deltas"}, func(s []group) { takeBiasSteps(s[0], s[1], s[2].copied(), rate) })
}

func takeBiasSteps(biases, steps, deltas, rate group) {
	steps.assign(deltas.times(rate))
	biases.assign(biases.plusProduct(deltas, rate))
}
