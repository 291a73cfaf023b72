//go:build !linux

package cl

import "time"

func pause(d time.Duration) { time.Sleep(d) }
