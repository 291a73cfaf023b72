package main

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// neon is the target for arm64, which avo does not know. But registers can be allocated for any instruction
// that lists its inputs and outputs. So an instruction is a format here, with %d for each register's
// number, and finish fills those in. That leaves R16 and up free: R19 holds an address, and R20 points at the constants.
type neon struct {
	// encodings has the instructions that Go's assembler lacks, with zeros for their registers m, n and d.
	encodings map[*ir.Instruction]uint32
}

// reads emits an instruction that changes none of its registers.
func (neon) reads(format string, registers ...Op) *ir.Instruction {
	i := &ir.Instruction{Opcode: format, Operands: registers, Inputs: slices.Clone(registers)}
	code.Instruction(i)
	return i
}

// updates emits an instruction that reads all its registers, and changes the last.
func (t neon) updates(format string, registers ...Op) *ir.Instruction {
	i := t.reads(format, registers...)
	i.Outputs = []Op{registers[len(registers)-1]}
	return i
}

// writes emits an instruction whose last register is only its result.
func (t neon) writes(format string, registers ...Op) *ir.Instruction {
	i := t.updates(format, registers...)
	i.Inputs = i.Inputs[:len(registers)-1]
	return i
}

func (t neon) branch(format, label string, conditional bool, registers ...Op) {
	i := t.reads(format, registers...)
	i.Operands, i.IsBranch, i.IsConditional = append([]Op{LabelRef(label)}, registers...), true, conditional
	i.Opcode += " " + label
}

func (t neon) finish(file *ir.File) {
	for _, function := range file.Functions() {
		function.LocalSize = 0 // avo makes room to save x86's frame pointer
		for _, i := range function.Instructions() {
			var numbers []any
			for _, operand := range i.Operands {
				if r, ok := operand.(Register); ok {
					numbers = append(numbers, uint32(r.ID().Index()))
				}
			}
			text := fmt.Sprintf(i.Opcode, numbers...)
			if word, ok := t.encodings[i]; ok {
				text = fmt.Sprintf("WORD $%#08x // %s", word|numbers[0].(uint32)<<16|numbers[1].(uint32)<<5|numbers[2].(uint32), text)
			}
			opcode, operands, _ := strings.Cut(text, " ")
			if i.Opcode, i.Operands = opcode, nil; operands != "" {
				i.Operands = []Op{LabelRef(operands)} // which prints as it is
			}
		}
	}
}

func (t neon) enter() { t.reads("MOVD $" + constants.start.Asm() + ", R20") }
func (t neon) leave() { t.reads("RET").IsTerminal = true }

// address spells a place in memory. An instruction can add an index or a displacement, but not both.
func (t neon) address(m Mem) (format string, registers []Op) {
	switch {
	case m.Base == FramePointer:
		return m.Asm(), nil
	case m.Base == StaticBase:
		return fmt.Sprint(m.Disp, "(R20)"), nil
	case m.Index == nil:
		return fmt.Sprint(m.Disp, "(R%d)"), []Op{m.Base}
	}
	t.reads("ADD "+scaledIndex(m)+", R%d, R19", m.Index, m.Base)
	return fmt.Sprint(m.Disp, "(R19)"), nil
}

func scaledIndex(m Mem) string { return fmt.Sprintf("R%%d<<%d", bits.TrailingZeros8(m.Scale)) }

// load emits a load into a register of the kind R or F.
func (t neon) load(opcode string, from Mem, kind string, to Register) Register {
	place, registers := t.address(from)
	t.writes(opcode+" "+place+", "+kind+"%d", append(registers, to)...)
	return to
}

// store emits a store. The opcode is followed by the register's kind.
func (t neon) store(opcode string, from Op, to Mem) {
	place, registers := t.address(to)
	t.reads(opcode+"%d, "+place, append([]Op{from}, registers...)...)
}

