#pragma once

#include <string>

#include "fractal/job.h"

namespace mscope {

namespace typed {
struct PixelProgram;
}

/// What an OpenCL program is written for.
struct Variant {
  Formula formula;
  bool doubles = false;
  bool paired = false;    ///< As in Arithmetic.
  bool traced = false;    ///< Pixels carry a trace, with their derivatives.
  bool observes = false;  ///< The trace also looks at each step, for a pattern or a period.
  /// For a typed formula, this and `doubles` alone say what the program is.
  std::shared_ptr<const typed::PixelProgram> typed;
  /// A film's kernels are a program of their own, so that a first picture does not wait for them.
  bool film = false;

  /// Whether this is z^2 + c and nothing more. Such a program also paints and measures.
  bool is_plain() const { return formula == Formula() && !paired && !traced && !typed; }
  bool operator==(const Variant& other) const;
};

Variant variant_for(const Job& job);

/// What the kernels may count on in a device.
struct Abilities {
  bool float_fma = true;
  bool images = true;
  bool atomics = true;
  bool mesa = false;  ///< Its compiler needs hints of its own.
  int lanes = 1;      ///< How many pixels a work-item of the direct kernel takes.
  /// The work-group of the iteration kernels. It is nearly square for a GPU: pixels that are close
  /// together have similar counts, so fewer lanes idle.
  Size group{8, 16};
};

/// How many steps the direct loop makes between tests: a whole number of the formula's cycles.
/// Budgets are multiples of it.
int block_steps(const Formula& formula);

/// The most bytes that a kernel keeps for one sample between launches.
size_t state_bytes(const Variant& variant);

/// The whole of a program's OpenCL C. The formula's part is written from the parsed operations, so
/// none of a user's text reaches the compiler.
std::string program_source(const Variant& variant, const Abilities& abilities);

}  // namespace mscope
