#pragma once

#include "fractal/deep/reference_layout.h"
#include "fractal/program/program_writer.h"

namespace mscope::typed {

/// One row of a reference's table, as code reads it.
struct Row {
  Code& code;
  Table table;
  Real index;

  Number narrow(int entry) const { return {part(entry, Column::re), part(entry, Column::im)}; }
  Number wide(int entry) const;
  Real real(int entry) const { return part(entry, Column::re); }
  /// An entry that is a size.
  Number size(int entry) const { return wide(entry).with(part(entry, Column::mantissa_re), 0); }

 private:
  Real part(int entry, Column::Part which) const;
};

/// Perturbs a graph: from the differences between a pixel's variables and the reference's, it
/// writes the difference of every node, with no subtraction of nearly equal values. The result is
/// wide or narrow as those differences are.
///
/// The first-order terms of a formula's own sums can still cancel, and near a critical point they
/// do. So each difference also has its remainder, the part beyond the first order. With the
/// reference's exact derivative, that gives the difference to full precision without knowing where
/// the critical points are.
class Differences {
 public:
  struct Perturbed {
    Number reference;
    Number difference;
    Number whole;  ///< The pixel's own value.
    Number remainder;
    Real is_rough;  ///< 1 if the remainder is void, because the pixel is far off or past a jump.
    Number
        jump;  ///< The size of such jumps in this value. Their rounding swamps what is far smaller.
  };

  /// `of_leaves` has a difference for each variable, or in the start table for the pixel.
  Differences(ProgramWriter& writer, const ReferenceLayout& layout, const Row& row,
              const Numbers& of_leaves);

  const Perturbed& operator[](int id) const { return nodes_[id]; }
  Values wholes() const {
    return [this](int id) { return nodes_[id].whole; };
  }
  Values references() const {
    return [this](int id) { return nodes_[id].reference; };
  }

 private:
  void perturb(int id);
  void perturb_sum(int id);
  void perturb_choice(int id);
  void perturb_exponential(int id);
  void perturb_across_cut(int id);

  const ReferenceLayout& layout_;
  const Graph& graph_;
  const bool wide_;
  const int series_terms_;
  std::vector<Perturbed> nodes_;
  std::vector<Number> wholes_;
};

}  // namespace mscope::typed
