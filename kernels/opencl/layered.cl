// The layered form, for networks of any size. Each pass over each layer is one
// launch of a tiled matrix product, for all runs: out[m][n] = start + a(m, k) * b(k, n), k ascending.
//
//   pass                 m          n        k          a          b
//   FORWARD, SCORE       pattern    unit     input      values     weights
//   BACKWARD             pattern    input    unit       deltas     weights
//   GRADIENT, STEP       input      unit     pattern    values     deltas
//
// A work-group of down by across work-items computes a tile of out; each holds
// rows by columns sums, and DEPTH values of k pass through local memory at a time.
// Values and deltas lie in a run's scratch space as [pattern][unit].
//
// Parameters, from layered.go:
//   DEPTH          terms of each sum that are in local memory at a time; a multiple of 4
//   MOST_FOURS     the most float4s that a work-item fetches ahead from one operand
// and for each PRODUCT, at the end of the program:
//   down, across   its work-items
//   rows, columns  the sums of a work-item; each is 4 or 8
enum { FORWARD, SCORE, BACKWARD, GRADIENT, STEP };
typedef struct { int pass, layer, down, across, rows, columns; } Product;

#define MOST_SUMS 8 // of rows, or of columns

// A launch covers the patterns from from to to; a run's scratch space has room for capacity.
#define SCRATCH __global float *scratch, int capacity
#define LEVEL_SIZE(l) (2 * PATTERN((l) + 1))
INLINE __global float *valuesOf(SCRATCH, int l) { return scratch + (RUN * BELOW(LAYERS, LEVEL_SIZE) + BELOW(l, LEVEL_SIZE)) * capacity; }
INLINE __global float *deltasOf(SCRATCH, int l) { return valuesOf(scratch, capacity, l) + (size_t)PATTERN(l + 1) * capacity; }

// A matrix with rows of a given length. Reads past its edges are clamped, and never used.
typedef struct {
  __global const float *data;
  int row, height;
  bool alongK;      // whether k runs along its rows
  bool inputs;      // whether its rows are patterns of the data,
  int from;         // presented from here on
  int first, width; // the tile's span of m or n
} Operand;

// A work-item's share of the next DEPTH values of k waits in registers.
#define EACH_FOUR(o, items) \
  UP_TO(q, CEIL_DIV((o).width * DEPTH / 4, items), MOST_FOURS) if (ITEM + q * (items) < (o).width * DEPTH / 4)

INLINE int rowOf(View v, Operand o, int y) {
  y = min(y, o.height - 1);
  return o.inputs ? positionOf(v, o.from + y) : y;
}

// Where k runs along the rows, a work-item keeps its own, and looks them up once.
typedef struct { float fours[MOST_FOURS][4]; int rows[MOST_FOURS]; } Ahead;

INLINE void findRows(Ahead *next, View v, Operand o, int items) {
  if (o.alongK) EACH_FOUR(o, items) next->rows[q] = rowOf(v, o, o.first + (ITEM + q * items) / (DEPTH / 4));
}

INLINE void fetch(Ahead *next, View v, Operand o, int k, int items) {
  EACH_FOUR(o, items) {
    int n = ITEM + q * items, fours = (o.alongK ? DEPTH : o.width) / 4;
    int y = o.alongK ? next->rows[q] : rowOf(v, o, k + n / fours);
    int x = min(n % fours * 4 + (o.alongK ? k : o.first), o.row - 4);
    loadFour(next->fours[q], o.data + (size_t)y * o.row + x);
  }
}

// In local memory both operands are [k][m or n], with rows padded against bank conflicts.
#define SLAB(width) (DEPTH * ((width) + 4))
INLINE void place(__local float *slab, const Ahead *next, Operand o, int items) {
  EACH_FOUR(o, items) {
    int n = ITEM + q * items, fours = (o.alongK ? DEPTH : o.width) / 4, y = n / fours, x = n % fours * 4;
    if (o.alongK) {
      UNROLLED(i, 4) slab[(x + i) * (o.width + 4) + y] = next->fours[q][i];
    } else {
      store(slab + y * (o.width + 4) + x, next->fours[q], 4);
    }
  }
}

// A work-item's rows and columns come in fours, spread over the tile.
#define ROW_OF(r) (((r) / 4 * p.down + ITEM / p.across) * 4 + (r) % 4)
#define COLUMN_OF(c) (((c) / 4 * p.across + ITEM % p.across) * 4 + (c) % 4)

INLINE void addTerm(float sums[MOST_SUMS][MOST_SUMS], Product p, __local const float *a, __local const float *b, int k) {
  float x[MOST_SUMS], y[MOST_SUMS];
  UP_TO(r, p.rows / 4, MOST_SUMS / 4) load(x + 4 * r, a + k * (p.down * p.rows + 4) + ROW_OF(4 * r), 4);
  UP_TO(c, p.columns / 4, MOST_SUMS / 4) load(y + 4 * c, b + k * (p.across * p.columns + 4) + COLUMN_OF(4 * c), 4);
  UP_TO(r, p.rows, MOST_SUMS) UP_TO(c, p.columns, MOST_SUMS) sums[r][c] = fma(x[r], y[c], sums[r][c]);
}

