package host_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const releasedAPIFile = "../testdata/released-api.txt"

var publicPackages = []string{"../cl", "../cpuref", "../host", "../kernels"}

var recordAPI = flag.Bool("record-api", false, "add today's exported names to those that must stay, as a release does")

func TestReleasedNamesAreUnchanged(t *testing.T) {
	today := exportedNames(t, publicPackages...)
	text, err := os.ReadFile(releasedAPIFile)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if !slices.Contains(today, line) {
			t.Errorf("changed or removed: %s", line)
		}
	}
	if *recordAPI && !t.Failed() {
		if err := os.WriteFile(releasedAPIFile, []byte(strings.Join(today, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// Go promotes an embedded type's methods, so one that encodes itself would hide the other fields of a user's struct.
func TestNoTypeEncodesItself(t *testing.T) {
	encoding := regexp.MustCompile(`\.(Marshal|Unmarshal|Gob|AppendText|AppendBinary)\w* of a`)
	for _, line := range exportedNames(t, publicPackages...) {
		if encoding.MatchString(line) {
			t.Errorf("a struct that embeds this type would lose its own fields: %s", line)
		}
	}
}

// exportedNames gives a line for each exported constant, variable, function, type, field and method.
func exportedNames(t *testing.T, folders ...string) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, folders...)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the packages: %v", err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, p.Name+"."+name+line+"\n")
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(object types.Object) (lines []string) {
	if constant, ok := object.(*types.Const); ok {
		return []string{fmt.Sprintf(" %s = %s", spell(constant.Type()), constant.Val().ExactString())}
	}
	if _, ok := object.(*types.TypeName); !ok {
		return []string{" " + spell(object.Type())}
	}
	if types.Comparable(object.Type()) {
		lines = append(lines, " is comparable")
	}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		lines = append(lines, " is a struct")
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf(".%s %s %s", field.Name(), spell(field.Type()), fields.Tag(i))))
			}
		}
	} else {
		lines = append(lines, " is "+spell(object.Type().Underlying()))
	}
	for receiver, of := range map[string]types.Type{"value": object.Type(), "pointer": types.NewPointer(object.Type())} {
		for method := range types.NewMethodSet(of).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, fmt.Sprintf(".%s of a %s: %s", method.Obj().Name(), receiver, spell(method.Type())))
			}
		}
	}
	return lines
}

// spell leaves out the names of a function's parameters, which no caller depends on.
func spell(of types.Type) string {
	if s, ok := of.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var all []*types.Var
			for v := range tuple.Variables() {
				all = append(all, types.NewParam(0, nil, "", v.Type()))
			}
			return types.NewTuple(all...)
		}
		of = types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	}
	return types.TypeString(of, (*types.Package).Name)
}
