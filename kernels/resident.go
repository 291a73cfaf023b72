package kernels

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// resident returns a form in which one work-group takes its run through many batches in a launch. Its file has its name.
func resident(name string, macros defines) form {
	items := macros["ITEMS"]
	return oneKernel{fmt.Sprintf("%s, %d work-items", name, items), macros.String() + include(name+".cl"), trainBatches, items}
}

// mostWeightRegisters leaves a work-item room for the rest under NVIDIA's limit of 255.
const mostWeightRegisters = 160

// newOnline returns the form of online.cl, or nil if the weights do not fit in registers.
// Its work-group is a multiple of so many work-items.
func newOnline(s shape, multiple int, l limits) form {
	registers, widestOut := 0, 0
	for k, layer := range s.net.Layers() {
		registers += layer.In + 1
		if k > 0 {
			registers, widestOut = registers+layer.Out, max(widestOut, layer.Out)
		}
	}
	items := mlp.RoundUp(s.widest(), multiple)
	if items%4 != 0 { // rows of local memory are read by fours
		return nil
	}
	local := 2*mlp.RoundUp(s.net[0], items) + 3*len(s.net)*items
	if !s.online || registers > mostWeightRegisters || items > l.items || local > l.localFloats {
		return nil
	}
	return resident("online", defines{"ITEMS": items, "WIDEST": max(slices.Max(s.net[:len(s.net)-1]), widestOut)})
}

const (
	mostStreamedPatterns = 16
	// Past this many multiply-adds in a batch's forward pass, launches that fill the device beat one work-group.
	mostStreamedWork = 1 << 20
	// So they do past this many weights, if the runs are too few to use the device's bandwidth.
	mostLoneWeights = 1 << 17
)

// newStreamed returns the form of streamed.cl, or nil if a batch is too much for one work-group.
func newStreamed(s shape, runs, items int, l limits) form {
	patterns := s.batch
	if patterns > 2 {
		patterns = mlp.RoundUp(patterns, 4)
	}
	local := 0
	for _, layer := range s.net.Layers() {
		local += (layer.In+1)*patterns + mlp.RoundUp(layer.Out, 4)*(patterns+1)
	}
	w := s.net.Weights()
	if patterns > mostStreamedPatterns || local > l.localFloats || w*s.batch > mostStreamedWork || w > mostLoneWeights && runs < l.computeUnits/16 {
		return nil
	}
	return resident("streamed", defines{"ITEMS": items, "PATTERNS": patterns, "ONLINE": flag(s.online)})
}
