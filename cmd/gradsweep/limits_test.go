//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gradsweep/gradsweep/host"
)

func TestAnIgnoredHangUpStopsNothing(t *testing.T) {
	dir := t.TempDir()
	p := startProcess(t, inShell(`trap "" HUP`, sweepWords(dir, "iris --epochs 10000000 --save-every 10ms --device cpu --threads 1"))...)
	p.await(func() bool { return storedEpoch(dir) > 0 })
	// Had HUP been heard, it would have come first and decided the status.
	for _, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		if err := p.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	p.wantExit(143, "carries on from what is saved")
}

func TestAClosedStandardErrorDoesNotEndASweep(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	words := sweepWords(t.TempDir(), "iris --trials 3 --epochs 20")
	sweep := exec.CommandContext(t.Context(), words[0], words[1:]...)
	sweep.Stderr = writer
	var result host.Result
	if text, err := sweep.Output(); err != nil || json.Unmarshal(text, &result) != nil || result.Partial || len(result.Runs) != 24 {
		t.Errorf("the sweep ended with %v, and printed %d runs", err, len(result.Runs))
	}
}

func TestAnAddressSpaceLimitIsExitStatus2(t *testing.T) {
	words := sweepWords(t.TempDir(), "iris --algorithm adam --hidden 5000x5000 --batch full --rates 0.001 --trials 1 --epochs 1")
	p := startProcess(t, inShell("ulimit -v 2000000", words)...).wantExit(2, "ask for fewer hidden units")
	if text := p.stderr.String(); strings.Contains(text, "goroutine") || strings.Contains(text, "--shard") || !strings.Contains(text, "ulimit -v") {
		t.Errorf("it said: %s", text)
	}
}

func TestFitRefusesBeforeTrainingWhatMemoryCannotHold(t *testing.T) {
	t.Chdir(t.TempDir())
	var table strings.Builder
	for row := range 12 {
		for column := range 1500 {
			fmt.Fprintf(&table, "%.3f,", math.Sin(float64(row*row*column+row)))
		}
		fmt.Fprintln(&table, row%2 == 0)
	}
	if err := os.WriteFile("wide.csv", []byte(table.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	words := strings.Fields("gradsweep fit wide.csv --folds 12 --budget 2e10 --model m")
	p := startProcess(t, inShell("ulimit -d 358400", words)...).wantExit(2, "give fewer --folds or a smaller --budget")
	if text := p.stderr.String(); strings.Contains(text, "on each fold") || !strings.Contains(text, "ulimit -d") {
		t.Errorf("it said: %s", text)
	}
}

func TestASparseFileIsRefusedIfItsDenseRowsCannotFit(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sparse")
	if err := os.WriteFile(file, []byte(strings.Repeat("0 1:1\n1 9000:1\n", 20_000)), 0o666); err != nil {
		t.Fatal(err)
	}
	startProcess(t, inShell("ulimit -d 600000", []string{"gradsweep", "data", file})...).wantExit(2, "reading 40000 rows of 9000 inputs")
}

func TestReportOfAReadOnlyFolder(t *testing.T) {
	dir := t.TempDir()
	want := startProcess(t, sweepWords(dir, "iris --trials 1 --epochs 2")...).wantExit(0, "").outcomes()
	startProcess(t, "chmod", "-R", "a-w", dir).wantExit(0, "")
	defer func() { startProcess(t, "chmod", "-R", "u+w", dir).wantExit(0, "") }()
	words := []string{"gradsweep", "report", dir, "--json"}
	if os.Geteuid() == 0 { // root writes anywhere unless it gives that up
		words = append([]string{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"}, words...)
	}
	if got := startProcess(t, words...).wantExit(0, "is read-only").outcomes(); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAConfusionMatrixIsWrittenARowToALine(t *testing.T) {
	const classes = 300
	var table strings.Builder
	for row := range 5 * classes {
		fmt.Fprintf(&table, "%d,c%d\n", row, row%classes)
	}
	file := filepath.Join(t.TempDir(), "many.csv")
	if err := os.WriteFile(file, []byte("x,class\n"+table.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	p := startProcess(t, "gradsweep", "train", file, "--numeric", "x", "--hidden", "1", "--epochs", "1", "--json", "--model", file+".model").wantExit(0, "")
	var trained struct{ Evaluation host.Evaluation }
	if err := json.Unmarshal(p.stdout.Bytes(), &trained); err != nil {
		t.Fatal(err)
	}
	e, counted := trained.Evaluation, 0
	for _, row := range e.Confusion {
		for _, rows := range row {
			counted += rows
		}
	}
	if lines := strings.Count(p.stdout.String(), "\n"); len(e.Confusion) != classes || len(e.Confusion[0]) != classes || counted != e.Rows || lines > 20*classes {
		t.Errorf("the matrix has %d rows and counts %d of %d; the document has %d lines", len(e.Confusion), counted, e.Rows, lines)
	}
}

func TestThePrintedTrainCommandTakesAwkwardNames(t *testing.T) {
	t.Chdir(t.TempDir())
	file := "a\tb" + strings.Repeat("é", 123) + ".csv"
	if err := os.WriteFile(file, []byte("x,\"size, cm\",\"the\tclass\"\n"+strings.Repeat("1.5,1,a\n2.5,2,b\n", 10)), 0o666); err != nil {
		t.Fatal(err)
	}
	sweep := startProcess(t, "gradsweep", "sweep", "--preset", "study", file, "--class", "the\tclass", "--ignore", "size, cm", "--trials", "1", "--epochs", "2", "--out", "out").wantExit(0, "")
	_, flags, _ := strings.Cut(sweep.stdout.String(), "gradsweep train ")
	flags, _, _ = strings.Cut(flags, "\n")
	startProcess(t, "sh", "-c", "gradsweep train "+flags).wantExit(0, "size, cm")
	if models, _ := filepath.Glob("a_b*.safetensors"); len(models) != 1 {
		t.Errorf("the models are %q", models)
	}
}
