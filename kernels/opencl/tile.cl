// The tiled forms' forward pass. A run's weights and the activations of a tile
// of patterns sit in local memory.
//
//              pattern 0 1 2 3 4 5 6 7 . . . PATTERNS
//   level 0    input   . . . . . . . .
//              1       1 1 1 1 1 1 1 1     ones feed the biases' gradient
//   level 1    unit    a a a a b b b b     each of ITEMS work-items takes ITEM_PATTERNS
//              unit    a a a a b b b b     by ITEM_UNITS at a time through a layer
//              1       1 1 1 1 1 1 1 1
//   top        sums, which become deltas; in training, the hidden deltas follow
//
// Parameters, from tiled.go:
//   ITEMS            work-items in a work-group; at least PATTERNS
//   PATTERNS         patterns in a tile; a multiple of 4 and of ITEM_PATTERNS
//   ITEM_PATTERNS    patterns that a work-item takes at a time: 2, 4 or 8
//   ITEM_UNITS       units that it takes at a time: 2 or 4
//   TERMS_UNROLLED   how far the loop over a sum's terms is unrolled

// An odd number of float4s spreads the rows over the banks.
#define STRIDE (PATTERNS / 4 % 2 ? PATTERNS : PATTERNS + 4)
#define LEVEL_ROWS(k) (WIDTH(k) + 1)
#define LEVEL_ROW(k) BELOW(k, LEVEL_ROWS)
#define ACROSS (PATTERNS / ITEM_PATTERNS)

// Runs over this work-item's shares of a level: the patterns from p and the units from j.
#define EACH_SHARE(units) \
  for (int t = ITEM, p, j; p = t % ACROSS * ITEM_PATTERNS, j = t / ACROSS * ITEM_UNITS, j < (units); t += ITEMS)
#define EACH_REAL_UNIT(units) UNROLLED(u, ITEM_UNITS) if ((units) % ITEM_UNITS == 0 || j + u < (units))

typedef struct {
  __local float *rows, *weights;
  __local int *labels;
  int have; // patterns that are not padding
} Tile;

// The coming tiles wait in registers, which hides the latency of global memory:
// the next one's inputs, and the position of the one after. A work-item serves
// one pattern, and takes every FEEDERS-th four of its inputs.
#define FEEDERS (ITEMS / PATTERNS)
#define FOURS CEIL_DIV(INPUTS, 4)
#define FED_FOUR(q) (ITEM / PATTERNS + (q) * FEEDERS)
#define EACH_FED UNROLLED(q, CEIL_DIV(FOURS, FEEDERS)) if (ITEM < FEEDERS * PATTERNS && FED_FOUR(q) < FOURS)

typedef struct {
  float inputs[CEIL_DIV(FOURS, FEEDERS)][4];
  int label, position;
  int at, chainEnd, chain; // tiles begin anew with every chain of patterns
} Feed;

INLINE void refill(Feed *f, View v) {
  EACH_FED loadFour(f->inputs[q], patternAt(v, f->position) + 4 * FED_FOUR(q));
  f->label = v.labels[f->position];
  f->at = min(f->at + PATTERNS, f->chainEnd);
  if (f->at == f->chainEnd) f->chainEnd += f->chain;
  f->position = positionOf(v, f->at + ITEM % PATTERNS);
}

INLINE void openFeed(Feed *f, View v, int from, int chain) {
  f->at = from, f->chainEnd = from + chain, f->chain = chain;
  f->position = positionOf(v, from + ITEM % PATTERNS);
  refill(f, v);
}

INLINE void placeNext(Feed *f, View v, Tile tile) {
  EACH_FED UNROLLED(i, 4) {
    int input = 4 * FED_FOUR(q) + i;
    if (INPUTS % 4 == 0 || input < INPUTS) tile.rows[input * STRIDE + ITEM % PATTERNS] = f->inputs[q][i];
  }
  if (ITEM < PATTERNS) tile.labels[ITEM] = f->label;
  refill(f, v);
  SYNC;
}

INLINE void copyWeights(View v, Tile tile) {
  for (int i = ITEM; i < WEIGHTS / 4; i += ITEMS) ((__local float4 *)tile.weights)[i] = ((__global float4 *)v.weights)[i];
}

// sums[u][q] += in[k][q] * weights[k][u], for k ascending.
INLINE void multiply(float sums[ITEM_UNITS][ITEM_PATTERNS], __local const float *in, __local const float *weights, int depth, int row) {
  HINT(unroll TERMS_UNROLLED) for (int k = 0; k < depth; k++) {
    float x[ITEM_PATTERNS], w[ITEM_UNITS];
    load(x, in + k * STRIDE, ITEM_PATTERNS);
    load(w, weights + k * row, ITEM_UNITS);
    UNROLLED(u, ITEM_UNITS) UNROLLED(q, ITEM_PATTERNS) sums[u][q] = fma(x[q], w[u], sums[u][q]);
  }
}

INLINE int realCells(Tile tile, int p, int j, int units) {
  return clamp(tile.have - p, 0, ITEM_PATTERNS) * min(ITEM_UNITS, units - j);
}

INLINE void forward(View v, Tile tile, int l, bool scoring, Tally *tally) {
  EACH_SHARE(OUT(l)) {
    __local const float *weights = tile.weights + LAYER_AT(l) + j;
    float sums[ITEM_UNITS][ITEM_PATTERNS];
    UNROLLED(u, ITEM_UNITS) UNROLLED(q, ITEM_PATTERNS) sums[u][q] = weights[IN(l) * ROW(l) + u];
    multiply(sums, tile.rows + LEVEL_ROW(l) * STRIDE + p, weights, IN(l), ROW(l));
    tallyForward(tally, realCells(tile, p, j, OUT(l)) * (IN(l) + 1), scoring);
    EACH_REAL_UNIT(OUT(l)) {
      UNROLLED(q, ITEM_PATTERNS) {
        if (l < TOP) sums[u][q] = activate(sums[u][q]);
        else if (!scoring) sums[u][q] = outputOf(v, sums[u][q], j + u, tile.labels[p + q]);
      }
      store(tile.rows + (LEVEL_ROW(l + 1) + j + u) * STRIDE + p, sums[u], ITEM_PATTERNS);
    }
  }
  SYNC;
}
