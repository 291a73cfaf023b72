// Gen writes the routines of package simd. Run it with go generate ./cpuref/...
//
// Each routine is written once, over the operations of a target. An instruction
// set is an entry in the list below. avo follows the variables' lives and prints the assembly for all of them.
package main

import (
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
)

// instructionSet is a target, and the sizes that suit its registers.
type instructionSet struct {
	target
	name, architecture string
	// supported is a Go expression that is true on a processor that has the set.
	supported string
	// sparsePercent is a Go expression for simd.Set's field.
	sparsePercent    string
	lanes, registers int
	// tileVectors and passVectors are the most vectors of sums in a tile of a product, and in passes in lockstep.
	tileVectors, passVectors int
	// heldConstants is how many registers a loop in two stages can spare for constants, which it would otherwise load for every vector.
	heldConstants int
	// factorsInMemory says that a multiply-add can read one value from memory for all its lanes.
	factorsInMemory bool
}

// instructionSets has the widest first.
var instructionSets = []instructionSet{
	{
		target: avx512{}, name: "avx512", architecture: "amd64", supported: "cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasBMI1",
		lanes: 16, registers: 32, tileVectors: 24, passVectors: 8, heldConstants: 7, factorsInMemory: true, sparsePercent: "onlyOnAMD(70)",
	},
	{
		target: avx2{}, name: "avx2", architecture: "amd64", supported: "cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1",
		lanes: 8, registers: 16, tileVectors: 12, passVectors: 4, sparsePercent: "onlyOnAMD(60)",
	},
	{
		target: neon{map[*ir.Instruction]uint32{}}, name: "neon", architecture: "arm64", supported: "true", // every arm64 processor has it
		lanes: 4, registers: 32, tileVectors: 24, passVectors: 8, heldConstants: 7, sparsePercent: "0",
	},
}

// The instruction set that is being written, and its code so far.
var (
	set  instructionSet
	code *build.Context
)

func routines() {
	routine("Gather", gather)
	routine("Product", product)
	routine("RowProducts", rowProducts)
	routine("SparseProduct", sparseProduct)
	routine("NonzerosInRows", nonzerosInRows)
	routine("NonzerosInColumns", nonzerosInColumns)
	routine("RunPasses", runPasses)
	routine("Transpose", transpose)
	for _, a := range activations {
		variant("Activate", a.name, func() { activateAll(a) })
		variant("HiddenDeltas", a.name, func() { hiddenDeltas(a) })
	}
	routine("SquaredDeltas", squaredDeltas)
	routine("SoftmaxColumns", softmaxColumns)
	routine("LargestInColumns", largestInColumns)
	routine("SquaredLosses", squaredLosses)
	routine("CrossEntropies", crossEntropies)
	routine("Add", addAll)
	routine("Scale", scaleAll)
	routine("Clamp", clampAll)
	for _, r := range rules {
		variant("Steps", r.name, func() { steps(r) })
	}
	routine("StepBiases", stepBiases)
}

func main() {
	log.SetFlags(0)
	readDeclarations("simd.go")
	tables := map[string][]table{}
	for _, set = range instructionSets {
		tables[set.architecture] = append(tables[set.architecture], writeAssembly())
	}
	for architecture, sets := range tables {
		writeTables(architecture, sets)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatalf("%s: %v", set.name, err)
	}
}
