// Training in the tiled form (see tile.cl). Each work-item keeps patches of the
// gradient in registers while tiles of patterns pass through local memory.
//
//            unit 0 1 2 3 4 5      A patch is PATCH_INPUTS by PATCH_UNITS. Its cells are
//   input 0       a b c a b c      spread out, so that neighbouring work-items read
//   input 1       d e f d e f      neighbouring rows of the tile.
//   input 2       a b c a b c
//   bias          d e f d e f
//
// Parameters, from tiled.go: those of tile.cl, and
//   PATCH_INPUTS   inputs in a patch, from 2 to 4
//   PATCH_UNITS    units in a patch: 2 or 4
#define DELTA_ROW(l) ((l) == TOP ? LEVEL_ROW(LAYERS) : LEVEL_ROW(LAYERS + 1) + BELOW(l, OUT))
#define TILE_ROWS (LEVEL_ROW(LAYERS + 1) + BELOW(TOP, OUT) + 3) // a patch may overhang by three

// The backward pass reads a transposed copy of the weights above the first layer.
#define BACK_ROW(l) ROUND_UP(IN(l), 4)
#define BACK_SIZE(l) ((l) ? OUT(l) * BACK_ROW(l) : 0)
#define BACK_AT(l) (WEIGHTS + BELOW(l, BACK_SIZE))

#define PATCHES_DOWN(l) CEIL_DIV(IN(l) + 1, PATCH_INPUTS)
#define PATCHES_ACROSS(l) CEIL_DIV(OUT(l), PATCH_UNITS)
#define LAYER_PATCHES(l) (PATCHES_DOWN(l) * PATCHES_ACROSS(l))
#define PATCHES BELOW(LAYERS, LAYER_PATCHES)
#define ITEM_PATCHES CEIL_DIV(PATCHES, ITEMS)
#define EACH_PATCH UNROLLED(q, ITEM_PATCHES) if (ITEM + q * ITEMS < PATCHES)
#define EACH_CELL UNROLLED(r, PATCH_INPUTS) UNROLLED(c, PATCH_UNITS)

typedef float Gradient[ITEM_PATCHES][PATCH_INPUTS][PATCH_UNITS];

typedef struct {
  int input, inputStep, unit, unitStep;
  int in, out, valueRow, deltaRow, at, row, backAt, backRow; // its layer's
} Patch;

INLINE Patch patchInLayer(int l, int n) {
  Patch h = {n / PATCHES_ACROSS(l), PATCHES_DOWN(l), n % PATCHES_ACROSS(l), PATCHES_ACROSS(l),
             IN(l), OUT(l), LEVEL_ROW(l), DELTA_ROW(l), LAYER_AT(l), ROW(l), BACK_AT(l), BACK_ROW(l)};
  return h;
}

INLINE Patch patchOf(int q) {
  int n = ITEM + q * ITEMS;
  Patch h = patchInLayer(0, n);
  FOR_LAYERS(if (l > 0 && n >= BELOW(l, LAYER_PATCHES)) h = patchInLayer(l, n - BELOW(l, LAYER_PATCHES)))
  return h;
}

INLINE void setUp(View v, Tile tile) {
  copyWeights(v, tile);
  FOR_LAYERS(for (int p = ITEM; p < PATTERNS; p += ITEMS) tile.rows[(LEVEL_ROW(l) + IN(l)) * STRIDE + p] = 1.0f)
  FOR_LAYERS(for (int i = ITEM; i < BACK_SIZE(l); i += ITEMS) {
    tile.weights[BACK_AT(l) + i] = v.weights[LAYER_AT(l) + min(i % BACK_ROW(l), IN(l)) * ROW(l) + i / BACK_ROW(l)];
  })
}

// From layer l's deltas to those of the layer below.
INLINE void backward(Tile tile, int l, Tally *tally) {
  EACH_SHARE(IN(l)) {
    float blame[ITEM_UNITS][ITEM_PATTERNS] = {{0}};
    multiply(blame, tile.rows + DELTA_ROW(l) * STRIDE + p, tile.weights + BACK_AT(l) + j, OUT(l), BACK_ROW(l));
    tally->of[MULTIPLY_ADDS] += realCells(tile, p, j, IN(l)) * OUT(l);
    EACH_REAL_UNIT(IN(l)) {
      float a[ITEM_PATTERNS];
      load(a, tile.rows + (LEVEL_ROW(l) + j + u) * STRIDE + p, ITEM_PATTERNS);
      UNROLLED(q, ITEM_PATTERNS) blame[u][q] = hiddenDelta(blame[u][q], a[q]);
      store(tile.rows + (DELTA_ROW(l - 1) + j + u) * STRIDE + p, blame[u], ITEM_PATTERNS);
    }
  }
  SYNC;
}

