// What a unit computes. Mirrors cpuref/arithmetic.go, function by function.
enum { SIGMOID, TANH, RELU };
enum { DESCENT, MOMENTUM, ADAM, QUICKPROP, RPROP, NESTEROV, ADAMW };

INLINE float expMinus(float z) {
  float whole = fma(z, -0x1.715476p+0f, 0x1.8p+23f);
  float fraction = fma(z, -0x1.715476p+0f, 0x1.8p+23f - whole);
  float power = fma(0x1.5c08e6p-10f, fraction, 0x1.3d0c52p-7f);
  power = fma(power, fraction, 0x1.c6b6e4p-5f);
  power = fma(power, fraction, 0x1.ebf918p-3f);
  power = fma(power, fraction, 0x1.62e428p-1f);
  power = fma(power, fraction, 1.0f);
  return as_float(as_uint(power) + (as_uint(whole) << 23));
}

INLINE float reciprocal(float d) {
  float r = as_float(0x7EF311C7u - as_uint(d));
  UNROLLED(i, 3) r = fma(r, fma(-d, r, 1.0f), r);
  return r;
}

INLINE float squareRoot(float x) {
  float r = as_float(0x5F375A86u - (as_uint(x) >> 1));
  UNROLLED(i, 3) r *= fma(-(0.5f * x * r), r, 1.5f);
  return x * r;
}

INLINE float sigmoid(float z) {
  z = z > -16.0f ? z : -16.0f;
  z = z < 16.0f ? z : 16.0f;
  return reciprocal(1.0f + expMinus(z));
}

INLINE float slope(float a) { return fma(-a, a, a); }

INLINE float activate(float sum) {
  if (ACTIVATION == RELU) return sum > 0.0f ? sum : 0.0f;
  if (ACTIVATION == TANH) return fma(2.0f, sigmoid(sum + sum), -1.0f);
  return sigmoid(sum);
}

INLINE float hiddenDelta(float blame, float a) {
  if (ACTIVATION == RELU) return a > 0.0f ? blame : 0.0f;
  if (ACTIVATION == TANH) return blame * fma(-a, a, 1.0f);
  return blame * slope(a);
}

INLINE float weighted(View v, float delta, int label) { return WEIGHTED ? delta * v.classes[label].training : delta; }

INLINE float squaredDelta(View v, float sum, int unit, int label) {
  if (REGRESSION) return as_float(label) - sum;
  float a = sigmoid(sum), steepness = RULE == QUICKPROP ? slope(a) + 0.1f : slope(a);
  return weighted(v, ((unit == label ? 1.0f : 0.0f) - a) * steepness, label);
}

// Softmax and the training loss need all of a pattern's output sums, so the deltas wait for makeDeltas in outputs.cl.
#define LATE_DELTAS (SOFTMAX || ALL_CURVES)

// What a forward pass leaves for an output unit.
INLINE float outputOf(View v, float sum, int unit, int label) { return LATE_DELTAS ? sum : squaredDelta(v, sum, unit, label); }

INLINE float softmaxTerm(float sum, float largestSum) {
  float below = largestSum - sum;
  return expMinus(below < 32.0f ? below : 32.0f);
}

INLINE float softmaxDelta(View v, float term, float share, int unit, int label) {
  return weighted(v, fma(-term, share, unit == label ? 1.0f : 0.0f), label);
}
