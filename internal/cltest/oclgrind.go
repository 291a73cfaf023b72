package cltest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gradsweep/gradsweep/cl"
)

// Oclgrind returns entries to append to a child process's environment, so that
// its only device is Oclgrind, checking for races. Oclgrind reports what it
// finds on standard error, and does not change the exit status.
func Oclgrind(t testing.TB) []string {
	t.Helper()
	if _, err := cl.Devices(); errors.Is(err, cl.ErrNoLibrary) {
		Missing(t, err.Error())
	}
	driver := oclgrindDriver()
	if driver == "" || runtime.GOOS != "linux" {
		Missing(t, "this test needs Oclgrind on Linux (Debian's package is oclgrind)")
	}
	vendors := t.TempDir()
	if err := os.WriteFile(filepath.Join(vendors, "oclgrind.icd"), []byte(driver+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return []string{
		"OCL_ICD_VENDORS=" + vendors + "/", // some loaders add no separator
		"OCL_ICD_FILENAMES=",
		"OCLGRIND_DATA_RACES=1",
		"GRADSWEEP_TEST_DEVICE=",
	}
}

func oclgrindDriver() string {
	prefixes := []string{"/usr", "/usr/local"}
	if program, err := exec.LookPath("oclgrind"); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(program)))
	}
	for _, prefix := range prefixes {
		for _, folder := range []string{"lib*", "lib*/oclgrind"} {
			if found, _ := filepath.Glob(filepath.Join(prefix, folder, "liboclgrind-rt-icd.so")); len(found) > 0 {
				return found[0]
			}
		}
	}
	return ""
}
