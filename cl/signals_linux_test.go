package cl

import (
	"os"
	"testing"
)

func TestADriverDoesNotKeepTheSignalHandlers(t *testing.T) {
	handlers := func() (actions [len(interrupts)]signalAction) {
		for i, signal := range interrupts {
			swapAction(signal, nil, &actions[i])
		}
		return actions
	}
	if _, err := Devices(); err != nil && os.Getenv("GRADSWEEP_REQUIRE_OPENCL") != "" {
		t.Fatal(err)
	}
	const oneShot = 0x80000000 // SA_RESETHAND, in the flags that follow the handler
	for i, action := range handlers() {
		if action[1]&oneShot != 0 {
			t.Errorf("a second %v would kill the process", interrupts[i])
		}
	}
}
