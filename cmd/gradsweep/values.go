package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// syntax reads and writes one kind of flag value. An error of parse is the remedy.
type syntax[T any] struct {
	parse func(string) (T, error)
	spell func(T) string
}

var (
	word = syntax[string]{
		func(text string) (string, error) { return strings.ToLower(text), nil },
		func(w string) string { return w },
	}
	number = syntax[float64]{
		func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			return x, remedy(err == nil, "give a number, such as 0.1")
		},
		func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) },
	}
	wholeNumber = syntax[int]{
		func(text string) (int, error) {
			n, err := strconv.Atoi(text)
			return n, remedy(err == nil, "give a whole number")
		},
		strconv.Itoa,
	}
	seed = syntax[uint64]{
		func(text string) (uint64, error) {
			n, err := strconv.ParseUint(text, 10, 64)
			return n, remedy(err == nil, "give a whole number from 0")
		},
		func(n uint64) string { return strconv.FormatUint(n, 10) },
	}
	batchSize = syntax[int]{parseBatch, spellBatch}
	layers    = syntax[[]int]{parseLayers, mlp.HiddenName}
)

func remedy(fine bool, advice string) error {
	if fine {
		return nil
	}
	return errors.New(advice)
}

// aboveZero is for values whose zero means "not given".
func aboveZero[T int | float64](s syntax[T]) syntax[T] {
	return syntax[T]{
		func(text string) (T, error) {
			value, err := s.parse(text)
			if err != nil {
				return 0, err
			}
			return value, remedy(value > 0, "give a number above 0")
		},
		func(value T) string {
			if value == 0 {
				return ""
			}
			return s.spell(value)
		},
	}
}

func listOf[T any](s syntax[T]) syntax[[]T] {
	return syntax[[]T]{
		func(text string) (values []T, err error) {
			for item := range strings.SplitSeq(text, ",") {
				value, err := s.parse(strings.TrimSpace(item))
				if err != nil {
					return nil, err
				}
				values = append(values, value)
			}
			return values, nil
		},
		func(values []T) string {
			words := make([]string, len(values))
			for i, value := range values {
				words[i] = s.spell(value)
			}
			return strings.Join(words, ",")
		},
	}
}

func parseBatch(text string) (int, error) {
	switch strings.ToLower(text) {
	case "online", "on-line":
		return host.Online, nil
	case "full":
		return host.FullBatch, nil
	}
	rows, err := strconv.Atoi(text)
	return rows, remedy(err == nil && rows > 0, "give a number of rows from 1, online or full")
}

func spellBatch(rows int) string {
	switch rows {
	case host.Online:
		return "online"
	case host.FullBatch:
		return "full"
	}
	return strconv.Itoa(rows)
}

func parseLayers(text string) (widths []int, err error) {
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

// splitOf is the syntax of --split, which has two parts where the test rows come from a file.
func splitOf(parts int) syntax[[3]float64] {
	advice := "give the per cent for training, hold-out and test, such as 60,20,20"
	if parts == 2 {
		advice = "with --test, give the per cent for training and hold-out, such as 75,25"
	}
	return syntax[[3]float64]{
		func(text string) (split [3]float64, err error) {
			shares, err := listOf(number).parse(text)
			copy(split[:], shares)
			return split, remedy(err == nil && len(shares) == parts, advice)
		},
		func(split [3]float64) string { return listOf(number).spell(split[:parts]) },
	}
}

func parseShard(text string) (host.Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, badIndex := strconv.Atoi(index)
	n, badCount := strconv.Atoi(count)
	if badIndex != nil || badCount != nil || n < 1 {
		return host.Shard{}, usageError("--shard cannot be %q: give I/N with I from 0 to N-1, such as 0/4", text)
	}
	return host.Shard{Index: i, Count: n}, nil
}
