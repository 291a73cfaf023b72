package destination

import (
	"io"
	"regexp"

	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// Kind is what one option writes.
type Kind struct {
	// flag is the option, and content and remedy complete the messages.
	flag, content, remedy string
	// recognises must know the files of every release.
	recognises func(io.Reader) bool
}

const (
	anotherFile   = "name another file"
	anotherFolder = "keep the results in another folder"
)

// The kinds of output. Report and Figure are files within the folder that their option names.
var (
	Model       = Kind{"--model", "a gradsweep model", anotherFile, modelfile.IsModel}
	ONNX        = Kind{"--onnx", "a graph from gradsweep export", anotherFile, begins(`\x08.\x12\x09gradsweep`)}
	Predictions = Kind{"--out", "a table from gradsweep predict", anotherFile, begins(`prediction[,\n]`)}
	Tidy        = Kind{"--tidy", "a table from --tidy", anotherFile, begins(`dataset,algorithm,.*,trial,exact,epoch,presentations,`)}
	Figure      = Kind{"the figure", "a gradsweep chart", "give --figures another folder", begins(`<svg viewBox="[\d. ]+" xmlns=.* role="img" aria-label=".*"><style>\.c0 `)}
	Report      = Kind{"the report's", "part of a gradsweep report", anotherFolder, begins(
		`<!DOCTYPE html>(?s:.*)<title>gradsweep: ` +
			`|dataset,algorithm,hidden,.*,(trial,device|trials|peak_\w+),` + // runs, summary and algorithms
			`|dataset,family,batch,|Dataset,Family,` + // scaling, overview and minibatch
			`|.*,Itr[,\n]`)} // the curves
)

func (k Kind) named(path string) string { return k.flag + " " + path }

func begins(pattern string) func(io.Reader) bool {
	const mostBytes = 8 << 10
	start := regexp.MustCompile(`^(?:` + pattern + `)`)
	return func(r io.Reader) bool {
		text, err := io.ReadAll(io.LimitReader(r, mostBytes))
		return err == nil && start.Match(text)
	}
}
