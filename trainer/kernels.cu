// Self-play and learning. selfplay.py compiles this after border.cuh and network.cuh.

struct Candidate {
  u64 views;
  float value, key;
  unsigned shape;
  unsigned short parent;
  u8 drop, alive;
};

// What is remembered of a border that stayed in the beam.
struct Node {
  float value, guess;
  float pruned;    // the soft maximum of its children that did not stay
  float surprise;  // how much better it turned out than its value said, against the others
  int parent;
};

struct Step {
  int borders, column, blocks;
};

struct Rules {
  int width;
  float crowding, softness, lambda, drift_lambda;
};

constexpr float NOTHING = -1e9f, EXPECTED_YIELD = 0.75f;

#define EACH_THREAD(i, count) for (int i = threadIdx.x; i < (count); i += blockDim.x)
#define EACH_WARP(i, count) for (int i = threadIdx.x / 32; i < (count); i += WARPS)

INLINE float soft_maximum(float a, float b, float softness) {
  return fmaxf(a, b) + softness * log1pf(__expf(-fabsf(a - b) / softness));
}

// The border that is sample number `sample` of a step.
INLINE int sampled(int sample, int step, int borders) {
  return (sample * borders + step * 7919 % borders) / SAMPLES;
}

// Ranks the candidates, and writes those that stay to `chosen`. Returns their number.
INLINE int choose(Candidate* candidates, int count, int width, float crowding, int* chosen) {
  __shared__ int distinct;
  if (threadIdx.x == 0) distinct = 0;
  __syncthreads();
  auto better = [&](int a, int b) { return candidates[a].value > candidates[b].value || candidates[a].value == candidates[b].value && a < b; };
  auto beats = [&](int a, int b) { return candidates[a].key > candidates[b].key || candidates[a].key == candidates[b].key && a < b; };
  EACH_THREAD(i, count) {
    bool best = true;
    for (int j = 0; j < count; j++)
      if (candidates[j].shape == candidates[i].shape && better(j, i)) best = false;
    candidates[i].alive = best;
    if (best) atomicAdd(&distinct, 1);
  }
  __syncthreads();
  EACH_THREAD(i, count) {
    float a = 1, b = 1, c = 1, d = 1;
    for (int j = 0; j < count; j++) {
      if (!candidates[j].alive || !better(j, i)) continue;
      u64 differ = candidates[j].views ^ candidates[i].views;
      a += !(differ & 0xffff), b += !(differ >> 16 & 0xffff), c += !(differ >> 32 & 0xffff), d += !(differ >> 48);
    }
    candidates[i].key = candidates[i].value - crowding * (1.5f * __logf(a) + 1.3f * __logf(b) + 0.8f * __logf(c) + 1.2f * __logf(d));
  }
  __syncthreads();
  EACH_THREAD(i, count) {
    if (!candidates[i].alive) continue;
    int rank = 0;
    for (int j = 0; j < count; j++) rank += candidates[j].alive && beats(j, i);
    if (rank < width) chosen[rank] = i;
  }
  __syncthreads();
  return min(distinct, width);
}

// Works back from the end. A border is worth a soft maximum of its children. A child that stayed
// in the beam is corrected by its own surprise, and any other keeps its estimate.
INLINE void back_up(Node* nodes, const Step* steps, int count, const Rules& rules, float* targets, float* drifts) {
  float drift = 0;
  for (int step = count - 2; step >= 0; step--) {
    Node *now = nodes + step * rules.width, *next = now + rules.width;
    int borders = steps[step].borders, children = steps[step + 1].borders;
    EACH_THREAD(i, borders) {
      float target = now[i].pruned;
      for (int j = 0; j < children; j++)
        if (next[j].parent == i) target = soft_maximum(target, next[j].value + rules.lambda * next[j].surprise, rules.softness);
      now[i].pruned = target - now[i].value;
    }
    __syncthreads();
    float mean_error = 0, gain = -EXPECTED_YIELD * steps[step + 1].blocks;
    for (int i = 0; i < borders; i++) mean_error += now[i].pruned / borders, gain -= now[i].value / borders;
    for (int j = 0; j < children; j++) gain += next[j].value / children;
    drift = gain + rules.drift_lambda * drift;
    if (threadIdx.x == 0) drifts[step] = drift;
    EACH_THREAD(i, borders) now[i].surprise = now[i].pruned - mean_error;
    __syncthreads();
    EACH_THREAD(sample, SAMPLES) {
      const Node& node = now[sampled(sample, step, borders)];
      targets[step * SAMPLES + sample] = node.value - node.guess + node.surprise;
    }
  }
}

