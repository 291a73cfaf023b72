package main

// These mirror the functions of the same names in cpuref/arithmetic.go. They may overwrite their arguments' registers.

type activation struct {
	name  string
	value func(sums group) group
	delta func(blames, values group) group
}

// activations are in the order of simd's constants.
var activations = []activation{
	{"Sigmoid", sigmoid, func(blames, a group) group { return slope(a).times(blames) }},
	{"Tanh", tanh, func(blames, a group) group { return a.timesTakenFrom(a, number(1)).times(blames) }},
	{
		"ReLU",
		func(sums group) group { return sums.atLeast(zero()) },
		func(blames, a group) group { return choose(a, greater, zero(), blames, nil) },
	},
}

func sigmoid(z group) group {
	return reciprocal(expMinus(z.atLeast(number(-16)).atMost(number(16))).plus(number(1)))
}

func slope(a group) group { return a.minusProduct(a, a) }

func tanh(z group) group {
	z = z.inRegisters()
	return sigmoid(z.plus(z)).timesPlus(number(2), number(-1))
}

var exp2Terms = [...]float32{0x1.5c08e6p-10, 0x1.3d0c52p-7, 0x1.c6b6e4p-5, 0x1.ebf918p-3, 0x1.62e428p-1, 1}

func expMinus(z group) group {
	minusLog2E, shift := number(-0x1.715476p+0), number(0x1.8p+23)
	whole := shift.copied(z).plusProduct(z, minusLog2E)
	fraction := shift.minus(whole).plusProduct(z, minusLog2E)
	power := number(exp2Terms[0]).copied(z)
	for _, term := range exp2Terms[1:] {
		power = power.timesPlus(fraction, number(term))
	}
	return power.with(addIntegers, whole.shifted(23))
}

func reciprocal(d group) group { return reciprocalInPieces(d, len(d)) }

// reciprocalInPieces takes each of Newton's steps for so many vectors at a time. Fewer need fewer registers.
func reciprocalInPieces(d group, size int) group {
	r, one := integer(0x7EF311C7).with(subtractIntegers, d), number(1)
	for range 3 {
		for i := 0; i < len(d); i += size {
			r, d := r[i:i+size], d[i:i+size]
			r.plusProduct(one.copied(d).minusProduct(d, r), r)
		}
	}
	return r
}

// scaledRoot is squareRoot times a power of two. It does not halve x, which saves an instruction
// and scales each of Newton's steps exactly. It takes each step a vector at a time.
func scaledRoot(x group) (root group, scale float32) {
	x = x.inRegisters()
	r, scale := integer(0x5F375A86).with(subtractIntegers, x.shifted(-1)), 1
	for range 3 {
		scaledThreeHalves := number(3 * scale * scale)
		for i := range r {
			r, x := r[i:i+1], x[i:i+1]
			copy(r, r.times(x.times(r).timesTakenFrom(r, scaledThreeHalves)))
		}
		scale *= 2 * scale * scale
	}
	return r.times(x), scale
}

func magnitude(x group) group { return integer(1<<31-1).with(andBits, x) }

// targets is 1 in the lanes whose unit is the class.
func targets(classes, units group) group { return choose(classes, sameInteger, units, number(1), nil) }
