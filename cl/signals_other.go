//go:build !linux

package cl

// blockInterrupts does nothing here. See signals_linux.go.
func blockInterrupts() (unblock func()) { return func() {} }
