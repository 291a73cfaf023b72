// What happens between lessons, so that the host need not look in.
//
//   drawOrder -> training kernels -> scoring kernels -> closePoint
//                                                         |-> journal: a line of counters for each scoring point
//                                                         '-> kept: the last state, then the best weights

// Mirrors mlp.Stream.At.
INLINE ulong streamAt(ulong stream, ulong index) {
  ulong z = stream + (index + 1) * 0x9e3779b97f4a7c15UL;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
  z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
  return z ^ z >> 31;
}

// Mirrors mlp.Order. A work-item finds one position of the coming lesson's order.
#define ORDER_ROUNDS 4
KERNEL(FLAT_ITEMS) drawOrder(WAVE, uint side) {
  View v = VIEW(true);
  if (v.idle) return;
  uint cell = get_global_id(0), rows = v.trainRows, keys[ORDER_ROUNDS];
  if (cell >= v.listed) return;
  cell += v.first;
  UNROLLED(r, ORDER_ROUNDS) keys[r] = (uint)streamAt(v.run->orderStream, (ulong)v.run->lesson.epoch * ORDER_ROUNDS + r);
  do {
    uint left = cell / side, right = cell - left * side;
    UNROLLED(r, ORDER_ROUNDS) {
      uint hash = (right + keys[r]) * 0x9e3779b1u;
      uint sum = left + mul_hi((hash ^ hash >> 15) * 0x85ebca6bu, side);
      left = right, right = min(sum, sum - side);
    }
    cell = left * side + right;
  } while (cell >= rows);
  v.order[get_global_id(0)] = cell;
}

// One work-group for each run. The kept state is what the host fetches: it is
// always that of a scoring point, even if an interrupt comes in the middle of the next lesson.
// nextLessons has the journal's lines. A scheduled run finds its next lesson there, and any other's is the next epoch.
KERNEL(FLAT_ITEMS) closePoint(WAVE, __global float4 *kept, __global ulong *journal, __global const Lesson *nextLessons, int line) {
  __local int broken;
  __global Run *run = runs + RUN;
  __global const float4 *state = (__global const float4 *)(states + RUN * STATE);
  kept += RUN * ((STATE + WEIGHTS) / 4);
  bool live = run->status == TRAINING;
  int point = run->point + 1, score = run->counters[HOLDOUT][0];
  ulong loss = upsample(run->counters[HOLDOUT_LOSS][1], run->counters[HOLDOUT_LOSS][0]);
  // Mirrors mlp.Job.Standing.
  bool improves = point <= 1 || run->bestIsLast || (run->bestByLoss ? loss < run->leastLoss : score > run->bestScore);
  bool best = improves || (run->tiesByLoss && score == run->bestScore && loss < run->leastLoss);
  if (ITEM == 0) broken = 0;
  SYNC_ALL;

  bool finite = true;
  for (int i = ITEM; live && i < STATE / 4; i += FLAT_ITEMS) {
    float4 four = kept[i] = state[i];
    if (i < WEIGHTS / 4 && any((as_int4(four) & 0x7f800000) == 0x7f800000)) finite = false;
  }
  if (!finite) atomic_inc(&broken);
  SYNC_ALL;

  bool diverged = broken && point > 0;
  best = live && best && !diverged;
  for (int i = ITEM; best && i < WEIGHTS / 4; i += FLAT_ITEMS) kept[STATE / 4 + i] = state[i];
  if (ITEM != 0 || !live) return;

  Lesson lesson = run->lesson;
  run->counters[EPOCHS][0] += lesson.from + lesson.rows == run->trainRows;
  for (int c = 0; c < COUNTERS; c++) {
    journal[(line + RUN) * COUNTERS + c] = upsample(run->counters[c][1], run->counters[c][0]);
    run->counters[c][0] = run->counters[c][1] = 0;
  }
  run->point = point;
  Lesson nextEpoch = {lesson.updates + CEIL_DIV(run->trainRows, run->batch), lesson.rate, lesson.epoch + 1, 0, run->trainRows};
  run->lesson = nextEpoch;
  if (run->scheduled) run->lesson = nextLessons[line + RUN];
  if (improves) run->improvedAt = lesson.updates;
  if (best) run->bestPoint = point, run->bestScore = score, run->leastLoss = loss;
  if (diverged) run->status = DIVERGED;
  else if (run->patience && lesson.updates - run->improvedAt >= run->patience) run->status = OUT_OF_PATIENCE;
  else if (point >= run->lastPoint) run->status = FINISHED;
}
