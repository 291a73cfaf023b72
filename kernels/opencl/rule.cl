// The update rules: from a weight and its batch's gradient to the next weight.
// Mirrors cpuref/rule.go. Every kernel form steps through here, so a rule is written once.

// What all the weights of one update share. shrink is the part of a weight that AdamW's decay takes away.
typedef struct { float rate, momentum, decay, gradientScale, shrink; } Step;

// The step of the batch that holds the pattern presented i-th in this lesson.
INLINE Step stepAt(View v, int i) {
  int batch = (v.first + i) / v.batch, batches = CEIL_DIV(v.trainRows, v.batch);
  Step s = {v.run->lesson.rate, v.run->momentum, v.run->decay, batch + 1 < batches ? v.run->gradientScale : v.run->lastGradientScale};
  s.shrink = s.rate * s.decay;
  if (ADAM_LIKE) s.rate *= v.adamCorrections[min((long)(v.run->lesson.epoch - 1) * batches + batch, (long)ADAM_CORRECTIONS - 1)];
  return s;
}

#define NEGLIGIBLE 0x1p-100f
INLINE float flushed(float x) { return fabs(x) < NEGLIGIBLE ? 0.0f : x; }

INLINE float momentumStep(Step s, float weight, float gradient, __global float *velocity) {
  float move = *velocity = flushed(fma(s.rate, gradient, s.momentum * *velocity));
  return weight + move;
}

INLINE float nesterovStep(Step s, float weight, float gradient, __global float *velocity) {
  float move = *velocity = flushed(fma(s.rate, gradient, s.momentum * *velocity));
  return weight + fma(s.rate, gradient, s.momentum * move);
}

#define FAINT_GRADIENT 0x1p-50f // the square root of NEGLIGIBLE

INLINE float adamStep(Step s, float weight, float gradient, __global float *mean, __global float *square) {
  gradient = fabs(gradient) < FAINT_GRADIENT ? 0.0f : gradient;
  float m = *mean = flushed(fma(0.9f, *mean, 0.1f * gradient));
  float q = *square = flushed(fma(0.999f, *square, 0.001f * gradient * gradient));
  return fma(s.rate * m, reciprocal(squareRoot(q) + 1e-8f), weight);
}

#define QUICKPROP_DECAY 1e-4f
#define GROWTH_LIMIT 1.75f
#define GROWTH_SLOPE 0x1.45d174p-1f // GROWTH_LIMIT / (1 + GROWTH_LIMIT)

// How many times its last move a weight must go to reach the parabola's lowest point.
INLINE float parabolaRatio(float gradient, float previous, bool rose) {
  if (rose ? gradient > GROWTH_SLOPE * previous : gradient < GROWTH_SLOPE * previous) return GROWTH_LIMIT;
  float change = previous - gradient;
  if (fabs(change) < NEGLIGIBLE) return 0.0f;
  float ratio = gradient * reciprocal(fabs(change));
  ratio = change < 0.0f ? -ratio : ratio;
  ratio = ratio > GROWTH_LIMIT ? GROWTH_LIMIT : ratio;
  return ratio < -GROWTH_LIMIT ? -GROWTH_LIMIT : ratio;
}

INLINE float quickpropStep(Step s, float weight, float gradient, __global float *lastGradient, __global float *lastMove) {
  gradient = fma(-QUICKPROP_DECAY, weight, gradient);
  float last = *lastMove, move = 0.0f;
  if (last != 0.0f) move = last * parabolaRatio(gradient, *lastGradient, last > 0.0f);
  if (last == 0.0f || (last > 0.0f ? gradient > 0.0f : gradient < 0.0f)) move = fma(s.rate, gradient, move);
  *lastGradient = gradient;
  move = *lastMove = flushed(move);
  return weight + move;
}

INLINE int signOf(float x) { return (x > 0.0f) - (x < 0.0f); }

INLINE float rpropStep(Step s, float weight, float gradient, __global float *lastGradient, __global float *stride) {
  float size = *stride == 0.0f ? s.rate : *stride;
  int agreement = signOf(gradient) * signOf(*lastGradient);
  if (agreement > 0) size = size * 1.2f < 50.0f ? size * 1.2f : 50.0f;
  if (agreement < 0) size = size * 0.5f > 1e-6f ? size * 0.5f : 1e-6f, gradient = 0.0f;
  *lastGradient = gradient, *stride = size;
  return gradient > 0.0f ? weight + size : gradient < 0.0f ? weight - size : weight;
}

// Returns the next value of the run's weight number at, which is now weight.
INLINE float stepped(View v, Step s, int at, bool bias, float weight, float gradient, Tally *tally) {
  __global float *first = v.weights + WEIGHTS + at, *second = first + WEIGHTS;
  bool decays = s.decay != 0.0f && !bias;
  gradient *= s.gradientScale;
  if (RULE == ADAMW && decays) weight = fma(-s.shrink, weight, weight);
  if (RULE != ADAMW && decays) gradient = fma(-s.decay, weight, gradient);
  if (RULE == DESCENT) weight = fma(s.rate, gradient, weight);
  if (RULE == MOMENTUM) weight = momentumStep(s, weight, gradient, first);
  if (RULE == NESTEROV) weight = nesterovStep(s, weight, gradient, first);
  if (ADAM_LIKE) weight = adamStep(s, weight, gradient, first, second);
  if (RULE == QUICKPROP) weight = quickpropStep(s, weight, gradient, first, second);
  if (RULE == RPROP) weight = rpropStep(s, weight, gradient, first, second);
  tally->of[MULTIPLY_ADDS]++;
  tally->of[UPDATES] += at == 0;
  return decays ? flushed(weight) : weight;
}

// Steps the weights from one input of layer l to four units.
INLINE void stepFour(View v, Step s, int l, int input, int unit, const float *gradient, Tally *tally) {
  int at = LAYER_AT(l) + input * ROW(l) + unit;
  float weight[4];
  loadFour(weight, v.weights + at);
  UNROLLED(u, 4) {
    if (OUT(l) % 4 == 0 || unit + u < OUT(l)) weight[u] = stepped(v, s, at + u, input == IN(l), weight[u], gradient[u], tally);
  }
  storeFour(v.weights + at, weight);
}

// The same on-line, where the gradient's one term goes straight into the weight.
INLINE void stepFourOnline(View v, float rate, int l, int input, int unit, float value, const float *deltas, Tally *tally) {
  int at = LAYER_AT(l) + input * ROW(l) + unit;
  float weight[4];
  loadFour(weight, v.weights + at);
  UNROLLED(u, 4) if (OUT(l) % 4 == 0 || unit + u < OUT(l)) {
    weight[u] = input == IN(l) ? fma(rate, deltas[u], weight[u]) : fma(value, rate * deltas[u], weight[u]);
  }
  storeFour(v.weights + at, weight);
  tally->of[UPDATES] += at == 0;
}
