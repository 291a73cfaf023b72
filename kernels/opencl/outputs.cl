// What is made of one pattern's output sums together: its class, its loss and its deltas.
// The loss mirrors cpuref/loss.go.

INLINE float logarithm(float x) {
  uint e = (as_uint(x) - 0x3F3504F3u) >> 23;
  float m = as_float(as_uint(x) - (e << 23)), s = (m - 1.0f) * reciprocal(m + 1.0f), square = s * s;
  float series = fma(fma(fma(0x1.24924ap-2f, square, 0x1.99999ap-2f), square, 0x1.555556p-1f), square, 2.0f);
  return fma((float)e, 0x1.62e43p-1f, series * s);
}

INLINE bool isRight(int best, int label) { return !REGRESSION && best == label; }

// The output that belongs to a label.
INLINE int unitOf(int label) { return REGRESSION ? 0 : label; }

// A loss needs the total of these over the outputs, in order.
INLINE float lossTerm(float sum, float largestSum, int unit, int label) {
  if (SOFTMAX) return softmaxTerm(sum, largestSum);
  float miss = REGRESSION ? as_float(label) - sum : (unit == label ? 1.0f : 0.0f) - sigmoid(sum);
  return miss * miss;
}

INLINE ulong fixedLoss(View v, float total, float largestSum, float labelSum, int label) {
  float loss = SOFTMAX ? largestSum - labelSum + logarithm(total) : 0.5f * total;
  return (ulong)((loss < MOST_LOSS ? loss : MOST_LOSS) * weighted(v, LOSS_SCALE, label));
}

// These read a pattern's output sums, stride apart. OpenCL 1.2 needs a copy for each address space.
// makeDeltas replaces the sums; a pattern that is only padding is not real, and is left out of the tally.
#define OVER_OUTPUTS(space, largest, lossOf, judge, makeDeltas)                                    \
  INLINE int largest(space const float *sums, int stride) {                                        \
    int best = 0;                                                                                  \
    float most = sums[0];                                                                          \
    for (int k = 1; k < CLASSES; k++) {                                                            \
      float sum = sums[k * stride];                                                                \
      if (sum > most) best = k, most = sum;                                                        \
    }                                                                                              \
    return best;                                                                                   \
  }                                                                                                \
  INLINE ulong lossOf(View v, space const float *sums, int stride, int best, int label) {          \
    float most = sums[best * stride], total = 0.0f;                                                \
    for (int k = 0; k < CLASSES; k++) total += lossTerm(sums[k * stride], most, k, label);         \
    return fixedLoss(v, total, most, sums[unitOf(label) * stride], label);                         \
  }                                                                                                \
  INLINE void judge(View v, space const float *sums, int stride, int position, int label, Tally *tally) { \
    int best = largest(sums, stride);                                                              \
    if (isRight(best, label)) tallyRight(tally, v, position, label);                               \
    if (SCORES_LOSSES) tallyLoss(tally, v, position, lossOf(v, sums, stride, best, label));        \
  }                                                                                                \
  INLINE void makeDeltas(View v, space float *sums, int stride, int label, bool real, Tally *tally) { \
    int best = largest(sums, stride);                                                              \
    if (ALL_CURVES && real) tallyPresented(tally, isRight(best, label), lossOf(v, sums, stride, best, label)); \
    if (!SOFTMAX) {                                                                                \
      for (int k = 0; k < CLASSES; k++) sums[k * stride] = squaredDelta(v, sums[k * stride], k, label); \
      return;                                                                                      \
    }                                                                                              \
    float most = sums[best * stride], total = 0.0f;                                                \
    for (int k = 0; k < CLASSES; k++) {                                                            \
      total += sums[k * stride] = softmaxTerm(sums[k * stride], most);                             \
    }                                                                                              \
    float share = reciprocal(total);                                                               \
    for (int k = 0; k < CLASSES; k++) {                                                            \
      sums[k * stride] = softmaxDelta(v, sums[k * stride], share, k, label);                       \
    }                                                                                              \
  }
OVER_OUTPUTS(__local, largestInLocal, lossInLocal, judgeInLocal, makeDeltasInLocal)
OVER_OUTPUTS(__global, largestInGlobal, lossInGlobal, judgeInGlobal, makeDeltasInGlobal)
