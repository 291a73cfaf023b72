package main

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"github.com/mmcloughlin/avo/gotypes"
)

// declared is package simd's hand-written file. It is read, and not imported,
// because the package does not compile while its generated files are out of date.
var declared *types.Package

func readDeclarations(file string) {
	files := token.NewFileSet()
	source := must(parser.ParseFile(files, file, nil, 0))
	declared = must(new(types.Config).Check("simd", files, []*ast.File{source}, nil))
}

func declaredConstant(name string) int {
	value, _ := constant.Int64Val(declared.Scope().Lookup(name).(*types.Const).Val())
	return int(value)
}

func declaredSize(structure string) int {
	return int(gotypes.Sizes.Sizeof(declared.Scope().Lookup(structure).Type()))
}

func declaredField(structure, name string) (kind types.Type, offset int) {
	fields := slices.Collect(declared.Scope().Lookup(structure).Type().Underlying().(*types.Struct).Fields())
	i := slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == name })
	return fields[i].Type(), int(gotypes.Sizes.Offsetsof(fields)[i])
}
