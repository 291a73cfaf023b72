package mlp

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// askForHugePages is advice, which the kernel is free to ignore. It counts for the pages that have not been written yet.
func askForHugePages(cells []float32) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&cells[0])), 4*len(cells))
	toPageStart := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(bytes[toPageStart:], unix.MADV_HUGEPAGE)
}
