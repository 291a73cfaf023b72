// Package host is gradsweep as a library. It trains grids of small networks
// on the CPU's cores and on OpenCL devices, which all give the same bits and
// the same operation counts.
//
// Get data with [Load] or [FromMatrix], start from [StudyGrid] or [TuneGrid],
// and call [Sweep]. [Verify] checks a device against the CPU, and [Cost] says
// in advance what a sweep will take.
//
// [Train] takes one setting, such as [TrainGrid] or a sweep's [Recommendation],
// to a [Model], which predicts from a matrix or a file, and can be saved for
// [LoadModel] or PyTorch. [Counts] and [ClosedForm] set an algorithm of your own beside ours.
//
// The package prints nothing: progress and notices go to the callbacks of a
// [Machine]. Messages name each option by its flag in the gradsweep command.
package host
