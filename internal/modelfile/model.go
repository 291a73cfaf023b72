// Package modelfile reads and writes models as safetensors files. docs/models.md describes the format.
package modelfile

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// Version is the format that is written.
const Version = 3

// The keys of the metadata.
const (
	versionKey  = "format_version"
	classesKey  = "classes"
	encodingKey = "encoding"
	checksumKey = "checksum"

	// Format 1 describes its one network.
	activationKey = "activation"
	lossKey       = "loss"
	scalingKey    = "scaling"

	// Format 2 has lists.
	membersKey  = "members"
	scalingsKey = "scalings"

	// Format 3 adds what training saw in each column.
	cellsKey = "cells"
)

// checkedKeys lists, for each format, the metadata that its checksum covers.
var checkedKeys = [...][]string{
	1: {activationKey, lossKey, classesKey, encodingKey, scalingKey},
	2: {classesKey, encodingKey, membersKey, scalingsKey},
	3: {classesKey, encodingKey, membersKey, scalingsKey, cellsKey},
}

// Model is all that it takes to get from a file's row to a prediction: the mean of its members' outputs, weighted by their shares.
type Model struct {
	Schema   schema.Schema
	Members  []Member
	Scalings []mlp.Scaling
}

// Member is one network of a model.
type Member struct {
	Layers     `json:"-"`
	Activation string  `json:"activation"`
	Loss       string  `json:"loss"`
	Share      float32 `json:"share"`
	Scaling    int     `json:"scaling"` // an index into the model's
}

// OfRun returns the model of a run's best weights.
func OfRun(s schema.Schema, job *mlp.Job) *Model {
	return &Model{
		Schema:   s,
		Members:  []Member{{Layers: Layers{job.Network(), job.BestWeights}, Activation: job.Activation, Loss: job.Loss, Share: 1}},
		Scalings: []mlp.Scaling{job.Trial.Scaling},
	}
}

// Add gives the members of another model of the same schema a share of this one.
func (m *Model) Add(other *Model, share float64) {
	for _, member := range other.Members {
		scaling := other.Scalings[member.Scaling]
		member.Scaling = slices.IndexFunc(m.Scalings, func(known mlp.Scaling) bool { return reflect.DeepEqual(known, scaling) })
		if member.Scaling < 0 {
			member.Scaling, m.Scalings = len(m.Scalings), append(m.Scalings, scaling)
		}
		member.Share = float32(float64(member.Share) * share)
		m.Members = append(m.Members, member)
	}
}

// ReadingSchema returns the schema with those inputs marked as unused that no member's prediction depends on.
func (m *Model) ReadingSchema() schema.Schema {
	used := make([]bool, m.Schema.Inputs())
	for _, s := range m.Scalings {
		for i, factor := range s.Factor {
			if s.Sources != nil {
				i = s.Sources[i].Input
			}
			used[i] = used[i] || factor != 0
		}
	}
	marked, first := m.Schema, 0
	marked.Columns = slices.Clone(marked.Columns)
	for i, c := range marked.Columns {
		marked.Columns[i].Unused = c.IsInput() && !slices.Contains(used[first:][:c.Width()], true)
		first += c.Width()
	}
	return marked
}

// CheckRoom refuses, before training, a model whose header could pass the limit. scaledInputs sums the inputs of all its scalings.
func CheckRoom(s schema.Schema, scaledInputs int) error {
	const bytesPerInput, forTheMembers = 105, 1 << 20 // five numbers and a source, at their longest
	columns, _ := json.Marshal([]any{s, s.Seen, s.ClassNames()})
	quoted, _ := json.Marshal(string(columns)) // the header holds it as a string
	if size := len(quoted) + bytesPerInput*scaledInputs + forTheMembers; size > mostHeaderBytes {
		return fault(fmt.Sprintf("the model could not be saved: its columns and their scalings may take %d MB, and the limit is %d", size/1e6, int(mostHeaderBytes/1e6)),
			"leave out columns with --ignore or, in `fit`, give fewer --folds")
	}
	return nil
}

