package host

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Machine says where to train, and who hears of it. The zero value chooses for itself, silently.
type Machine struct {
	// Device is "auto", "cpu", "plain", "gpu", "opencl", or indices from [Devices] such as "0,1".
	Device string
	// Threads is the most cores that train at a time. 0 means all.
	Threads int
	// Progress is called several times a second during training, and Notice with
	// each line that a person should see. Neither is called twice at the same time.
	Progress func(Progress)
	Notice   func(string)

	// drivers is nil but in tests.
	drivers drivers
}

// The values of Machine.Device that are no indices.
const (
	autoDevice   = "auto"
	cpuDevice    = "cpu"
	plainDevice  = "plain"
	gpuDevice    = "gpu"
	openCLDevice = "opencl"
)

// checked returns the machine with its defaults filled in, and callbacks that are safe to call from anywhere.
func (m Machine) checked(defaultDevice string) (Machine, error) {
	if err := checkRange("--threads", m.Threads, 0, mostOfAKind); err != nil {
		return m, err
	}
	if m.Threads == 0 {
		m.Threads = runtime.GOMAXPROCS(0)
	}
	if m.Device = strings.ToLower(m.Device); m.Device == "" || m.Device == autoDevice {
		m.Device = defaultDevice
	}
	if !slices.Contains([]string{autoDevice, cpuDevice, plainDevice, gpuDevice, openCLDevice}, m.Device) {
		if _, err := m.indices(); err != nil {
			return m, err
		}
	}
	if m.drivers == nil {
		m.drivers = openCL{}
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

func (m Machine) say(format string, args ...any) { m.Notice(fmt.Sprintf(format, args...)) }

func (m Machine) indices() (indices []int, err error) {
	for word := range strings.SplitSeq(m.Device, ",") {
		index, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil || index < 0 {
			return nil, badInput("--device cannot be %q: give auto, cpu, plain, gpu, opencl, or indices from `gradsweep devices`", m.Device)
		}
		if !slices.Contains(indices, index) {
			indices = append(indices, index)
		}
	}
	return indices, nil
}

// namesOpenCL reports whether the user asked for particular OpenCL devices.
func (m Machine) namesOpenCL() bool {
	return m.Device != autoDevice && m.Device != cpuDevice && m.Device != plainDevice
}
