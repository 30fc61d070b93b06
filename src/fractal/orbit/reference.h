#pragma once

#include <complex>
#include <vector>

#include "base/progress.h"
#include "fractal/orbit/orbit_values.h"
#include "fractal/skip/return_map.h"
#include "fractal/skip/skip_tree.h"
#include "fractal/view.h"

namespace mscope {

struct OrbitGoal;
namespace typed {
class TypedReference;
struct ReferencePlan;
}  // namespace typed

/// A pixel whose difference from the reference has grown past 2^handoff_exponent is far enough from
/// its neighbours to be finished in plain doubles, at a third of the cost.
constexpr int handoff_exponent = -7;

/// What perturbation needs: the orbits of one point in or near the view, and their skip tree.
struct Reference {
  /// One orbit. Its steps are numbered on from those of the orbit before.
  struct Part {
    OrbitValues values;
    size_t first_value, count;
  };

  /// Each step has Formula::values_per_step() values, and so has each orbit's end.
  void read_values(size_t first, std::span<std::complex<double>> values) const;
  size_t value_count() const;

  Decimal re, im;
  /// For each phase, the orbit of 0 that begins with that phase. Pixels rebase to these. For a
  /// Julia set, the orbit of (re, im) is appended.
  std::vector<Part> orbits;
  int values_per_step = 1;
  int64_t steps = 0;  ///< Of all the orbits together.
  SkipTree tree;
  std::vector<ReturnMap> return_maps;
  std::vector<int32_t> roots;  ///< For each phase, the node at which its orbit of 0 begins.
  int32_t first_node = 0;      ///< Where pixels begin.
  /// The most that plain iteration after a hand-off magnifies its own rounding. It is large near
  /// cusps, where orbits crawl.
  double rounding_gain = 0;
  bool crawls = false;             ///< As Orbit::crawls_within() says, of any of the orbits.
  bool zero_is_attracted = false;  ///< The orbit of 0 was seen to settle on a cycle.

  /// For a typed formula, this takes the place of all but `re`, `im` and `steps`.
  std::shared_ptr<const typed::TypedReference> typed;
};

/// As the constructor of TypedReference.
std::shared_ptr<const Reference> typed_reference(const typed::ReferencePlan& plan, bool uses_disk,
                                                 const Progress& progress,
                                                 const std::stop_token& stop);

/// `orbits` are those of the view's centre, in the order of Reference::orbits. Steps beyond `goal`
/// are left out. Throws Cancelled.
Reference make_reference(const View& view, const std::vector<Orbit>& orbits, OrbitGoal goal,
                         const std::stop_token& stop);

}  // namespace mscope
