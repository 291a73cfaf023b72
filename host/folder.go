package host

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/report"
)

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// DefaultFolder names a folder under gradsweep-results for a sweep. The name
// follows from the data and the grid's seed, split, scaling, NoShuffle and Folds, so any grid
// that shares those adds to the same folder.
func DefaultFolder(data []*Data, grid Grid, shard Shard) string {
	const longestStem = 40
	identities := make([]string, len(data))
	for i, d := range data {
		identities[i] = fmt.Sprintf("%q %s", d.set.Name, d.set.Hash)
	}
	slices.Sort(identities)
	stem := fmt.Sprintf("%d-sets", len(data))
	if len(data) == 1 {
		stem = unsafeInName.ReplaceAllString(data[0].set.Name, "-")
		stem = strings.Trim(stem[:min(len(stem), longestStem)], "-")
	}
	if stem == "" {
		stem = "data"
	}
	identity := fmt.Append(nil, identities, grid.Seed, grid.Split, grid.Scale)
	if grid.NoShuffle {
		identity = append(identity, " no-shuffle"...)
	}
	if grid.Folds > 0 {
		identity = fmt.Append(identity, " folds ", grid.Folds)
	}
	sum := sha256.Sum256(identity)
	name := fmt.Sprintf("%s-seed%d-%x", stem, grid.Seed, sum[:4])
	if shard != (Shard{}) {
		name += fmt.Sprintf("-shard-%d-of-%d", shard.Index, shard.Count)
	}
	return filepath.Join("gradsweep-results", name)
}

// checkInputsSurvive refuses a folder in which the report would replace a data file.
func checkInputsSurvive(data []*Data, out string) error {
	for _, d := range data {
		for _, source := range []string{d.set.Source, d.reading.Test} {
			name := filepath.Base(source)
			input, noInput := os.Stat(source)
			output, noOutput := os.Stat(filepath.Join(out, name))
			if out != "" && noInput == nil && noOutput == nil && os.SameFile(input, output) && report.MayWrite(name) {
				return badInput("the report in %s could replace the data file %s: choose another folder with --out", out, name)
			}
		}
	}
	return nil
}
