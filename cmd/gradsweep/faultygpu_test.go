//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/internal/cltest"
)

// These tests share one small network, since PoCL takes seconds to build each.
const smallLetter = "letter --preset study --hidden 8 "

// onFaultyGPU starts a sweep that sees the stand-in for OpenCL, with some of its variables set.
func onFaultyGPU(t *testing.T, dir, flags string, variables ...string) *process {
	t.Helper()
	return startProcess(t, slices.Concat([]string{"env", cltest.FaultyGPU(t)}, variables, sweepWords(dir, flags))...)
}

// hangingAt returns the variables for a device that hangs at a launch, and the file that then appears.
func hangingAt(t *testing.T, launch int) (variables []string, hungFile string) {
	hungFile = filepath.Join(t.TempDir(), "hung")
	return []string{"HUNG_FILE=" + hungFile, "HANG_AT_LAUNCH=" + strconv.Itoa(launch)}, hungFile
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestASearchUploadsEachTrialsRowsOnce(t *testing.T) {
	t.Parallel()
	const flags = smallLetter + "--batch 500,2000 --rates auto --target 0.5 --trials 2 --epochs 40"
	log := filepath.Join(t.TempDir(), "uploads")
	got := onFaultyGPU(t, t.TempDir(), flags+" --device gpu", "UPLOAD_LOG="+log).wantExit(0, "").outcomes()
	if want := startProcess(t, sweepWords(t.TempDir(), flags+" --device cpu")...).wantExit(0, "").outcomes(); !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
	lines, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	var copies float64
	for line := range strings.FieldsSeq(string(lines)) {
		const trials, tableBytes = 2, 20000 * 16 * 4
		bytes, _ := strconv.Atoi(line)
		copies += float64(bytes) / trials / tableBytes
	}
	// Labels and padding make one copy 1.31 times the table, and weights add a little.
	if t.Logf("%.2f times the table for each trial", copies); copies < 1 || copies > 2 {
		t.Error("that is not one copy")
	}
}

const hangingSweep = smallLetter + "--batch 500 --rates 0.01,0.001 --trials 4 --save-every 10ms "

func TestANamedDeviceThatHangsIsGivenUp(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	variables, _ := hangingAt(t, 500)
	onFaultyGPU(t, dir, hangingSweep+"--epochs 30 --device gpu", variables...).wantExit(1, "failed: it has hung")
	wantAsUnbroken(t, dir, hangingSweep+"--epochs 30 --device cpu", "carrying on")
}

func TestTermEndsASweepOnAHungDevice(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	variables, hungFile := hangingAt(t, 500)
	p := onFaultyGPU(t, dir, hangingSweep+"--epochs 30 --device gpu", variables...)
	p.await(func() bool { return exists(hungFile) })
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.wantExit(143, "carries on from what is saved")
	wantAsUnbroken(t, dir, hangingSweep+"--epochs 30 --device cpu", "carrying on")

	// Now the driver hangs as the device is opened.
	p = onFaultyGPU(t, t.TempDir(), hangingSweep+"--device gpu", variables...)
	time.Sleep(time.Second)
	_ = p.Process.Signal(syscall.SIGTERM)
	if <-p.ended; strings.Contains(p.stderr.String(), "hung") {
		t.Errorf("TERM did not end the wait for the driver:\n%s", &p.stderr)
	}
}

func TestTheCoresCarryOnWhenADeviceHangs(t *testing.T) {
	t.Parallel()
	// The sweep must last until the device has built its kernels and been given runs.
	for epochs := 1500; ; epochs *= 2 {
		dir, flags := t.TempDir(), hangingSweep+fmt.Sprintf("--epochs %d --save-every 1s ", epochs)
		variables, hungFile := hangingAt(t, 1)
		onFaultyGPU(t, dir, flags+"--threads 1", variables...).wantExit(0, "")
		if exists(hungFile) {
			wantAsUnbroken(t, dir, flags+"--device cpu", "reused")
			return
		}
		if epochs > 20000 {
			t.Fatal("the device was never given runs")
		}
	}
}
