package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// group is several vectors that take each step of a long calculation
// together, so that one's latency is the others' turn.
type group []Register

// apply emits an instruction whose result replaces its second operand.
func (g group) apply(instruction func(...Op), constant Mem) {
	operand := loaded(constant)
	for _, v := range g {
		instruction(operand, v, v)
	}
}

// mapInPlace emits the rest of a routine that replaces every vector of the parameter "values"
// by a function of it.
func mapInPlace(function func(group) group) {
	values, left := base("values"), length("values")
	for _, size := range []int{4, 1} {
		countDown(left, size*lanes, func() {
			var g group
			for i := range size {
				g = append(g, loaded(vector(values, i)))
			}
			for i, result := range function(g) {
				VMOVUPS(result, vector(values, i))
			}
			ADDQ(U32(size*vectorBytes), values)
		})
	}
	finish()
}

func sigmoids() {
	routine("sigmoids", "values []float32",
		`sigmoids activates whole vectors of sums.

	for i, z := range values {
		values[i] = sigmoid(z)
	}`)
	mapInPlace(sigmoid)
}

func tanhs() {
	routine("tanhs", "values []float32",
		`tanhs activates whole vectors of sums.

	for i, z := range values {
		values[i] = tanh(z)
	}`)
	mapInPlace(tanh)
}

func tanh(z group) group {
	for _, v := range z {
		VADDPS(v, v, v)
	}
	a := sigmoid(z)
	for _, v := range a {
		VFMSUB213PS(one(), loaded(floats("two", 2)), v)
	}
	return a
}

func rectify() {
	routine("rectify", "values []float32",
		`rectify activates whole vectors of sums.

	for i, z := range values {
		values[i] = atLeast(z, 0)
	}`)
	mapInPlace(rectifier)
}

func rectifier(z group) group {
	z.apply(VMAXPS, zero())
	return z
}

// sigmoid mirrors the function of that name in cpuref, and overwrites z.
func sigmoid(z group) group {
	// VMAXPS gives its first operand, here the limit, if either is NaN.
	z.apply(VMAXPS, floats("lowerLimit", -16))
	z.apply(VMINPS, floats("upperLimit", 16))
	d := expMinus(z)
	d.apply(VADDPS, one())
	return reciprocal(d)
}

var exp2Terms = [...]float32{0x1.5c08e6p-10, 0x1.3d0c52p-7, 0x1.c6b6e4p-5, 0x1.ebf918p-3, 0x1.62e428p-1, 1}

// expMinus mirrors the function of that name in cpuref, and overwrites z.
func expMinus(z group) group {
	minusLog2E, shift := loaded(floats("minusLog2E", -0x1.715476p+0)), loaded(floats("roundingShift", 0x1.8p+23))
	var whole, power group
	for i := range z {
		whole = append(whole, loaded(shift))
		VFMADD231PS(minusLog2E, z[i], whole[i])
	}
	fraction := z
	for i := range z {
		rounded := YMM()
		VSUBPS(whole[i], shift, rounded)
		VFMADD213PS(rounded, minusLog2E, fraction[i])
	}
	for n, value := range exp2Terms {
		term := loaded(floats(fmt.Sprint("exp2Term", n), value))
		for i := range z {
			if n == 0 {
				power = append(power, loaded(term))
			} else {
				VFMADD213PS(term, fraction[i], power[i])
			}
		}
	}
	for i := range z {
		VPSLLD(U8(23), whole[i], whole[i])
		VPADDD(whole[i], power[i], power[i])
	}
	return power
}

// reciprocal mirrors the function of that name in cpuref.
func reciprocal(d group) group {
	seed, ones := loaded(integers("reciprocalSeed", 0x7EF311C7)), loaded(one())
	r, shortfall := make(group, len(d)), make(group, len(d))
	for i := range d {
		r[i] = YMM()
		VPSUBD(d[i], seed, r[i])
	}
	for range 3 {
		for i := range d {
			shortfall[i] = loaded(ones)
			VFNMADD231PS(d[i], r[i], shortfall[i])
		}
		for i := range d {
			VFMADD231PS(shortfall[i], r[i], r[i])
		}
	}
	return r
}

// squareRoot mirrors the function of that name in cpuref, and overwrites x.
func squareRoot(x group) group {
	var r, halves group
	for _, v := range x {
		r = append(r, result(VPSUBD, result(VPSRLD, U8(1), v), loaded(integers("rootSeed", 0x5F375A86))))
		halves = append(halves, result(VMULPS, half(), v))
	}
	for range 3 {
		for i := range x {
			factor := result(VMULPS, r[i], halves[i])
			VFNMADD213PS(floats("threeHalves", 1.5), r[i], factor)
			VMULPS(factor, r[i], r[i])
		}
	}
	for i := range x {
		VMULPS(r[i], x[i], x[i])
	}
	return x
}
