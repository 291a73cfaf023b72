package memlimit

import (
	"fmt"
	"os"
	"syscall"
)

func usage() sizes {
	var addresses, resident, data, other uint64
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &addresses, &resident, &other, &other, &other, &data) // what is not read stays 0
	}
	page := uint64(os.Getpagesize())
	return sizes{addresses * page, resident * page, data * page}
}

func processLimits(used sizes) []limit {
	soft := func(resource int) uint64 {
		var l syscall.Rlimit
		_ = syscall.Getrlimit(resource, &l) // after a failure it is 0
		return l.Cur
	}
	return []limit{
		{soft(syscall.RLIMIT_AS), used.addresses, "the limit on address space (ulimit -v)"},
		{soft(syscall.RLIMIT_DATA), used.data, "the limit on data (ulimit -d)"},
	}
}
