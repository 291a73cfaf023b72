package mlp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// mappingFlags are the kernel's flags for the memory that holds a cell.
func mappingFlags(t *testing.T, cell *float32) []string {
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Skip(err)
	}
	address, inside := uintptr(unsafe.Pointer(cell)), false
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x ", &from, &to); err == nil {
			inside = from <= address && address < to
		} else if flags, ok := strings.CutPrefix(line, "VmFlags:"); ok && inside {
			return strings.Fields(flags)
		}
	}
	t.Skip("the kernel shows no flags")
	return nil
}

func TestALargeTableAsksForHugePages(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no huge pages")
	}
	cells := NewRaw(2000, 784)
	if flags := mappingFlags(t, &cells[len(cells)/2]); !slices.Contains(flags, "hg") {
		t.Errorf("its memory has the flags %v, without hg", flags)
	}
}
