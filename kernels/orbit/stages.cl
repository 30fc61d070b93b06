// A stage of a long orbit: the exact product of two complex numbers, in the words of
// src/numbers/long_fixed.h. It takes four launches, and no work-group waits for another.
//
// The product is a convolution of words, which is found modulo three primes of 30 bits. Each prime
// has a square root i of -1, so x + iy and x - iy are multiplied apart. That makes six *channels*.
// A transform splits x^2m - w^2 into x^m - w and x^m + w, and block j of any pass has w = roots[j].
// Residues are reduced lazily, as David Harvey does: they are below 4p on the way in, and below 2p
// on the way out.

#define HALF_WORD 0x80000000u
// The words of a window that come before its own. The last of them has the carry into those.
#define OVERLAP 4

uint below(uint x, uint bound) { return min(x, x - bound); }

// Takes any x, and gives a residue below 2p.
uint times(uint x, Multiplier w, uint p) { return x * w.value - mul_hi(x, w.share) * p; }

void split(uint* a, uint* b, uint2 root, uint p) {
  const uint even = below(*a, 2 * p), odd = *b * root.x - mul_hi(*b, root.y) * p;
  *a = even + odd;
  *b = even - odd + 2 * p;
}

void join(uint* a, uint* b, uint2 root, uint p) {
  const uint difference = *a - *b + 2 * p;
  *a = below(*a + *b, 2 * p);
  *b = difference * root.x - mul_hi(difference, root.y) * p;
}

// Splits the blocks of 2^span_log in a tile of 2^size_log, once or twice, or joins them again.
// `tile_number` is the tile's place among the blocks of its size.
void pass(local uint* tile, int size_log, int span_log, bool twice, bool joins, int tile_number,
          global const uint2* roots, uint p) {
  const int gap = 1 << (span_log - 2);
  for (int i = get_local_id(0); i < 1 << (size_log - 2); i += get_local_size(0)) {
    const int block = i >> (span_log - 2);
    local uint* const at = tile + (block << span_log) + (i & (gap - 1));
    const int j = (tile_number << (size_log - span_log)) + block;
    const uint2 root = roots[j];
    uint a = at[0], b = at[gap], c = at[2 * gap], d = at[3 * gap];
    if (joins) {
      if (twice) {
        join(&a, &b, roots[2 * j], p);
        join(&c, &d, roots[2 * j + 1], p);
      }
      join(&a, &c, root, p);
      join(&b, &d, root, p);
    } else {
      split(&a, &c, root, p);
      split(&b, &d, root, p);
      if (twice) {
        split(&a, &b, roots[2 * j], p);
        split(&c, &d, roots[2 * j + 1], p);
      }
    }
    at[0] = a;
    at[gap] = b;
    at[2 * gap] = c;
    at[3 * gap] = d;
  }
}

