package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset/bundled"
)

// Expand turns arguments into names for Open: a folder into its data files,
// and `bundled` into the embedded sets. A source named twice comes once.
func Expand(args []string) ([]string, error) {
	var sources []string
	seen := map[string]bool{}
	for _, arg := range args {
		expanded, err := expandOne(arg)
		if err != nil {
			return nil, err
		}
		for _, source := range expanded {
			identity := source
			if b, ok := bundled.Find(source); ok {
				identity = b.Name
			} else if path, err := filepath.Abs(source); err == nil {
				identity = path
			}
			if !seen[identity] {
				seen[identity] = true
				sources = append(sources, source)
			}
		}
	}
	return sources, nil
}

func expandOne(arg string) ([]string, error) {
	var sources []string
	if arg == "bundled" {
		for _, b := range bundled.All() {
			if !b.Generated {
				sources = append(sources, b.Name)
			}
		}
		return sources, nil
	}
	_, isBundled := bundled.Find(arg)
	if info, err := os.Stat(arg); isBundled || arg == "-" || err != nil || !info.IsDir() || partsIn(arg) != nil {
		return []string{arg}, nil
	}
	entries, err := os.ReadDir(arg)
	if err != nil {
		return nil, unreadable(arg, err)
	}
	for _, entry := range entries {
		path := filepath.Join(arg, entry.Name())
		// A broken link is kept, so that Open reports it.
		if info, err := os.Stat(path); isNotData(entry.Name()) || err == nil && !info.Mode().IsRegular() && (isPartition(entry) || partsIn(path) == nil) {
			continue
		}
		if _, clash := bundled.Find(path); clash || path == "-" {
			path = "." + string(filepath.Separator) + path
		}
		sources = append(sources, path)
	}
	if len(sources) == 0 {
		return nil, &api.InputError{File: arg, Cause: "the folder holds no data files", Remedy: "name a folder that does; folders within it are not searched"}
	}
	return sources, nil
}

var (
	notDataStems      = []string{"readme", "license", "licence", "copying", "notice", "credits", "changelog", "citation", "makefile", "md5sums", "sha256sums"}
	notDataNames      = []string{"index", "thumbs.db", "desktop.ini"}
	notDataExtensions = []string{
		".names", ".info", ".md", ".rst", ".pdf", ".doc", ".docx", ".html", ".htm", ".png", ".jpg", ".svg",
		".py", ".r", ".sh", ".ipynb", ".bak", ".log", ".md5", ".sha256", ".safetensors",
	}
)

// isNotData reports whether a file is one that often shares a folder with data, such as a README.
func isNotData(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	stem, _, _ := strings.Cut(name, ".")
	return stem == "" || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "readme") ||
		strings.HasPrefix(name, "license-") || slices.Contains(notDataStems, stem) || slices.Contains(notDataNames, name) ||
		slices.Contains(notDataExtensions, filepath.Ext(name))
}
