package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"b.csv", "a.data.gz", "iris", "README.md", "a.names", ".hidden", "LICENSE", "Index", "~$b.xlsx", "sub/README", "sub/sub/c.csv"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{"a.data.gz", "b.csv", "." + string(filepath.Separator) + "iris", "letter", "absent.csv"}
	if got, _ := Expand([]string{".", "./b.csv", "letter", "letter-recognition", "absent.csv"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, _ := Expand([]string{"bundled"}); len(got) != 14 || slices.Contains(got, "xor") {
		t.Errorf("bundled is %q", got)
	}
	if _, err := Expand([]string{"sub"}); err == nil || !strings.Contains(err.Error(), "no data files") {
		t.Errorf("a folder with no data gives %v", err)
	}
}
