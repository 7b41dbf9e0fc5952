// The network's value and its gradient. Lane l holds channels l, l + 32, and so on.
// model.py defines the names of the table's parts.

constexpr int BANKS = CHANNELS / 32;
constexpr float RUN_LIMIT = 2, GROUP_LIMIT = 3, OUTPUT_SCALE = 8, SIZED_SCALE = 0.25f;

#define EACH_BANK _Pragma("unroll") for (int k = 0, c = LANE; k < BANKS; k++, c += 32)

INLINE float clamp(float value, float high) { return fminf(fmaxf(value, 0), high); }

INLINE float warp_sum(float value) {
  for (int by = 16; by; by /= 2) value += __shfl_xor_sync(WARP, value, by);
  return value;
}

// Where in the outlook and in the table a column's special rows begin.
struct Column {
  size_t outlook;
  int groups, bias;
};

INLINE Column locate(int game, int column, int columns) {
  const int starts[] = {1, 2, 3, 4, 5, 7, 9, 12, 16, 21, 27, 34, 41, 45, 48};
  int left = columns - 1 - column, stage = 0;
#pragma unroll
  for (int i = 0; i < 15; i++) stage += left >= starts[i];
  return {((size_t)game * (COLUMNS + 1) + column) * 64 * 8 * CHANNELS, GROUP + 96 * stage, BIAS + 2 * left};
}

// The rows that one run adds up.
struct RunRows {
  int outlook[2], table[6], scan, slot;

  INLINE RunRows(const Features& features, int run) {
    unsigned own = from_lane(features.own, run), near = from_lane(features.neighbours, run);
    unsigned rest = from_lane(features.scan, run);
#pragma unroll
    for (int is_end = 0; is_end < 2; is_end++) {
      int index = byte(own, is_end), is_new = index / 128;
      outlook[is_end] = ((64 * is_new + index % 64) * 8 + 4 * is_new + 2 * is_end + index / 64 % 2) * CHANNELS;
    }
    table[0] = (SHAPE + byte(own, 2)) * CHANNELS, table[1] = (PLACE + byte(own, 3)) * CHANNELS;
#pragma unroll
    for (int i = 0; i < 4; i++) table[2 + i] = (NEIGHBOURS + 144 * i + byte(near, i)) * CHANNELS;
    scan = byte(rest, 0), slot = byte(rest, 1);
  }
};

// A warp's shared memory.
struct alignas(16) Scratch {
  float groups[32][CHANNELS], pool[CHANNELS], slopes[CHANNELS];
};

struct Pass {
  const float* __restrict__ table;
  const float* __restrict__ outlook;
  Column column;
  Scratch& scratch;
  Features features;
  float sized[BANKS], unit;

  INLINE float weight(int row, int c) const { return __ldg(table + row * CHANNELS + c); }
  INLINE int runs() const { return byte(features.group, 3); }
  INLINE unsigned slots() const { return __ballot_sync(WARP, byte(features.group, 2)); }

  INLINE float input(const RunRows& rows, int c) const {
    const float* ahead = outlook + column.outlook + c;
    float sum = __ldg(ahead + rows.outlook[0]) + __ldg(ahead + rows.outlook[1]);
#pragma unroll
    for (int i = 0; i < 6; i++) sum += __ldg(table + rows.table[i] + c);
    return sum;
  }

  INLINE float group_input(int slot, int row, int c) const {
    float sum = weight(column.groups + row, c);
#pragma unroll
    for (int i = 0; i < CHANNELS; i++) sum += scratch.groups[slot][i] * weight(MIX + i, c);
    return sum;
  }

  // Each run's input with what reaches it from above, and what reaches it from below.
  struct Runs {
    float input[32][BANKS], under[32][BANKS];
  };

  template <bool KEEP>
  INLINE float value(Runs& kept) {
    float carry[BANKS] = {};
    __syncwarp();
    for (unsigned rest = slots(); rest; rest &= rest - 1) EACH_BANK scratch.groups[lowest(rest)][c] = 0;
    for (int run = runs() - 1; run >= 0; run--) {
      RunRows rows(features, run);
      EACH_BANK {
        float sum = input(rows, c) + carry[k];
        kept.input[run][k] = sum;
        carry[k] = weight(DOWN_GATE + rows.scan, c) * sum + weight(DOWN_ADD + rows.scan, c);
      }
    }
    EACH_BANK carry[k] = 0;
    for (int run = 0; run < runs(); run++) {
      unsigned rest = from_lane(features.scan, run);
      EACH_BANK {
        float sum = kept.input[run][k] + carry[k];
        if (KEEP) kept.under[run][k] = carry[k];
        carry[k] = weight(UP_GATE + byte(rest, 0), c) * sum + weight(UP_ADD + byte(rest, 0), c);
        scratch.groups[byte(rest, 1)][c] += clamp(sum, RUN_LIMIT);
      }
    }
    __syncwarp();

    float pool[BANKS], output = 0;
    EACH_BANK {
      pool[k] = weight(SLACK + byte(features.scan, 2), c) + weight(TOP + byte(features.scan, 3), c);
      sized[k] = 0;
    }
    for (unsigned rest = slots(); rest; rest &= rest - 1) {
      unsigned group = from_lane(features.group, lowest(rest));
      EACH_BANK {
        float active = clamp(group_input(lowest(rest), byte(group, 0), c), GROUP_LIMIT);
        pool[k] += active, sized[k] += active * byte(group, 1) * (SIZED_SCALE / OUTPUT_SCALE);
      }
    }
    EACH_BANK {
      scratch.pool[c] = pool[k];
      output += pool[k] * weight(POOL_OUT, c) + sized[k] * weight(SIZED_OUT, c);
    }
    __syncwarp();
    unit = weight(column.bias, LANE);
#pragma unroll
    for (int i = 0; i < CHANNELS; i++) unit += scratch.pool[i] * weight(HEAD_IN + i, LANE);
    unit = fmaxf(unit, 0);
    return OUTPUT_SCALE * (warp_sum(output + unit * weight(HEAD_OUT, LANE)) + weight(column.bias + 1, 0));
  }
};

