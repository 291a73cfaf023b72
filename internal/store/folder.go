package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"github.com/gradsweep/gradsweep/internal/atomicfile"
)

// These are all the names that the store uses. None comes from the user.
const (
	folderName  = "store"
	versionName = "version"
	logName     = "records"
	goalsName   = "plans"
	lockName    = "lock"
	asideName   = "aside" // a file being written, before it is renamed
)

func (s *Store) path(name string) string { return filepath.Join(s.dir, folderName, name) }

// Files lists the paths at which a folder of results keeps its store.
func Files(dir string) []string {
	s := &Store{dir: dir}
	return []string{s.path(versionName), s.path(logName), s.path(goalsName), s.path(lockName)}
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// checkVersion refuses a later format. The version is not stated if its file is missing or garbled.
func (s *Store) checkVersion() (stated bool, err error) {
	text, err := os.ReadFile(s.path(versionName))
	if err != nil && !absent(err) {
		return false, err
	}
	version, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if version > Version {
		return false, refuse(s.dir, "use a newer gradsweep, or another folder",
			"holds results in format version %d, and this gradsweep knows only version %d", version, Version)
	}
	return version > 0, nil
}

// claim makes the store's folder if need be, and locks it.
func (s *Store) claim() error {
	// Look before locking, so that a folder that is not ours to write gains no lock file.
	stated, err := s.checkVersion()
	if err != nil {
		return err
	}
	if !stated && s.foreign() {
		return refuse(s.dir, "move that away, or "+useAnotherFolder, "has a %q that gradsweep did not make", folderName)
	}
	if err := os.MkdirAll(s.path(""), 0o777); err != nil {
		return err
	}
	// NFS grants an exclusive lock only on a file that is open for writing.
	lock := flock.New(s.path(lockName), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return lockFailure(err)
	}
	if !locked {
		return refuse(s.dir, "wait for that to finish, or "+useAnotherFolder, "is in use by another gradsweep")
	}
	s.lock = lock
	return nil
}

// lockFailure names the remedy if the file system has no locks: Lustre then answers ENOSYS, and NFS ENOLCK.
func lockFailure(err error) error {
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK) {
		return fmt.Errorf("its file system has no locks (%w): give --out on a local disk and copy the folder afterwards, "+
			"or ask for the file system to be mounted with locks (on Lustre, the option flock)", err)
	}
	return fmt.Errorf("cannot lock it: %w", err)
}

// foreign reports whether the store's place is taken by something that shows no sign of being a store.
func (s *Store) foreign() bool {
	if info, err := os.Stat(s.path("")); err != nil || !info.IsDir() {
		return err == nil
	}
	if _, err := os.Stat(s.path(lockName)); err == nil {
		return false
	}
	if log, err := os.Open(s.path(logName)); err == nil {
		defer log.Close()
		_, err := readFrame(log, 0)
		return err != nil
	}
	entries, _ := os.ReadDir(s.path("")) // a folder that cannot be read fails later, with its own error
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
}

// proveWritable tries the folder that reports go into, and the store's own. It also clears what a killed compaction left.
func (s *Store) proveWritable() error {
	probe, err := os.CreateTemp(s.dir, atomicfile.Prefix)
	if err != nil {
		return err
	}
	if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
		return err
	}
	if err := s.writeAside(func(*os.File) error { return nil }); err != nil {
		return err
	}
	return os.Remove(s.path(asideName))
}

// replaceFile leaves the old file or the new one, whatever happens.
func (s *Store) replaceFile(name string, contents []byte) error {
	fill := func(file *os.File) error {
		_, err := file.Write(contents)
		return err
	}
	if err := s.writeAside(fill); err != nil {
		return err
	}
	if err := robustio.Rename(s.path(asideName), s.path(name)); err != nil {
		return err
	}
	return syncFolder(s.path(""))
}

// writeAside leaves a whole and synced file ready for renaming, or none.
func (s *Store) writeAside(fill func(*os.File) error) error {
	file, err := os.Create(s.path(asideName))
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // failing that, the next writer removes it
	}
	return err
}

// syncFolder makes a folder's new names last, where the system can.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
