package split

import (
	"flag"
	"os"
	"testing"

	"github.com/gradsweep/gradsweep/internal/dataset/datasettest"
)

var loadText, wantFault, repeatRows = datasettest.LoadText, datasettest.WantFault, datasettest.RepeatRows

// must turns a failure to set a test up into a panic, which fails the test with its place.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}
