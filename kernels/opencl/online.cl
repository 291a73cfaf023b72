// On-line training of small networks, with the weights in registers. One
// work-group trains a run, and work-item j is unit j of every level.
//
//   work-item j holds    into:  for each layer, the weights into unit j, and its bias
//                        outOf: for each layer but the first, the weights out of unit j below it
//   local memory holds   one pattern's activations and deltas
//
// Both copies of a weight take the same step, so they stay equal and no sum crosses work-items.
//
// Parameters, from resident.go:
//   ITEMS    work-items in a work-group; at least the units of the widest layer
//   WIDEST   the most weights into or out of a unit
#define INTO_SIZE(l) (IN(l) + 1)
#define INTO_AT(l) BELOW(l, INTO_SIZE)
#define OUT_OF_SIZE(l) ((l) ? OUT(l) : 0)
#define OUT_OF_AT(l) BELOW(l, OUT_OF_SIZE)
#define ITEM_INPUTS CEIL_DIV(INPUTS, ITEMS)

typedef struct {
  float into[INTO_AT(LAYERS)], outOf[OUT_OF_AT(LAYERS) + 1];
  float value[LAYERS], delta[LAYERS]; // of this work-item's unit in each layer
} Unit;

typedef struct {
  __local float *inputs, (*values)[ITEMS], (*deltas)[ITEMS], (*moves)[ITEMS]; // a move is rate times delta
  float rate;
  int label;
} Shared;

INLINE __local float *feeding(Shared s, int l) { return l ? s.values[l - 1] : s.inputs; }

// Spare work-items mirror the last unit, which spares the loop its branches.
INLINE void fetchUnit(Unit *me, View v, int l) {
  __global const float *weights = v.weights + LAYER_AT(l);
  UP_TO(i, IN(l) + 1, WIDEST + 1) me->into[INTO_AT(l) + i] = weights[i * ROW(l) + min(ITEM, OUT(l) - 1)];
  UP_TO(k, OUT_OF_SIZE(l), WIDEST) me->outOf[OUT_OF_AT(l) + k] = weights[min(ITEM, IN(l) - 1) * ROW(l) + k];
}

INLINE void returnUnit(const Unit *me, View v, int l) {
  if (ITEM < OUT(l)) UP_TO(i, IN(l) + 1, WIDEST + 1) v.weights[LAYER_AT(l) + i * ROW(l) + ITEM] = me->into[INTO_AT(l) + i];
}

// Returns sum + shared[i] * mine[i], for i ascending.
INLINE float dotted(float sum, __local const float *shared, const float *mine, int n) {
  UP_TO(i, CEIL_DIV(n, 4), CEIL_DIV(WIDEST, 4)) {
    float x[4];
    load(x, shared + 4 * i, 4);
    UNROLLED(k, 4) if (4 * i + k < n) sum = fma(x[k], mine[4 * i + k], sum);
  }
  return sum;
}

// mine[i] += shared[i] * scale.
INLINE void addScaled(float *mine, __local const float *shared, float scale, int n) {
  UP_TO(i, CEIL_DIV(n, 4), CEIL_DIV(WIDEST, 4)) {
    float x[4];
    load(x, shared + 4 * i, 4);
    UNROLLED(k, 4) if (4 * i + k < n) mine[4 * i + k] = fma(x[k], scale, mine[4 * i + k]);
  }
}

INLINE void forward(Unit *me, Shared s, int l, Tally *tally) {
  float sum = dotted(me->into[INTO_AT(l) + IN(l)], feeding(s, l), me->into + INTO_AT(l), IN(l));
  tallyCrossings(tally, ITEM < OUT(l) ? IN(l) + 1 : 0);
  me->value[l] = l < TOP ? activate(sum) : sum;
  if (l < TOP || LATE_DELTAS) {
    s.values[l][ITEM] = me->value[l];
    SYNC;
  }
}

