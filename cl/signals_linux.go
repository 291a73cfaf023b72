package cl

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// blockInterrupts blocks INT, TERM and HUP on this thread until unblock is called. Go still gets them, on other threads.
//
// Threads and processes that a driver starts meanwhile inherit the block. That
// matters because Ctrl-C goes to a whole process group: it would kill the
// linker that PoCL runs, and PoCL answers a failed link by aborting us.
func blockInterrupts() (unblock func()) {
	runtime.LockOSThread()
	var blocked, before unix.Sigset_t
	blocked.Val[0] = 1<<(unix.SIGINT-1) | 1<<(unix.SIGTERM-1) | 1<<(unix.SIGHUP-1)
	if unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, &before) != nil {
		return runtime.UnlockOSThread
	}
	return func() {
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) // it cannot fail where the block did not
		runtime.UnlockOSThread()
	}
}
