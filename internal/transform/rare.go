package transform

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// rareFlag is an input with two values, one of which is in very few training rows, all with the same outcome.
// Trees cannot judge so few rows, and a network would take them for noise, so the flag is made large.
type rareFlag struct {
	input       int
	usual, rare float32 // raw values
}

// flagSize is a rare flag's value where it is set. Elsewhere it is 0.
const flagSize = 16

func findRareFlags(t *mlp.Trial, features []feature) (flags []rareFlag) {
	input := 0
	for _, f := range features {
		if f.width == 1 {
			if flag, ok := rareFlagAt(t, input); ok {
				flags = append(flags, flag)
			}
		}
		input += f.width
	}
	return flags
}

func rareFlagAt(t *mlp.Trial, input int) (flag rareFlag, ok bool) {
	const leastRows, mostRows = 2, 50
	training := t.Rows[:t.Parts.Train]
	most := min(mostRows, len(training)/50)
	var values []float32
	var rows [2][]int32 // of each value, up to one more than most
	for _, row := range training {
		raw := t.Data.Raw[int(row)*t.Data.Inputs+input]
		side := slices.Index(values, raw)
		if raw != raw {
			continue
		} else if side < 0 {
			side, values = len(values), append(values, raw)
		}
		if side == 2 || min(len(rows[0]), len(rows[1])) > most {
			return flag, false
		} else if len(rows[side]) <= most {
			rows[side] = append(rows[side], row)
		}
	}
	rare := 0
	if len(rows[1]) < len(rows[0]) {
		rare = 1
	}
	if n := len(rows[rare]); n < leastRows || n > most || !shareAnOutcome(t, rows[rare]) {
		return flag, false
	}
	return rareFlag{input, values[1-rare], values[rare]}, true
}

// shareAnOutcome reports whether some rows are all of one class, or all have targets well to one side of the mean,
// and that outcome is not so common that they would be anyway.
func shareAnOutcome(t *mlp.Trial, rows []int32) bool {
	outcome := func(row int32) int32 {
		if t.Data.Targets == nil {
			return t.Labels()[row]
		}
		return int32(math.Trunc(float64(min(max(mlp.TargetOfLabel(t.Labels()[row]), -1), 1))))
	}
	first := outcome(rows[0])
	if t.Data.Targets != nil && first == 0 || slices.ContainsFunc(rows, func(row int32) bool { return outcome(row) != first }) {
		return false
	}
	alike, chance := 0, 1.0
	for _, row := range t.Rows[:t.Parts.Train] {
		if outcome(row) == first {
			alike++
		}
	}
	for range rows {
		chance *= float64(alike) / float64(t.Parts.Train)
	}
	return chance < 0.3
}

func (f rareFlag) amplify(t *mlp.Trial) {
	step := float64(f.rare) - float64(f.usual)
	factor := float32(math.Copysign(float64(reciprocal(math.Abs(step)/flagSize)), step))
	t.Offset[f.input], t.Factor[f.input], t.Fill[f.input], t.Low[f.input], t.High[f.input] = f.usual, factor, f.usual, 0, flagSize
}
