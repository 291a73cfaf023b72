// Package kernels trains networks on an OpenCL device, with the bits and the
// counts of package cpuref.
//
// Runs that differ only in rate, trial and the like form a pack, and share
// their launches. A pack's plan picks one of four forms of kernel, and its
// tiles, from the network, the batch size and the device's limits:
//
//	online    weights in registers; on-line runs of small networks
//	tiled     weights and a tile of patterns in local memory; any batch
//	streamed  activations in local memory; small batches of large networks
//	layered   one matrix product for each launch; anything
//
// Each .cl file opens with a drawing of who holds what.
// Programs use this package through package host.
package kernels
