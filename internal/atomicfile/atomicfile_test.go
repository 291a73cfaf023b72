package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, failure)
	}
}

func TestOnlyAWholeWriteReplacesTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "table.csv")
	broken := errors.New("broken")
	for _, step := range []struct {
		text, want string
		failure    error
	}{{"old", "old", nil}, {"half", "old", broken}, {"new", "new", nil}} {
		if err := Write(path, writing(step.text, step.failure)); !errors.Is(err, step.failure) {
			t.Fatalf("writing %q: got error %v, want %v", step.text, err, step.failure)
		}
		if got, _ := os.ReadFile(path); string(got) != step.want {
			t.Errorf("after writing %q the file holds %q, want %q", step.text, got, step.want)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 1 {
			t.Errorf("after writing %q the folder holds %v", step.text, entries)
		}
	}
}

func TestErrorNamesTheFileAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "table.csv")
	err := Write(path, writing("", nil))
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), ".writing") {
		t.Errorf("got %v", err)
	}
}

func TestALinkIsFollowed(t *testing.T) {
	file, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o666), os.Symlink(file, link)); err != nil {
		t.Skip(err)
	}
	if err := Write(link, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(file); string(got) != "new" {
		t.Errorf("the file behind the link holds %q (%v)", got, err)
	}
}

func TestPermissionsAreKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	if err := Write(path, func(io.Writer) error { return nil }); err != nil {
		t.Fatal(err)
	}
	if after, _ := os.Stat(path); after.Mode() != before.Mode() || os.SameFile(before, after) {
		t.Errorf("the mode was %v, and that of the new file is %v", before.Mode(), after.Mode())
	}
}
