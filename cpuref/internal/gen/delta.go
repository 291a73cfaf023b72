package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// slope overwrites a sigmoid's values with its derivative.
func slope(a Register) Register {
	VFNMADD231PS(a, a, a)
	return a
}

func outputDeltas() {
	routine("outputDeltas", "deltas, outputs []float32, stride int, classes []int32",
		`outputDeltas gives the deltas of squared error. The stride is whole vectors.

	for i, class := range classes {
		for j := range stride {
			target := 1 if j == class, else 0
			deltas[i*stride+j] = (target - outputs[i*stride+j]) * slope(outputs[i*stride+j])
		}
	}`)
	deltas, outputs, stride, classes := base("deltas"), base("outputs"), integer("stride"), base("classes")
	ones, firstUnits, unitStep := loaded(one()), loaded(laneNumbers()), loaded(integers("laneCount", lanes))
	countUp(length("classes"), 1, func(i Register) {
		class, units := broadcast(element(classes, i)), loaded(firstUnits)
		countUp(stride, lanes, func(j Register) {
			output, delta := loaded(element(outputs, j)), YMM()
			VPCMPEQD(class, units, delta)
			VANDPS(ones, delta, delta)
			VSUBPS(output, delta, delta)
			VMULPS(slope(output), delta, delta)
			VMOVUPS(delta, element(deltas, j))
			VPADDD(unitStep, units, units)
		})
		LEAQ(element(outputs, stride), outputs)
		LEAQ(element(deltas, stride), deltas)
	})
	finish()
}

func timesSlopes() {
	routine("timesSlopes", "blames, activations []float32",
		`timesSlopes turns whole vectors of hidden units' blames into deltas.

	for i := range blames {
		blames[i] *= slope(activations[i])
	}`)
	elementwise("blames", "activations", func(blame Mem, activation Register) {
		VMULPS(blame, slope(activation), activation)
	})
}