func (t neon) loadWord(to Register, from Mem)   { t.load("MOVD", from, "R", to) }
func (t neon) loadInt32(to Register, from Mem)  { t.load("MOVW", from, "R", to) }
func (t neon) loadUint32(to Register, from Mem) { t.load("MOVWU", from, "R", to) }
func (t neon) storeInt32(to Mem, from Register) { t.store("MOVW R", from, to) }
func (t neon) clearWord(r Register)             { t.writes("MOVD ZR, R%d", r) }
func (t neon) multiplyWord(r, by Register)      { t.updates("MUL R%d, R%d", by, r) }
func (t neon) jump(label string)                { t.branch("B", label, false) }

func (t neon) setAddress(to Register, of Mem) {
	if of.Index != nil {
		t.writes("ADD "+scaledIndex(of)+", R%d, R%d", of.Index, of.Base, to)
		of.Base = to
	}
	if of.Index == nil || of.Disp != 0 {
		t.writes(fmt.Sprint("ADD $", of.Disp, ", R%d, R%d"), of.Base, to)
	}
}

func (t neon) jumpIf(a Register, condition string, b Op, label string) {
	if IsRegister(b) {
		t.reads("CMP R%d, R%d", b, a)
	} else {
		t.reads("CMP "+b.Asm()+", R%d", a)
	}
	t.branch("B"+condition, label, true)
}

func (t neon) repeat(counter Register, label string) {
	t.updates("SUB $1, R%d", counter)
	t.branch("CBNZ R%d,", label, true, counter)
}

func (t neon) lowestBit(of Register) Register {
	bit := code.GP64()
	t.reads("RBIT R%d, R19", of)
	t.writes("CLZ R19, R%d", bit)
	return bit
}

func (t neon) repeatForBits(mask Register, label string) {
	t.reads("SUB $1, R%d, R19", mask)
	t.updates("AND R19, R%d", mask)
	t.branch("CBNZ R%d,", label, true, mask)
}

func (t neon) shiftInNonzeros(mask, zeros Register, values Mem) {
	bits, sum := t.choose(zeros, equal, values, nil, laneBits()), t.newVector()
	t.writes("VADDV V%d.S4, V%d", bits, sum)
	t.reads("VMOV V%d.S[0], R19", sum)
	t.updates("ORR R%d<<4, R19, R%d", mask, mask)
}

func (t neon) prefetch(at Mem) { t.reads("PRFM (R%d), PLDL2KEEP", addressOf(at)) }

func (neon) newVector() Register { return code.ZMM() } // of which avo has 32

func (t neon) move(to, from Op) {
	switch {
	case IsMem(from):
		t.load("FMOVQ", from.(Mem), "F", to.(Register))
	case IsMem(to):
		t.store("FMOVQ F", from, to.(Mem))
	default:
		t.writes("VMOV V%d.B16, V%d.B16", from, to)
	}
}

// loadFactor fills the first lane, and clears the others.
func (t neon) loadFactor(from Mem) Register {
	if from.Index == nil || from.Scale != floatBytes || from.Disp != 0 {
		return t.load("FMOVS", from, "F", t.newVector())
	}
	v := t.newVector()
	t.writes("FMOVS (R%d)(R%d<<2), F%d", from.Base, from.Index, v)
	return v
}

func (t neon) addMultiple(sum Register, factor, v Op) {
	t.encodings[t.updates("VFMLA V%d.S[0], V%d.S4, V%d.S4", factor, inRegister(v), sum)] = 0x4f801000
}

func (t neon) plusMultiple(addend Mem, factor, v Register) Register {
	sum := copyOf(addend)
	t.addMultiple(sum, factor, v)
	return sum
}

func (t neon) broadcast(from Mem) Register {
	if from.Base == StaticBase {
		return copyOf(from)
	}
	v := t.newVector()
	t.writes("VDUP V%d.S[0], V%d.S4", t.loadFactor(from), v)
	return v
}