// One block plays one board. With `features` it also leaves samples to learn from.
extern "C" __global__ void __launch_bounds__(32 * WARPS, 3) play(
    const float* table, const float* outlook, const u64* boards, const int* widths, Rules rules,
    StoredBorder* all_borders, Candidate* all_candidates, int* all_chosen, Node* all_nodes, Step* all_steps,
    int* scores, Features* features, float* targets, float* drifts) {
  __shared__ Scratch scratch[WARPS];
  __shared__ int count;
  size_t game = blockIdx.x;
  StoredBorder *now = all_borders + game * 2 * rules.width, *next = now + rules.width;
  Candidate* candidates = all_candidates + game * rules.width * CHILDREN;
  int *chosen = all_chosen + game * rules.width * 3, *family = chosen + rules.width, *family_end = family + rules.width;
  Node* nodes = all_nodes + game * STEPS * rules.width;
  Step* steps = all_steps + game * STEPS;
  Pass pass{table, outlook, {}, scratch[threadIdx.x / 32]};
  Pass::Runs runs;
  Border border{};
  if (threadIdx.x < 32) border.store(now[0]);

  int borders = 1, step = 0, columns = widths[game];
  for (int column = 0, from = 0; column < columns; step++) {
    const u64* cells = boards + (game * COLUMNS + column) * 2;
    Piece piece = piece_from(cells[0], cells[1], from);
    column += piece.last, from = piece.last ? 0 : piece.row + piece.len;
    int placed = piece.last ? 0 : piece.blocks_under + piece.len;
    pass.column = locate(game, column, columns);
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    EACH_THREAD(i, borders) {
      u64 drops = useful_drops(now[i].outline, piece);
      int at = family[i] = atomicAdd(&count, __popcll(drops));
      for (; drops; drops &= drops - 1, at++) candidates[at].parent = i, candidates[at].drop = lowest(drops);
      family_end[i] = at;
    }
    __syncthreads();
    EACH_WARP(i, count) {
      border.load(now[candidates[i].parent]);
      border.place(piece, candidates[i].drop);
      float value = border.largest_o + border.largest_x;
      if (column < columns) {
        pass.features = describe(border, placed);
        value = border.first_guess() + pass.value<false>(runs);
      }
      u64 views = border.views();
      if (LANE == 0) candidates[i].value = value, candidates[i].shape = border.hash(~0ull, border.top), candidates[i].views = views;
    }
    int kept = choose(candidates, count, rules.width, rules.crowding, chosen);
    EACH_WARP(i, kept) {
      Candidate& candidate = candidates[chosen[i]];
      border.load(now[candidate.parent]);
      border.place(piece, candidate.drop);
      border.store(next[i]);
      float guess = border.first_guess();
      if (LANE == 0) candidate.alive = 2;
      if (LANE == 0 && features) nodes[step * rules.width + i] = {candidate.value, guess, NOTHING, 0, candidate.parent};
      if (LANE == 0 && column == columns) atomicMax(scores + game, border.largest_o + border.largest_x);
    }
    __syncthreads();
    if (features) {
      if (threadIdx.x == 0) steps[step] = {kept, column, piece.len};
      EACH_THREAD(i, step ? borders : 0) {
        float pruned = NOTHING;
        for (int j = family[i]; j < family_end[i]; j++)
          if (candidates[j].alive != 2) pruned = soft_maximum(pruned, candidates[j].value, rules.softness);
        nodes[(step - 1) * rules.width + i].pruned = pruned;
      }
      EACH_WARP(sample, SAMPLES) {
        border.load(next[sampled(sample, step, kept)]);
        features[((game * STEPS + step) * SAMPLES + sample) * 32 + LANE] = describe(border, placed);
      }
    }
    StoredBorder* spare = now;
    now = next, next = spare, borders = kept;
  }
  __syncthreads();
  if (!features) return;
  back_up(nodes, steps, step, rules, targets + game * STEPS * SAMPLES, drifts + game * STEPS);
  // The last step's values are exact, so there is nothing to learn from it.
  EACH_THREAD(i, STEPS) if (i >= step - 1) steps[i].borders = 0;
}

// One warp takes the samples of one step, and adds the gradient of their loss.
extern "C" __global__ void __launch_bounds__(32 * WARPS) learn(
    const float* table, const float* outlook, const int* widths, const Step* steps, const Features* features,
    const float* targets, const float* drifts, const float* drift_weights, float optimism,
    float* table_gradients, float* outlook_gradient, float* statistics) {
  __shared__ Scratch scratch[WARPS];
  size_t step = blockIdx.x * WARPS + threadIdx.x / 32, game = step / STEPS;
  if (steps[step].borders == 0) return;
  Pass pass{table, outlook, locate(game, steps[step].column, widths[game]), scratch[threadIdx.x / 32]};
  Pass::Runs runs;
  float error = 0;
  for (int sample = 0; sample < SAMPLES; sample++) {
    pass.features = features[(step * SAMPLES + sample) * 32 + LANE];
    float value = pass.value<false>(runs);
    if (LANE == sample) error = targets[step * SAMPLES + sample] - value;
  }
  float mean = warp_sum(error) / SAMPLES;
  error = LANE < SAMPLES ? error - mean : 0;
  // Good news counts for more than bad, since a beam keeps the lucky borders and replaces the rest.
  float pull = error > 0 ? fminf(error, 30) : optimism * (__expf(error / optimism) - 1);
  pull += drift_weights[game] * fminf(fmaxf(mean + drifts[step], -100), 100) - warp_sum(pull) / SAMPLES;

  // Many copies of the table's gradient keep the atomic additions from queueing.
  Gradient gradient{table_gradients + (size_t)(blockIdx.x % COPIES) * TABLE_ROWS * CHANNELS, outlook_gradient};
  for (int sample = 0; sample < SAMPLES; sample++) {
    pass.features = features[(step * SAMPLES + sample) * 32 + LANE];
    pass.value<true>(runs);
    gradient.back(pass, runs, -__shfl_sync(WARP, pull, sample));
  }
  gradient.flush();
  // Row 0 sums the pool, and row 1 the squared errors and the count.
  EACH_BANK atomicAdd(statistics + c, pass.scratch.pool[c]);
  float square = warp_sum(error * error) / SAMPLES;
  if (LANE < 2) atomicAdd(statistics + CHANNELS + LANE, LANE ? 1 : square);
}
