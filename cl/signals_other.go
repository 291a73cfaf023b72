//go:build !linux

package cl

// shield does nothing here. See signals_linux.go.
func shield() (lower func()) { return func() {} }
