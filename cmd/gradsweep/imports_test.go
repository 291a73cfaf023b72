package main

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
	"testing"
)

// Whatever the command does, a program that imports host must be able to do too. Only bench measures what lies behind host.
func TestTheCommandImportsNoInternalPackage(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		if path == "bench.go" || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range file.Imports {
			if name := imported.Path.Value; strings.Contains(name, "/internal/") {
				t.Errorf("%s imports %s: add what it needs to host", path, name)
			}
		}
	}
}
