//go:build !linux

package mlp

func askForHugePages([]float32) {}
