package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

// errDifferent ends a verify whose verdict has been printed.
var errDifferent = errors.New("verify found a difference")

func usageError(format string, args ...any) error { return cli.Exit(fmt.Errorf(format, args...), 2) }

type interrupt struct{ signal syscall.Signal }

func (i interrupt) Error() string { return "stopped by a signal (" + i.signal.String() + ")" }

func exitStatus(err error) int {
	_, usage := errors.AsType[cli.ExitCoder](err) // usageError's, or urfave/cli's own for an unknown help topic
	stop, interrupted := errors.AsType[interrupt](err)
	switch {
	case err == nil:
		return 0
	case interrupted:
		return 128 + int(stop.signal)
	case errors.Is(err, syscall.EPIPE):
		return 128 + int(syscall.SIGPIPE)
	case errors.Is(err, errDifferent):
		return 3
	case usage || errors.Is(err, host.ErrBadInput):
		return 2
	}
	return 1
}

// untilSignal returns a context that the first INT, TERM or HUP ends. Later ones
// are passed over, so that nothing but KILL cuts a save short.
func untilSignal(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// Otherwise a notice to a closed pipe would kill the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() { cancel(interrupt{(<-signals).(syscall.Signal)}) }()
	return ctx
}
