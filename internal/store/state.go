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

// sections points at fields by the names under which they are stored. A name
// and its encoding are kept for good; a new field needs only a new name.
type sections map[string]any

// curveSections is what a report needs.
func curveSections(s *mlp.State) sections {
	return sections{
		"best_epoch":   &s.BestEpoch,
		"holdout":      &s.Holdout,
		"test":         &s.Test,
		"holdout_loss": &s.HoldoutLoss,
		"test_loss":    &s.TestLoss,
		"train_loss":   &s.TrainLoss,
		"train_right":  &s.TrainRight,
		"ledger":       &s.Ledger,
		"diverged":     &s.Diverged,
		"stopped":      &s.Stopped,
		"hidden_units": &s.HiddenUnits,
		"inexact":      &s.Inexact,

		"holdout_guess_loss": &s.HoldoutGuessLoss,
		"test_guess_loss":    &s.TestGuessLoss,
	}
}

// weightSections is what only training needs.
func weightSections(s *mlp.State) sections {
	return sections{
		"weights":      &s.Weights,
		"best_weights": &s.BestWeights,
		"memory":       &s.Memory,
	}
}

func (s sections) encode() ([]byte, error) {
	var encoded []byte
	for _, name := range slices.Sorted(maps.Keys(s)) {
		value, err := encodeField(s[name])
		if err != nil {
			return nil, fmt.Errorf("section %s: %w", name, err)
		}
		if len(value) > 0 {
			encoded = appendBlob(appendBlob(encoded, []byte(name)), value)
		}
	}
	return encoded, nil
}

// decode passes over names that it does not know, and leaves absent fields alone.
func (s sections) decode(encoded []byte) error {
	in := cursor{rest: encoded}
	for in.more() {
		name, value := string(in.blob()), in.blob()
		if field, known := s[name]; known {
			if err := decodeField(value, field); err != nil {
				return fmt.Errorf("section %s: %w", name, err)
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

func encodeState(s *mlp.State) (curves, weights []byte, err error) {
	if curves, err = curveSections(s).encode(); err != nil {
		return nil, nil, err
	}
	var compressed bytes.Buffer
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&compressed)
	_, err = compressor.Write(curves)
	if err = errors.Join(err, compressor.Close()); err != nil {
		return nil, nil, err
	}
	weights, err = weightSections(s).encode()
	return compressed.Bytes(), weights, err
}

func decodeState(curves, weights []byte, s *mlp.State) error {
	curves, err := io.ReadAll(flate.NewReader(bytes.NewReader(curves)))
	if err != nil {
		return err
	}
	return errors.Join(curveSections(s).decode(curves), weightSections(s).decode(weights))
}
