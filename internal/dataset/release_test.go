package dataset

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// schemaDigest covers the schema as a model file stores it: names, types, roles and categories.
func schemaDigest(s Schema) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(must(json.Marshal(s))))
}

// Stored results are found by the hash, so it must not change for a file that the first release read rightly.
// That release wrote the values in release-readings.json. Never regenerate them.
func TestFilesAreEncodedAsInTheFirstRelease(t *testing.T) {
	t.Chdir("../..")
	var pinned map[string]struct{ Hash, Schema string }
	if err := json.Unmarshal(must(os.ReadFile("testdata/release-readings.json")), &pinned); err != nil {
		t.Fatal(err)
	}
	if len(pinned) < len(Bundled()) {
		t.Fatalf("only %d sources are pinned", len(pinned))
	}
	for source, want := range pinned {
		s, err := Load(filepath.FromSlash(source), Options{})
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if s.Hash != want.Hash || schemaDigest(s.Schema) != want.Schema {
			t.Errorf("%s has the hash %s and the schema %+v; want %+v", source, s.Hash, s.Schema, want)
		}
	}
}
