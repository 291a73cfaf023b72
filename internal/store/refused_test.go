package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/gradsweep/gradsweep/internal/badinput"
)

// refusedUntouched checks that an attempt is refused in the given words, and leaves the folder as it was.
func refusedUntouched(t *testing.T, dir string, attempt func() error, words ...string) {
	t.Helper()
	before := contents(t, dir)
	err := attempt()
	if !errors.Is(err, badinput.Err) {
		t.Errorf("got %v, want a refusal", err)
	}
	mentions(t, err, append(words, dir)...)
	equal(t, before, contents(t, dir))
}

func creating(dir string, p Protocol) func() error {
	return func() error { _, err := Create(dir, p); return err }
}

func opening(dir string) func() error {
	return func() error { _, err := Open(dir); return err }
}

func TestSecondWriterIsRefused(t *testing.T) {
	dir := t.TempDir()
	first := create(t, dir)
	refusedUntouched(t, dir, creating(dir, testProtocol), "in use")
	equal(t, []Dataset{iris}, open(t, dir).Datasets())
	check(t, first.Close())
	create(t, dir)
}

func TestLaterVersionIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, folderName), 0o777))
	check(t, os.WriteFile(filepath.Join(dir, folderName, versionName), []byte("2\n"), 0o666))
	refusedUntouched(t, dir, creating(dir, testProtocol), "version 2", "newer gradsweep")
	refusedUntouched(t, dir, opening(dir), "version 2", "newer gradsweep")
}

func TestOtherProtocolIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(t, create(t, dir).Close())
	other := testProtocol
	other.Seed--
	refusedUntouched(t, dir, creating(dir, other), "with seed 9223372036854775809, not 9223372036854775808: ", "--out")
	other = Protocol{Seed: testProtocol.Seed, Split: [3]float64{80, 0, 20}, Scale: "none"}
	refusedUntouched(t, dir, creating(dir, other), `scale "standard", not "none"; split [60,20,20], not [80,0,20]`)
	create(t, dir) // a refusal leaves no lock behind
}

func TestOtherDataIsRefused(t *testing.T) {
	s, changed := create(t, t.TempDir()), iris
	changed.Hash, changed.Inputs = "3c4d", 5
	refusedUntouched(t, s.dir, func() error { return s.AddDataset(changed) }, `"iris"`, `hash "1a2b", not "3c4d"; inputs 4, not 5`)
}

func TestWhatIsNotAStoreIsRefused(t *testing.T) {
	for _, theirs := range []string{"store", "store/notes.txt", "store/records", "store/version"} {
		dir := t.TempDir()
		refusedUntouched(t, dir, opening(dir), "no gradsweep results")
		path := filepath.Join(dir, theirs)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, []byte("the user's own"), 0o666))
		refusedUntouched(t, dir, opening(dir), "no gradsweep results")
		refusedUntouched(t, dir, creating(dir, testProtocol), "did not make")
	}
}

func TestUnwritableFolderFailsAtOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o666))
	_, err := Create(filepath.Join(file, "out"), testProtocol)
	mentions(t, err, "cannot keep results in", "--out")
	if errors.Is(err, badinput.Err) {
		t.Errorf("an I/O error is called a refusal: %v", err)
	}
}

func TestReadOnlyFolder(t *testing.T) {
	s := create(t, t.TempDir())
	check(t, s.Close())
	for _, path := range []string{s.path(logName), s.path(""), s.dir} {
		check(t, os.Chmod(path, 0o555))
		t.Cleanup(func() { check(t, os.Chmod(path, 0o755)) })
	}
	equal(t, []Dataset{iris}, open(t, s.dir).Datasets())
	if os.Geteuid() != 0 { // root may write anywhere
		mentions(t, creating(s.dir, testProtocol)(), "cannot keep results in")
	}
}
