// What the host and the kernels of stages.cl share. This file is both OpenCL C and C++.

// A factor below a prime p, with floor(2^32 value / p) for Shoup's multiplication.
typedef struct {
  unsigned value, share;
} Multiplier;

typedef struct {
  unsigned p;
  unsigned inverse;    // Of p, modulo 2^32.
  unsigned half_word;  // 2^31, modulo p.
  Multiplier one, i;
  Multiplier scale, scale_over_i;  // These undo what the transforms and the products multiply by.
  Multiplier over[2];              // The inverses of the primes before this one.
} Prime;

// The transforms have 2^size_log points, in rows of 2^row_log. A work-group takes one row, or
// 2^tile_log columns.
typedef struct {
  int words;
  int size_log, row_log, tile_log;
  Prime primes[3];
} Plan;

// What is kept of a part of a stage's result.
typedef struct {
  int top;  // Twice the number of words in use, plus 1 if it is negative.
  int leading[4];
} Note;

// A register, and the pair of notes about its value.
typedef struct {
  int number, note;
} Place;

typedef struct {
  Place place;
  int absolute[2], negates[2];
} Reading;

// How a stage ends. Its result's register is neither that of `a` nor that of `newest`.
typedef struct {
  int multiplied;  // The residues hold the product. Otherwise, `a` takes its place.
  int adds_c;
  Reading a;
  Place newest;  // The result of the stage before.
  Place result;
} Ending;
