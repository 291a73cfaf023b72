package store

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// label is a record's JSON. Each repeats the protocol, and each run its data
// set, so that no record needs another to survive.
type label struct {
	Protocol Protocol      `json:"protocol"`
	Sweep    *Sweep        `json:"sweep,omitempty"`
	Dataset  *datasetLabel `json:"dataset,omitempty"`
	Result   *resultLabel  `json:"result,omitempty"`
}

// datasetLabel keeps the bytes of a file name that is not UTF-8, which JSON would alter.
type datasetLabel struct {
	Dataset
	NameBytes   []byte `json:"name_bytes,omitempty"`
	SourceBytes []byte `json:"source_bytes,omitempty"`
}

func newDatasetLabel(d Dataset) *datasetLabel {
	if utf8.ValidString(d.Name) && utf8.ValidString(d.Source) {
		return &datasetLabel{Dataset: d}
	}
	return &datasetLabel{d, []byte(d.Name), []byte(d.Source)}
}

func (l *datasetLabel) dataset() Dataset {
	d := l.Dataset
	if len(l.NameBytes)+len(l.SourceBytes) > 0 {
		d.Name, d.Source = string(l.NameBytes), string(l.SourceBytes)
	}
	return d
}

type resultLabel struct {
	Key        string `json:"key"`
	Arithmetic int    `json:"arithmetic"`
	Epochs     int    `json:"epochs"`
	Finished   bool   `json:"finished"`
	Inexact    bool   `json:"inexact,omitempty"`
	AllCurves  bool   `json:"all_curves,omitempty"`
	Run        Run    `json:"run"`
}

// record is a label and, if that has a result, the run's state.
type record struct {
	label
	state *mlp.State
}

func runRecord(p Protocol, d Dataset, r *Run) record {
	result := &resultLabel{
		Key:        Key(p, d, r),
		Arithmetic: mlp.ArithmeticVersion,
		Epochs:     r.State.Epoch(),
		Finished:   r.Status() != Interrupted,
		Inexact:    r.State.Inexact,
		AllCurves:  r.State.HasAllCurves(),
		Run:        *r,
	}
	return record{label{Protocol: p, Dataset: newDatasetLabel(d), Result: result}, &r.State}
}

func (r record) encode() ([]byte, error) {
	var parts [partCount][]byte
	var err error
	if parts[labelPart], err = json.Marshal(r.label); err != nil {
		return nil, err
	}
	if r.state != nil {
		parts[curvesPart], parts[weightsPart] = encodeState(r.state)
	}
	return encodeFrame(parts)
}

// current reports whether this program would give the label's result the same
// key. It would not with another arithmetic, or a setting that it does not know.
func (l *label) current() bool {
	run := l.Result.Run
	run.State.Inexact = l.Result.Inexact
	return l.Result.Key == Key(l.Protocol, l.Dataset.Dataset, &run)
}