// Two slabs take turns, so one barrier serves each.
INLINE void multiply(float sums[MOST_SUMS][MOST_SUMS], Product p, View v, Operand a, Operand b, int firstK, int endK, __local float *slabs) {
  int items = p.down * p.across;
  Ahead nextA, nextB;
  findRows(&nextA, v, a, items);
  findRows(&nextB, v, b, items);
  fetch(&nextA, v, a, firstK, items);
  fetch(&nextB, v, b, firstK, items);
  HINT(unroll 1) for (int k = firstK, turn = 0; k < endK; k += DEPTH, turn ^= 1) {
    __local float *slabA = slabs + turn * (SLAB(a.width) + SLAB(b.width)), *slabB = slabA + SLAB(a.width);
    place(slabA, &nextA, a, items);
    place(slabB, &nextB, b, items);
    SYNC;
    if (k + DEPTH < endK) {
      fetch(&nextA, v, a, k + DEPTH, items);
      fetch(&nextB, v, b, k + DEPTH, items);
    }
    if (k + DEPTH <= endK) {
      UNROLLED(i, DEPTH) addTerm(sums, p, slabA, slabB, i);
    } else {
      HINT(unroll 1) for (int i = 0; i < endK - k; i++) addTerm(sums, p, slabA, slabB, i);
    }
  }
}

// Four sums of a pattern become activations, output deltas or, for scoring, stay sums.
INLINE void endForward(View v, Product p, float four[4], int from, int pattern, int unit, SCRATCH) {
  int l = p.layer;
  if (l == TOP) {
    int label = v.labels[positionOf(v, from + pattern)];
    if (p.pass == FORWARD) UNROLLED(u, 4) four[u] = outputOf(v, four[u], unit + u, label);
    storeFour(deltasOf(scratch, capacity, l) + (size_t)pattern * PATTERN(l + 1) + unit, four);
    return;
  }
  __global float *values = valuesOf(scratch, capacity, l) + (size_t)pattern * PATTERN(l + 1) + unit;
  UNROLLED(u, 4) four[u] = OUT(l) % 4 == 0 || unit + u < OUT(l) ? activate(four[u]) : 1.0f;
  storeFour(values, four);
  if (unit + 4 == OUT(l)) values[4] = 1.0f;
}

INLINE void endBackward(int l, float four[4], int pattern, int unit, SCRATCH) {
  size_t at = (size_t)pattern * PATTERN(l) + unit;
  float a[4];
  loadFour(a, valuesOf(scratch, capacity, l - 1) + at);
  UNROLLED(u, 4) four[u] = hiddenDelta(four[u], a[u]);
  storeFour(deltasOf(scratch, capacity, l - 1) + at, four);
}

// Mirrors product.groups. A run whose lesson is shorter than the launch has work-groups to spare.
INLINE int groupsOf(Product p, int patterns) {
  int tall = p.down * p.rows, tilesAcross = CEIL_DIV(p.pass == BACKWARD ? IN(p.layer) : OUT(p.layer), p.across * p.columns);
  return tilesAcross * (p.pass >= GRADIENT ? CEIL_DIV(IN(p.layer) + 1, tall) * CEIL_DIV(patterns, BLOCK) : CEIL_DIV(patterns, tall));
}

