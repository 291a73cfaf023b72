package store

import (
	"syscall"
	"testing"
	"time"
)

type fullStore struct{}

func (fullStore) Put(string, ...*Run) error { return syscall.ENOSPC }

func TestFailedSaveStopsTheSweep(t *testing.T) {
	stopped := make(chan error, 1)
	s := StartSaver(fullStore{}, time.Millisecond, func(cause error) { stopped <- cause })
	s.Add("iris", &Run{})
	if cause, err := <-stopped, s.Close(); cause != syscall.ENOSPC || err != syscall.ENOSPC {
		t.Errorf("stopped with %v and closed with %v", cause, err)
	}
}
