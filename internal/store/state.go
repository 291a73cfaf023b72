package store

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// sections holds fields by the names under which they are stored. A name
// and its encoding are kept for good; a new field needs only a new name.
type sections map[string]field

// curveSections is what a report needs.
func curveSections(s *mlp.State) sections {
	return sections{
		"best_epoch":   integer(&s.BestEpoch),
		"holdout":      series(&s.Holdout),
		"test":         series(&s.Test),
		"holdout_loss": series(&s.HoldoutLoss),
		"test_loss":    series(&s.TestLoss),
		"train_loss":   series(&s.TrainLoss),
		"train_right":  series(&s.TrainRight),
		"ledger":       ledger(&s.Ledger),
		"diverged":     boolean(&s.Diverged),
		"stopped":      boolean(&s.Stopped),
		"hidden_units": integer(&s.HiddenUnits),
		"inexact":      boolean(&s.Inexact),

		"holdout_guess_loss": integer(&s.HoldoutGuessLoss),
		"test_guess_loss":    integer(&s.TestGuessLoss),
	}
}

// weightSections is what only training needs.
func weightSections(s *mlp.State) sections {
	return sections{
		"weights":      floats(&s.Weights),
		"best_weights": floats(&s.BestWeights),
		"memory":       floats(&s.Memory),
	}
}

func (s sections) encode() (encoded []byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if value := s[name].encode(); len(value) > 0 {
			encoded = appendBlob(appendBlob(encoded, []byte(name)), value)
		}
	}
	return encoded
}

// decode passes over names that it does not know, and leaves absent fields alone.
func (s sections) decode(encoded []byte) error {
	in := cursor{rest: encoded}
	for in.more() {
		name, value := string(in.blob()), cursor{rest: in.blob()}
		if field, known := s[name]; known {
			if field.decode(&value); value.err != nil {
				return fmt.Errorf("section %s: %w", name, value.err)
			}
		}
	}
	return in.err
}

// A compressor takes a megabyte to set up, which is far more than most curves.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // fails only on a bad level
	return w
}}

func encodeState(s *mlp.State) (curves, weights []byte) {
	var compressed bytes.Buffer
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&compressed)
	_, _ = compressor.Write(curveSections(s).encode()) // writing to a buffer cannot fail
	_ = compressor.Close()
	return compressed.Bytes(), weightSections(s).encode()
}

func decodeState(curves, weights []byte, s *mlp.State) error {
	curves, err := io.ReadAll(flate.NewReader(bytes.NewReader(curves)))
	if err != nil {
		return err
	}
	return errors.Join(curveSections(s).decode(curves), weightSections(s).decode(weights))
}
