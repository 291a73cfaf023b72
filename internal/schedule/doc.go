// Package schedule shares runs between the cores and the OpenCL devices, by the speeds that it measures as they train.
//
// Every run has an owner, at first the cores. A device builds kernels and uploads
// rows in the background. A worker with room takes runs from another, as many as
// make the two finish together. A new pack on a device is on trial: if the machine as a
// whole gets no faster, the runs go back. A round that is too short for a trial is
// divided at its start, by the speeds of earlier rounds or earlier sweeps.
//
// A run moves by stopping its trainer, which leaves it at a scoring point. No move changes a bit.
package schedule
