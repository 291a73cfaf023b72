// Package machine turns --device and --threads into the workers that train.
package machine

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/schedule"
)

// The values of --device that are no indices.
const (
	Auto   = "auto"
	CPU    = "cpu"
	Plain  = "plain"
	GPU    = "gpu"
	OpenCL = "opencl"
)

// Machine says where to train, and who hears of it.
type Machine api.Machine

const mostThreads = 1_000_000

// Checked returns the machine with its defaults filled in, and callbacks that are safe to call from anywhere.
func (m Machine) Checked(defaultDevice string) (Machine, error) {
	if err := badinput.Range("--threads", m.Threads, 0, mostThreads); err != nil {
		return m, err
	}
	if m.Threads == 0 {
		m.Threads = runtime.GOMAXPROCS(0)
	}
	if m.Device = strings.ToLower(m.Device); m.Device == "" || m.Device == Auto {
		m.Device = defaultDevice
	}
	if !slices.Contains([]string{Auto, CPU, Plain, GPU, OpenCL}, m.Device) {
		if _, err := m.indices(); err != nil {
			return m, err
		}
	}
	var oneAtATime sync.Mutex
	m.Progress, m.Notice = serialised(&oneAtATime, m.Progress), serialised(&oneAtATime, m.Notice)
	return m, nil
}

func serialised[T any](mutex *sync.Mutex, callback func(T)) func(T) {
	return func(value T) {
		if callback != nil {
			mutex.Lock()
			defer mutex.Unlock()
			callback(value)
		}
	}
}

// Say gives a notice.
func (m Machine) Say(format string, args ...any) { m.Notice(fmt.Sprintf(format, args...)) }

func (m Machine) indices() (indices []int, err error) {
	for word := range strings.SplitSeq(m.Device, ",") {
		index, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || index < 0 {
			return nil, badinput.New("--device cannot be %q: give auto, cpu, plain, gpu, opencl, or indices from `gradsweep devices`", m.Device)
		}
		if !slices.Contains(indices, index) {
			indices = append(indices, index)
		}
	}
	return indices, nil
}

// NamesDevices reports whether the user asked for particular OpenCL devices, and so not for the cores.
func (m Machine) NamesDevices() bool { return m.Device != Auto && m.Device != CPU && m.Device != Plain }

// Cores returns the CPU's usual trainer.
func (m Machine) Cores() *schedule.Worker {
	if _, notice := cpuref.InstructionSet(); notice != "" {
		m.Notice(notice)
	}
	return &schedule.Worker{Name: CPU, Cores: m.drivers().Cores(m.Threads), Threads: m.Threads}
}

// PlainCores returns the trainer that uses no vector code.
func (m Machine) PlainCores() *schedule.Worker {
	return &schedule.Worker{Name: Plain, Cores: cpuref.NewPlain(m.Threads), Threads: m.Threads}
}
