// Package host is gradsweep as a library. It trains grids of small networks
// on the CPU's cores and on OpenCL devices, which all give the same bits and
// the same operation counts.
//
// Get data with [Load] or [FromMatrix], start from [StudyGrid] or [TuneGrid],
// and call [Sweep]. [Verify] checks a device against the CPU, and [Cost] says
// in advance what a sweep will take.
//
// [Fit] makes a [Model] with no setting to choose, and [Train] makes one of a setting such as a
// sweep's [Recommendation]. A model predicts from a matrix or a file, and can be saved for
// [LoadModel] or as ONNX. [Counts] and [ClosedForm] set an algorithm of your own beside ours.
//
// The package prints nothing: progress and notices go to the callbacks of a
// [Machine]. Messages name each option by its flag in the gradsweep command.
package host
