//go:build unix

package cl

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// With many goroutines at once, some are moved to another thread between their calls.
func TestAFailedOpenGivesItsOwnCause(t *testing.T) {
	folder := t.TempDir()
	var all sync.WaitGroup
	for i := range 32 {
		all.Go(func() {
			name := filepath.Join(folder, fmt.Sprint("absent", i, ".so"))
			for range 500 {
				if _, err := openLibrary(name); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("opening %s gave the cause %q", name, err)
					return
				}
			}
		})
	}
	all.Wait()
}
