//go:build linux

package main

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

var measure = flag.Bool("measure", false, "run the tests that take minutes, and log their figures")

func measuring(t *testing.T) {
	if !*measure {
		t.Skip("run with -measure -v")
	}
}

// spent gives a process's CPU time, which other work on the machine disturbs less than wall time, and its peak memory.
func (p *process) spent() (seconds, megabytes float64) {
	state := p.ProcessState
	return (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1000
}

func TestMeasureKills(t *testing.T) {
	measuring(t)
	const grid = "wine --algorithm backprop,adam,rprop,cascade,growing --rate 0.01 --trials 2 --epochs 400 --extend 2 --device cpu --save-every 5ms"
	began := time.Now()
	want := startProcess(t, sweepWords(t.TempDir(), grid)...).wantExit(0, "").outcomes()
	whole, random, kills := time.Since(began), rand.New(rand.NewPCG(1, 2)), 0
	for sweeps := 0; sweeps < 20; {
		dir, before := t.TempDir(), kills
		for range 2 {
			p := startProcess(t, sweepWords(dir, grid)...)
			time.Sleep(time.Duration(random.Int64N(int64(whole))))
			_ = p.Process.Kill() // it may have finished
			if <-p.ended; !p.ProcessState.Exited() {
				kills++
			}
		}
		if got := startProcess(t, sweepWords(dir, grid)...).wantExit(0, "").outcomes(); !slices.Equal(got, want) {
			t.Errorf("got\n%q\nwant\n%q", got, want)
		}
		sweeps += min(1, kills-before)
	}
	t.Logf("20 sweeps of %d runs, killed %d times in all", len(want), kills)
}

// writeRows makes up a file of four inputs and two classes.
func writeRows(t *testing.T, rows int) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "rows.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(out, "a,b,c,d,class")
	for range rows {
		a, b := random.Float32(), random.Float32()
		fmt.Fprintf(out, "%.4f,%.4f,%.4f,%.4f,%t\n", a, b, random.Float32(), random.Float32(), a > b)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func TestMeasureTenTimesTheSize(t *testing.T) {
	measuring(t)
	rates := func(n int) (list string) {
		for i := range n {
			list += fmt.Sprintf(" --rate %g", float64(i+1)/1000)
		}
		return list
	}
	for _, c := range []struct {
		name       string
		size       int
		flags      func(size int) string
		mostMemory float64 // as a multiple of the tenth's
	}{
		{"runs by trials", 10_000, func(n int) string { return fmt.Sprint("iris --epochs 20 --trials ", n/8) }, 11},
		{"runs by rates", 10_000, func(n int) string { return "iris --epochs 20" + rates(n/20) }, 11},
		{"rows", 1_000_000, func(n int) string { return writeRows(t, n) + " --epochs 2 --rate 0.0001 --trials 2" }, 11},
		{"epochs", 10_000, func(n int) string { return fmt.Sprint("iris --rate 0.01 --trials 2 --save-every 50ms --epochs ", n) }, 1.5},
	} {
		t.Run(c.name, func(t *testing.T) {
			var seconds, megabytes [2]float64
			for i, size := range []int{c.size / 10, c.size} {
				words := sweepWords(t.TempDir(), c.flags(size)+" --hidden 4 --device cpu")
				words = slices.DeleteFunc(words, func(word string) bool { return word == "--json" }) // a child's peak includes ours
				seconds[i], megabytes[i] = startProcess(t, words...).wantExit(0, "").spent()
				again, _ := startProcess(t, words...).wantExit(0, "reused").spent()
				t.Logf("%9d: %5.2f s of CPU, %3.0f MB; when done already, %.2f s", size, seconds[i], megabytes[i], again)
			}
			if seconds[1] > 13*seconds[0] || megabytes[1] > c.mostMemory*megabytes[0] {
				t.Error("the growth is out of proportion")
			}
		})
	}
}
