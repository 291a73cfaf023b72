package kernels

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Trainer trains on one OpenCL device. It is safe for concurrent use.
type Trainer struct {
	device  cl.Device
	context *cl.Context
	options Options

	quirks       quirks
	limits       limits
	room         room
	listForms    func(phase, shape, int, limits) []form
	buildOptions string
	packsAtOnce  int

	background    *background
	cache         *cacheFolder
	memory        deviceMemory
	compilers     *semaphore.Weighted
	turn          sync.Mutex   // see takeTurn
	stalling      atomic.Int32 // see mayStall
	firstLaunches atomic.Int32 // counted only where they compile; see connect
	hungAfter     time.Duration

	probed    func() *task[probed]
	programs  once[*cl.Program] // by their text
	selfTests once[exactness]   // by the variant's id
	tuners    sync.Map          // by the shape's key
	warned    [departures]sync.Once
}

// Some drivers print their warnings, which users can do nothing about, on standard error.
const buildOptions = "-cl-std=CL1.2 -w"

// packsOnAGPU lets small packs, which leave most of a GPU idle, share it.
const packsOnAGPU = 8

// ErrInexact is wrapped by the error of a trainer that [Options.ExactOnly] keeps from training.
var ErrInexact = errors.New("it does not give the CPU's bits")

// Options configure a Trainer.
type Options struct {
	// Reference is the CPU trainer against which every kernel is tested before it is used. It must be set.
	Reference mlp.Trainer
	// Warn is told why if a kernel comes close but not equal, once for each kind of cause. Its results are marked inexact.
	Warn func(reason string)
	// ExactOnly refuses such a kernel instead, with [ErrInexact].
	ExactOnly bool
	// Threads is how many cores scale the rows for an upload. 0 means all.
	Threads int
	// Refresh is how often the state of unfinished jobs is fetched from the device.
	Refresh time.Duration
	// Cache is the folder of remembered variants, such as [DefaultCache]. If it is empty, nothing is remembered.
	Cache string
	// Fixed takes the first variant that passes its self-test. It neither tunes nor reads the cache.
	Fixed bool
}

// New opens a device. The caller must Close the trainer.
func New(device cl.Device, options Options) (*Trainer, error) {
	if options.Reference == nil {
		return nil, errors.New("kernels.Options has no Reference to test the kernels against: set it to cpuref.New(1)")
	}
	context, err := device.NewContext()
	if err != nil {
		return nil, err
	}
	t := &Trainer{
		device: device, context: context, options: options,
		quirks: quirksOf(device), limits: limitsOf(device), room: roomOf(device),
		listForms: listForms, buildOptions: buildOptions, packsAtOnce: 1, background: newBackground(), cache: newCacheFolder(options.Cache),
	}
	t.memory.Trainer, t.compilers, t.hungAfter = t, semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))), HungAfter
	t.probed = sync.OnceValue(func() *task[probed] { return start(t.background, t.probe) })
	if device.Type == cl.GPU && !t.quirks.oneAtATime {
		t.packsAtOnce = packsOnAGPU
	}
	return t, nil
}

// Close releases all that the trainer holds on its device. It does not wait for a compiler,
// or for a driver that has hung: the release then follows if they ever return.
func (t *Trainer) Close() error {
	for _, value := range t.tuners.Range {
		value.(*tuner).rememberSpeeds()
	}
	t.cache.close()
	return t.background.close(t.context.Release)
}

// PacksAtOnce is how many concurrent calls of Advance are worth making.
func (t *Trainer) PacksAtOnce() int { return t.packsAtOnce }

// Every layer is written out for the compiler, whose work grows with the cube of their number.
const mostHiddenLayers = 24

// Suits says why the device cannot train a run, or returns nil. It builds nothing.
func (t *Trainer) Suits(run mlp.Run) error {
	if err := run.CheckAlgorithm(); err != nil {
		return err
	}
	if run.CPUOnly() {
		return fmt.Errorf("%s has no OpenCL kernels", run.Algorithm)
	}
	if len(run.Hidden) > mostHiddenLayers {
		return fmt.Errorf("the kernels take at most %d hidden layers, not %d", mostHiddenLayers, len(run.Hidden))
	}
	s := shapeOf(run)
	_, err := nextWave(s, layered{shape: s}.scratch(), []*mlp.Job{{Run: run}}, t.room) // no form needs more scratch
	return err
}
