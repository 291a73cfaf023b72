package kernels

import (
	"os"
	"path/filepath"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// DefaultCache returns the usual folder for [Options.Cache], or "" if the user has no cache folder.
// The environment variable GRADSWEEP_CACHE names another.
func DefaultCache() string {
	if folder := os.Getenv("GRADSWEEP_CACHE"); folder != "" {
		return folder
	}
	folder, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "gradsweep", "plans")
}

// Plans returns how many packs have started from a remembered plan, and how many plans were newly tuned and stored.
func (t *Trainer) Plans() (remembered, tuned int) { return 0, 0 }

// RememberedFor returns a trainer for each distinct plan that the cache holds
// for the run's shape on this device. Each uses that plan and no other, and lasts until t is closed.
func (t *Trainer) RememberedFor(run mlp.Run) []mlp.Trainer { return nil }
