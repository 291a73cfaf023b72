package modelfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Version is the format that is written, and the latest that is read.
const Version = 1

// The keys of the metadata.
const (
	versionKey    = "format_version"
	activationKey = "activation"
	lossKey       = "loss"
	classesKey    = "classes"
	encodingKey   = "encoding"
	scalingKey    = "scaling"
	checksumKey   = "checksum"
)

// Model is all that it takes to get from a file's row to a class.
type Model struct {
	Layers
	Activation, Loss string
	Schema           dataset.Schema
	Scaling          Scaling
}

// Scaling is that of an [mlp.Trial].
type Scaling struct {
	Offset []float32 `json:"offset"`
	Factor []float32 `json:"factor"`
	Fill   []float32 `json:"fill"`
}

// Write writes the model. The same model gives the same bytes.
func (m *Model) Write(w io.Writer) error {
	classes := m.Schema.ClassNames()
	if i := slices.IndexFunc(classes, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return &Error{fmt.Sprintf("the class %.60q is not UTF-8, which a model file needs", classes[i]), "decode the labels before training"}
	}
	metadata := map[string]string{versionKey: strconv.Itoa(Version), activationKey: m.Activation, lossKey: m.Loss}
	for key, value := range map[string]any{classesKey: classes, encodingKey: m.Schema, scalingKey: m.Scaling} {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		metadata[key] = string(text)
	}
	metadata[checksumKey] = checksum(metadata, m.Weights)
	return writeFile(w, &header{metadata, m.tensors()}, m.Weights)
}

// checksum catches damage that leaves a file well formed, which would otherwise only change its predictions.
func checksum(metadata map[string]string, weights []float32) string {
	sum := sha256.New()
	for _, key := range []string{activationKey, lossKey, classesKey, encodingKey, scalingKey} {
		fmt.Fprintln(sum, metadata[key])
	}
	fmt.Fprintln(sum, mlp.Digest(weights))
	return hex.EncodeToString(sum.Sum(nil))
}

// Read reads and checks a model. A fault in its content is an [*Error].
func Read(r io.Reader) (*Model, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if err := h.checkVersion(); err != nil {
		return nil, err
	}
	m := &Model{Activation: h.metadata[activationKey], Loss: h.metadata[lossKey]}
	var classes []string
	if err := cmp.Or(h.decode(classesKey, &classes), h.decode(encodingKey, &m.Schema), h.decode(scalingKey, &m.Scaling)); err != nil {
		return nil, err
	}
	if m.Layers, err = h.readLayers(r); err != nil {
		return nil, err
	}
	if err := m.check(classes); err != nil {
		return nil, err
	}
	if sum, given := h.metadata[checksumKey]; given && sum != checksum(h.metadata, m.Weights) {
		return nil, &Error{"the file is damaged: its weights and metadata do not match its checksum",
			"copy it again or, if you changed it on purpose, drop `checksum` from its metadata"}
	}
	return m, nil
}

func (h *header) checkVersion() error {
	text, given := h.metadata[versionKey]
	version, err := strconv.Atoi(text)
	switch {
	case !given:
		return &Error{"its metadata has no " + versionKey + ", so it is no gradsweep model", "give bare weights to `gradsweep train --init`"}
	case err != nil || version < 1:
		return damaged("its %s is %.20q", versionKey, text)
	case version > Version:
		return &Error{fmt.Sprintf("it has model format %d, and this gradsweep reads up to %d", version, Version), "use a later gradsweep"}
	}
	return nil
}

func (h *header) decode(key string, into any) error {
	if json.Unmarshal([]byte(h.metadata[key]), into) != nil {
		return damaged("%q in its metadata is missing or malformed", key)
	}
	return nil
}

// check finds whether the parts of a model fit together.
func (m *Model) check(classes []string) error {
	if fault, ok := errors.AsType[*dataset.Error](m.Schema.Validate()); ok {
		return &Error{fault.Cause, fault.Remedy}
	}
	inputs, outputs := m.Network[0], m.Network[len(m.Network)-1]
	switch s := m.Scaling; {
	case !slices.Contains([]string{mlp.Sigmoid, mlp.Tanh, mlp.ReLU}, m.Activation):
		return damaged("its activation is %.20q", m.Activation)
	case m.Loss != mlp.Squared && m.Loss != mlp.CrossEntropy:
		return damaged("its loss is %.20q", m.Loss)
	case !slices.Equal(classes, m.Schema.ClassNames()):
		return damaged("its classes are not those of its encoding")
	case len(classes) != outputs:
		return damaged("it has %d classes for %d outputs", len(classes), outputs)
	case m.Schema.Inputs() != inputs || len(s.Offset) != inputs || len(s.Factor) != inputs || len(s.Fill) != inputs:
		return damaged("its encoding or scaling does not fit the first layer's %d inputs", inputs)
	}
	return nil
}
