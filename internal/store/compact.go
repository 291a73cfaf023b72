package store

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"
)

// The log is compacted when one byte in so many is waste. While a sweep runs
// that is a half, so compacting never copies more than was appended.
const (
	wasteShare        = 2
	wasteShareAtClose = 8
	leastWaste        = 1 << 20
)

// compact replaces the log by one without waste. With no room for the copy it keeps
// the old log, which is no error. Failing to open the log again is one.
func (s *Store) compact() error {
	s.compactAbove = 2 * s.index.waste
	var kept []*result
	for h := range s.index.histories {
		for i := range h.results {
			kept = append(kept, &h.results[i])
		}
	}
	slices.SortFunc(kept, func(a, b *result) int { return cmp.Compare(a.at, b.at) })
	preamble, err := s.preamble()
	if err != nil {
		return err
	}
	if s.writeAside(func(file *os.File) error { return s.copyLog(file, preamble, kept) }) != nil {
		return nil
	}

	_ = s.log.Close() // Windows cannot replace an open file; all that it holds is synced
	s.log = nil
	if robustio.Rename(s.path(asideName), s.path(logName)) == nil {
		s.end = int64(len(preamble))
		for _, r := range kept {
			r.at = s.end
			s.end += r.size
		}
		s.index.waste, s.compactAbove, s.damaged = 0, 0, false
	} else {
		_ = os.Remove(s.path(asideName)) // failing that, the next writer removes it
	}
	log, err := os.OpenFile(s.path(logName), os.O_RDWR, 0)
	if err == nil {
		if err = syncFolder(s.path("")); err == nil {
			s.log = log
			return nil
		}
		err = errors.Join(err, log.Close())
	}
	return fmt.Errorf("cannot reopen the results in %s (%w): they are intact, so run the command again", s.dir, err)
}

// preamble encodes all that the store holds but runs.
func (s *Store) preamble() ([]byte, error) {
	p := *s.index.protocol
	labels := []label{{Protocol: p}}
	for _, d := range s.datasets() {
		labels = append(labels, label{Protocol: p, Dataset: newDatasetLabel(d)})
	}
	for _, sweep := range s.index.sweeps {
		labels = append(labels, label{Protocol: p, Sweep: &sweep})
	}
	var all []byte
	for _, l := range labels {
		encoded, err := record{label: l}.encode()
		if err != nil {
			return nil, err
		}
		all = append(all, encoded...)
	}
	return all, nil
}

// copyLog copies records as bytes, so what only a newer gradsweep understands is kept.
func (s *Store) copyLog(to io.Writer, preamble []byte, kept []*result) error {
	// The wrapper hides the file's ReadFrom, which would bypass the buffer.
	out := bufio.NewWriterSize(struct{ io.Writer }{to}, 1<<18)
	if _, err := out.Write(preamble); err != nil {
		return err
	}
	for _, r := range kept {
		if _, err := io.CopyN(out, io.NewSectionReader(s.log, r.at, r.size), r.size); err != nil {
			return err
		}
	}
	return out.Flush()
}
