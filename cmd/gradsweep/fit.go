package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/host/api"
)

// fitAdvice ends train, and a sweep that looks for a good model.
const fitAdvice = "`gradsweep fit` usually makes a better model: it mixes several networks, and uses every row."

func fitCommand() *cli.Command {
	return &cli.Command{
		Name:      "fit",
		Usage:     "make the best model of a table that a budget allows: a mix of networks, chosen on folds",
		ArgsUsage: "DATA",
		Before:    takes(1, 1),
		Description: `It trains candidate settings on five folds, drops poor ones in rounds, and saves a weighted mix
of the best. Every row is used, and the model has the same bits on every machine.

   gradsweep fit mydata.csv --model my.safetensors
   gradsweep fit houses.csv --regress price --test unseen.csv --model houses.safetensors
   gradsweep fit visits.csv --group customer --budget 4x --out visits-runs --model visits.safetensors`,
		Flags: slices.Concat(dataFlags(), machineFlags("auto"), []cli.Flag{
			jsonFlag(), modelFlag(), saveEveryFlag(),
			&cli.StringFlag{Name: "out", Usage: "keep the runs in `DIR`, so that the same command resumes", TakesFile: true},
			&cli.StringFlag{Name: "budget", Category: trainingCategory, DefaultText: "1x",
				Usage: "the most `WORK`: operations, such as 5e11, or a multiple of the default, such as 2x"},
			&cli.IntFlag{Name: "folds", Category: trainingCategory, DefaultText: "5", Usage: "hold out each of `K` folds in turn, from 2 to 1000"},
			&cli.Uint64Flag{Name: "seed", Category: trainingCategory, Value: 1, Usage: "`N` decides the folds, initial weights and order of rows"},
		}),
		Action: fit,
	}
}

func fit(c *cli.Context) error {
	options, err := fitOptions(c)
	if err != nil {
		return err
	}
	if err := checkModelPath(c); err != nil {
		return err
	}
	data, err := loadOne(c, c.Args().First())
	if err != nil {
		return err
	}
	machine, console := machineFrom(c)
	options.Machine = machine
	fitting, err := host.Fit(untilSignal(c.Context), data, options)
	console.close()
	switch path := c.String("model"); {
	case err == nil:
		err = fitting.Model.Save(path)
	case exitStatus(err) == 2:
	case options.Out == "":
		err = fmt.Errorf("%w\nfit did not finish, so %s was not written; with --out DIR it could carry on from where it stopped", err, path)
	default:
		err = fmt.Errorf("%w\nfit did not finish, so %s was not written; the same command carries on from what is saved in %s", err, path, options.Out)
	}
	if err != nil {
		return err
	}
	return show(c, fitting, func(p *page) { writeFitting(p, fitting, c.String("model")) })
}

func fitOptions(c *cli.Context) (options host.FitOptions, err error) {
	options = host.FitOptions{
		Folds: c.Int("folds"), Seed: new(c.Uint64("seed")), Out: c.String("out"), SaveEvery: c.Duration("save-every"),
		Command: c.App.Metadata[commandLineKey].(string),
	}
	switch {
	case c.IsSet("folds") && options.Folds < 2:
		err = usageError("--folds cannot be %d: give a whole number from 2 to 1000", options.Folds)
	case c.IsSet("budget"):
		options.Budget, err = parseBudget(c.String("budget"))
	}
	return options, cmp.Or(err, checkSaveEvery(c))
}

func writeFitting(p *page, f *host.Fitting, path string) {
	settings := "1 setting"
	if f.Tried != 1 {
		settings = fmt.Sprint(f.Tried, " settings")
	}
	p.line("%s: tried %s on %d folds, and chose this mix:", f.Dataset, settings, f.Folds)
	rows := [][]string{{"share", "scale", "hidden", "activation", "rate", "decay", "batch", "epochs"}}
	for _, m := range f.Mix {
		share, activation := fmt.Sprintf("%3.0f%%", 100*m.Share), m.Activation
		if m.Scale == "" {
			rows = append(rows, []string{share, "constant"})
			continue
		}
		if len(m.Hidden) == 0 {
			activation = "-"
		}
		rows = append(rows, []string{share, m.Scale, api.HiddenName(m.Hidden), activation,
			fmt.Sprint(m.Rate), fmt.Sprint(m.WeightDecay), fmt.Sprint(m.Batch), fmt.Sprint(m.ScheduleEpochs)})
	}
	p.table(rows)
	p.line("cost: %.3g operations, of a budget of %.3g", float64(f.Counts.Operations), float64(f.Budget))

	writeQuality(p, f.Estimate)
	p.line("Each fold is scored by networks that never trained on it, at an epoch and in a mix that it did not choose.")
	if f.Test != nil {
		writeQuality(p, f.Test)
	}
	if !beatsConstant(cmp.Or(f.Test, f.Estimate)) {
		p.line("The model does little or no better than a constant guess.")
	}
	p.line("\nModel: %s", path)
}

func writeQuality(p *page, q *host.Quality) {
	rows := [][]string{{grouped(q.Model.Rows) + " " + q.Model.Part + " rows"}, {"the model"}, {"a constant guess"}}
	for _, f := range figuresOf(q.Model) {
		rows[0], rows[1] = append(rows[0], f.name), append(rows[1], f.value)
	}
	for _, f := range figuresOf(q.Constant) {
		rows[2] = append(rows[2], f.value)
	}
	p.line("")
	p.table(rows)
}

func beatsConstant(q *host.Quality) bool {
	const margin = 0.98
	ours, constant := cmp.Or(q.Model.LogLoss, q.Model.RMSE), cmp.Or(q.Constant.LogLoss, q.Constant.RMSE)
	return ours != nil && constant != nil && *ours < margin**constant
}
