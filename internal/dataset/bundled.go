package dataset

import (
	"bytes"
	"embed"
	"io"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// Bundle describes a data set that is offered by name.
type Bundle struct {
	Name       string `json:"name"`
	Rows       int    `json:"rows"`
	Attributes int    `json:"attributes"`
	Classes    int    `json:"classes"`
	Credit     string `json:"credit"`
	Licence    string `json:"licence"`
	Generated  bool   `json:"generated"` // trains on all its rows, and is not part of `bundled`
}

//go:embed bundled/*.csv.gz
var embedded embed.FS

// The licences are those of the packages that the copies came from: see bundled/CREDITS.md.
const (
	fromMlbench = "GPL-2.0 (mlbench)"
	fromWeka    = "GPL-2.0-or-later (Weka)"
	fromSklearn = "BSD-3-Clause (scikit-learn)"
)

var bundles = []Bundle{
	{"breast-cancer-wisconsin", 699, 9, 2, "W. H. Wolberg, University of Wisconsin Hospitals; donor O. Mangasarian", fromMlbench, false},
	{"glass", 214, 9, 6, "B. German; donor V. Spiehler", fromMlbench, false},
	{"image-segmentation", 2310, 19, 7, "Vision Group, University of Massachusetts (C. Brodley)", fromWeka, false},
	{"ionosphere", 351, 34, 2, "V. Sigillito, Johns Hopkins University", fromMlbench, false},
	{"iris", 150, 4, 3, "R. A. Fisher; donor M. Marshall", fromSklearn, false},
	{"letter-recognition", 20000, 16, 26, "D. J. Slate", fromMlbench, false},
	{"pima", 768, 8, 2, "National Institute of Diabetes and Digestive and Kidney Diseases; donor V. Sigillito", fromMlbench, false},
	{"shuttle", 58000, 9, 7, "NASA, J. Catlett; Statlog version", fromMlbench, false},
	{"sonar", 208, 60, 2, "R. P. Gorman, T. Sejnowski", fromMlbench, false},
	{"vehicle", 846, 18, 4, "Turing Institute, Glasgow (J. P. Siebert, P. Mowforth, B. Shepherd)", fromMlbench, false},
	{"voting", 435, 16, 2, "Congressional Quarterly Almanac 1984; donor J. Schlimmer", fromWeka, false},
	{"vowel", 990, 9, 11, "D. Deterding, M. Niranjan, T. Robinson", fromMlbench, false},
	{"wine", 178, 13, 3, "M. Forina et al.; donor S. Aeberhard", fromSklearn, false},
	{"zoo", 101, 16, 7, "R. S. Forsyth", fromMlbench, false},
	{"xor", 4, 2, 2, "exclusive or of two bits", "MIT", true},
	{"spirals", 194, 2, 2, "the two spirals of K. J. Lang and M. J. Witbrock", "MIT", true},
}

// Bundled lists the data sets that are offered by name.
func Bundled() []Bundle { return slices.Clone(bundles) }

func findBundle(name string) (Bundle, bool) {
	if name == "letter" {
		name = "letter-recognition"
	}
	i := slices.IndexFunc(bundles, func(b Bundle) bool { return b.Name == name })
	if i < 0 {
		return Bundle{}, false
	}
	return bundles[i], true
}

func (b Bundle) open() (io.Reader, error) {
	switch b.Name {
	case "xor":
		return strings.NewReader(xorCSV), nil
	case "spirals":
		return strings.NewReader(spiralsCSV()), nil
	}
	content, err := embedded.ReadFile("bundled/" + b.Name + ".csv.gz")
	return bytes.NewReader(content), err
}

// unknownSource suggests the bundled set that was meant, or lists them all.
func unknownSource(given string) *Error {
	fault := &Error{File: given, Cause: "there is no such file or bundled data set"}
	typed := strings.ToLower(nameOf(given))
	var names []string
	for _, b := range bundles {
		names = append(names, b.Name)
		firstWord, _, _ := strings.Cut(b.Name, "-")
		if len(typed) > 3 && strings.Contains(b.Name, typed) ||
			min(smetrics.WagnerFischer(typed, b.Name, 1, 1, 2), smetrics.WagnerFischer(typed, firstWord, 1, 1, 2)) <= len(typed)/2 {
			fault.Remedy = "check the path, or did you mean " + b.Name + "?"
			return fault
		}
	}
	fault.Remedy = "check the path, or name one of " + strings.Join(names, ", ")
	return fault
}
