// The network's shape, and where a run's things lie in global memory.
//
// source.go puts these before it:
//   LAYERS, WIDTH(k)     level 0 is the inputs; layer l leads from level l to level l + 1
//   BELOW(k, f)          f(0) + ... + f(k - 1), as a constant expression
//   FOR_LAYERS(s)        the statement s for each layer l, upwards; FOR_LAYERS_DOWN(s) from the top
//   ACTIVATION, RULE     as numbered in arithmetic.cl; MEMORIES is how many arrays the rule keeps
//   ADAM_LIKE            1 if the rule takes Adam's step, with its ADAM_CORRECTIONS corrections
//   SOFTMAX, WEIGHTED    1 for cross-entropy, and for balanced class weights
//   REGRESSION           1 for a linear output; a label is then the bits of the standardised target
//   SCORES_LOSSES        1 to sum the hold-out and test loss, with LOSS_SCALE and MOST_LOSS as in package mlp
//   ALL_CURVES           1 to sum the training rows' loss too, and count those that are right
//   BLOCK                the most patterns whose gradient is one chain of multiply-adds
//   FLAT_ITEMS           the work-group size of kernels that take one element for each work-item
//   NEEDS_name           for each kernel that the variant launches
//
//   a layer's weights         a pattern
//     unit 0 1 2 . (pad)        input 0 1 2 . 1 (pad)
//   input 0  w w w
//   input 1  w w w            Rows are padded to a multiple of four floats.
//   bias     b b b            Padding never enters a sum, and padded weights stay 0.
#pragma OPENCL FP_CONTRACT OFF

#define CEIL_DIV(n, by) (((n) + (by) - 1) / (by))
#define ROUND_UP(n, to) (CEIL_DIV(n, to) * (to))

#define TOP (LAYERS - 1)
#define INPUTS WIDTH(0)
#define CLASSES WIDTH(LAYERS)
#define IN(l) WIDTH(l)
#define OUT(l) WIDTH((l) + 1)
#define ROW(l) ROUND_UP(OUT(l), 4)
#define LAYER_SIZE(l) ((IN(l) + 1) * ROW(l))
#define LAYER_AT(l) BELOW(l, LAYER_SIZE)
#define WEIGHTS LAYER_AT(LAYERS)
#define STATE ((1 + MEMORIES) * WEIGHTS) // the weights, then the update rule's arrays
#define PATTERN(k) ROUND_UP(WIDTH(k) + 1, 4)

// Functions take a layer's number and rely on inlining to make its sizes constants.
#define INLINE static inline __attribute__((always_inline))
#define KERNEL(items) __kernel __attribute__((reqd_work_group_size(items, 1, 1))) void
#define ALIGNED __attribute__((aligned(16)))
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define SYNC_ALL barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ITEM ((int)get_local_id(0))
#define GROUP ((int)get_group_id(0))
#define RUN get_group_id(1)

// Private arrays stay in registers only if their loops are unrolled. UP_TO is for a
// count that is constant only once inlined, which is too late for some compilers.
#define UNROLLED(i, n) HINT(unroll) for (int i = 0; i < (n); i++)
#ifdef NO_UNROLL_HINTS
#define HINT(text)
#define UP_TO(i, n, most) UNROLLED(i, n)
#else
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" // a loop may be too short for its hint
#endif
#define PRAGMA(text) _Pragma(#text)
#define HINT(text) PRAGMA(text)
#define UP_TO(i, n, most) UNROLLED(i, most) if (i < (n))
#endif

enum { EPOCHS, PRESENTATIONS, UPDATES, CROSSINGS, OPERATIONS, MULTIPLY_ADDS, SCORING_CROSSINGS, HOLDOUT, TEST,
       TRAIN_RIGHT, TRAIN_LOSS, HOLDOUT_LOSS, TEST_LOSS, COUNTERS };
enum { TRAINING, FINISHED, DIVERGED, OUT_OF_PATIENCE };

// The training that leads to a scoring point: so many rows of an epoch's order, after which the run has
// made so many updates. Training kernels number the rows from 0. Mirrored by deviceLesson in layout.go.
typedef struct { ulong updates; float rate; int epoch, from, rows; } Lesson;

