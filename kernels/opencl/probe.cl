// Computes the cases of probe.go in place, from numbers that the compiler cannot see.
// A case is a, b, c and whether to fuse them.
#pragma OPENCL FP_CONTRACT OFF

__kernel void probe(__global float *cases) {
  __global float *c = cases + 4 * get_global_id(0);
  c[0] = c[3] != 0.0f ? fma(c[0], c[1], c[2]) : c[0] * c[1] + c[2];
}
