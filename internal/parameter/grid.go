package parameter

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// searchEpochs is the most that a run of --rates auto trains, unless the grid gives a number.
const searchEpochs = 1000

// TrainEpochs and TrainPatience are the defaults of train, and of a ladder with listed rates.
const TrainEpochs, TrainPatience = 200, 30

// Defaults returns the grid that has every parameter's default.
func Defaults() (g api.Grid) {
	for _, p := range table {
		if p.Default != "" {
			_ = p.set(&g, p.Default) // a test checks that it is well formed
		}
	}
	return g
}

// GridOf returns the grid of one setting. A word or a number that the setting leaves out has its default.
func GridOf(s mlp.Setting) api.Grid {
	g := Defaults()
	if s.Regression() { // the data decides that, and --loss has no word for it
		s.Loss = api.Squared
	}
	for _, p := range table {
		// A cascade may be allowed no hidden unit, but one with no pool either has left both out.
		if p.effect == notInSetting || p.OptionOf == api.Cascade && s.Pool == 0 && s.MaxHidden == 0 {
			continue
		}
		if value := p.settingField(&s); !value.IsZero() || p.fault(value.Interface()) == "" {
			p.setValues(&g, value.Interface())
		} else if p.List {
			p.setValues(&g, p.values(&g)[0])
		}
	}
	g.Epochs, g.WithinEpochs = s.ScheduleEpochs, s.WithinEpochs
	return g
}

// Check returns the first fault of the grid that shows without the data.
func Check(g api.Grid) error {
	size := 1.0
	for _, p := range table {
		if err := p.check(&g); err != nil {
			return err
		}
		size *= float64(max(1, len(p.values(&g))))
	}
	switch {
	case size > MostCount:
		return badinput.New("the grid has %.0f settings, which cannot fit in memory: shorten its lists", size)
	case g.Nesterov && slices.Contains(g.Algorithms, api.Backprop) && slices.Max(g.Momenta) == 0:
		return badinput.New("--nesterov needs momentum: add --momentum 0.9, or leave it out")
	}
	return nil
}

// CheckSingle refuses a grid that gives no model, or several.
func CheckSingle(g api.Grid) error {
	for _, p := range table {
		if values := len(p.values(&g)); values > 1 {
			return badinput.New("--%s has %d values, and train takes one: choose among them with a sweep", p.Flag, values)
		}
	}
	if slices.Contains(g.Algorithms, api.Cascade) {
		return badinput.New("cascade builds a network that is not layered, which a model cannot hold: give another --algorithm, or use sweep")
	}
	return CheckFixedRates(g)
}

// CheckFixedRates refuses --rates auto for a command that cannot search.
func CheckFixedRates(g api.Grid) error {
	if g.AutoRates {
		return badinput.New("--rates auto is a search, which only sweep carries out: give a number, such as 0.1")
	}
	return nil
}

// blankSetting has the values that an algorithm keeps for the parameters that it ignores.
func blankSetting(algorithm string) mlp.Setting {
	s := mlp.Setting{Algorithm: algorithm, Batch: api.FullBatch, Activation: api.Sigmoid, Loss: api.Squared, Gradient: api.Sum, Schedule: api.Constant}
	if algorithm == api.Growing {
		s.Batch = api.Online
	}
	return s
}

// Settings lists a grid's settings for so many training rows, each once.
func Settings(g api.Grid, trainRows int) (all []mlp.Setting) {
	seen := map[string]bool{}
	var vary func(s mlp.Setting, rest []*parameter)
	vary = func(s mlp.Setting, rest []*parameter) {
		switch {
		case len(rest) == 0:
			if s = resolved(g, s, trainRows); !seen[s.Key()] {
				seen[s.Key()], all = true, append(all, s)
			}
		case !rest[0].usedBy(s.Algorithm) || len(rest[0].values(&g)) == 0:
			vary(s, rest[1:])
		default:
			for _, value := range rest[0].values(&g) {
				rest[0].settingField(&s).Set(reflect.ValueOf(value))
				vary(s, rest[1:])
			}
		}
	}
	for _, algorithm := range g.Algorithms {
		vary(blankSetting(algorithm), table[1:]) // the first is the algorithm
	}
	return all
}

// resolved gives one spelling to settings that train alike.
func resolved(g api.Grid, s mlp.Setting, trainRows int) mlp.Setting {
	if s.Batch == api.FullBatch || s.Batch > trainRows {
		s.Batch = trainRows
	}
	s.Momentum, s.WeightDecay = math.Abs(s.Momentum), math.Abs(s.WeightDecay) // -0 is 0
	s.Nesterov = s.Nesterov && s.Momentum != 0
	s.Hidden = append([]int{}, s.Hidden...)
	if len(s.Hidden) == 0 {
		s.Activation = api.Sigmoid
	}
	if s.Schedule == api.Constant {
		s.Schedule = ""
	}
	if s.TieBreak == api.FirstEpoch {
		s.TieBreak = ""
	}
	s.WithinEpochs = g.WithinEpochs && !s.CPUOnly()
	if s.Schedule != "" {
		s.ScheduleEpochs = Epochs(g, s, trainRows)
	}
	return s
}

// Epochs is how long a setting trains, unless it is extended.
func Epochs(g api.Grid, s mlp.Setting, trainRows int) int {
	switch {
	case s.Algorithm == api.Growing:
		return s.GrowingEpochs(trainRows)
	case g.Epochs > 0:
		return g.Epochs
	case s.Algorithm == api.Cascade:
		return mlp.CascadeEpochs
	case g.Ladder && (!g.AutoRates || s.Schedule != ""):
		return TrainEpochs
	case g.AutoRates:
		return searchEpochs
	case s.Rate >= 0.01:
		return 1000
	case s.Rate >= 0.001:
		return 5000
	}
	return 10000
}

// Notices says what the grid sets to no effect.
func Notices(g api.Grid) (notices []string) {
	for _, algorithm := range mlp.AlgorithmNames() {
		if !slices.Contains(g.Algorithms, algorithm) {
			continue
		}
		var flags []string
		for _, p := range table {
			blank, values := blankSetting(algorithm), p.values(&g)
			differs := func(value any) bool { return p.spell(value) != p.spell(p.settingField(&blank).Interface()) }
			if slices.Contains(p.IgnoredBy, algorithm) && (len(values) > 1 || slices.ContainsFunc(values, differs)) {
				flags = append(flags, "--"+p.Flag)
			}
		}
		if algorithm == api.Growing && g.Epochs > 0 {
			flags = append(flags, "--epochs")
		}
		if len(flags) > 0 {
			notices = append(notices, fmt.Sprintf("%s ignores %s", algorithm, strings.Join(flags, ", ")))
		}
	}
	if g.Ladder && g.AutoRates && g.Patience != 0 && g.Patience != TrainPatience {
		notices = append(notices, "a search ends its runs itself, so --patience counts only with listed --rates")
	}
	if slices.Contains(g.Algorithms, api.AdamW) && slices.Max(g.WeightDecays) == 0 {
		notices = append(notices, "with no --weight-decay, adamw trains just as adam does; 0.01 is usual")
	}
	return notices
}
