// Package modelfile reads and writes trained networks as safetensors files.
// docs/models.md describes the format.
package modelfile
