package main

import (
	"fmt"
	"go/format"
	"go/types"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/printer"
)

var printing = printer.Config{Name: "cpuref/internal/gen"}

// table is the Go that declares one instruction set's routines and lists them.
type table struct {
	instructionSet
	stubs []string
	// fields are those of simd.Set, in order. An array has several functions.
	fields    []string
	functions map[string][]string
}

var current table

// routine emits the function for a field of simd.Set.
func routine(field string, body func()) { variant(field, "", body) }

// variant emits the next function for a field of simd.Set that is an array.
func variant(field, name string, body func()) {
	kind, _ := declaredField("Set", field)
	if array, ok := kind.(*types.Array); ok {
		kind = array.Elem()
	}
	signature, function := gotypes.NewSignature(declared, kind.(*types.Signature)), set.name+name+field
	if current.functions[field] == nil {
		current.fields = append(current.fields, field)
	}
	current.functions[field] = append(current.functions[field], function)
	current.stubs = append(current.stubs, "func "+function+signature.String())

	code.Function(function)
	code.Attributes(attr.NOSPLIT)
	code.Signature(signature)
	labels = 0
	set.enter()
	body()
	set.leave()
}

func writeAssembly() table {
	code, current = build.NewContext(), table{instructionSet: set, functions: map[string][]string{}}
	beginConstants()
	routines()
	file := must(code.Result())
	check(compile.Execute(file))
	set.finish(file)
	check(os.WriteFile(set.name+"_"+set.architecture+".s", must(printer.NewGoAsm(printing).Print(file)), 0o666))
	return current
}

func writeTables(architecture string, tables []table) {
	var text strings.Builder
	fmt.Fprintf(&text, "// %s\n\npackage simd\n\n", printing.GeneratedWarning())
	if strings.Contains(tables[0].supported, "cpu.") {
		text.WriteString("import \"golang.org/x/sys/cpu\"\n\n")
	}
	text.WriteString("// Sets lists this architecture's instruction sets, the widest first.\nvar Sets = []*Set{\n")
	for _, t := range tables {
		fmt.Fprintf(&text, "{\nName: %q,\nSupported: %s,\nLanes: %d,\nPassVectors: %d,\nSparsePercent: %s,\n", t.name, t.supported, t.lanes, t.passVectors, t.sparsePercent)
		for _, field := range t.fields {
			value := strings.Join(t.functions[field], ", ")
			if len(t.functions[field]) > 1 {
				kind, _ := declaredField("Set", field)
				value = "[...]" + types.TypeString(kind.(*types.Array).Elem(), types.RelativeTo(declared)) + "{\n" + value + ",\n}"
			}
			fmt.Fprintf(&text, "%s: %s,\n", field, value)
		}
		text.WriteString("},\n")
	}
	text.WriteString("}\n")
	for _, t := range tables {
		fmt.Fprintf(&text, "\n%s\n", strings.Join(t.stubs, "\n"))
	}
	check(os.WriteFile("sets_"+architecture+".go", must(format.Source([]byte(text.String()))), 0o666))
}
