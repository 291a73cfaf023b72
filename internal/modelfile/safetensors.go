package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

const (
	mostHeaderBytes = 100_000_000 // as in the safetensors library
	metadataKey     = "__metadata__"
)

// fault describes a fault in a file's content, as opposed to a failure to read it.
func fault(cause, remedy string) error { return &api.InputError{Cause: cause, Remedy: remedy} }

func damaged(format string, args ...any) error {
	return fault("the file is damaged: "+fmt.Sprintf(format, args...), "copy it again, or train the model again")
}

var errNotSafetensors = fault("this is not a safetensors file", "name a file that `gradsweep fit` or `train` wrote")

// tensor is an entry of the header. Its offsets count from the header's end.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// header is the JSON that follows a file's first eight bytes, which give its length.
type header struct {
	metadata map[string]string
	tensors  map[string]tensor
}

func readHeader(r io.Reader) (*header, error) {
	start, err := readUpTo(r, 9)
	if err != nil {
		return nil, err
	}
	if len(start) < 9 || start[8] != '{' {
		return nil, errNotSafetensors
	}
	size := binary.LittleEndian.Uint64(start)
	if size < 2 || size > mostHeaderBytes {
		return nil, damaged("its header claims %d bytes, and the limit is %d", size, mostHeaderBytes)
	}
	text, err := readUpTo(io.MultiReader(bytes.NewReader(start[8:]), r), int64(size))
	if err != nil {
		return nil, err
	}
	if len(text) < int(size) {
		return nil, damaged("it ends at byte %d, within its header", 8+len(text))
	}
	return parseHeader(text)
}

func parseHeader(text []byte) (*header, error) {
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		at := int64(8)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at += syntax.Offset
		}
		return nil, damaged("its header stops being JSON at byte %d", at)
	}
	h := &header{tensors: map[string]tensor{}}
	for name, entry := range entries {
		var t tensor
		if name == metadataKey {
			if json.Unmarshal(entry, &h.metadata) != nil {
				return nil, damaged("its metadata is not all strings")
			}
		} else if json.Unmarshal(entry, &t) != nil {
			return nil, damaged("the header's entry %.60q describes no tensor", name)
		} else {
			h.tensors[name] = t
		}
	}
	return h, nil
}

// readUpTo takes memory for the bytes that arrive, and not for those that a header claims.
func readUpTo(r io.Reader, most int64) ([]byte, error) { return io.ReadAll(io.LimitReader(r, most)) }

// writeFile writes a header, and the float32 values that it describes.
func writeFile(w io.Writer, h *header, values []float32) error {
	entries := map[string]any{metadataKey: h.metadata}
	for name, t := range h.tensors {
		entries[name] = t
	}
	text, err := json.Marshal(entries)
	if err != nil {
		return err
	}
	text = append(text, bytes.Repeat([]byte{' '}, -len(text)&7)...) // so that a mapped file's values are aligned
	if len(text) > mostHeaderBytes {
		return fault(fmt.Sprintf("the names of columns and categories take %d bytes, and the limit is %d", len(text), mostHeaderBytes), "leave columns of long text out with --ignore")
	}
	file := append(binary.LittleEndian.AppendUint64(make([]byte, 0, 8+len(text)+4*len(values)), uint64(len(text))), text...)
	for _, value := range values {
		file = binary.LittleEndian.AppendUint32(file, mlp.Bits(value))
	}
	_, err = w.Write(file)
	return err
}

// ReadFile applies Read or ReadLayers to a file, and names the file in its errors.
func ReadFile[T any](path string, read func(io.Reader) (T, error)) (content T, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return content, badinput.New("%s: there is no such file; name one that `gradsweep fit` or `train` wrote", path)
	} else if err == nil && info.IsDir() {
		return content, badinput.New("%s: this is a folder; name a file that `gradsweep fit` or `train` wrote", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return content, fmt.Errorf("cannot read the model: %w", err)
	}
	defer file.Close()
	content, err = read(file)
	if errors.Is(err, badinput.Err) {
		return content, fmt.Errorf("%s: %w", path, err)
	}
	return content, err
}