// Adds n patterns from p on to a patch.
INLINE void addPatterns(float cells[PATCH_INPUTS][PATCH_UNITS], Tile tile, Patch h, int p, int n) {
  float x[PATCH_INPUTS][4], d[PATCH_UNITS][4];
  UNROLLED(r, PATCH_INPUTS) load(x[r], tile.rows + (h.valueRow + h.input + r * h.inputStep) * STRIDE + p, n);
  UNROLLED(c, PATCH_UNITS) load(d[c], tile.rows + (h.deltaRow + h.unit + c * h.unitStep) * STRIDE + p, n);
  UP_TO(k, n, 4) EACH_CELL cells[r][c] = fma(x[r][k], d[c][k], cells[r][c]);
}

// Sums the gradient of the patterns presented from from to to, in one chain.
INLINE void sumChain(Gradient g, View v, Tile tile, Feed *feed, int from, int to, Tally *tally) {
  UNROLLED(q, ITEM_PATCHES) EACH_CELL g[q][r][c] = 0.0f;
  for (int at = from; at < to; at += PATTERNS) {
    tile.have = min(PATTERNS, to - at);
    placeNext(feed, v, tile);
    tally->of[PRESENTATIONS] += ITEM < tile.have;
    FOR_LAYERS(forward(v, tile, l, false, tally))
    if (LATE_DELTAS) {
      if (ITEM < PATTERNS) makeDeltasInLocal(v, tile.rows + DELTA_ROW(TOP) * STRIDE + ITEM, STRIDE, tile.labels[ITEM], ITEM < tile.have, tally);
      SYNC;
    }
    FOR_LAYERS_DOWN(if (l > 0) backward(tile, l, tally))
    EACH_PATCH {
      Patch h = patchOf(q);
      int p = 0, inputs = 0, units = 0;
      HINT(unroll 4) for (; p + 4 <= tile.have; p += 4) addPatterns(g[q], tile, h, p, 4);
      HINT(unroll 1) for (; p < tile.have; p++) addPatterns(g[q], tile, h, p, 1);
      UNROLLED(r, PATCH_INPUTS) inputs += h.input + r * h.inputStep <= h.in;
      UNROLLED(c, PATCH_UNITS) units += h.unit + c * h.unitStep < h.out;
      tallyCrossings(tally, inputs * units * p);
    }
    SYNC;
  }
}

#ifdef NEEDS_trainBatches
// Batches of one block: a work-group keeps its run's weights in local memory through all of them.
KERNEL(ITEMS) trainBatches(WAVE, int from, int to) {
  __local float rows[TILE_ROWS * STRIDE] ALIGNED, weights[BACK_AT(LAYERS)] ALIGNED;
  __local int tileLabels[PATTERNS];
  __local Totals totals;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  Tile tile = {rows, weights, tileLabels, 0};
  Feed feed;
  Gradient g;
  openFeed(&feed, v, from, v.batch);
  setUp(v, tile);
  for (; from < to; from += v.batch) {
    Step step = stepAt(v, from);
    sumChain(g, v, tile, &feed, from, min(to, from + v.batch), &tally);
    EACH_PATCH {
      Patch h = patchOf(q);
      EACH_CELL {
        int i = h.input + r * h.inputStep, j = h.unit + c * h.unitStep, at = h.at + i * h.row + j;
        if (i > h.in || j >= h.out) continue;
        float weight = weights[at] = stepped(v, step, at, i == h.in, weights[at], g[q][r][c], &tally);
        if (h.at > 0 && i < h.in) weights[h.backAt + j * h.backRow + i] = weight;
      }
    }
  }
  SYNC_ALL;
  for (int i = ITEM; i < WEIGHTS; i += ITEMS) v.weights[i] = weights[i];
  commitTally(&tally, totals, v.run);
}
#else
// Larger batches: a work-group sums one block of one run, for addBlocks.
KERNEL(ITEMS) sumBlocks(WAVE, __global float *gradients, int slots, int from, int to) {
  __local float rows[TILE_ROWS * STRIDE] ALIGNED, weights[BACK_AT(LAYERS)] ALIGNED;
  __local int tileLabels[PATTERNS];
  __local Totals totals;
  from += GROUP * BLOCK;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  Tile tile = {rows, weights, tileLabels, 0};
  Feed feed;
  Gradient g;
  openFeed(&feed, v, from, BLOCK);
  setUp(v, tile);
  sumChain(g, v, tile, &feed, from, min(to, from + BLOCK), &tally);
  __global float *slot = slotOf(gradients, slots, GROUP);
  EACH_PATCH {
    Patch h = patchOf(q);
    EACH_CELL {
      int i = h.input + r * h.inputStep, j = h.unit + c * h.unitStep;
      if (i <= h.in && j < h.out) slot[h.at + i * h.row + j] = g[q][r][c];
    }
  }
  commitTally(&tally, totals, v.run);
}
#endif
