package mlptest

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	rewriteGolden = flag.Bool("rewrite-golden", false, "write the golden digests anew, which is right only with a new arithmetic version")
	rewritten     = map[string]bool{}
)

// Golden compares a result with the one that a JSON file has under a name. With
// -rewrite-golden the first result of each name is written, and later ones must equal it.
func Golden[T any](t *testing.T, file, name string, got T) {
	t.Helper()
	golden := map[string]T{}
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &golden)
	}
	if *rewriteGolden && !rewritten[name] {
		golden[name], rewritten[name] = got, true
		text, _ = json.MarshalIndent(golden, "", "  ")
		err = os.WriteFile(file, append(text, '\n'), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(golden[name], got); diff != "" {
		t.Errorf("%s (-golden +got):\n%s", name, diff)
	}
}
