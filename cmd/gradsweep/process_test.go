//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/cltest"
	"github.com/gradsweep/gradsweep/internal/store"
)

// process is a gradsweep of its own, to be signalled, starved or measured.
type process struct {
	*exec.Cmd
	t              testing.TB
	stdout, stderr bytes.Buffer
	ended          chan struct{}
}

func startProcess(t testing.TB, words ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), words[0], words[1:]...), t: t, ended: make(chan struct{})}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // ProcessState tells all
		close(p.ended)
	}()
	t.Cleanup(func() { <-p.ended })
	return p
}

func sweepWords(dir, flags string) []string {
	return append([]string{"gradsweep", "sweep", "--preset", "study", "--json", "--out", dir}, strings.Fields(flags)...)
}

// inShell runs the words after a shell command that sets a limit.
func inShell(limit string, words []string) []string {
	return append([]string{"sh", "-c", limit + ` && exec "$@"`, "sh"}, words...)
}

func (p *process) wantExit(status int, message string) *process {
	p.t.Helper()
	if <-p.ended; p.ProcessState.ExitCode() != status || !strings.Contains(p.stderr.String(), message) {
		p.t.Fatalf("%v: %v, want exit status %d and %q:\n%s", p.Args, p.ProcessState, status, message, &p.stderr)
	}
	return p
}

func (p *process) result() (result host.Result) {
	p.t.Helper()
	if err := json.Unmarshal(p.stdout.Bytes(), &result); err != nil || len(result.Runs) == 0 {
		p.t.Fatalf("%v printed no runs (%v)", p.Args, err)
	}
	return result
}

// outcomes are all of the runs that must not depend on what befell the sweep.
func (p *process) outcomes() (outcomes []string) {
	p.t.Helper()
	for _, run := range p.result().Runs {
		outcomes = append(outcomes, fmt.Sprint(run.Status, run.Digest, run.BestEpoch, run.Counts, run.CountsToBest))
	}
	return outcomes
}

// storedEpoch is the furthest that a run of iris has been saved.
func storedEpoch(dir string) (furthest int) {
	stored, err := store.Open(dir)
	if err != nil {
		return 0
	}
	defer stored.Close()
	runs, _ := stored.Runs(context.Background(), "iris")
	for _, run := range runs {
		furthest = max(furthest, run.State.Epoch())
	}
	return furthest
}

func (p *process) await(condition func() bool) {
	p.t.Helper()
	for !condition() {
		select {
		case <-p.ended:
			p.t.Fatalf("the sweep ended (%v):\n%s", p.ProcessState, &p.stderr)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// wantAsUnbroken finishes the sweep in dir, and compares it with one that nothing befell.
func wantAsUnbroken(t *testing.T, dir, flags, message string) {
	t.Helper()
	got := startProcess(t, sweepWords(dir, flags)...).wantExit(0, message).outcomes()
	if want := startProcess(t, sweepWords(t.TempDir(), flags)...).wantExit(0, "").outcomes(); !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

func TestSignals(t *testing.T) {
	const grid = "iris --batch full --rates 0.1,0.01 --trials 2 --threads 1 "
	// Under nohup the children would inherit an ignored SIGHUP, but they do not inherit a handler.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for _, device := range []string{"cpu", "opencl"} {
		for signal, status := range map[syscall.Signal]int{syscall.SIGHUP: 129, syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGKILL: -1} {
			t.Run(device+"/"+signal.String(), func(t *testing.T) {
				if device == "opencl" {
					cltest.Device(t)
				}
				dir := t.TempDir()
				p := startProcess(t, sweepWords(dir, grid+"--epochs 10000000 --save-every 10ms --device "+device)...)
				p.await(func() bool { return storedEpoch(dir) > 0 })
				startProcess(t, sweepWords(dir, grid)...).wantExit(2, "in use by another gradsweep")

				// Those after the first must not cut the save short.
				for p.Process.Signal(signal) == nil {
					time.Sleep(time.Millisecond)
				}
				if signal == syscall.SIGKILL {
					p.wantExit(status, "")
				} else {
					result := p.wantExit(status, "carries on from what is saved").result()
					furthest := slices.MaxFunc(result.Runs, func(a, b host.Run) int { return int(a.Counts.Epochs - b.Counts.Epochs) })
					if saved := storedEpoch(dir); !result.Partial || furthest.Status != "interrupted" || int64(saved) != furthest.Counts.Epochs {
						t.Errorf("a run is %s at epoch %d, and saved at %d", furthest.Status, furthest.Counts.Epochs, saved)
					}
				}
				wantAsUnbroken(t, dir, grid+"--device cpu --epochs "+strconv.Itoa(storedEpoch(dir)+10), "carrying on")
			})
		}
	}
}

func TestFullDisk(t *testing.T) {
	const grid = "iris --epochs 20 --rate 0.1 --trials "
	dir := t.TempDir()
	startProcess(t, sweepWords(dir, grid+"1")...).wantExit(0, "")
	// In blocks of 512 or 1,024 bytes, these leave no room for anything, and room for all but the results.
	for _, blocks := range []string{"1", "100"} {
		limited := inShell("ulimit -f "+blocks, sweepWords(dir, grid+"20"))
		startProcess(t, limited...).wantExit(1, "earlier results are intact")
		if report := startProcess(t, "gradsweep", "report", dir).wantExit(0, ""); report.stderr.Len() > 0 {
			t.Errorf("the store is not intact: %s", &report.stderr)
		}
	}
	wantAsUnbroken(t, dir, grid+"20", "reused")
}

func TestTheDefaultSweepGivesTheSameAnswersAfterAKill(t *testing.T) {
	words := func(dir string) []string {
		return append(strings.Fields("gradsweep sweep iris --hidden 16 --trials 3 --device cpu --threads 1 --save-every 1ms --json --out"), dir)
	}
	dir := t.TempDir()
	p := startProcess(t, words(dir)...)
	p.await(func() bool { return storedEpoch(dir) > 20 })
	p.Process.Kill()
	p.wantExit(-1, "")
	got, want := startProcess(t, words(dir)...).wantExit(0, "reused"), startProcess(t, words(t.TempDir())...).wantExit(0, "")
	if answers := want.result().Answers; answers[0].Advice == nil || !reflect.DeepEqual(got.result().Answers, answers) || !slices.Equal(got.outcomes(), want.outcomes()) {
		t.Errorf("got\n%s\nwant\n%s", &got.stdout, &want.stdout)
	}
}
