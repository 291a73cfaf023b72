// Counting. A work-item tallies what it really computes, padding left out:
//
//   work-item's Tally  ->  work-group's totals  ->  Run.counters  ->  journal (epoch.cl)
//
// 64-bit atomics are optional in OpenCL, so totals are two words with a carry.
// One work-item cannot fill 32 bits in the time that a launch may take, except with losses.
typedef struct { uint of[TRAIN_LOSS]; ulong losses[COUNTERS - TRAIN_LOSS]; } Tally;
#define TALLIED (SCORES_LOSSES ? COUNTERS : TRAIN_RIGHT)
#define LOSS(counter) losses[(counter) - TRAIN_LOSS]
typedef uint Totals[TALLIED][2];

// A training crossing is also an operation and a multiply-add.
INLINE void tallyCrossings(Tally *tally, int connections) {
  tally->of[CROSSINGS] += connections;
  tally->of[OPERATIONS] += connections;
  tally->of[MULTIPLY_ADDS] += connections;
}

INLINE void tallyForward(Tally *tally, int connections, bool scoring) {
  if (scoring) tally->of[SCORING_CROSSINGS] += connections;
  else tallyCrossings(tally, connections);
}

// Scores a row that was classified rightly.
INLINE void tallyRight(Tally *tally, View v, int position, int label) {
  bool test = position >= v.run->testFrom;
  tally->of[TEST] += test ? v.classes[label].test : 0;
  tally->of[HOLDOUT] += test ? 0 : v.classes[label].holdout;
}

INLINE void tallyLoss(Tally *tally, View v, int position, ulong loss) {
  bool test = position >= v.run->testFrom;
  tally->LOSS(TEST_LOSS) += test ? loss : 0;
  tally->LOSS(HOLDOUT_LOSS) += test ? 0 : loss;
}

INLINE void tallyPresented(Tally *tally, bool right, ulong loss) {
  tally->of[TRAIN_RIGHT] += right;
  tally->LOSS(TRAIN_LOSS) += loss;
}

// Every work-item of the group must come here.
INLINE void commitTally(const Tally *tally, __local uint (*totals)[2], __global Run *run) {
  for (int c = ITEM; c < TALLIED; c += get_local_size(0)) totals[c][0] = totals[c][1] = 0;
  SYNC;
  UNROLLED(c, TALLIED) {
    ulong whole = c < TRAIN_LOSS ? tally->of[c] : tally->LOSS(c);
    uint mine = whole, high = whole >> 32;
    if (high) atomic_add(&totals[c][1], high);
    if (mine && atomic_add(&totals[c][0], mine) + mine < mine) atomic_inc(&totals[c][1]);
  }
  SYNC;
  for (int c = ITEM; c < TALLIED; c += get_local_size(0)) {
    uint low = totals[c][0], high = totals[c][1];
    if (low && atomic_add(&run->counters[c][0], low) + low < low) high++;
    if (high) atomic_add(&run->counters[c][1], high);
  }
}
