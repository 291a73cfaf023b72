// Package dataset encodes a table's rows by a schema, and identifies them by a hash.
//
// Training, test files and predictions all go through the same Reader. docs/data.md gives the rules.
package dataset

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/infer"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// Set is an encoded data set.
type Set struct {
	Name   string
	Source string // a bundled name, an absolute path, or "-"; empty for data from memory
	Data   *mlp.Data
	Schema schema.Schema
	// Hash covers the encoded inputs, labels or targets, and groups. It does not depend on how the file spelt them.
	Hash        string
	ClassNames  []string // sorted; none in a regression
	ClassCounts []int
	// TrainsOnAll says that every row is a training row, whatever the split.
	TrainsOnAll bool
	// Groups has the number of each row's group, but not for a test file's rows. It is nil unless a column makes groups.
	Groups []int32
	// Together has a number for each of those rows, and equal numbers stay on one side of every split: the rows of a group, of
	// one time, and copies of a row. It is nil if each row is by itself.
	Together []int32
	// InTime says that those numbers follow time, and that parts and folds are stretches of it.
	InTime bool
	// TestRows is the number of rows at the end of Data that came from a test file.
	TestRows int

	// beforeTest is the set to which a test file's rows were added.
	beforeTest    *Set
	knownTestRows []bool // for each test row, whether a split would keep it with training rows
	groups        *groupNumbers
	format        string
	gaps          []int // missing cells in each column
	ignored       map[int]infer.Ignored
	unlabelled    int // rows left out for having no class
	passedOver    int // as table.PassedOver counts
	notes         []string
	time          *ordering // that makes the stretches
	hashesTime    bool      // Together comes from a column that is no input, and so the hash must cover it
	earlierRules  bool      // as in table.Options
}

// Regression reports whether the set has targets, and not classes.
func (s *Set) Regression() bool { return s.Data.Targets != nil }

// OwnRows is the number of rows that are not a test file's.
func (s *Set) OwnRows() int { return len(s.Data.Labels) - s.TestRows }

// label names a column of the schema in a message.
func (s *Set) label(column int) string { return english.Column(column, s.Schema.Columns[column].Name) }

// Consecutive lists n rows from the first on.
func Consecutive(first, n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(first + i)
	}
	return rows
}

// finish completes a set that has no test rows.
func (s *Set) finish(ctx context.Context) error {
	if copies := s.identify(ctx); !s.InTime { // where it is, copies share their time
		s.Together = keepTogether(s.Groups, copies, s.OwnRows())
	}
	return context.Cause(ctx)
}

// identify counts the classes, hashes the encoded rows, and returns each set of copies of a row.
func (s *Set) identify(ctx context.Context) (copies [][]int32) {
	s.ClassNames = s.Schema.ClassNames()
	s.ClassCounts = make([]int, s.Data.Classes)
	for _, label := range s.Data.Labels {
		s.ClassCounts[label]++
	}
	hash := sha256.New()
	var encoded []byte
	for _, n := range []int{len(s.Data.Labels), s.TestRows, s.Data.Inputs, s.Data.Classes} {
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(n))
	}
	hash.Write(encoded)
	hashed := make([]uint64, 0, len(s.Data.Labels))
	for row := 0; row < len(s.Data.Labels) && ctx.Err() == nil; row++ {
		encoded = encoded[:0]
		for _, raw := range s.Data.Row(row) {
			encoded = binary.LittleEndian.AppendUint32(encoded, mlp.Bits(raw))
		}
		encoded = binary.LittleEndian.AppendUint32(encoded, uint32(s.Data.Labels[row]))
		if s.Data.Targets != nil {
			encoded = binary.LittleEndian.AppendUint32(encoded, mlp.Bits(s.Data.Targets[row]))
		}
		hashed = append(hashed, xxhash.Sum64(encoded))
		if s.hashesTime && row < s.OwnRows() {
			encoded = binary.LittleEndian.AppendUint32(encoded, uint32(s.Together[row]))
		}
		if row < len(s.Groups) {
			encoded = binary.LittleEndian.AppendUint32(encoded, uint32(s.Groups[row]))
		}
		hash.Write(encoded)
	}
	s.Hash = hex.EncodeToString(hash.Sum(nil))
	return s.withoutNaturalRepeats(equalRows(hashed))
}

// checkTargetVaries refuses a target from which nothing can be learnt.
func (s *Set) checkTargetVaries(file string) error {
	if targets := s.Data.Targets; targets == nil || slices.Min(targets) < slices.Max(targets) {
		return nil
	}
	i := s.Schema.OutputColumn()
	return &api.InputError{File: file, Column: i + 1,
		Cause:  fmt.Sprintf("the target, %s, is %g in every row", s.label(i), s.Data.Targets[0]),
		Remedy: "give --regress a column that varies"}
}
