// Gen writes cpuref's AVX2 routines. Run it with go generate in cpuref.
//
// Operands are in Go's order, destination last: VFMADD231PS(a, b, c) is
// c = a*b + c, and VFMADD213PS(a, b, c) is c = b*c + a.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	gather()
	product()
	runStages()
	transpose()
	sigmoids()
	tanhs()
	rectify()
	squaredDeltas()
	softmaxColumns()
	sigmoidDeltas()
	tanhDeltas()
	rectifierDeltas()
	add()
	scale()
	stepRoutine("descentSteps", decayGradient, descentStep, 4, 1)
	stepRoutine("momentumSteps", decayGradient, momentumStep, 1)
	stepRoutine("adamSteps", decayGradient, adamStep, 4, 1)
	stepRoutine("nesterovSteps", decayGradient, nesterovStep, 1)
	stepRoutine("adamWSteps", decayWeight, adamStep, 4, 1)
	stepRoutine("quickpropSteps", decayGradient, quickpropStep, 1)
	stepRoutine("rpropSteps", decayGradient, rpropStep, 1)
	stepBiases()
	largestInColumns()
	Generate()
}