func (t neon) firstLanes(count Register) func(Mem) Register {
	return func(from Mem) Register {
		v := t.loadFactor(from)
		for lane := 1; lane < set.lanes-1; lane++ {
			unless(count, "LT", lane+1, func() {
				t.updates(fmt.Sprintf("VLD1 (R%%d), V%%d.S[%d]", lane), addressOf(from.Offset(lane*floatBytes)), v)
			})
		}
		return v
	}
}

func (neon) loadQuads(from []Mem, _ int) group { return group{copyOf(from[0])} }

// neonInstruction has three vector registers. Its encoding is 0 if Go's assembler knows it.
type neonInstruction struct {
	opcode, shape string
	encoding      uint32
}

var (
	neonOperations = map[operation]neonInstruction{
		addFloats: {"VFADD", "S4", 0x4e20d400}, subtractFloats: {"VFSUB", "S4", 0x4ea0d400}, multiplyFloats: {"VFMUL", "S4", 0x6e20dc00},
		addIntegers: {"VADD", "S4", 0}, subtractIntegers: {"VSUB", "S4", 0}, andBits: {"VAND", "B16", 0}, xorBits: {"VEOR", "B16", 0},
		interleaveLow: {"VZIP1", "S4", 0}, interleaveHigh: {"VZIP2", "S4", 0},
	}
	neonComparisons = map[comparison]neonInstruction{
		equal: {"VFCMEQ", "S4", 0x4e20e400}, greater: {"VFCMGT", "S4", 0x6ea0e400}, sameInteger: {"VCMEQ", "S4", 0},
	}
	neonAndNot = neonInstruction{"VBIC", "B16", 0x4e601c00}
)

func (t neon) apply(n neonInstruction, a, b Op) Register {
	v := t.newVector()
	i := t.writes(strings.ReplaceAll(n.opcode+" V%d.*, V%d.*, V%d.*", "*", n.shape), inRegister(b), inRegister(a), v)
	if n.encoding != 0 {
		t.encodings[i] = n.encoding
	}
	return v
}

func (t neon) operate(o operation, a Register, b Op) Register {
	switch b = inRegister(b); o { // NEON's own maximum and minimum treat NaN and -0 otherwise
	case largerFloat:
		return t.choose(a, greater, b, a, b)
	case smallerFloat:
		return t.choose(a, less, b, a, b)
	}
	return t.apply(neonOperations[o], a, b)
}

func (t neon) shift(v Register, distance int) Register {
	shifted, format := t.newVector(), fmt.Sprint("VSHL $", distance)
	if distance < 0 {
		format = fmt.Sprint("VUSHR $", -distance)
	}
	t.writes(format+", V%d.S4, V%d.S4", v, shifted)
	return shifted
}

func (t neon) choose(a Register, c comparison, b, yes, no Op) Register {
	if c == less {
		return t.choose(inRegister(b), greater, a, yes, no)
	}
	mask := t.apply(neonComparisons[c], a, b)
	switch {
	case no == nil:
		return t.operate(andBits, mask, yes)
	case yes == nil:
		return t.apply(neonAndNot, no, mask)
	}
	t.updates("VBSL V%d.B16, V%d.B16, V%d.B16", inRegister(no), inRegister(yes), mask)
	return mask
}

func (t neon) zeroBelow(x, magnitude, limit Register) Register {
	return t.choose(magnitude, less, limit, nil, x)
}

func (t neon) addProduct(sum, a Register, b Op, negate bool) {
	opcode := "VFMLA"
	if negate {
		opcode = "VFMLS"
	}
	t.updates(opcode+" V%d.S4, V%d.S4, V%d.S4", inRegister(b), a, sum)
}

func (t neon) multiplyAdd(x, factor Register, addend Op, negate bool) Register {
	sum := copyOf(addend)
	t.addProduct(sum, x, factor, negate)
	return sum
}