// Makes `levels` splits of each of `tiles` tiles, or the joins. If that is odd, the first is alone.
void transform(local uint* tile, int tiles, int size_log, int levels, bool joins, int tile_number,
               global const uint2* roots, uint p) {
  const int passes = (levels + 1) / 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int n = 0; n < passes; ++n) {
    const int done = 2 * (joins ? passes - 1 - n : n) - (levels & 1);
    for (int t = 0; t < tiles; ++t) {
      pass(tile + (t << size_log), size_log, size_log - max(done, 0), done >= 0, joins, tile_number,
           roots, p);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

global const uint2* roots_for(constant Plan* plan, global const uint2* roots, bool joins) {
  return roots + (((int)get_global_id(1) / 2 * 2 + joins) << (plan->size_log - 1));
}

// The point that is number i of this group's columns.
int point_in_columns(constant Plan* plan, int i) {
  return (i >> plan->tile_log << plan->row_log) + ((int)get_group_id(0) << plan->tile_log) +
         (i & ((1 << plan->tile_log) - 1));
}

// A result's leading word is known only when its launch has ended, so the next stage notes the
// words.
void note_words(constant Plan* plan, global const int* registers, global Note* notes, Place of) {
  const int id = get_global_id(0);
  if (id >= 8 || get_global_id(1) != 0) return;
  global Note* const note = notes + 2 * of.note + id / 4;
  const int word = note->top / 2 - 1 - id % 4;
  note->leading[id % 4] = word < 0 ? 0 : registers[(2 * of.number + id / 4) * plan->words + word];
}

bool is_flipped(global const Note* notes, Reading a, int part) {
  const bool absolute = (part == 0 ? a.absolute[0] : a.absolute[1]) != 0;
  const bool negates = (part == 0 ? a.negates[0] : a.negates[1]) != 0;
  return (absolute && (notes[2 * a.place.note + part].top & 1) != 0) != negates;
}

// The word or its negative, below 4p.
uint residue_of(int word, bool flipped, constant Prime* prime) {
  const uint p = prime->p;
  const uint raised = times((uint)word ^ HALF_WORD, prime->one, p);
  return flipped ? 2 * p + prime->half_word - raised : p - prime->half_word + raised;
}

// `factor` is 0, or 1 for the second of two different factors.
kernel void split_columns(constant Plan* plan, global const int* registers,
                          global const Note* notes, global uint* residues,
                          global const uint2* roots, local uint* tile, Reading a, int factor) {
  const int channel = get_global_id(1), levels = plan->size_log - plan->row_log;
  const int size_log = levels + plan->tile_log, words = plan->words;
  constant Prime* const prime = &plan->primes[channel / 2];
  const uint p = prime->p;
  const bool flips_x = is_flipped(notes, a, 0);
  const bool flips_y = is_flipped(notes, a, 1) != (channel % 2 != 0);
  global const int* const x = registers + 2 * a.place.number * words;
  for (int i = get_local_id(0); i < 1 << size_log; i += get_local_size(0)) {
    const int word = point_in_columns(plan, i);
    tile[i] = word >= words ? 0
                            : below(residue_of(x[word], flips_x, prime), 2 * p) +
                                  times(residue_of(x[words + word], flips_y, prime), prime->i, p);
  }
  transform(tile, 1, size_log, levels, false, 0, roots_for(plan, roots, false), p);
  residues += (6 * factor + channel) << plan->size_log;
  for (int i = get_local_id(0); i < 1 << size_log; i += get_local_size(0))
    residues[point_in_columns(plan, i)] = tile[i];
}

// `factors` is 1 for a square. Montgomery's product divides by 2^32.
kernel void multiply_rows(constant Plan* plan, global uint* residues, global const uint2* roots,
                          local uint* tile, int factors) {
  const int channel = get_global_id(1), row = get_group_id(0), size_log = plan->row_log;
  const int size = 1 << size_log;
  const uint p = plan->primes[channel / 2].p, inverse = plan->primes[channel / 2].inverse;
  residues += (channel << plan->size_log) + (row << size_log);
  for (int i = get_local_id(0); i < factors * size; i += get_local_size(0))
    tile[i] = residues[(6 * (i >> size_log) << plan->size_log) + (i & (size - 1))];
  transform(tile, factors, size_log, size_log, false, row, roots_for(plan, roots, false), p);
  for (int i = get_local_id(0); i < size; i += get_local_size(0)) {
    const uint a = below(tile[i], 2 * p), b = below(tile[(factors - 1) * size + i], 2 * p);
    tile[i] = mul_hi(a, b) - mul_hi(a * b * inverse, p) + p;
  }
  transform(tile, 1, size_log, size_log, true, row, roots_for(plan, roots, true), p);
  for (int i = get_local_id(0); i < size; i += get_local_size(0)) residues[i] = tile[i];
}

kernel void join_columns(constant Plan* plan, global uint* residues, global const uint2* roots,
                         local uint* tile) {
  const int channel = get_global_id(1), levels = plan->size_log - plan->row_log;
  const int size_log = levels + plan->tile_log;
  residues += channel << plan->size_log;
  for (int i = get_local_id(0); i < 1 << size_log; i += get_local_size(0))
    tile[i] = residues[point_in_columns(plan, i)];
  transform(tile, 1, size_log, levels, true, 0, roots_for(plan, roots, true),
            plan->primes[channel / 2].p);
  for (int i = get_local_id(0); i < 1 << size_log; i += get_local_size(0))
    residues[point_in_columns(plan, i)] = tile[i];
}

// A part of coefficient k, below the prime.
uint part_modulo(constant Plan* plan, global const uint* residues, int number, int part, int k) {
  constant Prime* const prime = &plan->primes[number];
  const uint p = prime->p;
  const uint a = residues[(2 * number << plan->size_log) + k];
  const uint b = residues[((2 * number + 1) << plan->size_log) + k];
  return below(
      part == 0 ? times(a + b, prime->scale, p) : times(a - b + 2 * p, prime->scale_over_i, p), p);
}

// Garner's method gives the coefficient as *low plus 2^32 times the result. A fault anywhere in a
// transform makes many coefficients random, and so far larger than any sum of words' products.
long coefficient(constant Plan* plan, global const uint* residues, int part, int k, long* low,
                 global int* fault) {
  constant Prime* const primes = plan->primes;
  const uint p0 = primes[0].p, p1 = primes[1].p, p2 = primes[2].p;
  const uint first = part_modulo(plan, residues, 0, part, k);
  const uint second =
      below(times(part_modulo(plan, residues, 1, part, k) - first + p1, primes[1].over[0], p1), p1);
  const uint rest =
      times(part_modulo(plan, residues, 2, part, k) - first + p2, primes[2].over[0], p2);
  const uint third = below(times(rest - second + p2, primes[2].over[1], p2), p2);
  const int signed_third = third > p2 / 2 ? (int)(third - p2) : (int)third;
  if (abs(signed_third) > 16u * plan->words) atomic_or(fault, 1);
  const long upper = (long)signed_third * (int)p1 + second;
  *low = (long)((ulong)(uint)upper * p0) + first;
  return (long)(int)(upper >> 32) * (int)p0;
}

// The carry into word `end` of the window, or -1 if every word before it would pass one on. Each
// has 2^31 added, so that no carry is negative.
int carry_into(local const uint* sums, local const uint* carries, int end) {
  for (int i = end - 1; i >= OVERLAP - 1; --i) {
    if (sums[i] != 0xffffffffu) return (int)carries[i];
  }
  return -1;
}

// Spells the stage's result in words. Each group takes a window of words, and goes on to those
// below only while a carry could cross them.
kernel void make_words(constant Plan* plan, global int* registers, global Note* notes,
                       global const uint* residues, global int* fault, local uint* scratch,
                       Ending ending) {
  const Reading a = ending.a;
  const Place result = ending.result;
  const bool multiplied = ending.multiplied;
  const int id = get_local_id(0), size = get_local_size(0), part = get_global_id(1);
  const int words = plan->words, dropped = words - 2;
  local uint* const middles = scratch;
  local int* const highs = (local int*)scratch + size;
  local uint* const spills = scratch + 2 * size;
  local uint* const sums = scratch + 3 * size;
  local uint* const carries = scratch + 4 * size;
  // Of a window below: twice the place of the last word that decides its own carry, plus that
  // carry.
  local int* const carry_out = (local int*)scratch + 5 * size;
  const int own_word = (int)get_group_id(0) * (size - OVERLAP) - OVERLAP + id;
  uint own_sum = 0;
  int carry = -1;
  int word = own_word;
  bool is_open;
  do {
    long low = 0, high = 0;
    if (word < words && word >= -dropped && multiplied)
      high = coefficient(plan, residues, part, word + dropped, &low, fault);
    if (word < words && word >= 0) {
      if (!multiplied) low = registers[(2 * a.place.number + part) * words + word];
      if (!multiplied && is_flipped(notes, a, part)) low = -low;
      if (ending.adds_c) low += registers[(2 + part) * words + word];
    }
    high += low >> 32;
    middles[id] = (uint)high;
    highs[id] = (int)(high >> 32);
    barrier(CLK_LOCAL_MEM_FENCE);
    const long total =
        (long)(uint)low + HALF_WORD + middles[max(id - 1, 0)] + highs[max(id - 2, 0)];
    spills[id] = (uint)(total >> 32);
    if (id == 0) *carry_out = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    const bool is_own = word == own_word;
    const uint sum = (uint)total + spills[max(id - 1, 0)];
    sums[id] = sum;
    carries[id] = sum < (uint)total;
    if (!is_own && id >= OVERLAP - 1 && sum != 0xffffffffu)
      atomic_max(carry_out, 2 * id + (sum < (uint)total));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_own) {
      own_sum = sum;
      carry = carry_into(sums, carries, id);
    }
    is_open = is_own ? sums[OVERLAP - 1] == 0xffffffffu : *carry_out < 0;
    if (carry < 0 && !is_open) carry = *carry_out & 1;
    word -= size - (OVERLAP - 1);
  } while (is_open);

  const bool writes = id >= OVERLAP && own_word < words;
  const int value = writes ? (int)((own_sum + carry) ^ HALF_WORD) : 0;
  if (writes) registers[(2 * result.number + part) * words + own_word] = value;
  highs[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (value != 0 && (id + 1 == size || highs[min(id + 1, size - 1)] == 0))
    atomic_max(&notes[2 * result.note + part].top, 2 * (own_word + 1) + (value < 0));
  note_words(plan, registers, notes, ending.newest);
}

kernel void note_last_words(constant Plan* plan, global const int* registers, global Note* notes,
                            Place newest) {
  note_words(plan, registers, notes, newest);
}
