// Package cl is a small OpenCL 1.2 binding that needs no cgo and no headers.
//
// It serves packages kernels and host, but knows nothing of networks, and other programs may use all of it.
//
// The OpenCL library is loaded by the first call of [Devices], so a program
// starts where OpenCL is absent. If the environment variable
// GRADSWEEP_OPENCL_LIBRARY is set, it names the only library that is tried.
// Loading sets POCL_PREGION_VALUE_REMAT to 0, unless it is set, to avoid a crash in PoCL 7.1.
//
// A [Context] owns the programs, kernels, buffers and queues made from it, and
// releases those that are left when it is released itself. Releasing twice, or
// releasing nil, does nothing; any other use after release is an error.
// Everything is safe for concurrent use.
//
// The driver sees Go memory only for the length of a call.
package cl
