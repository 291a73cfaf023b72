package parameter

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

// These keep every index and count of a run well within 32 and 64 bits.
const (
	MostEpochs = 100_000_000
	MostCount  = 1_000_000 // of trials, candidates, passes and the like
	mostLayers = 100
	mostFolds  = 1000
)

// valueType says how a flag spells a value, and which values are allowed.
type valueType struct {
	parse func(string) (any, error)
	spell func(any) string
	// fault is empty for an allowed value. Otherwise it follows the flag's name in a message.
	fault func(any) string
	// remedy says what to give, if parse fails or there is no value.
	remedy string
	// optional says that a grid may leave the field zero or empty, for the default. A flag may not give 0.
	optional bool
}

// typeOf makes a valueType whose faults all have one remedy.
func typeOf[T any](parse func(string) (T, error), allowed func(T) bool, remedy string) valueType {
	return valueType{
		parse: func(text string) (any, error) { return parse(text) },
		spell: func(value any) string { return fmt.Sprint(value) },
		fault: func(value any) string {
			if allowed(value.(T)) {
				return ""
			} else if word, ok := value.(string); ok {
				value = strconv.Quote(word)
			}
			return fmt.Sprintf("cannot be %v: %s", value, remedy)
		},
		remedy: remedy,
	}
}

func spelt[T any](t valueType, spell func(T) string) valueType {
	t.spell = func(value any) string { return spell(value.(T)) }
	return t
}

// alsoSpelt lets a flag give a word by another name.
func alsoSpelt(t valueType, other, word string) valueType {
	parse := t.parse
	t.parse = func(text string) (any, error) {
		if strings.EqualFold(text, other) {
			text = word
		}
		return parse(text)
	}
	return t
}

func optional(t valueType) valueType {
	t.optional = true
	return t
}

func always[T any](T) bool { return true }

var (
	rate      = typeOf(parseFloat, positive, "give a number above 0 that fits a float32, such as 0.1")
	initRange = typeOf(parseFloat, positive, "give a number above 0, such as 0.1")
	penalty   = typeOf(parseFloat, func(x float64) bool { return x == 0 || positive(x) }, "give 0 or a small number above it, such as 0.0001")
	momentum  = typeOf(parseFloat, func(x float64) bool { return x == 0 || positive(x) && float32(x) < 1 }, "give a number from 0 to under 1, such as 0.9")

	onOff     = typeOf(strconv.ParseBool, always, "give true or false")
	seed      = typeOf(func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) }, always, "give a whole number from 0")
	batchSize = spelt(typeOf(parseBatch, func(rows int) bool { return rows >= 1 || rows == api.FullBatch }, batchRemedy), SpellBatch)
	layers    = spelt(typeOf(ParseLayers, func(widths []int) bool {
		return len(widths) <= mostLayers && !slices.ContainsFunc(widths, func(width int) bool { return width < 1 })
	}, layersRemedy), api.HiddenName)
	split = valueType{parse: parseSplit, spell: spellSplit, fault: splitFault, remedy: splitRemedy}
)

const (
	batchRemedy  = "give a number of rows from 1, online or full"
	layersRemedy = "give 32 for one hidden layer, 64x32 for two, or 0 for none; there may be up to 100"
	splitRemedy  = "give the per cent for training, hold-out and test, such as 60,20,20"
)

func parseFloat(text string) (float64, error) { return strconv.ParseFloat(text, 64) }

// positive reports whether a number is above 0 and finite as a float32. NaN is not.
func positive(x float64) bool { return float32(x) > 0 && x <= math.MaxFloat32 }

func oneOf(words ...string) valueType {
	lower := func(text string) (string, error) { return strings.ToLower(text), nil }
	return typeOf(lower, func(word string) bool { return slices.Contains(words, word) }, "give "+english.Or(words))
}

func wholeNumber(least, most int) valueType {
	return typeOf(strconv.Atoi, func(n int) bool { return least <= n && n <= most }, fmt.Sprintf("give a whole number from %d to %d", least, most))
}

func parseBatch(text string) (int, error) {
	switch strings.ToLower(text) {
	case "online", "on-line":
		return api.Online, nil
	case "full":
		return api.FullBatch, nil
	}
	if rows, err := strconv.Atoi(text); err == nil && rows > 0 {
		return rows, nil
	}
	return 0, errors.New(batchRemedy)
}

// SpellBatch gives a batch size as --batch takes it.
func SpellBatch(rows int) string {
	switch rows {
	case api.Online:
		return "online"
	case api.FullBatch:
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
			return nil, errors.New(layersRemedy)
		}
		widths = append(widths, width)
	}
	return widths, nil
}

func parseSplit(text string) (_ any, err error) {
	var shares [3]float64
	items := strings.Split(text, ",")
	if len(items) != len(shares) {
		return nil, errors.New(splitRemedy)
	}
	for i, item := range items {
		if shares[i], err = parseFloat(strings.TrimSpace(item)); err != nil {
			return nil, err
		}
	}
	return shares, nil
}

func spellSplit(value any) string {
	shares := value.([3]float64)
	return fmt.Sprintf("%g,%g,%g", shares[0], shares[1], shares[2])
}

func splitFault(value any) string {
	shares := value.([3]float64)
	switch sum := shares[0] + shares[1] + shares[2]; {
	case !(math.Abs(sum-100) < 1e-6):
		return fmt.Sprintf("sums to %g, not 100: %s", sum, splitRemedy)
	case shares[0] <= 0 || shares[1] < 0 || shares[2] < 0:
		return fmt.Sprintf("cannot be %s: give training more than 0, and no part less", spellSplit(shares))
	}
	return ""
}
