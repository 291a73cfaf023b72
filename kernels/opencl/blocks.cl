// Batches of several blocks. Other kernels leave each block's gradient in a
// slot; a work-item here adds one weight's up, in order.
//
//   a run's slots:  | carried | block | block | ... |
//
// A batch with more blocks than slots takes several rounds, and carries its sum between them.
INLINE __global float *slotOf(__global float *gradients, int slots, int block) {
  return gradients + (RUN * (slots + 1) + block + 1) * WEIGHTS;
}

#ifdef NEEDS_addBlocks
// The blocks hold the patterns presented from from to to, all of one batch.
KERNEL(FLAT_ITEMS) addBlocks(WAVE, __global float *gradients, int slots, int from, int to) {
  __local Totals totals;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  int at = get_global_id(0);
  bool real = false, bias = false;
  FOR_LAYERS(if (at >= LAYER_AT(l) && at < LAYER_AT(l + 1)) {
    real = (at - LAYER_AT(l)) % ROW(l) < OUT(l);
    bias = (at - LAYER_AT(l)) / ROW(l) == IN(l);
  })
  if (real) {
    __global float *block = slotOf(gradients, slots, 0) + at, *carried = block - WEIGHTS;
    float sum = from % v.batch ? *carried + *block : *block;
    int blocks = CEIL_DIV(to - from, BLOCK);
    HINT(unroll 8) for (int b = 1; b < blocks; b++) sum += block[(size_t)b * WEIGHTS];
    if (to % v.batch && to < v.end) *carried = sum;
    else v.weights[at] = stepped(v, stepAt(v, from), at, bias, v.weights[at], sum, &tally);
  }
  commitTally(&tally, totals, v.run);
}
#endif