// Mirrored by deviceRun in layout.go.
typedef struct {
  Lesson lesson; // the coming one
  ulong orderStream, leastLoss, patience, improvedAt; // the last two are in updates
  uint counters[COUNTERS][2]; // this lesson's, as low and high words
  float momentum, decay;
  float gradientScale, lastGradientScale; // for a whole batch, and for the epoch's last
  int trial, batch, trainRows, testFrom, rows;
  int sampled, listRoom; // the run's part of orders has the positions of its sample, and then those of its lesson
  int shuffled, scheduled, lastPoint, bestIsLast, tiesByLoss;
  int status, point, bestPoint, bestScore, bestByLoss, padding;
} Run;

// What a row of a class weighs: in training, and in each score. Mirrors mlp.ClassWeight.
typedef struct { float training; int holdout, test; } Class;

// Every kernel begins with these arguments. The second dimension of a launch is the run.
// Only what no kernel writes is restrict: a compiler may move such loads across a barrier.
#define WAVE                                                                             \
  __global Run *runs, __global float *states, __global const float *restrict inputs,     \
  __global const int *restrict labels, __global const Class *restrict classes,           \
  __global int *orders, __global const float *restrict adamCorrections

// One run's part of those buffers.
typedef struct {
  __global Run *run;
  __global float *weights;
  __global const float *inputs, *adamCorrections;
  __global const int *labels;
  __global const Class *classes;
  __global int *order;
  int batch, trainRows, rows;
  int listed; // positions in order; if there are none, they count up from first
  int first;
  int end; // a launch is as long as the longest lesson, and this run's ends here
  bool idle; // the run takes no part in this launch
} View;

INLINE View viewOf(WAVE, bool training) {
  View v;
  v.run = runs + RUN;
  v.batch = v.run->batch, v.trainRows = v.run->trainRows, v.rows = v.run->rows;
  v.first = training ? v.run->lesson.from : 0;
  v.end = training ? v.run->lesson.rows : v.rows;
  v.listed = !training ? v.run->sampled : v.run->shuffled ? v.end : 0;
  // A run that has not begun is scored once, at point 0, after an empty lesson.
  v.idle = v.run->status != TRAINING || v.end == 0;
  size_t trial = v.run->trial;
  v.weights = states + RUN * STATE;
  v.inputs = inputs + trial * v.rows * PATTERN(0);
  v.labels = labels + trial * v.rows;
  v.classes = classes + RUN * CLASSES;
  v.order = orders + RUN * v.run->listRoom + (training ? v.run->sampled : 0);
  v.adamCorrections = adamCorrections;
  return v;
}

// A kernel's view of its own WAVE arguments.
#define VIEW(training) viewOf(runs, states, inputs, labels, classes, orders, adamCorrections, training)

// The position of the pattern presented or scored i-th. Looking ahead may pass the end: any valid position does then.
INLINE int positionOf(View v, int i) { return v.listed ? v.order[min(i, v.listed - 1)] : min(v.first + i, v.rows - 1); }

// Begins a kernel that takes the patterns from from to to. It leaves in to the end of those that its run has.
#define CLIPPED_VIEW(v, training) \
  View v = VIEW(training);        \
  to = min(to, v.end);            \
  if (v.idle || from >= to) return

INLINE __global const float *patternAt(View v, int position) { return v.inputs + (size_t)position * PATTERN(0); }

// Move n floats (1, 2, 4, 8, 12 or 16) between local and private memory by the widest accesses.
INLINE void load(float *to, __local const float *from, int n) {
  if (n == 1) {
    to[0] = from[0];
  } else if (n == 2) {
    float2 two = *(__local const float2 *)from;
    to[0] = two.x, to[1] = two.y;
  } else {
    UP_TO(i, n / 4, 4) {
      float4 four = ((__local const float4 *)from)[i];
      to[4 * i] = four.x, to[4 * i + 1] = four.y, to[4 * i + 2] = four.z, to[4 * i + 3] = four.w;
    }
  }
}

INLINE float4 fourOf(const float *from) { return (float4)(from[0], from[1], from[2], from[3]); }

INLINE void store(__local float *to, const float *from, int n) {
  if (n == 1) {
    to[0] = from[0];
  } else if (n == 2) {
    *(__local float2 *)to = (float2)(from[0], from[1]);
  } else {
    UP_TO(i, n / 4, 4) ((__local float4 *)to)[i] = fourOf(from + 4 * i);
  }
}

// Move four floats between global and private memory in one access.
INLINE void loadFour(float *to, __global const float *from) {
  float4 four = *(__global const float4 *)from;
  to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

INLINE void storeFour(__global float *to, const float *from) { *(__global float4 *)to = fourOf(from); }
