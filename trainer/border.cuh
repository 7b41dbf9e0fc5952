// A border and its features, as in the optimiser's border.rs and features.rs.
// One warp holds one border: lane l has rows l and l + 32, slot l, and run l.

typedef unsigned long long u64;
typedef unsigned char u8;

#define WARP 0xffffffffu
#define LANE (int)(threadIdx.x % 32)
#define INLINE __device__ __forceinline__

INLINE u64 below(int row) { return row >= 64 ? ~0ull : (1ull << row) - 1; }
INLINE int lowest(u64 mask) { return __ffsll(mask) - 1; }
INLINE u64 lowest_run(u64 mask) { return mask & ~(mask + (mask & -mask)); }
INLINE int from_lane(int value, int lane) { return __shfl_sync(WARP, value, lane & 31); }

// The position of set bit number `n`, counting from 0.
INLINE int nth_bit(u64 mask, int n) {
  int at = 0;
  for (int half = 32; half; half /= 2)
    if (__popcll(mask & below(at + half)) <= n) at += half;
  return at;
}

struct Piece {
  u64 o, x;  // moved down to row 0
  int row, len, gap, blocks_under;
  bool last;
};

// The lowest piece at or above row `from`.
INLINE Piece piece_from(u64 o, u64 x, int from) {
  u64 rest = (o | x) & ~below(from), stack = lowest_run(rest);
  int row = stack ? lowest(stack) : 0, under = __popcll((o | x) & below(from));
  return {(o & stack) >> row, (x & stack) >> row, row, __popcll(stack), row - from, under, rest == stack};
}

struct Outline {
  u64 o, x;
  int largest_o, largest_x, top, drop;
};

struct StoredBorder {
  Outline outline;
  u8 slots[64];
  unsigned short sizes[32];
};

INLINE u64 useful_drops(const Outline& border, const Piece& piece) {
  u64 drops = below(piece.gap) | below(piece.gap + 1) << border.drop;
  for (u64 far = drops & below(max(0, border.drop + piece.gap - 5)); far; far &= far - 1) {
    int row = piece.row - lowest(far);
    if (!(piece.o << row & border.o | piece.x << row & border.x)) drops ^= far & -far;
  }
  while (__popcll(drops) > CHILDREN) drops &= drops - 1;
  return drops;
}

struct Border : Outline {
  int low_slot, high_slot, size;

  INLINE void load(const StoredBorder& stored) {
    *(Outline*)this = stored.outline;
    low_slot = stored.slots[LANE], high_slot = stored.slots[LANE + 32], size = stored.sizes[LANE];
  }

  INLINE void store(StoredBorder& stored) const {
    if (LANE == 0) stored.outline = *this;
    stored.slots[LANE] = low_slot, stored.slots[LANE + 32] = high_slot, stored.sizes[LANE] = size;
  }

  INLINE unsigned slots_in(u64 rows) const {
    unsigned low = rows >> LANE & 1, high = rows >> (LANE + 32) & 1;
    return __reduce_or_sync(WARP, low << low_slot | high << high_slot);
  }

  INLINE void place(const Piece& piece, int fall) {
    int row = piece.row - fall;
    u64 resting_on = row == top ? 1ull << row >> 1 : 0;
    u64 new_o = piece.o << row, new_x = piece.x << row;
    for (u64 rest = new_o | new_x; rest; resting_on = 0) {
      bool is_x = new_x & rest & -rest;
      u64 run = lowest_run(rest & (is_x ? new_x : new_o));
      rest ^= run;
      unsigned joined = slots_in((is_x ? x : o) & (run | resting_on));
      unsigned free = __ballot_sync(WARP, size == 0 && LANE / 16 == is_x);
      if (!joined) joined = free & -free;
      if (!joined) {
        new_o &= ~run, new_x &= ~run;
        continue;
      }
      int slot = lowest(joined), mine = joined >> LANE & 1;
      int total = __reduce_add_sync(WARP, mine * size) + __popcll(run);
      if (mine) size = LANE == slot ? total : 0;
      if ((joined >> low_slot | run >> LANE) & 1) low_slot = slot;
      if ((joined >> high_slot | run >> (LANE + 32)) & 1) high_slot = slot;
      if (is_x) largest_x = max(largest_x, total);
      else largest_o = max(largest_o, total);
    }
    u64 covered = ~below(top) & (piece.last ? ~0ull : below(row + piece.len));
    o = o & ~covered | new_o, x = x & ~covered | new_x;
    if (!(slots_in(o | x) >> LANE & 1)) size = 0;
    top = piece.last ? 0 : row + piece.len, drop = piece.last ? 0 : fall;
  }

  INLINE bool holds_largest() const { return size && size == (LANE < 16 ? largest_o : largest_x); }

