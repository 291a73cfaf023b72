package dataset_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/dataset/bundled"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// schemaDigest covers the schema as a model file stores it: names, types, roles and categories.
func schemaDigest(s schema.Schema) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(must(json.Marshal(s))))
}

// Stored results are found by the hash, so it must not change for a file that an earlier release read rightly.
// Never regenerate the values in release-readings.json.
func TestFilesKeepTheirHashes(t *testing.T) {
	t.Chdir("../..")
	var pinned map[string]struct{ Hash, Schema string }
	if err := json.Unmarshal(must(os.ReadFile("testdata/release-readings.json")), &pinned); err != nil {
		t.Fatal(err)
	}
	if len(pinned) < len(bundled.All()) {
		t.Fatalf("only %d sources are pinned", len(pinned))
	}
	for source, want := range pinned {
		s, err := Load(filepath.FromSlash(source), api.ReadOptions{})
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if s.Hash != want.Hash || schemaDigest(s.Schema) != want.Schema {
			t.Errorf("%s has the hash %s and the schema %+v; want %+v", source, s.Hash, s.Schema, want)
		}
	}
}
