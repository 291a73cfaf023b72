package main

import (
	"flag"
	"os"
	"testing"

	"golang.org/x/tools/go/packages"
)

var platforms = flag.Bool("platforms", false, "check the source for the other platforms of a release")

// Checking types from source is far quicker than compiling. These two platforms use every file that Linux on amd64 does not.
func TestTheSourceSuitsEveryPlatform(t *testing.T) {
	if !*platforms {
		t.Skip("give -platforms")
	}
	for _, platform := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), append(platform, "CGO_ENABLED=0")...)}
		loaded, err := packages.Load(config, ".")
		if err != nil || packages.PrintErrors(loaded) > 0 {
			t.Errorf("%v: the source has errors (%v)", platform, err)
		}
	}
}
