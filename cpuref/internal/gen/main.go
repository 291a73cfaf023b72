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
	stepRoutine("descentSteps", descentStep, 4, 1)
	stepRoutine("momentumSteps", momentumStep, 1)
	stepRoutine("adamSteps", adamStep, 4, 1)
	stepRoutine("quickpropSteps", quickpropStep, 1)
	stepRoutine("rpropSteps", rpropStep, 1)
	stepBiases()
	largestInColumns()
	Generate()
}
