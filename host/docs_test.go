package host

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// exampleProgram surrounds the statements of the manual's example with what they take for granted.
const exampleProgram = `package main

import (
	"context"
	"fmt"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host"
)

func main() {
	ctx, x, labels := context.Background(), mat.NewDense(20, 1, nil), make([]string, 20)
	for row := range labels {
		x.Set(row, 0, float64(row%2*50+row))
		labels[row] = fmt.Sprint("class ", row%2)
	}
	unseen := mat.NewDense(2, 1, []float64{60, 10})
	EXAMPLE
	fmt.Println(predicted, scores != nil)
}
`

func TestTheManualsExampleRuns(t *testing.T) {
	page, err := os.ReadFile("../docs/library.md")
	noError(t, err)
	_, example, _ := strings.Cut(string(page), "```go\n")
	example, _, _ = strings.Cut(example, "```")
	example = regexp.MustCompile(`(?m)^.*\berr :?= .*$`).ReplaceAllString(example, "$0\nif err != nil { panic(err) }")

	dir := t.TempDir()
	source, program := filepath.Join(dir, "main.go"), filepath.Join(dir, "example.exe")
	noError(t, os.WriteFile(source, []byte(strings.Replace(exampleProgram, "EXAMPLE", example, 1)), 0o666))
	if output, err := exec.Command("go", "build", "-o", program, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	command := exec.Command(program)
	command.Dir, command.Env = dir, append(os.Environ(), "GRADSWEEP_OPENCL_LIBRARY=absent")
	if output, err := command.CombinedOutput(); err != nil || !strings.HasSuffix(string(output), "[class 1 class 0] true\n") {
		t.Errorf("%v\n%s", err, output)
	}
}

// declaredNames lists the functions, methods, types, fields, constants, variables and examples of host and api.
func declaredNames(t *testing.T) map[string]bool {
	own, _ := filepath.Glob("*.go")
	aliased, _ := filepath.Glob("api/*.go")
	names := map[string]bool{}
	for _, path := range append(own, aliased...) {
		if strings.HasSuffix(path, "_test.go") && path != "example_test.go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		noError(t, err)
		for node := range ast.Preorder(file) {
			var declared []*ast.Ident
			switch node := node.(type) {
			case *ast.FuncDecl:
				declared = append(declared, node.Name)
			case *ast.TypeSpec:
				declared = append(declared, node.Name)
			case *ast.ValueSpec:
				declared = node.Names
			case *ast.Field:
				declared = node.Names
			}
			for _, name := range declared {
				names[name.Name] = true
			}
		}
	}
	return names
}

func TestTheManualsGoNamesExist(t *testing.T) {
	names := declaredNames(t)
	pages, _ := filepath.Glob("../docs/*.md")
	for _, path := range pages {
		page, err := os.ReadFile(path)
		noError(t, err)
		goName := regexp.MustCompile("`host\\.([A-Z][\\w.]*)")
		if filepath.Base(path) == "library.md" {
			goName = regexp.MustCompile("`(?:host\\.)?([A-Z][\\w.]*)")
		}
		for _, match := range goName.FindAllStringSubmatch(string(page), -1) {
			for name := range strings.SplitSeq(match[1], ".") {
				if !names[name] {
					t.Errorf("%s shows %s, and host declares no %s", path, match[1], name)
				}
			}
		}
	}
}
