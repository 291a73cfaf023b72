// Package kernels trains networks on an OpenCL device, with the bits and the
// counts of package cpuref.
//
// Programs use it through package host. Every export here serves host and the
// gradsweep command, and most take types that are internal to this module.
// Only [DefaultCache], [HungAfter] and [ErrInexact] are of use elsewhere.
//
// Runs that differ only in rate, trial and the like form a pack, and share their
// launches. A pack that exceeds the device's memory goes in waves, and a wave runs in
// bursts. docs/devices.md lists the forms of kernel, and each file in the folder
// opencl opens with its parameters and a drawing of who holds what.
//
// A pack goes through these files, in order:
//
//	candidates.go  lists the forms and tiles that could train or score it
//	build.go       builds a variant, which is a candidate for each, and selftest.go checks it
//	memory.go      finds room for a wave, and keeps the rows of rows.go on the device between waves
//	epochs.go      runs its bursts, on the buffers of wave.go and the kernels of loaded.go
//	connection.go  makes each call to the driver, and gives up a device that has hung
//	tuner.go       says which variant a burst uses, and when to build another candidate
//	contest.go     times that candidate (the challenger) against the best so far (the holder)
//	cache.go       remembers the winner, and speeds.go how quick it was
//
// thorough.go is the search of bench --tune, and remembered.go gives verify the remembered variants.
package kernels
