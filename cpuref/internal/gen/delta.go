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

func squaredDeltas() {
	routine("squaredDeltas", "deltas, outputs []float32, stride int, classes []int32, slopeOffset float32",
		`squaredDeltas gives the deltas of squared error. The stride is whole vectors.

	for i, class := range classes {
		for j := range stride {
			deltas[i*stride+j] = squaredDelta(outputs[i*stride+j], target(j, class), slopeOffset)
		}
	}`)
	deltas, outputs, stride, classes := base("deltas"), base("outputs"), integer("stride"), base("classes")
	ones, firstUnits, unitStep := loaded(one()), loaded(laneNumbers()), loaded(integers("laneCount", lanes))
	offset := broadcastParameter("slopeOffset")
	countUp(length("classes"), 1, func(i Register) {
		class, units := broadcast(element(classes, i)), loaded(firstUnits)
		countUp(stride, lanes, func(j Register) {
			output, delta := loaded(element(outputs, j)), YMM()
			VPCMPEQD(class, units, delta)
			VANDPS(ones, delta, delta)
			VSUBPS(output, delta, delta)
			VMULPS(result(VADDPS, offset, slope(output)), delta, delta)
			VMOVUPS(delta, element(deltas, j))
			VPADDD(unitStep, units, units)
		})
		LEAQ(element(outputs, stride), outputs)
		LEAQ(element(deltas, stride), deltas)
	})
	finish()
}

func sigmoidDeltas() {
	routine("sigmoidDeltas", "blames, activations []float32",
		`sigmoidDeltas turns whole vectors of hidden units' blames into deltas.

	for i := range blames {
		blames[i] *= slope(activations[i])
	}`)
	elementwise("blames", "activations", sigmoidDelta)
}

func tanhDeltas() {
	routine("tanhDeltas", "blames, activations []float32",
		`tanhDeltas turns whole vectors of hidden units' blames into deltas.

	for i, a := range activations[:len(blames)] {
		blames[i] *= fma(-a, a, 1)
	}`)
	elementwise("blames", "activations", tanhDelta)
}

func rectifierDeltas() {
	routine("rectifierDeltas", "blames, activations []float32",
		`rectifierDeltas turns whole vectors of hidden units' blames into deltas.

	for i := range blames {
		if !(activations[i] > 0) {
			blames[i] = 0
		}
	}`)
	elementwise("blames", "activations", rectifierDelta)
}

// These turn an activation into its unit's delta.

func sigmoidDelta(blame Op, activation Register) {
	VMULPS(blame, slope(activation), activation)
}

func tanhDelta(blame Op, activation Register) {
	VFNMADD213PS(one(), activation, activation)
	VMULPS(blame, activation, activation)
}

func rectifierDelta(blame Op, activation Register) {
	VANDPS(blame, is(activation, greater, zero()), activation)
}
