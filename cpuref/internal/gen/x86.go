package main

import (
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
	instructions "github.com/mmcloughlin/avo/x86"
)

// x86 is what AVX2 and AVX-512 have in common. Operands are in Go's order, with
// the destination last: VFMADD231PS(a, b, c) is c = a*b + c, and VFMADD213PS(a, b, c) is c = b*c + a.
type x86 struct{}

func (x86) enter()          {}
func (x86) finish(*ir.File) {}

func (x86) leave() {
	code.VZEROUPPER()
	code.RET()
}

func (x86) loadWord(to Register, from Mem)   { code.MOVQ(from, to) }
func (x86) loadInt32(to Register, from Mem)  { code.MOVLQSX(from, to) }
func (x86) loadUint32(to Register, from Mem) { code.MOVLQZX(from, to) }
func (x86) storeInt32(to Mem, from Register) { code.MOVL(from.(GP).As32(), to) }
func (x86) clearWord(r Register)             { code.XORQ(r, r) }
func (x86) multiplyWord(r, by Register)      { code.IMULQ(by, r) }
func (x86) jump(label string)                { code.JMP(LabelRef(label)) }
func (x86) prefetch(at Mem)                  { code.PREFETCHT1(at) }

func (x86) setAddress(to Register, of Mem) {
	switch {
	case of.Index == nil && of.Disp == 0:
		code.MOVQ(of.Base, to)
	case of.Index == nil && of.Base == to:
		code.ADDQ(I32(of.Disp), to)
	default:
		code.LEAQ(of, to)
	}
}

func (x86) jumpIf(a Register, condition string, b Op, label string) {
	code.CMPQ(a, b)
	map[string]func(Op){"LT": code.JLT, "GE": code.JGE, "EQ": code.JEQ, "NE": code.JNE}[condition](LabelRef(label))
}

func (x86) repeat(counter Register, label string) {
	code.DECQ(counter)
	code.JNZ(LabelRef(label))
}

func (x86) lowestBit(of Register) Register {
	bit := code.GP64()
	code.TZCNTQ(of, bit)
	return bit
}

func (x86) repeatForBits(mask Register, label string) {
	code.BLSRQ(mask, mask)
	code.JNZ(LabelRef(label))
}

// shiftIn takes the lanes' bits from an instruction that moves them out of a comparison's result.
func (x86) shiftIn(mask, compared Register, moveBits func(from, to Op)) {
	bits := code.GP64()
	moveBits(compared, bits.As32())
	code.SHLQ(U8(set.lanes), mask)
	code.ORL(bits.As32(), mask.(GP).As32())
}

// result emits an instruction whose destination is a new register.
func result(instruction func(...Op), operands ...Op) Register {
	v := set.newVector()
	instruction(append(operands, v)...)
	return v
}

func (x86) move(to, from Op)             { code.VMOVUPS(from, to) }
func (x86) broadcast(from Mem) Register  { return result(code.VBROADCASTSS, from) }
func (x86) loadFactor(from Mem) Register { return set.broadcast(from) }

func (x86) addMultiple(sum Register, factor, v Op) {
	if IsMem(factor) {
		code.VFMADD231PS_BCST(factor, v, sum)
	} else {
		code.VFMADD231PS(v, factor, sum)
	}
}

func (t x86) plusMultiple(addend Mem, factor, v Register) Register {
	return t.multiplyAdd(factor, v, addend, false)
}

func (x86) operate(o operation, a Register, b Op) Register {
	return result([...]func(...Op){
		addFloats: code.VADDPS, subtractFloats: code.VSUBPS, multiplyFloats: code.VMULPS,
		largerFloat: code.VMAXPS, smallerFloat: code.VMINPS, addIntegers: code.VPADDD, subtractIntegers: code.VPSUBD,
		andBits: code.VANDPS, xorBits: code.VXORPS, interleaveLow: code.VUNPCKLPS, interleaveHigh: code.VUNPCKHPS,
	}[o], b, a)
}

func (x86) shift(v Register, distance int) Register {
	if distance < 0 {
		return result(code.VPSRLD, U8(-distance), v)
	}
	return result(code.VPSLLD, U8(distance), v)
}

func (x86) addProduct(sum, a Register, b Op, negate bool) {
	if negate {
		code.VFNMADD231PS(b, a, sum)
	} else {
		code.VFMADD231PS(b, a, sum)
	}
}

func (x86) multiplyAdd(x, factor Register, addend Op, negate bool) Register {
	if negate {
		code.VFNMADD213PS(addend, factor, x)
	} else {
		code.VFMADD213PS(addend, factor, x)
	}
	return x
}

// predicates are those of VCMPPS.
var predicates = map[comparison]U8{equal: 0x00, less: 0x11, greater: 0x1e}

// negated turns a predicate into its opposite, which is true for NaN.
const negated = 0x04

