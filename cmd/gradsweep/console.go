package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"sync/atomic"
	"time"

	"github.com/urfave/cli/v2"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/gradsweep/gradsweep/host"
)

func machineFlags(defaultDevice string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "device", Category: machineCategory, DefaultText: defaultDevice,
			Usage: "`auto`, cpu, plain, gpu, opencl, or indices from 'gradsweep devices'"},
		&cli.IntFlag{Name: "threads", Category: machineCategory, DefaultText: "all cores", Usage: "train on at most `N` cores"},
	}
}

// console shows notices and progress on standard error: a bar on a terminal, and plain lines elsewhere.
type console struct {
	terminal bool
	lastLine time.Time
	every    time.Duration // between plain lines, if a program that draws its own bar has asked

	bars   *mpb.Progress
	bar    *mpb.Bar
	status atomic.Pointer[string]
}

const (
	barSteps = 1000
	// The wait between progress lines in a log grows, up to this interval.
	firstLineAfter, longestBetweenLines = 2 * time.Second, time.Minute
	firstStageAfter                     = 10 * time.Second
)

// machineFrom returns the machine that the flags ask for. The caller closes its console before it prints a result.
func machineFrom(c *cli.Context) (host.Machine, *console) {
	out := &console{terminal: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb", lastLine: time.Now()}
	out.every, _ = time.ParseDuration(os.Getenv("GRADSWEEP_PROGRESS_EVERY"))
	return host.Machine{Device: c.String("device"), Threads: c.Int("threads"), Progress: out.progress, Notice: out.notice}, out
}

func notice(text string) { fmt.Fprintln(os.Stderr, printable(text)) }

func (c *console) notice(text string) {
	c.close() // the next progress draws the bar again, below
	notice(text)
}

func (c *console) progress(p host.Progress) {
	status := fmt.Sprintf("%3.0f%%  %d of %d runs", math.Floor(100*p.Fraction), p.RunsDone, p.Runs)
	wait := min(max(firstLineAfter, p.Elapsed/4), longestBetweenLines)
	if p.Stage != "" { // a log has few lines before the answer, however long a search takes
		status, wait = fmt.Sprintf("%3.0f%%  %s", math.Floor(100*p.Fraction), printable(p.Stage)), max(firstStageAfter, p.Elapsed*2/3)
	}
	if p.Left > 0 {
		status += fmt.Sprintf(", %v left", max(time.Second, p.Left.Round(time.Second)))
	}
	if !c.terminal {
		if time.Since(c.lastLine) >= cmp.Or(c.every, wait) {
			c.lastLine = time.Now()
			notice(status)
		}
		return
	}
	c.status.Store(&status)
	if c.bars == nil {
		c.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(40))
		// The bar never completes by itself, since more training may follow.
		c.bar = c.bars.AddBar(barSteps+1, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *c.status.Load() })))
	}
	c.bar.SetCurrent(int64(p.Fraction * barSteps))
}

// close takes the bar off the screen.
func (c *console) close() {
	if c.bars != nil {
		c.bar.Abort(true)
		c.bars.Wait()
		c.bars = nil
	}
}