// Write writes the model. The same model gives the same bytes.
func (m *Model) Write(w io.Writer) error {
	classes := append([]string{}, m.Schema.ClassNames()...)
	if i := slices.IndexFunc(classes, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return fault(fmt.Sprintf("the class %.60q is not UTF-8, which a model file needs", classes[i]), "decode the labels before training")
	}
	metadata := map[string]string{versionKey: strconv.Itoa(Version)}
	asJSON := map[string]any{classesKey: classes, encodingKey: m.Schema, cellsKey: m.Schema.Seen, membersKey: m.Members, scalingsKey: m.Scalings}
	for key, value := range asJSON {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		metadata[key] = string(text)
	}
	metadata[checksumKey] = m.checksum(Version, metadata)
	h, weights := &header{metadata, map[string]tensor{}}, []float32{}
	for i, member := range m.Members {
		h.describe(member.Network, tensorPrefix(i, len(m.Members)), len(weights))
		weights = append(weights, member.Weights...)
	}
	return writeFile(w, h, weights)
}

// checksum catches damage that leaves a file well formed, which would otherwise only change its predictions.
func (m *Model) checksum(version int, metadata map[string]string) string {
	sum := sha256.New()
	for _, key := range checkedKeys[version] {
		fmt.Fprintln(sum, metadata[key])
	}
	for _, member := range m.Members {
		fmt.Fprintln(sum, mlp.Digest(member.Weights))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// Read reads and checks a model. A fault in its content is an [*api.InputError].
func Read(r io.Reader) (*Model, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	version, err := h.version()
	if err != nil {
		return nil, err
	}
	m := &Model{}
	var classes []string
	if err := cmp.Or(h.decode(classesKey, &classes), h.decode(encodingKey, &m.Schema), h.decodeMembers(version, m)); err != nil {
		return nil, err
	}
	networks, err := h.readNetworks(r, len(m.Members))
	if err != nil {
		return nil, err
	}
	for i := range m.Members {
		m.Members[i].Layers = networks[i]
	}
	if err := m.check(classes); err != nil {
		return nil, err
	}
	if sum, given := h.metadata[checksumKey]; given && sum != m.checksum(version, h.metadata) {
		return nil, fault("the file is damaged: its weights and metadata do not match its checksum",
			"copy it again or, if you changed it on purpose, drop `checksum` from its metadata")
	}
	return m, nil
}

func (h *header) version() (int, error) {
	text, given := h.metadata[versionKey]
	version, err := strconv.Atoi(text)
	switch {
	case !given:
		return 0, fault("its metadata has no "+versionKey+", so it is no gradsweep model", "give bare weights to `gradsweep train --init`")
	case err != nil || version < 1:
		return 0, damaged("its %s is %.20q", versionKey, text)
	case version > Version:
		return 0, fault(fmt.Sprintf("it has model format %d, and this gradsweep reads up to %d", version, Version), "use a later gradsweep")
	}
	return version, nil
}

func (h *header) decodeMembers(version int, m *Model) error {
	if version == 1 {
		m.Members, m.Scalings = []Member{{Activation: h.metadata[activationKey], Loss: h.metadata[lossKey], Share: 1}}, make([]mlp.Scaling, 1)
		return h.decode(scalingKey, &m.Scalings[0])
	}
	if version >= 3 {
		if err := h.decode(cellsKey, &m.Schema.Seen); err != nil {
			return err
		}
	}
	return cmp.Or(h.decode(membersKey, &m.Members), h.decode(scalingsKey, &m.Scalings))
}

func (h *header) decode(key string, into any) error {
	if json.Unmarshal([]byte(h.metadata[key]), into) != nil {
		return damaged("%q in its metadata is missing or malformed", key)
	}
	return nil
}
