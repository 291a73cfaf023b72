// Scoring in the tiled form (see tile.cl). A work-group takes one block of one
// run's rows, and a work-item judges one pattern of each tile.
// Its parameters are those of tile.cl.
KERNEL(ITEMS) scoreTiles(WAVE, int from, int to) {
  __local float rows[LEVEL_ROW(LAYERS + 1) * STRIDE] ALIGNED, weights[WEIGHTS] ALIGNED;
  __local int tileLabels[PATTERNS];
  __local Totals totals;
  View v = VIEW(false);
  if (v.idle) return;
  Tally tally = {{0}};
  Tile tile = {rows, weights, tileLabels, 0};
  from += GROUP * BLOCK;
  to = min(to, from + BLOCK);
  Feed feed;
  openFeed(&feed, v, from, BLOCK);
  copyWeights(v, tile);
  for (int at = from; at < to; at += PATTERNS) {
    tile.have = min(PATTERNS, to - at);
    placeNext(&feed, v, tile);
    FOR_LAYERS(forward(v, tile, l, true, &tally))
    if (ITEM < tile.have) judgeInLocal(v, rows + LEVEL_ROW(LAYERS) * STRIDE + ITEM, STRIDE, at + ITEM, tileLabels[ITEM], &tally);
  }
  commitTally(&tally, totals, v.run);
}
