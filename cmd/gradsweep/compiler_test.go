//go:build linux

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gradsweep/gradsweep/internal/cltest"
)

// A terminal sends Ctrl-C, or HUP as it closes, to the whole process group, and so to the linker that PoCL runs. PoCL aborts if that fails.
func TestCtrlCWhilePoCLLinks(t *testing.T) {
	if d := cltest.Device(t); d.Platform != "Portable Computing Language" || !strings.HasPrefix(d.Driver, "3.") {
		t.Skip("only PoCL 3 is known to take its linker from PATH")
	}
	for name, status := range map[string]int{"INT": 130, "HUP": 129} {
		t.Run(name, func(t *testing.T) {
			if name == "HUP" && signal.Ignored(syscall.SIGHUP) {
				t.Skip("HUP is ignored, as under nohup")
			}
			signalFromTheLinker(t, name, status)
		})
	}
}

func signalFromTheLinker(t *testing.T, name string, status int) {
	// This linker sends the signal itself, and then holds the build up for as long as gradsweep lives.
	// It starts no other process, since a shell that waits for one unblocks its signals.
	folder, linker := t.TempDir(), "#!/bin/sh\nkill -"+name+" 0\nexec tail -f -s 0.05 --pid $PPID /dev/null\n"
	if err := os.WriteFile(filepath.Join(folder, "ld"), []byte(linker), 0o777); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("gradsweep", "sweep", "--preset", "study", "iris", "--device", "opencl", "--out", t.TempDir())
	command.Env = append(os.Environ(), "POCL_CACHE_DIR="+t.TempDir(), "PATH="+folder+":"+os.Getenv("PATH"))
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		t.Errorf("%v:\n%.2000s", command.ProcessState, output)
	}
}