func (x86) compare(mask, a Register, c comparison, b Op) Register {
	if c == sameInteger {
		code.VPCMPEQD(b, a, mask)
	} else {
		code.VCMPPS(predicates[c], b, a, mask)
	}
	return mask
}

// maskFirst sets a mask in the first so many lanes.
func (x86) maskFirst(mask, count Register) Register {
	counts := set.newVector().(Vec)
	code.VMOVQ(count, counts.AsX())
	code.VPCMPGTD(laneNumbers(0), result(code.VPBROADCASTD, counts.AsX()), mask)
	return mask
}

// avx2 keeps a mask in a vector register.
type avx2 struct{ x86 }

func (avx2) newVector() Register { return code.YMM() }

func (t avx2) choose(a Register, c comparison, b, yes, no Op) Register {
	mask := t.compare(code.YMM(), a, c, b)
	switch {
	case no == nil:
		return result(code.VANDPS, yes, mask)
	case yes == nil:
		return result(code.VANDNPS, no, mask)
	}
	code.VBLENDVPS(mask, yes, inRegister(no), mask)
	return mask
}

func (t avx2) zeroBelow(x, magnitude, limit Register) Register {
	return t.choose(magnitude, less, limit, nil, x)
}

func (t avx2) shiftInNonzeros(mask, zeros Register, values Mem) {
	t.shiftIn(mask, result(code.VCMPPS, predicates[equal]^negated, values, zeros), code.VMOVMSKPS)
}

func (t avx2) firstLanes(count Register) func(Mem) Register {
	mask := t.maskFirst(code.YMM(), count)
	return func(from Mem) Register {
		v := code.YMM()
		code.VMASKMOVPS(from, mask, v)
		return v
	}
}

func (avx2) loadQuads(from []Mem, values int) group {
	return generate(func(n int) Op {
		v := code.YMM()
		code.VBROADCASTF128(from[0].Offset(4*n*floatBytes), v)
		code.VINSERTF128(U8(1), from[1].Offset(4*n*floatBytes), v, v)
		return v
	}, make(group, values/4))
}

// avx512 has registers of their own for masks.
type avx512 struct{ x86 }

func (avx512) newVector() Register { return code.ZMM() }

func (t avx512) choose(a Register, c comparison, b, yes, no Op) Register {
	v := code.ZMM()
	switch {
	case no == nil:
		code.VMOVUPS_Z(yes, t.compare(code.K(), a, c, b), v)
	case yes == nil:
		mask := code.K()
		code.VCMPPS(predicates[c]^negated, b, a, mask)
		code.VMOVUPS_Z(no, mask, v)
	default:
		blend := must(instructions.VBLENDMPS(yes, inRegister(no), t.compare(code.K(), a, c, b), v))
		blend.Inputs = blend.Operands[:3] // avo supposes that it reads v too
		code.Instruction(blend)
	}
	return v
}

// zeroBelow avoids a comparison, which on AMD's processors takes the place of a multiply-add. The subtraction of
// 16-bit halves stops at 0. What is left of the limit's upper half is so long a shift that it clears the lane.
func (avx512) zeroBelow(x, magnitude, limit Register) Register {
	return result(code.VPSLLVD, result(code.VPSUBUSW, magnitude, limit), x)
}

func (t avx512) shiftInNonzeros(mask, zeros Register, values Mem) {
	compared := code.K()
	code.VCMPPS(predicates[equal]^negated, values, zeros, compared)
	t.shiftIn(mask, compared, code.KMOVW)
}

func (t avx512) firstLanes(count Register) func(Mem) Register {
	mask := t.maskFirst(code.K(), count)
	return func(from Mem) Register {
		v := code.ZMM()
		code.VMOVUPS_Z(from, mask, v)
		return v
	}
}

func (avx512) loadQuads(from []Mem, values int) (g group) {
	if values == 4 {
		v := code.ZMM()
		code.VBROADCASTF32X4(from[0], v)
		for quad := 1; quad < len(from); quad++ {
			code.VINSERTF32X4(U8(quad), from[quad], v, v)
		}
		return group{v}
	}
	// Loading eight values at a time halves the loads, and leaves one round of shuffles.
	const evenQuads, oddQuads = 0b10_00_10_00, 0b11_01_11_01
	for offset := 0; offset < values*floatBytes; offset += 8 * floatBytes {
		halves := func(rows []Mem) Register {
			return result(code.VINSERTF32X8, U8(1), rows[1].Offset(offset), result(code.VBROADCASTF32X8, rows[0].Offset(offset)))
		}
		low, high := halves(from[:2]), halves(from[2:])
		g = append(g, result(code.VSHUFF32X4, U8(evenQuads), high, low), result(code.VSHUFF32X4, U8(oddQuads), high, low))
	}
	return g
}
