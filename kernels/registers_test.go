package kernels

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var ptxasReport = regexp.MustCompile(`(?s)entry function '(\w+)'.*?(\d+) bytes stack frame, (\d+) bytes spill stores.*?Used (\d+) registers[^\n]*`)

// BenchmarkRegisters times nothing. It compiles the variants of an H100 with clang
// and ptxas, prints each kernel's registers, and fails if one keeps private
// data in memory. docs/performance.md says what to install.
func BenchmarkRegisters(b *testing.B) {
	for _, tool := range []string{"clang-15", "ptxas"} {
		if _, err := exec.LookPath(tool); err != nil {
			b.Skip(err)
		}
	}
	reports := map[string]string{} // many packs share a scorer
	for _, c := range usualPacks {
		b.Run(c.name(), func(b *testing.B) {
			for _, one := range firstChoice(c.shape(), c.runs, h100) {
				source := one.whole.text
				if reports[source] == "" {
					reports[source] = compileForNVIDIA(b, source)
				}
				for _, m := range ptxasReport.FindAllStringSubmatch(reports[source], -1) {
					name, stack, spills, registers := m[1], m[2], m[3], m[4]
					if items := one.whole.items[name]; items > 0 {
						fmt.Printf("%-14s %3d work-items, %3s registers, %s bytes of stack, %s spilt\n", name, items, registers, stack, spills)
						if stack != "0" {
							b.Errorf("%s keeps %s bytes in memory", name, stack)
						}
					}
				}
			}
		})
	}
}

func compileForNVIDIA(b *testing.B, source string) (report string) {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "k.cl"), []byte(source), 0o666); err != nil {
		b.Fatal(err)
	}
	for _, line := range []string{
		"clang-15 -cl-std=CL1.2 -target nvptx64--nvidiacl -march=sm_80 -O3 -S -o k.ptx k.cl -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc",
		"ptxas -arch=sm_90 -v -o k.cubin k.ptx",
	} {
		words := strings.Fields(line)
		command := exec.Command(words[0], words[1:]...)
		command.Dir = dir
		output, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("%s: %v\n%s", words[0], err, output)
		}
		report = string(output)
	}
	return report
}
