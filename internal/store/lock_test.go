//go:build unix

package store

import (
	"io/fs"
	"strings"
	"syscall"
	"testing"
)

func TestAFileSystemWithoutLocksGetsARemedy(t *testing.T) {
	for errno, lacksLocks := range map[syscall.Errno]bool{syscall.ENOSYS: true, syscall.ENOLCK: true, syscall.EOPNOTSUPP: true, syscall.EACCES: false} {
		err := lockFailure(&fs.PathError{Op: "flock", Path: "lock", Err: errno})
		if strings.Contains(err.Error(), "--out on a local disk") != lacksLocks {
			t.Errorf("%v gives: %v", errno, err)
		}
	}
}
