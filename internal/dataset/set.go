package dataset

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Set is an encoded data set.
type Set struct {
	Name   string
	Source string // a bundled name, an absolute path, or "-"; empty for data from memory
	Data   *mlp.Data
	Schema Schema
	// Hash identifies the encoded inputs and labels, and not how the file spelt them.
	Hash        string
	ClassNames  []string // sorted
	ClassCounts []int
	// TrainsOnAll says that every row is a training row, whatever the split.
	TrainsOnAll bool
	// KeepOrder makes Trials cut the rows in the file's order instead of drawing them.
	KeepOrder bool
	// TestRows is the number of rows at the end of Data that came from a test file.
	TestRows int

	format     string
	gaps       []int    // missing cells in each column
	reasons    []string // why each column was left out
	unlabelled int      // rows left out for having no class
	notes      []string
}

// seal derives what follows from the schema and the data.
func (s *Set) seal() {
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
	for row, label := range s.Data.Labels {
		for _, raw := range s.Data.Row(row) {
			encoded = binary.LittleEndian.AppendUint32(encoded, mlp.Bits(raw))
		}
		hash.Write(binary.LittleEndian.AppendUint32(encoded, uint32(label)))
		encoded = encoded[:0]
	}
	s.Hash = hex.EncodeToString(hash.Sum(nil))
}

// CommonestInTest counts a trial's test rows of the class that is commonest
// in its training rows: what always guessing would get right. The first class wins a tie.
func (s *Set) CommonestInTest(t *mlp.Trial) int {
	count := func(rows []int32) []int {
		counts := make([]int, s.Data.Classes)
		for _, row := range rows {
			counts[s.Data.Labels[row]]++
		}
		return counts
	}
	training := count(t.Rows[:t.Parts.Train])
	return count(t.Rows[t.Parts.TestSpan().From:])[slices.Index(training, slices.Max(training))]
}