// Adds gradients to the table and the outlook. The matrices' stay in registers until `flush`.
struct Gradient {
  float *table, *outlook;
  float head_in[CHANNELS], mix[CHANNELS][BANKS];

  INLINE void add(int row, int c, float slope) {
    if (slope != 0) atomicAdd(table + row * CHANNELS + c, slope);
  }

  INLINE void flush() {
#pragma unroll
    for (int i = 0; i < CHANNELS; i++) {
      add(HEAD_IN + i, LANE, head_in[i]);
      EACH_BANK add(MIX + i, c, mix[i][k]);
    }
  }

  // `pass` has just valued the border, keeping `kept`.
  INLINE void back(Pass& pass, const Pass::Runs& kept, float slope) {
    Scratch& scratch = pass.scratch;
    const Features& features = pass.features;
    slope *= OUTPUT_SCALE;
    float unit_slope = pass.unit > 0 ? slope * pass.weight(HEAD_OUT, LANE) : 0, pool_slope[BANKS];
    add(HEAD_OUT, LANE, slope * pass.unit);
    add(pass.column.bias, LANE, unit_slope);
    if (LANE == 0) add(pass.column.bias + 1, 0, slope);
#pragma unroll
    for (int i = 0; i < CHANNELS; i++) head_in[i] += unit_slope * scratch.pool[i];
    scratch.slopes[LANE] = unit_slope;
    __syncwarp();
    EACH_BANK {
      add(POOL_OUT, c, slope * scratch.pool[c]);
      add(SIZED_OUT, c, slope * pass.sized[k]);
      pool_slope[k] = slope * pass.weight(POOL_OUT, c);
#pragma unroll
      for (int i = 0; i < 32; i++) pool_slope[k] += scratch.slopes[i] * pass.weight(HEAD_BACK + i, c);
      add(SLACK + byte(features.scan, 2), c, pool_slope[k]);
      add(TOP + byte(features.scan, 3), c, pool_slope[k]);
    }

    // Each group's sum gives its place to its slope.
    for (unsigned rest = pass.slots(); rest; rest &= rest - 1) {
      int slot = lowest(rest);
      unsigned group = from_lane(features.group, slot);
      __syncwarp();
      EACH_BANK {
        float sum = pass.group_input(slot, byte(group, 0), c), size = byte(group, 1) * (SIZED_SCALE / OUTPUT_SCALE);
        float own = sum > 0 && sum < GROUP_LIMIT ? pool_slope[k] + slope * size * pass.weight(SIZED_OUT, c) : 0;
        add(pass.column.groups + byte(group, 0), c, own);
        scratch.slopes[c] = own;
#pragma unroll
        for (int i = 0; i < CHANNELS; i++) mix[i][k] += own * scratch.groups[slot][i];
      }
      __syncwarp();
      EACH_BANK {
        float sum = 0;
#pragma unroll
        for (int i = 0; i < CHANNELS; i++) sum += scratch.slopes[i] * pass.weight(MIX_BACK + i, c);
        scratch.groups[slot][c] = sum;
      }
    }

    float input_slope[32][BANKS], carry[BANKS] = {};
    for (int run = pass.runs() - 1; run >= 0; run--) {
      unsigned rest = from_lane(features.scan, run);
      EACH_BANK {
        float sum = kept.input[run][k] + kept.under[run][k];
        float own = sum > 0 && sum < RUN_LIMIT ? scratch.groups[byte(rest, 1)][c] : 0;
        add(UP_GATE + byte(rest, 0), c, carry[k] * sum);
        add(UP_ADD + byte(rest, 0), c, carry[k]);
        carry[k] = own += carry[k] * pass.weight(UP_GATE + byte(rest, 0), c);
        input_slope[run][k] = own;
      }
    }
    EACH_BANK carry[k] = 0;
    for (int run = 0; run < pass.runs(); run++) {
      RunRows rows(features, run);
      EACH_BANK {
        float own = input_slope[run][k];
        add(DOWN_GATE + rows.scan, c, carry[k] * kept.input[run][k]);
        add(DOWN_ADD + rows.scan, c, carry[k]);
        carry[k] = own += carry[k] * pass.weight(DOWN_GATE + rows.scan, c);
        if (own == 0) continue;
#pragma unroll
        for (int i = 0; i < 2; i++) atomicAdd(outlook + pass.column.outlook + rows.outlook[i] + c, own);
#pragma unroll
        for (int i = 0; i < 6; i++) atomicAdd(table + rows.table[i] + c, own);
      }
    }
  }
};
