package cl

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

var interrupts = [...]unix.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP}

// blockInterrupts blocks INT, TERM and HUP on this thread until unblock is called. Go still gets them, on other threads.
//
// Threads and processes that a driver starts meanwhile inherit the block. That
// matters because Ctrl-C goes to a whole process group: it would kill the
// linker that PoCL runs, and PoCL answers a failed link by aborting us.
//
// unblock also puts Go's handlers back. Drivers built on LLVM install
// one-shot handlers, under which two signals in quick succession kill the process.
func blockInterrupts() (unblock func()) {
	runtime.LockOSThread()
	var blocked, before unix.Sigset_t
	var handlers [len(interrupts)]signalAction
	for i, signal := range interrupts {
		blocked.Val[0] |= 1 << (signal - 1)
		swapAction(signal, nil, &handlers[i])
	}
	if unix.PthreadSigmask(unix.SIG_BLOCK, &blocked, &before) != nil {
		return runtime.UnlockOSThread
	}
	return func() {
		for i, signal := range interrupts {
			swapAction(signal, &handlers[i], nil)
		}
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil) // it cannot fail where the block did not
		runtime.UnlockOSThread()
	}
}

// signalAction has room for the kernel's struct sigaction.
type signalAction [4]uint64

func swapAction(signal unix.Signal, to, from *signalAction) {
	const maskBytes = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(from)), maskBytes, 0, 0)
}
