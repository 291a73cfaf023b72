// Small batches on networks too big for local memory, where a launch for each
// product would cost more than its arithmetic. One work-group trains a run.
//
//   global memory   the weights, which stream past the work-items through the cache
//   local memory    [unit][pattern]: a batch's activations, each level ending in ones, and its deltas
//   a work-item     a unit for all PATTERNS, forward and backward; then four weights at a time
//
// Parameters, from resident.go:
//   ITEMS      work-items in a work-group
//   PATTERNS   the batch size, padded to 1, 2, 4, 8, 12 or 16
//   ONLINE     1 if each pattern goes straight into the weights
#define LEVEL_ROWS(k) (WIDTH(k) + 1)
#define VALUES(k) (rows + BELOW(k, LEVEL_ROWS) * PATTERNS)
// Hidden deltas are read four units to a work-item, so each four is padded onto other banks.
#define DELTA_AT(l, j) ((j) * PATTERNS + ((l) < TOP && PATTERNS >= 4 ? (j) / 4 * 4 : 0))
#define DELTAS_SIZE(l) DELTA_AT(l, ROW(l))
#define DELTAS_AT(l) (BELOW(LAYERS, LEVEL_ROWS) * PATTERNS + BELOW(l, DELTAS_SIZE))
#define DELTAS(l, j) (rows + DELTAS_AT(l) + DELTA_AT(l, j))

INLINE void addRow(float sums[PATTERNS], __local const float *row, float weight) {
  float x[PATTERNS];
  load(x, row, PATTERNS);
  UNROLLED(p, PATTERNS) sums[p] = fma(x[p], weight, sums[p]);
}

INLINE void forward(View v, __local float *rows, __local const int *labels, int l, int have, Tally *tally) {
  for (int j = ITEM; j < OUT(l); j += ITEMS) {
    __global const float *weights = v.weights + LAYER_AT(l) + j;
    float sums[PATTERNS];
    UNROLLED(p, PATTERNS) sums[p] = weights[IN(l) * ROW(l)];
    HINT(unroll 16) for (int i = 0; i < IN(l); i++) addRow(sums, VALUES(l) + i * PATTERNS, weights[i * ROW(l)]);
    tallyCrossings(tally, have * (IN(l) + 1));
    UNROLLED(p, PATTERNS) sums[p] = l < TOP ? activate(sums[p]) : outputOf(v, sums[p], j, labels[p]);
    store(l < TOP ? VALUES(l + 1) + j * PATTERNS : DELTAS(l, j), sums, PATTERNS);
  }
  SYNC;
}

INLINE void backward(View v, __local float *rows, int l, int have, Tally *tally) {
  for (int j = ITEM; j < IN(l); j += ITEMS) {
    float blame[PATTERNS] = {0}, a[PATTERNS];
    HINT(unroll 4) for (int k = 0; k < OUT(l); k += 4) {
      float weight[4];
      loadFour(weight, v.weights + LAYER_AT(l) + j * ROW(l) + k);
      UNROLLED(u, 4) if (OUT(l) % 4 == 0 || k + u < OUT(l)) addRow(blame, DELTAS(l, k + u), weight[u]);
    }
    tally->of[MULTIPLY_ADDS] += have * OUT(l);
    load(a, VALUES(l) + j * PATTERNS, PATTERNS);
    UNROLLED(p, PATTERNS) blame[p] = hiddenDelta(blame[p], a[p]);
    store(DELTAS(l - 1, j), blame, PATTERNS);
  }
  SYNC;
}

INLINE void stepLayer(View v, Step s, __local float *rows, int l, int have, Tally *tally) {
  HINT(unroll 2) for (int i = 4 * ITEM; i < LAYER_SIZE(l); i += 4 * ITEMS) {
    int input = i / ROW(l), unit = i % ROW(l);
    float x[PATTERNS], d[PATTERNS], gradient[4] = {0};
    load(x, VALUES(l) + input * PATTERNS, PATTERNS);
    tallyCrossings(tally, have * min(4, OUT(l) - unit));
    if (ONLINE) {
      float deltas[4];
      UNROLLED(u, 4) deltas[u] = *DELTAS(l, unit + u);
      stepFourOnline(v, s.rate, l, input, unit, x[0], deltas, tally);
      continue;
    }
    UNROLLED(u, 4) {
      load(d, DELTAS(l, unit + u), PATTERNS);
      UNROLLED(p, PATTERNS) if (p < have) gradient[u] = fma(x[p], d[p], gradient[u]);
    }
    stepFour(v, s, l, input, unit, gradient, tally);
  }
}

KERNEL(ITEMS) trainBatches(WAVE, int from, int to) {
  __local float rows[DELTAS_AT(LAYERS)] ALIGNED;
  __local int batchLabels[PATTERNS];
  __local Totals totals;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  FOR_LAYERS(for (int p = ITEM; p < PATTERNS; p += ITEMS) VALUES(l)[IN(l) * PATTERNS + p] = 1.0f)
  for (; from < to; from += v.batch) {
    int have = min(v.batch, to - from);
    Step step = stepAt(v, from);
    HINT(unroll 4) for (int i = ITEM; i < INPUTS * PATTERNS; i += ITEMS) {
      rows[i] = patternAt(v, positionOf(v, from + i % PATTERNS))[i / PATTERNS];
    }
    for (int p = ITEM; p < PATTERNS; p += ITEMS) {
      batchLabels[p] = v.labels[positionOf(v, from + p)];
      tally.of[PRESENTATIONS] += p < have;
    }
    SYNC;
    FOR_LAYERS(forward(v, rows, batchLabels, l, have, &tally))
    if (LATE_DELTAS) {
      for (int p = ITEM; p < PATTERNS; p += ITEMS) makeDeltasInLocal(v, DELTAS(TOP, 0) + p, PATTERNS, batchLabels[p], p < have, &tally);
      SYNC;
    }
    FOR_LAYERS_DOWN(if (l > 0) backward(v, rows, l, have, &tally))
    SYNC_ALL;
    FOR_LAYERS(stepLayer(v, step, rows, l, have, &tally))
    SYNC_ALL;
  }
  commitTally(&tally, totals, v.run);
}
