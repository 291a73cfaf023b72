package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestEveryCommandsHelpHasAnExample(t *testing.T) {
	for _, command := range newApp().Commands {
		help, err := exec.Command("gradsweep", command.Name, "--help").Output()
		_, description, _ := strings.Cut(string(help), "DESCRIPTION:")
		if err != nil || !strings.Contains(description, "   gradsweep "+command.Name) {
			t.Errorf("%s --help (%v) has no example:\n%s", command.Name, err, help)
		}
	}
}
