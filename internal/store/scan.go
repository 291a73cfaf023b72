package store

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

var errOtherFolder = errors.New("it is from a folder with other data or another protocol")

// scan checks every record of a log of so many bytes, indexes the sound ones, and notes the rest.
func (s *Store) scan(size int64) error {
	for s.end < size {
		f, l, flaw := s.check(s.end, size)
		if flaw == nil && s.index.add(l, f.at, f.end()-f.at) {
			s.end = f.end()
			continue
		}
		if flaw == nil {
			flaw = errOtherFolder
		} else if !isFlaw(flaw) {
			return flaw
		}
		// The record's length cannot be trusted here, since bytes may have been lost as well as changed.
		next, onlyZeros, err := nextFrame(s.log, s.end, size)
		if err != nil {
			return err
		}
		// Zeros are what is left of a file that grew just before a power cut, and never got its contents.
		if next == size && (errors.Is(flaw, io.EOF) || onlyZeros) {
			s.torn = true
			break
		}
		s.noteDamage(next, l, flaw)
		s.end = next
	}
	return nil
}

// isFlaw reports whether an error means damaged contents, and not a failed read.
func isFlaw(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, errChecksum) || errors.Is(err, errMalformed)
}

// check reads a whole record. It returns the label if that much is sound, and io.EOF if the log ends too soon.
func (s *Store) check(at, size int64) (frame, *label, error) {
	f, err := readFrame(s.log, at)
	if err != nil {
		return f, nil, err
	}
	if f.end() > size {
		return f, nil, io.EOF
	}
	l, err := readLabel(s.log, f)
	for part := curvesPart; part < partCount && err == nil; part++ {
		_, err = f.read(s.log, part)
	}
	return f, l, err
}

func readLabel(log io.ReaderAt, f frame) (*label, error) {
	encoded, err := f.read(log, labelPart)
	if err != nil {
		return nil, err
	}
	var l label
	if json.Unmarshal(encoded, &l) != nil || l.Result != nil && l.Dataset == nil {
		return nil, errMalformed
	}
	return &l, nil
}

func (s *Store) noteDamage(until int64, l *label, flaw error) {
	what := "a record"
	if l != nil && l.Result != nil {
		run := &l.Result.Run
		what = fmt.Sprintf("the result of %s, at epoch %d", mlp.RunName(l.Dataset.dataset().Name, run.Setting, run.Trial), l.Result.Epochs)
	}
	if errors.Is(flaw, io.EOF) {
		flaw = errors.New("it is cut short")
	}
	s.damage = append(s.damage, fmt.Sprintf("%s: skipped %s (bytes %d to %d) because %v", s.path(logName), what, s.end, until-1, flaw))
	s.index.waste += until - s.end
	s.damaged = true
}

// nextFrame returns the first place after from that has a sound header, or size if none has, and whether it passed only zeros.
func nextFrame(log io.ReaderAt, from, size int64) (at int64, onlyZeros bool, err error) {
	in := bufio.NewReader(io.NewSectionReader(log, from, size-from))
	for at, onlyZeros = from, true; ; at++ {
		b, err := in.ReadByte()
		if err == io.EOF {
			return size, onlyZeros, nil
		} else if err != nil {
			return 0, false, err
		}
		if b == magic[0] && at > from {
			if _, err := readFrame(log, at); !isFlaw(err) {
				return at, onlyZeros, err
			}
		}
		onlyZeros = onlyZeros && b == 0
	}
}
