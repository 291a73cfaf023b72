package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/internal/cltest"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(?:sh|console)\n(.*?)```")
	comment   = regexp.MustCompile(`\s+# .*`)
	// machineColumns are the seconds and the names of devices, which end a row of a table.
	machineColumns = regexp.MustCompile(`( +\(?[\d.]+\)? +cpu|seconds +[\d.]+ .*|cpu +.* closed form)$`)
)

// TestReadme runs the README's gradsweep commands in turn, and looks for the output that it shows. Those with none are shrunk.
func TestReadme(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, commands := t.TempDir(), 0
	for _, block := range codeBlock.FindAllStringSubmatch(string(readme), -1) {
		steps := strings.Split(strings.TrimSpace(block[1]), "\n")
		if shown, isConsole := strings.CutPrefix(block[1], "$ "); isConsole {
			steps = strings.Split(shown, "\n$ ")
		}
		for _, step := range steps {
			line, shown, _ := strings.Cut(step, "\n")
			line = strings.Replace(comment.ReplaceAllString(line, ""), "go run ./cmd/gradsweep", "gradsweep", 1)
			if strings.HasPrefix(line, "gradsweep ") {
				commands++
				t.Run(line, func(t *testing.T) { checkReadmeCommand(t, dir, line, shown) })
			}
		}
	}
	if commands < 4 {
		t.Errorf("found only %d commands", commands)
	}
}

func checkReadmeCommand(t *testing.T, dir, line, shown string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	if strings.Contains(line, "verify") && !strings.Contains(line, "--device plain") {
		cltest.Device(t)
	}
	if shown == "" {
		line = "gradsweep " + shellLine(shrunk(strings.TrimPrefix(line, "gradsweep ")))
	}
	command := exec.Command("sh", "-c", line)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for want := range strings.SplitSeq(shown, "\n") {
		want = squeezed(machineColumns.ReplaceAllString(want, ""))
		if want != "..." && !strings.Contains(squeezed(string(output)), want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}
