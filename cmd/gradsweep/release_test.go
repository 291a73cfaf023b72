package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

// Each line of the file gives a command, a flag, and "value" or "switch".
func TestReleasedFlagsAreStillTaken(t *testing.T) {
	text, err := os.ReadFile("../../testdata/released-flags.txt")
	if err != nil {
		t.Fatal(err)
	}
	app := newApp()
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		command := app.Command(words[0])
		if command == nil || !slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
			return slices.Contains(f.Names(), words[1][2:]) && f.(cli.DocGenerationFlag).TakesValue() == (words[2] == "value")
		}) {
			t.Errorf("changed or removed: %s", line)
		}
	}
}
