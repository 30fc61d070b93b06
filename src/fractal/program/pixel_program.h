#pragma once

// All that a pixel of a typed formula does, as routines that both engines run. The engines know
// nothing of the mathematics: they run `start`, then whichever move the pixel asks for, and last
// `finish`.

#include <string>

#include "fractal/escape_data.h"
#include "fractal/program/code.h"

namespace mscope::typed {

/// The slots of a pixel's state that the engines use.
enum Slot {
  next_slot,    ///< The number of a move, or one of the fates below.
  steps_slot,   ///< The moves add to it, and the engine empties it into the count.
  column_slot,  ///< The engine sets these two for `start`; see Job::first.
  row_slot,
  first_free_slot,
};

constexpr int fate_ended = -1;
constexpr int fate_inside = -2;
/// Rounding has spoilt the pixel, so it needs another reference or more precision.
constexpr int fate_lost = -3;

/// What a program is told of its job. A complex number takes two arguments. The formula's
/// constants follow these.
enum Argument {
  centre_argument = 0,
  across_argument = 2,
  down_argument = 4,
  down_over_across_argument = 6,
  middle_argument = 8,  ///< The column and row of the picture's centre.
  spacing_argument = 10,
  exponent_argument,
  checks_argument,  ///< 0 if no pixel is to count as lost.
  first_constant_argument,
};

/// The tables of a reference; see deep/reference_layout.h.
enum Table { start_table, step_table, skip_table, table_count };

/// One real number of each row of a table.
struct Column {
  enum Part { re, im, mantissa_re, mantissa_im, exponent, parts };

  int entry;
  Part part;
};

struct ProgramKind {
  Traces traces;
  bool doubles = false;
  bool perturbed = false;

  int bits() const { return doubles ? 53 : 24; }
  bool operator==(const ProgramKind&) const = default;
};

template <class>
using ChannelSlot = int;

struct PixelProgram {
  /// The first move is a step of the formula itself. After this many in a row comes `watch`.
  static constexpr int steps_per_watch = 16;
  /// The moves up to this one are those that a pixel repeats many times.
  static constexpr int last_repeated_move = 2;
  /// An engine empties `steps_slot` before it passes this, so that a float counts exactly.
  static constexpr int max_steps_in_slot = 1 << 22;

  ProgramKind kind;
  Routine start;
  std::vector<Routine> moves;
  Routine watch;   ///< Looks for a cycle.
  Routine finish;  ///< Fills the slots of `channels`. The engine supplies the count.
  Channels<ChannelSlot> channels;
  int slots = first_free_slot;

  std::vector<double> constants;
  /// What the routines load from each table. Each has a multiple of four, for vector loads.
  std::array<std::vector<Column>, table_count> columns;

  /// The same for programs that differ only in their constants.
  std::string key;

  size_t instructions() const {
    size_t count = start.instructions.size();
    for (const Routine& move : moves) count += move.instructions.size();
    return count;
  }
};

}  // namespace mscope::typed
