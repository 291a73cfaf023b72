package modelfile

import "io"

// IsModel reports whether a file has the header of a gradsweep model of any format. Other safetensors files do not.
func IsModel(r io.Reader) bool {
	h, err := readHeader(r)
	return err == nil && h.metadata[versionKey] != "" && h.metadata[encodingKey] != ""
}
