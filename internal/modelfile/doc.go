// Package modelfile reads and writes models as safetensors files.
// docs/models.md describes the format.
package modelfile