INLINE void product(Product p, View v, SCRATCH, __global float *gradients, int slots, int from, int to, __local float *slabs, Tally *tally) {
  int l = p.layer, patterns = to - from, tall = p.down * p.rows, wide = p.across * p.columns;
  bool forward = p.pass <= SCORE, overPatterns = p.pass >= GRADIENT;
  int height = overPatterns ? IN(l) + 1 : patterns, width = p.pass == BACKWARD ? IN(l) : OUT(l);
  int tilesAcross = CEIL_DIV(width, wide), tilesDown = CEIL_DIV(height, tall);
  int n0 = GROUP % tilesAcross * wide, m0 = GROUP / tilesAcross % tilesDown * tall, block = GROUP / tilesAcross / tilesDown;
  int firstK = overPatterns ? block * BLOCK : 0;
  int endK = overPatterns ? min(patterns, firstK + BLOCK) : forward ? IN(l) : OUT(l);

  __global const float *weights = v.weights + LAYER_AT(l), *deltas = deltasOf(scratch, capacity, l);
  Operand a = {l ? valuesOf(scratch, capacity, l - 1) : v.inputs, PATTERN(l), patterns, forward, l == 0, from, m0, tall};
  Operand b = {weights, ROW(l), IN(l), !forward, false, 0, n0, wide};
  if (p.pass == BACKWARD) a.data = deltas, a.row = PATTERN(l + 1), a.alongK = true;
  if (overPatterns) b.data = deltas, b.row = PATTERN(l + 1), b.height = patterns, b.alongK = false;

  float sums[MOST_SUMS][MOST_SUMS];
  UP_TO(c, p.columns, MOST_SUMS) {
    float start = forward ? weights[IN(l) * ROW(l) + min(n0 + COLUMN_OF(c), OUT(l) - 1)] : 0.0f;
    UP_TO(r, p.rows, MOST_SUMS) sums[r][c] = start;
  }
  multiply(sums, p, v, a, b, firstK, endK, slabs);

  Step step = stepAt(v, from);
  UP_TO(r, p.rows, MOST_SUMS) UP_TO(c, p.columns / 4, MOST_SUMS / 4) {
    int m = m0 + ROW_OF(r), n = n0 + COLUMN_OF(4 * c), cells = min(4, width - n);
    if (m >= height || n >= width) continue;
    float *four = sums[r] + 4 * c;
    if (forward) {
      tallyForward(tally, cells * (endK + 1), p.pass == SCORE);
      tally->of[PRESENTATIONS] += p.pass == FORWARD && l == 0 && n == 0;
      endForward(v, p, four, from, m, n, scratch, capacity);
    } else if (p.pass == BACKWARD) {
      tally->of[MULTIPLY_ADDS] += cells * endK;
      endBackward(l, four, m, n, scratch, capacity);
    } else {
      tallyCrossings(tally, cells * (endK - firstK));
      if (p.pass == STEP) stepFour(v, step, l, m, n, four, tally);
      else storeFour(slotOf(gradients, slots, block) + LAYER_AT(l) + m * ROW(l) + n, four);
    }
  }
}

#define LAYERED_ARGUMENTS WAVE, SCRATCH, __global float *gradients, int slots, int from, int to

// layered.go names the products that a network needs, each with its own tile.
#define PRODUCT(name, pass, layer, down, across, rows, columns)                    \
  KERNEL(down * across) name(LAYERED_ARGUMENTS) {                                  \
    __local float slabs[2 * (SLAB(down * rows) + SLAB(across * columns))] ALIGNED; \
    __local Totals totals;                                                         \
    CLIPPED_VIEW(v, pass != SCORE);                                                \
    Product p = {pass, layer, down, across, rows, columns};                        \
    if (GROUP >= groupsOf(p, to - from)) return;                                   \
    Tally tally = {{0}};                                                           \
    product(p, v, scratch, capacity, gradients, slots, from, to, slabs, &tally);   \
    commitTally(&tally, totals, v.run);                                            \
  }

INLINE __global float *outputsOfItem(SCRATCH) { return deltasOf(scratch, capacity, TOP) + get_global_id(0) * PATTERN(LAYERS); }

#ifdef NEEDS_deltasOfRows
// A work-item turns one pattern's output sums into deltas.
KERNEL(FLAT_ITEMS) deltasOfRows(LAYERED_ARGUMENTS) {
  __local Totals totals;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  int i = from + get_global_id(0);
  if (i < to) makeDeltasInGlobal(v, outputsOfItem(scratch, capacity), 1, v.labels[positionOf(v, i)], true, &tally);
  if (ALL_CURVES) commitTally(&tally, totals, v.run);
}
#endif

#ifdef NEEDS_judgeRows
// A work-item judges one pattern's output sums.
KERNEL(FLAT_ITEMS) judgeRows(LAYERED_ARGUMENTS) {
  __local Totals totals;
  View v = VIEW(false);
  if (v.idle) return;
  Tally tally = {{0}};
  int i = from + get_global_id(0);
  if (i < to) judgeInGlobal(v, outputsOfItem(scratch, capacity), 1, i, v.labels[positionOf(v, i)], &tally);
  commitTally(&tally, totals, v.run);
}
#endif

#ifdef NEEDS_stepOnlineRows
// On-line, a step is no sum: a work-item moves four weights by the one pattern's deltas.
KERNEL(FLAT_ITEMS) stepOnlineRows(LAYERED_ARGUMENTS) {
  __local Totals totals;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  int at = 4 * get_global_id(0);
  FOR_LAYERS(if (at >= LAYER_AT(l) && at < LAYER_AT(l + 1)) {
    int input = (at - LAYER_AT(l)) / ROW(l);
    int unit = (at - LAYER_AT(l)) % ROW(l);
    float deltas[4];
    loadFour(deltas, deltasOf(scratch, capacity, l) + unit);
    float value = (l ? valuesOf(scratch, capacity, l - 1) : patternAt(v, positionOf(v, from)))[input];
    stepFourOnline(v, v.run->lesson.rate, l, input, unit, value, deltas, &tally);
    tallyCrossings(&tally, min(4, OUT(l) - unit));
  })
  commitTally(&tally, totals, v.run);
}
#endif
