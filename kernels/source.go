package kernels

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

//go:embed opencl/*.cl
var files embed.FS

// program is the text of an OpenCL program, with the kernels that it must yield.
type program struct {
	text string
	// items gives each kernel's work-group size, by name.
	items map[string]int
}

// defines holds macros. Only numbers get in, so no text of a user's can reach a compiler.
type defines map[string]int

func (d defines) String() string {
	lines := make([]string, 0, len(d))
	for name, value := range d {
		lines = append(lines, fmt.Sprintf("#define %s %d\n", name, value))
	}
	slices.Sort(lines) // the driver's cache goes by the text
	return strings.Join(lines, "")
}

func include(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, err := files.ReadFile("opencl/" + name)
		if err != nil {
			panic(err) // the names are constants
		}
		fmt.Fprintf(&text, "#line 1 %q\n%s", name, content)
	}
	return text.String()
}

// allSources is a digest of every .cl file.
var allSources = sync.OnceValue(func() string {
	entries, _ := files.ReadDir("opencl") // it is embedded
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return digest(include(names...))
})

// preamble is what every program of a variant begins with.
func preamble(s shape, flatItems int, q quirks) string {
	layers := len(s.net) - 1
	var widths, below, up, down strings.Builder
	for k, width := range s.net {
		fmt.Fprintf(&widths, "(k) == %d ? %d : ", k, width)
		fmt.Fprintf(&below, " + ((k) > %d ? f(%d) : 0)", k, k)
	}
	for l := range layers {
		fmt.Fprintf(&up, " { const int l = %d; s; }", l)
		fmt.Fprintf(&down, " { const int l = %d; s; }", layers-1-l)
	}
	macros := defines{
		"LAYERS":           layers,
		"BLOCK":            mlp.Block,
		"FLAT_ITEMS":       flatItems,
		"ACTIVATION":       max(0, slices.Index([]string{api.Sigmoid, api.Tanh, api.ReLU}, s.activation)),
		"SOFTMAX":          flag(s.softmax),
		"REGRESSION":       flag(s.regression),
		"WEIGHTED":         flag(s.weighted),
		"SCORES_LOSSES":    flag(s.scoresLosses),
		"ALL_CURVES":       flag(s.allCurves),
		"LOSS_SCALE":       mlp.LossScale,
		"MOST_LOSS":        mlp.MostLoss,
		"RULE":             int(s.rule),
		"MEMORIES":         s.rule.Memories(),
		"ADAM_LIKE":        flag(s.adamLike()),
		"ADAM_CORRECTIONS": mlp.AdamCorrectedSteps,
	}
	if q.noUnrollHints {
		macros["NO_UNROLL_HINTS"] = 1
	}
	return macros.String() +
		"#define WIDTH(k) (" + widths.String() + "1)\n" +
		"#define BELOW(k, f) (0" + below.String() + ")\n" +
		"#define FOR_LAYERS(s)" + up.String() + "\n" +
		"#define FOR_LAYERS_DOWN(s)" + down.String() + "\n" +
		include("network.cl", "tally.cl", "arithmetic.cl", "outputs.cl", "rule.cl")
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

// quirks is all that we do differently for particular drivers.
type quirks struct {
	// PoCL 3.1 crashes on unroll pragmas in loops with barriers, or miscompiles them.
	// On a CPU, rusticl writes each fma out in software, and takes minutes over an unrolled product.
	noUnrollHints bool
	// Oclgrind claims to be a GPU, but its queues cannot be used from several threads at once.
	oneAtATime bool
	// Oclgrind interprets kernels, so its timings choose nothing, and no wait is too long for it.
	simulator bool
	// PoCL compiles a kernel again at its first launch, and all other launches wait for that.
	compilesAtLaunch bool
}

func quirksOf(d cl.Device) quirks {
	pocl := d.Platform == "Portable Computing Language"
	llvmpipe := d.Platform == "rusticl" && d.Type == cl.CPU
	return quirks{noUnrollHints: pocl || llvmpipe, compilesAtLaunch: pocl, oneAtATime: d.Simulated(), simulator: d.Simulated()}
}