INLINE float outputDelta(View v, Shared s, float sum, Tally *tally) {
  if (!LATE_DELTAS) return squaredDelta(v, sum, ITEM, s.label);
  __local float *sums = s.values[TOP], *terms = s.values[TOP + 1];
  int best = largestInLocal(sums, 1);
  float term = terms[ITEM] = lossTerm(sum, sums[best], ITEM, s.label), total = 0.0f;
  SYNC;
  UNROLLED(k, CLASSES) total += terms[k];
  if (ALL_CURVES && ITEM == 0) tallyPresented(tally, isRight(best, s.label), fixedLoss(v, total, sums[best], sums[unitOf(s.label)], s.label));
  return SOFTMAX ? softmaxDelta(v, term, reciprocal(total), ITEM, s.label) : squaredDelta(v, sum, ITEM, s.label);
}

// Finds the deltas of the layer below, then steps layer l.
INLINE void backward(Unit *me, Shared s, int l, Tally *tally) {
  float move = s.rate * me->delta[l];
  if (l > 0) {
    s.deltas[l][ITEM] = me->delta[l], s.moves[l][ITEM] = move;
    SYNC;
    float *outOf = me->outOf + OUT_OF_AT(l);
    me->delta[l - 1] = hiddenDelta(dotted(0.0f, s.deltas[l], outOf, OUT(l)), me->value[l - 1]);
    tally->of[MULTIPLY_ADDS] += ITEM < IN(l) ? OUT(l) : 0;
    addScaled(outOf, s.moves[l], me->value[l - 1], OUT(l));
  }
  float *into = me->into + INTO_AT(l);
  addScaled(into, feeding(s, l), move, IN(l));
  into[IN(l)] = fma(s.rate, me->delta[l], into[IN(l)]);
  tallyCrossings(tally, ITEM < OUT(l) ? IN(l) + 1 : 0);
}

// The next pattern and the position after it wait in registers.
typedef struct { float inputs[ITEM_INPUTS]; int label, position; } Ahead;

INLINE void lookAhead(Ahead *next, View v, int i) {
  UNROLLED(q, ITEM_INPUTS) next->inputs[q] = patternAt(v, next->position)[min(ITEM + q * ITEMS, INPUTS)];
  next->label = v.labels[next->position];
  next->position = positionOf(v, i + 1);
}

KERNEL(ITEMS) trainBatches(WAVE, int from, int to) {
  // Patterns take turns at two sets of inputs, since slower work-items still step with the last.
  __local float patterns[2][ITEM_INPUTS * ITEMS] ALIGNED, values[LAYERS + 1][ITEMS] ALIGNED;
  __local float deltas[LAYERS][ITEMS] ALIGNED, moves[LAYERS][ITEMS] ALIGNED;
  __local Totals totals;
  CLIPPED_VIEW(v, true);
  Tally tally = {{0}};
  Unit me;
  FOR_LAYERS(fetchUnit(&me, v, l))
  Ahead next;
  next.position = positionOf(v, from);
  lookAhead(&next, v, from);
  float rate = v.run->lesson.rate;
  for (int i = from; i < to; i++) {
    Shared s = {patterns[i & 1], values, deltas, moves, rate, next.label};
    UNROLLED(q, ITEM_INPUTS) s.inputs[ITEM + q * ITEMS] = next.inputs[q];
    lookAhead(&next, v, i + 1);
    SYNC;
    tally.of[PRESENTATIONS] += ITEM == 0;
    FOR_LAYERS(forward(&me, s, l, &tally))
    me.delta[TOP] = outputDelta(v, s, me.value[TOP], &tally);
    FOR_LAYERS_DOWN(backward(&me, s, l, &tally))
    tally.of[UPDATES] += ITEM == 0;
  }
  SYNC_ALL;
  FOR_LAYERS(returnUnit(&me, v, l))
  commitTally(&tally, totals, v.run);
}
