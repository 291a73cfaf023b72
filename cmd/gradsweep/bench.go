package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/cmd/gradsweep/internal/bench"
	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/kernels"
)

func benchCommand() *cli.Command {
	return &cli.Command{
		Name:      "bench",
		Usage:     "measure how fast this machine trains",
		ArgsUsage: "[DATA...]",
		Description: `Times on-line, mini-batch and full-batch training on the cores and on every GPU, and gives each as a
share of the peak rate of multiply-adds. With no DATA it takes the default network on letter and on made-up rows
of 784 inputs, and then the study's on letter, sonar, shuttle and made-up speech.
With --tune it first times every candidate kernel on each device, and remembers the quickest for later sweeps.

   gradsweep bench
   gradsweep bench letter --tune
   gradsweep bench mydata.csv --adam
   gradsweep bench mydata.csv --hidden 200 --device gpu --json`,
		Flags: slices.Concat(readFlags(), machineFlags("the cores and every GPU"), []cli.Flag{
			jsonFlag(),
			&cli.StringFlag{Name: "hidden", Value: "32", Usage: "the `NETWORK` for DATA: 32 is one hidden layer, 64x32 two"},
			&cli.BoolFlag{Name: "adam", Usage: "train DATA as the default network is trained: ReLU, cross-entropy, Adam, and 128x128 unless --hidden is given", DisableDefaultText: true},
			&cli.DurationFlag{Name: "time", Value: time.Second, Usage: "each case runs three times, for about this `TIME`"},
			&cli.BoolFlag{Name: "tune", Usage: "find and remember each device's quickest kernels, and show the gain", DisableDefaultText: true},
		}),
		Action: runBench,
	}
}

func runBench(c *cli.Context) (err error) {
	options := bench.Options{Device: c.String("device"), Threads: c.Int("threads"), Time: c.Duration("time"), Tune: c.Bool("tune")}
	options.Measured = func(m bench.Case) {
		notice(fmt.Sprintf("timed %s, %s, batch %s, on %s", m.Dataset, m.Algorithm, batchOf(m), placeOf(m)))
	}
	if options.Hidden, err = parameter.ParseLayers(c.String("hidden")); err != nil {
		return usageError("--hidden cannot be %q: %v", c.String("hidden"), err)
	}
	if options.Adam = c.Bool("adam"); options.Adam && !c.IsSet("hidden") {
		options.Hidden = host.TrainGrid().Hidden[0]
	}
	switch {
	case options.Time <= 0:
		return usageError("--time cannot be %v: give a time such as 1s", options.Time)
	case c.NArg() > 0:
		if options.Data, err = loadAll(c, c.Args().Slice()); err != nil {
			return err
		}
	case options.Adam:
		return usageError("--adam goes with DATA: name some, as in `gradsweep bench letter --adam`")
	case c.IsSet("hidden"):
		return usageError("--hidden goes with DATA: name some, as in `gradsweep bench letter --hidden 64`")
	}
	results, err := bench.Run(untilSignal(c.Context), options)
	if results == nil || len(results.Cases) == 0 {
		return err
	}
	return cmp.Or(err, show(c, results, func(p *page) { writeBench(p, results) }))
}

func writeBench(p *page, results *bench.Results) {
	rows := [][]string{{"data", "network", "algorithm", "batch", "runs", "ms/epoch", "G crossings/s", "of peak", "on"}}
	for _, m := range results.Cases {
		rows = append(rows, []string{
			m.Dataset, mlp.Network(m.Network).String(), m.Algorithm, batchOf(m), strconv.Itoa(m.Runs), fmt.Sprintf("%.3f", m.SecondsPerEpoch*1e3),
			fmt.Sprintf("%.1f", m.CrossingsPerSecond/1e9), fmt.Sprintf("%.0f%%", 100*m.ShareOfPeak), placeOf(m),
		})
	}
	p.table(rows)
	p.line("\nAn epoch is that of all the runs, scoring included. Peaks, for one core or a whole device:")
	for _, peak := range results.Peaks {
		if peak.InstructionSet != "" {
			peak.Device += ", with " + peak.InstructionSet
		}
		p.line("  %.1f G multiply-adds/s on %s", peak.FMAPerSecond/1e9, peak.Device)
	}
	for _, s := range results.Sweeps {
		p.line("The study of %s takes %.1f s, from start to report.", s.Dataset, s.Seconds)
	}
	writeTunings(p, results.Cases)
}

func writeTunings(p *page, cases []bench.Case) {
	rows := [][]string{{"data", "batch", "runs", "untuned ms/epoch", "tuned", "gain", "candidates", "on", "variant"}}
	forgotten := false
	for _, m := range cases {
		t := m.Tuning
		if t == nil {
			continue
		}
		candidates := fmt.Sprintf("%d timed", t.Timed)
		if t.Dropped > 0 {
			candidates += fmt.Sprintf(", %d dropped", t.Dropped)
		}
		rows = append(rows, []string{
			m.Dataset, batchOf(m), strconv.Itoa(m.Runs), fmt.Sprintf("%.3f", t.FirstSecondsPerEpoch*1e3), fmt.Sprintf("%.3f", t.SecondsPerEpoch*1e3),
			fmt.Sprintf("%.2fx", t.FirstSecondsPerEpoch/t.SecondsPerEpoch), candidates, m.Device, t.Variant,
		})
		forgotten = forgotten || !t.Remembered
	}
	if len(rows) == 1 {
		return
	}
	p.line("")
	p.table(rows)
	if forgotten {
		p.line("\nThe variants could not be remembered in %q: set GRADSWEEP_CACHE to a folder that can be written.", kernels.DefaultCache())
	} else {
		p.line("\nThe variants are remembered in %s, for sweeps of these shapes.", kernels.DefaultCache())
	}
}

func batchOf(m bench.Case) string {
	if m.Full {
		return "full"
	}
	return parameter.SpellBatch(m.Batch)
}

func placeOf(m bench.Case) string {
	if m.Threads == 0 {
		return m.Device
	}
	return fmt.Sprintf("%s x %d", m.Device, m.Threads)
}
