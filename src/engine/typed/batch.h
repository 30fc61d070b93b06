#pragma once

// The native engine interprets a typed formula's routines on a batch of pixels at a time. Each
// value is a row of the batch, so choosing an instruction costs little beside running it.

#include <span>

#include "fractal/program/pixel_program.h"

namespace mscope::cpu {

/// The rows that a step of a formula needs then fit the first cache.
constexpr int batch_row_bytes = 512;

/// An instruction whose operands are rows.
struct RowStep {
  typed::Opcode opcode;  ///< Opcode::state copies a row.
  int to, a, b, c;       ///< For a load, `b` is the table and `c` the column.
};

struct RowRoutine {
  std::vector<RowStep> steps;
  std::vector<int> reads, writes;  ///< Slots, which are the first rows.
};

/// A program's routines, with rows for all their values.
class RowProgram {
 public:
  RowProgram(const typed::PixelProgram& program, std::span<const double> arguments);

  RowRoutine start, watch, finish;
  std::vector<RowRoutine> moves;
  std::map<double, int> constant_rows;
  int nan_row;
  int rows;

 private:
  RowRoutine assign_rows(const typed::Routine& routine, std::span<const double> arguments);
  int row_of_constant(double value);

  std::vector<int> free_rows_;
};

template <class T>
struct Batch {
  static constexpr int width = batch_row_bytes / sizeof(T);

  struct Table {
    const T* values = nullptr;
    int columns = 0;
    int rows = 0;
  };

  T* row(int index) const { return rows + static_cast<ptrdiff_t>(index) * width; }

  T* rows;
  std::array<Table, typed::table_count> tables;
};

/// Runs the steps on at least the first `lanes` of the batch.
void run_steps(std::span<const RowStep> steps, const Batch<float>& batch, int lanes);
void run_steps(std::span<const RowStep> steps, const Batch<double>& batch, int lanes);

/// Lists the lanes in which `next` is not `move`, or `steps` has reached `allowed`. Returns how
/// many.
int find_leavers(const float* next, const float* steps, const float* allowed, int move, int lanes,
                 int* found);
int find_leavers(const double* next, const double* steps, const double* allowed, int move,
                 int lanes, int* found);

}  // namespace mscope::cpu
