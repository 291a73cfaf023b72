package cl

import (
	"syscall"
	"time"
)

// pause sleeps in the kernel, since an idle Go scheduler on Linux rounds a short time.Sleep up to a millisecond.
func pause(d time.Duration) {
	span := syscall.NsecToTimespec(int64(d))
	_ = syscall.Nanosleep(&span, nil) // a signal only brings the next poll forward
}
