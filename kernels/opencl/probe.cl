// Computes the cases of probe.go in place, from numbers that the compiler cannot see.
// A case is a, b, c and what to do: 0 for a product and a sum, 1 for fma, and otherwise so many turns of a loop.
#pragma OPENCL FP_CONTRACT OFF

__kernel void probe(__global float *cases) {
  __global float *c = cases + 4 * get_global_id(0);
  float a = c[0];
  for (int turn = 1; turn < (int)c[3]; turn++) a += c[1];
  c[0] = c[3] != 0.0f ? fma(a, c[1], c[2]) : a * c[1] + c[2];
}