  INLINE float first_guess() const {
    unsigned largest = __ballot_sync(WARP, holds_largest());
    int others = __reduce_add_sync(WARP, size);
    others -= (largest & 0xffff ? largest_o : 0) + (largest >> 16 ? largest_x : 0);
    return largest_o + largest_x + 0.75f * others;
  }

  INLINE unsigned hash(u64 rows, int salt) const {
    u64 word = (o & rows) * 0x9E3779B97F4A7C15ull ^ x & rows ^ (u64)salt << 56;
    return (word ^ word >> 32) * 0xD6E8FEB86659FD93ull >> 32;
  }

  // Four hashes of 16 bits, as in selection.rs.
  INLINE u64 views() const {
    unsigned big = __ballot_sync(WARP, size >= 4);
    u64 solid = __ballot_sync(WARP, big >> low_slot & 1) | (u64)__ballot_sync(WARP, big >> high_slot & 1) << 32;
    u64 old = ~below(top), settled = below(max(0, top - 10));
    u64 near = hash(old & below(top + 6), top) >> 16, solid_old = hash(solid & old, 0) >> 16;
    return near | solid_old << 16 | (u64)(hash(solid & settled, 0) >> 16) << 32 | (u64)(hash(solid, 0) >> 16) << 48;
  }
};

// One lane's share of the features, a byte each.
struct alignas(16) Features {
  unsigned own;         // start, end, shape and place rows of run l
  unsigned neighbours;  // below, above, far below and far above rows of run l
  unsigned scan;        // its scan row and slot; the slack and top rows of the border
  unsigned group;       // slot l: its row, size, and whether it is used; the number of runs
};

INLINE unsigned pack(int a, int b, int c, int d) { return a & 255 | (b & 255) << 8 | (c & 255) << 16 | d << 24; }
INLINE int byte(unsigned word, int index) { return word >> 8 * index & 255; }

INLINE int size_bucket(int size) {
  const int starts[] = {2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 56, 80, 120, 170, 240};
  int bucket = 0;
#pragma unroll
  for (int i = 0; i < 15; i++) bucket += size >= starts[i];
  return bucket;
}

INLINE Features describe(const Border& border, int placed) {
  int size = border.size, role = border.holds_largest(), top = border.top, slack = top - placed;
  int ordinary = (size >= 2) + (size >= 4) + (size >= 8) + (size >= 20) + (size >= 50);
  int slot_class = LANE / 16 * 8 + (role ? 6 + (size >= 40) : ordinary);
  // A largest group that has left the border takes the last slot of its colour, if that is free.
  unsigned open_largest = __ballot_sync(WARP, role);
  bool closed = LANE % 16 == 15 && !size && !(open_largest >> (LANE & 16) & 0xffff);
  if (closed) role = 2, size = LANE < 16 ? border.largest_o : border.largest_x;
  int group_row = LANE / 16 * 48 + role * 16 + size_bucket(size);

  u64 o = border.o, x = border.x, step = 1ull << top;
  u64 starts = o & ~(o << 1) | x & ~(x << 1) | (o | x) & step;
  u64 ends = o & ~(o >> 1) | x & ~(x >> 1) | (o | x) & step >> 1;
  int runs = min(32, __popcll(starts)), start = nth_bit(starts, LANE);
  int end = start + lowest(ends >> start | 1ull << 63);
  int slot = byte(from_lane(border.low_slot | border.high_slot << 8, start), start / 32);
  int run_class = from_lane(slot_class, slot), colour = slot / 16, is_new = start < top;
  unsigned same = __match_any_sync(WARP, LANE < runs ? slot : -1);
  int links = ((u64)same << 4 >> LANE & 15 ? 1 : 0) + (same >> LANE >> 1 & 15 ? 2 : 0);

  unsigned neighbours = 0, mine = pack(start, end, slot, run_class);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int by = 1 + i / 2, at = i % 2 ? LANE + by : LANE - by;
    unsigned other = from_lane(mine, at);
    int gap = min(3, (i % 2 ? byte(other, 0) - end : start - byte(other, 1)) - by);
    int row = at < 0 || at >= runs ? 68 : 4 * (byte(other, 2) == slot ? 16 : byte(other, 3)) + gap;
    neighbours |= (72 * colour + row & 255) << 8 * i;
  }
  int origin = 64 * colour + (is_new ? 128 : -slack);
  int place = 32 * links + 16 * colour + 8 * is_new + min(7, is_new ? top - 1 - end : start - top);
  return {
      pack(origin + start, origin + end, 16 * min(5, end - start) + run_class, place & 127),
      neighbours,
      pack(32 * links + 16 * (end > start) + run_class, slot, min(15, slack), top / 2),
      pack(group_row, min(255, size), border.size || closed, runs),
  };
}
