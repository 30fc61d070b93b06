#pragma once

#include "fractal/graph/derivatives.h"
#include "fractal/graph/exact_run.h"
#include "fractal/program/cycle_watch.h"
#include "fractal/program/smoothing.h"

namespace mscope::typed {

/// A node's value for the pixel.
using Values = std::function<Number(int id)>;

/// One Number for each variable.
using Numbers = std::vector<Number>;

/// What a slope makes of a change.
Number moved_by(const Slope& slope, const Values& value, const Number& change);
/// The sum of that over all the variables.
Number moved_by(std::span<const Slope> slopes, const Values& value, const Numbers& changes);

/// Writes the parts of a PixelProgram that are the same at every depth.
class ProgramWriter {
 public:
  /// `derived` has the recurrence's derivatives. It may be null if neither the distance nor
  /// perturbation is wanted.
  ProgramWriter(const Recurrence& recurrence, const Derived* derived, const ProgramKind& kind);

  /// A program that iterates the formula itself.
  PixelProgram direct_program();

  /// The value of a node that never varies.
  Number constant(Code& code, int id);
  /// The pixel's point, or its offset from the reference, in units of 2^Job::exponent.
  static Number point(Code& code);
  /// The derivatives of the variables' starts by the pixel's column, and unless the formula is
  /// conformal by its row.
  std::vector<Numbers> first_tangents(Code& code, const Values& value) const;
  std::vector<Numbers> next_tangents(const Values& value, std::vector<Numbers> tangents) const;

  void note_start(Code& code, const Number& z);
  /// Counts steps, after which the orbit is at z.
  void note_steps(Code& code, const Real& steps, const Number& z);
  /// Does that for one step, which began with these tangents. Returns whether the pixel goes on.
  Real conclude_step(Code& code, const Values& value, const std::vector<Numbers>& tangents);

  /// Writes a step of the formula itself, and returns its values.
  Evaluation write_direct_step(Code& code);
  /// The direct step must come first among the moves.
  PixelProgram complete(Routine start, std::vector<Routine> moves);

  const Recurrence& recurrence;
  const Derived* const derived;
  const ProgramKind kind;
  Slots slots{first_free_slot};
  std::vector<NumberSlot> values;                 ///< For each variable.
  std::vector<std::vector<NumberSlot>> tangents;  ///< For each direction, and each variable.
  Smoothing smoothing;
  CycleWatch cycles;

 private:
  Evaluation evaluation(Code& code);
  /// Ends the pixel if these values of the variables repeat.
  void look_for_cycle(Code& code, const Numbers& latest) const;
  Routine finish(Channels<ChannelSlot>& channels);

  Constants constants_{first_constant_argument};
  std::vector<std::unique_ptr<Observer>> observers_;
};

Numbers read_all(Code& code, std::span<const NumberSlot> slots, bool wide);
void set_all(Code& code, std::span<const NumberSlot> slots, const Numbers& numbers);

}  // namespace mscope::typed
