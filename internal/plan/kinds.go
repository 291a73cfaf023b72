package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// Batch sizes with names.
const (
	Online    = 1
	FullBatch = -1
)

// These keep every index and count of a run well within 32 and 64 bits.
const (
	MostEpochs  = 100_000_000
	MostOfAKind = 1_000_000 // trials, candidates, passes and the like
	mostWeights = 100_000_000
	mostLayers  = 100
	mostFolds   = 1000
)

// kind is a type of value: how a flag spells it, and which values are allowed.
type kind[T any] struct {
	// parse's error is the remedy.
	parse func(string) (T, error)
	spell func(T) string
	// fault is empty for an allowed value. Otherwise it follows the flag's name in a message.
	fault  func(T) string
	remedy string
}

func (k kind[T]) allowing(allowed func(T) bool, remedy string) kind[T] {
	k.remedy, k.fault = remedy, func(value T) string {
		if allowed(value) {
			return ""
		}
		if word, ok := any(value).(string); ok {
			return fmt.Sprintf("cannot be %q: %s", word, remedy)
		}
		return fmt.Sprintf("cannot be %v: %s", value, remedy)
	}
	return k
}

func noFault[T any](T) string { return "" }

func unless(fine bool, remedy string) error {
	if fine {
		return nil
	}
	return errors.New(remedy)
}

var (
	number = kind[float64]{
		parse: func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			return x, unless(err == nil, "give a number, such as 0.1")
		},
		spell: func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) },
	}
	rate      = number.allowing(positive, "give a number above 0 that fits a float32, such as 0.1")
	initRange = number.allowing(positive, "give a number above 0, such as 0.1")
	penalty   = number.allowing(func(x float64) bool { return x == 0 || positive(x) }, "give 0 or a small number above it, such as 0.0001")
	momentum  = number.allowing(func(x float64) bool { return x == 0 || positive(x) && float32(x) < 1 }, "give a number from 0 to under 1, such as 0.9")

	onOff = kind[bool]{parse: strconv.ParseBool, spell: strconv.FormatBool, fault: noFault[bool]}
	seed  = kind[uint64]{
		parse: func(text string) (uint64, error) {
			n, err := strconv.ParseUint(text, 10, 64)
			return n, unless(err == nil, "give a whole number from 0")
		},
		spell: func(n uint64) string { return strconv.FormatUint(n, 10) },
		fault: noFault[uint64],
	}
	batchSize = kind[int]{parse: parseBatch, spell: SpellBatch}.allowing(func(rows int) bool { return rows >= 1 || rows == FullBatch }, batchRemedy)
	layers    = kind[[]int]{parse: ParseLayers, spell: api.HiddenName}.allowing(func(widths []int) bool {
		return len(widths) <= mostLayers && !slices.ContainsFunc(widths, func(width int) bool { return width < 1 })
	}, "give widths of 1 or more, such as 32 or 64x32, for up to 100 layers")
)

// positive reports whether a number is above 0 and finite as a float32. NaN is not.
func positive(x float64) bool { return float32(x) > 0 && x <= math.MaxFloat32 }

func oneOf(words ...string) kind[string] {
	return kind[string]{
		parse: func(text string) (string, error) { return strings.ToLower(text), nil },
		spell: func(word string) string { return word },
	}.allowing(func(word string) bool { return slices.Contains(words, word) }, "give "+english.Or(words))
}

func wholeNumber(least, most int) kind[int] {
	return kind[int]{
		parse: func(text string) (int, error) {
			n, err := strconv.Atoi(text)
			return n, unless(err == nil, "give a whole number")
		},
		spell: strconv.Itoa,
	}.allowing(func(n int) bool { return least <= n && n <= most }, fmt.Sprintf("give a whole number from %d to %d", least, most))
}

// zeroIsUnset allows 0 in a grid, where it stands for a rule, but not as a flag's value.
func zeroIsUnset[T int | float64](k kind[T]) kind[T] {
	unset := func(of func(T) string) func(T) string {
		return func(value T) string {
			if value == 0 {
				return ""
			}
			return of(value)
		}
	}
	return kind[T]{
		parse: func(text string) (T, error) {
			value, err := k.parse(text)
			if err != nil {
				return 0, err
			}
			return value, unless(value > 0, "give a number above 0")
		},
		spell: unset(k.spell), fault: unset(k.fault),
	}
}

// emptyIsUnset allows the empty word, which a grid written for the first release has in any later field.
func emptyIsUnset(k kind[string]) kind[string] {
	fault := k.fault
	k.fault = func(word string) string {
		if word == "" {
			return ""
		}
		return fault(word)
	}
	return k
}

const batchRemedy = "give a number of rows from 1, online or full"

func parseBatch(text string) (int, error) {
	switch strings.ToLower(text) {
	case "online", "on-line":
		return Online, nil
	case "full":
		return FullBatch, nil
	}
	rows, err := strconv.Atoi(text)
	return rows, unless(err == nil && rows > 0, batchRemedy)
}

// SpellBatch gives a batch size as --batch takes it.
func SpellBatch(rows int) string {
	switch rows {
	case Online:
		return "online"
	case FullBatch:
		return "full"
	}
	return strconv.Itoa(rows)
}

// ParseLayers reads a value of --hidden. Its error is the remedy.
func ParseLayers(text string) (widths []int, err error) {
	if text == "0" {
		return nil, nil
	}
	for item := range strings.SplitSeq(strings.ToLower(text), "x") {
		width, err := strconv.Atoi(item)
		if err != nil || width < 1 {
			return nil, errors.New("give 32 for one hidden layer, 64x32 for two, or 0 for none")
		}
		widths = append(widths, width)
	}
	return widths, nil
}

// split is the kind of --split, spelt in two parts or three.
func split(parts int) kind[[3]float64] {
	remedy := "give the per cent for training, hold-out and test, such as 60,20,20"
	if parts == 2 {
		remedy = "with --test, give the per cent for training and hold-out, such as 75,25"
	}
	return kind[[3]float64]{
		parse: func(text string) (shares [3]float64, err error) {
			items := strings.Split(text, ",")
			for i := 0; i < min(len(items), parts) && err == nil; i++ {
				shares[i], err = number.parse(strings.TrimSpace(items[i]))
			}
			return shares, unless(err == nil && len(items) == parts, remedy)
		},
		spell: func(shares [3]float64) string {
			return strings.Join([]string{number.spell(shares[0]), number.spell(shares[1]), number.spell(shares[2])}[:parts], ",")
		},
		fault: func(shares [3]float64) string {
			switch sum := shares[0] + shares[1] + shares[2]; {
			case !(math.Abs(sum-100) < 1e-6):
				return fmt.Sprintf("sums to %g, not 100: %s", sum, remedy)
			case shares[0] <= 0 || shares[1] < 0 || shares[2] < 0:
				return fmt.Sprintf("cannot be %g,%g,%g: give training more than 0, and no part less", shares[0], shares[1], shares[2])
			}
			return ""
		},
	}
}
