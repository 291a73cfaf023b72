// Package bundled holds the data sets that are built in.
package bundled

import (
	"bytes"
	"embed"
	"io"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
)

//go:embed *.csv.gz
var embedded embed.FS

// The licences are those of the packages that the copies came from: see CREDITS.md.
const (
	fromMlbench = "GPL-2.0 (mlbench)"
	fromWeka    = "GPL-2.0-or-later (Weka)"
	fromSklearn = "BSD-3-Clause (scikit-learn)"
)

var bundles = []api.Bundle{
	{Name: "breast-cancer-wisconsin", Rows: 699, Attributes: 9, Classes: 2, Credit: "W. H. Wolberg, University of Wisconsin Hospitals; donor O. Mangasarian", Licence: fromMlbench},
	{Name: "glass", Rows: 214, Attributes: 9, Classes: 6, Credit: "B. German; donor V. Spiehler", Licence: fromMlbench},
	{Name: "image-segmentation", Rows: 2310, Attributes: 19, Classes: 7, Credit: "Vision Group, University of Massachusetts (C. Brodley)", Licence: fromWeka},
	{Name: "ionosphere", Rows: 351, Attributes: 34, Classes: 2, Credit: "V. Sigillito, Johns Hopkins University", Licence: fromMlbench},
	{Name: "iris", Rows: 150, Attributes: 4, Classes: 3, Credit: "R. A. Fisher; donor M. Marshall", Licence: fromSklearn},
	{Name: "letter-recognition", Rows: 20000, Attributes: 16, Classes: 26, Credit: "D. J. Slate", Licence: fromMlbench},
	{Name: "pima", Rows: 768, Attributes: 8, Classes: 2, Credit: "National Institute of Diabetes and Digestive and Kidney Diseases; donor V. Sigillito", Licence: fromMlbench},
	{Name: "shuttle", Rows: 58000, Attributes: 9, Classes: 7, Credit: "NASA, J. Catlett; Statlog version", Licence: fromMlbench},
	{Name: "sonar", Rows: 208, Attributes: 60, Classes: 2, Credit: "R. P. Gorman, T. Sejnowski", Licence: fromMlbench},
	{Name: "vehicle", Rows: 846, Attributes: 18, Classes: 4, Credit: "Turing Institute, Glasgow (J. P. Siebert, P. Mowforth, B. Shepherd)", Licence: fromMlbench},
	{Name: "voting", Rows: 435, Attributes: 16, Classes: 2, Credit: "Congressional Quarterly Almanac 1984; donor J. Schlimmer", Licence: fromWeka},
	{Name: "vowel", Rows: 990, Attributes: 9, Classes: 11, Credit: "D. Deterding, M. Niranjan, T. Robinson", Licence: fromMlbench},
	{Name: "wine", Rows: 178, Attributes: 13, Classes: 3, Credit: "M. Forina et al.; donor S. Aeberhard", Licence: fromSklearn},
	{Name: "zoo", Rows: 101, Attributes: 16, Classes: 7, Credit: "R. S. Forsyth", Licence: fromMlbench},
	{Name: "xor", Rows: 4, Attributes: 2, Classes: 2, Credit: "exclusive or of two bits", Licence: "MIT", Generated: true},
	{Name: "spirals", Rows: 194, Attributes: 2, Classes: 2, Credit: "the two spirals of K. J. Lang and M. J. Witbrock", Licence: "MIT", Generated: true},
}

// All lists the data sets.
func All() []api.Bundle { return slices.Clone(bundles) }

// Find looks a data set up by its name.
func Find(name string) (api.Bundle, bool) {
	if name == "letter" {
		name = "letter-recognition"
	}
	i := slices.IndexFunc(bundles, func(b api.Bundle) bool { return b.Name == name })
	if i < 0 {
		return api.Bundle{}, false
	}
	return bundles[i], true
}

// Open returns the CSV text of a data set, gzipped or not.
func Open(b api.Bundle) (io.Reader, error) {
	switch b.Name {
	case "xor":
		return strings.NewReader(xorCSV), nil
	case "spirals":
		return strings.NewReader(spiralsCSV()), nil
	}
	content, err := embedded.ReadFile(b.Name + ".csv.gz")
	return bytes.NewReader(content), err
}
