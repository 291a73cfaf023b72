// Package store keeps the results of sweeps in a folder, safe from kills, full
// disks and damage. docs/store.md gives the format and its guarantees.
package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// Version is that of the format written, and the latest that can be read.
const Version = 1

var errClosed = errors.New("the store is closed")

const useAnotherFolder = "choose another folder with --out"

// refuse says that a folder cannot be used as asked, and so was left as it is. The reason follows the folder's name.
func refuse(dir, remedy, reason string, args ...any) error {
	return badinput.New("%s %s: %s", dir, fmt.Sprintf(reason, args...), remedy)
}

// Store is the stored state in a folder of results. It is safe for concurrent use.
type Store struct {
	dir    string
	damage []string

	mutex sync.RWMutex
	lock  *flock.Flock // nil if read only
	log   logFile      // nil once closed
	index index
	end   int64 // where the next record goes
	// torn says that an unfinished record may follow end. damaged says that a bad record comes before end.
	torn, damaged bool
	written       bool
	// compactAbove holds back compaction after it has failed.
	compactAbove int64

	goals map[runID]*runGoal
	// expectedSweeps is how many sweeps the goals file says that the log holds. goalsLost says that there should be such a file.
	expectedSweeps int
	goalsLost      bool
}

// logFile is an *os.File, or a test's failing one.
type logFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	Sync() error
}

// Create opens a folder for writing, and makes it if need be. It is locked against other writers until Close.
func Create(dir string, p Protocol) (*Store, error) {
	s := &Store{dir: dir}
	if err := s.create(p); err != nil {
		return nil, s.abandon(err, "cannot keep results in %s (%w): mend that, or "+useAnotherFolder)
	}
	return s, nil
}

func (s *Store) create(p Protocol) error {
	if err := s.claim(); err != nil {
		return err
	}
	stated, err := s.load(os.O_RDWR | os.O_CREATE)
	if err != nil {
		return err
	}
	if stored := s.index.protocol; stored != nil && *stored != p {
		return refuse(s.dir, "use the folder's settings, or "+useAnotherFolder, "holds results made with %s", differences(*stored, p))
	}
	if err := s.proveWritable(); err != nil {
		return err
	}
	if !stated {
		if err := s.replaceFile(versionName, fmt.Appendln(nil, Version)); err != nil {
			return err
		}
	}
	if err := errors.Join(syncFolder(s.path("")), syncFolder(s.dir)); err != nil {
		return err
	}
	if s.index.protocol == nil {
		return s.commit(record{label: label{Protocol: p}})
	}
	return nil
}

// Open opens a folder for reading, as it is at this moment. It takes no lock and changes nothing.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir}
	_, err := s.load(os.O_RDONLY)
	if absent(err) || err == nil && s.index.protocol == nil {
		reason := "holds no gradsweep results"
		if s.damaged {
			reason += " that are undamaged"
		}
		err = refuse(dir, "name the --out folder of a sweep", "%s", reason)
	}
	if err != nil {
		return nil, s.abandon(err, "cannot read the results in %s: %w")
	}
	return s, nil
}

// load opens the log and indexes it.
func (s *Store) load(flags int) (versionStated bool, err error) {
	if versionStated, err = s.checkVersion(); err != nil {
		return false, err
	}
	// A writer changes the log first, so in this order a reader never sees goals that are ahead of it.
	goals, err := s.readGoals()
	if err != nil {
		return false, err
	}
	log, err := os.OpenFile(s.path(logName), flags, 0o666)
	if err != nil {
		return false, err
	}
	s.log = log
	info, err := log.Stat()
	if err != nil {
		return false, err
	}
	if err := s.scan(info.Size()); err != nil {
		return false, err
	}
	s.adoptGoals(goals)
	if !versionStated && s.index.protocol != nil {
		s.damage = append(s.damage, fmt.Sprintf("%s is missing or garbled; the records are of version %d", s.path(versionName), Version))
	}
	others := 0
	for h := range s.index.histories {
		if !h.current {
			others++
		}
	}
	if others > 0 {
		s.damage = append(s.damage, fmt.Sprintf("%s: skipped the runs made by a gradsweep with another arithmetic "+
			"or other settings (%d of them); they are kept for that version", s.path(logName), others))
	}
	return versionStated, nil
}

// abandon closes a store that failed to open. Unless the error is a refusal, it is formatted with the folder's name.
func (s *Store) abandon(err error, format string) error {
	_ = s.Close() // the first error is the one that matters
	if errors.Is(err, badinput.Err) {
		return err
	}
	return fmt.Errorf(format, s.dir, err)
}

// Close tidies a store that was written to, and unlocks it. All that was put is safe already.
func (s *Store) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var err error
	if s.log != nil && s.written && (s.damaged || s.index.waste > s.end/wasteShareAtClose) {
		err = s.compact()
	}
	if s.log != nil {
		err = errors.Join(err, s.log.Close())
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
	}
	s.log, s.lock = nil, nil
	return err
}
