package main

import (
	"fmt"
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	floatBytes  = 4
	vectorBytes = lanes * floatBytes
	// panelVectors is the most vectors in a row of a panel.
	panelVectors = 4
)

// Predicates of VCMPPS.
const (
	equal     = U8(0x00)
	unordered = U8(0x03)
	less      = U8(0x11) // false for NaN
	greater   = U8(0x1e) // false for NaN
)

func routine(name, parameters, doc string) {
	TEXT(name, NOSPLIT, "func("+parameters+")")
	Pragma("noescape")
	Doc(strings.Split(doc, "\n")...)
}

func finish() {
	VZEROUPPER()
	RET()
}

func base(slice string) Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }
func integer(name string) Register { return Load(Param(name), GP64()) }

// inBytes loads a parameter that counts floats.
func inBytes(name string) Register {
	r := integer(name)
	SHLQ(U8(2), r)
	return r
}

func parameter(name string) Mem {
	resolved, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func broadcastParameter(name string) Register { return broadcast(parameter(name)) }

func copied(r Register) Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func zeroed() Register {
	r := GP64()
	XORQ(r, r)
	return r
}

func loaded(from Op) Register {
	v := YMM()
	VMOVUPS(from, v)
	return v
}

func broadcast(from Mem) Register {
	v := YMM()
	VBROADCASTSS(from, v)
	return v
}

// result emits an instruction into a new register. The operands are in Go's order: result(VSUBPS, b, a) is a - b.
func result(instruction func(...Op), operands ...Op) Register {
	v := YMM()
	instruction(append(operands, v)...)
	return v
}

// is returns the mask of the lanes where a predicate holds.
func is(a Register, predicate U8, b Op) Register { return result(VCMPPS, predicate, b, a) }

func choose(mask Register, yes Op, no Register) Register {
	v := YMM()
	VBLENDVPS(mask, yes, no, v)
	return v
}

// vector addresses the n-th vector after a pointer.
func vector(pointer Register, n int) Mem { return Mem{Base: pointer, Disp: n * vectorBytes} }

// element addresses a slice of 32-bit values.
func element(pointer, index Register) Mem { return Mem{Base: pointer, Index: index, Scale: floatBytes} }

var constants = map[string]Mem{}

// table declares a constant vector, once.
func table(name string, lane func(int) uint32) Mem {
	if _, declared := constants[name]; !declared {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < lanes; i += 2 {
			DATA(i*floatBytes, U64(uint64(lane(i+1))<<32|uint64(lane(i))))
		}
	}
	return constants[name]
}

func integers(name string, value uint32) Mem { return table(name, func(int) uint32 { return value }) }
func floats(name string, value float32) Mem  { return integers(name, math.Float32bits(value)) }
func laneNumbers() Mem                       { return table("laneNumbers", func(i int) uint32 { return uint32(i) }) }
func one() Mem                               { return floats("one", 1) }
func half() Mem                              { return floats("half", 0.5) }
func zero() Mem                              { return floats("zero", 0) }
func signBit() Mem                           { return integers("signBit", 1<<31) }

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// countDown emits: for ; left >= step; left -= step { body }.
func countDown(left Register, step int, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	CMPQ(left, U8(step))
	JL(LabelRef(done))
	Label(loop)
	body()
	SUBQ(U8(step), left)
	CMPQ(left, U8(step))
	JGE(LabelRef(loop))
	Label(done)
}

// countUp emits: for i := 0; i < limit; i += step { body(i) }.
func countUp(limit Register, step int, body func(i Register)) {
	loop, done := newLabel("loop"), newLabel("done")
	i := zeroed()
	CMPQ(i, limit)
	JGE(LabelRef(done))
	Label(loop)
	body(i)
	ADDQ(U8(step), i)
	CMPQ(i, limit)
	JL(LabelRef(loop))
	Label(done)
}

// forEachWidth emits a body, and a return, for each width that a panel can have.
func forEachWidth(width Register, body func(vectors int)) {
	for vectors := panelVectors; vectors > 0; vectors-- {
		narrower := newLabel("narrower")
		CMPQ(width, U8(vectors*lanes))
		JNE(LabelRef(narrower))
		body(vectors)
		finish()
		Label(narrower)
	}
	finish()
}
