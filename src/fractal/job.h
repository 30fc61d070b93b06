#pragma once

#include <complex>
#include <memory>

#include "fractal/skip/return_map.h"
#include "fractal/traces.h"
#include "fractal/view.h"

namespace mscope {

struct Reference;
namespace typed {
class BoundFormula;
}

enum class Method {
  direct,     ///< The formula itself, on each pixel.
  perturbed,  ///< Each pixel's difference from a reference orbit.
  extended,   ///< Perturbation, with a separate exponent for differences while they skip.
  textbook,   ///< The plain loop that benchmarks compare with.
};

/// How numbers are held while iterating.
struct Arithmetic {
  bool doubles = true;
  Method method = Method::direct;
  /// Each number is the sum of two floats. It costs about ten times as much as floats, for the few
  /// views that floats get wrong. The native engine takes doubles in its place.
  bool paired = false;

  /// The relative rounding error of an operation is about 2^-bits().
  int bits() const { return doubles ? 53 : paired ? 46 : 24; }
  bool needs_reference() const { return method == Method::perturbed || method == Method::extended; }
  bool operator==(const Arithmetic&) const = default;
};

/// Doubles iterate directly down to pixels of 2 to this power, which are 256 units in the last
/// place.
constexpr int finest_direct_exponent = -43;

/// The cheapest method that is right for the view in floats, or in doubles. For a Julia set, a
/// lower iteration limit may allow a cheaper one. If the result needs a reference, ask again with
/// that: it may show that floats must be paired.
Arithmetic arithmetic_for(const View& view, Size size, bool doubles,
                          const Reference* reference = nullptr);

const char* name_of(Method method);

/// A pixel rebases when its whole value is smaller than this many times its difference.
inline int rebase_ratio(const Formula& formula) { return formula.highest_degree() - 1; }

/// The ratio within a run of plain steps. A late rebase costs at most two bits, and makes rebases
/// so rare that neighbouring pixels stay together.
inline double late_rebase_ratio(const Formula& formula) {
  return formula.highest_degree() == 2 ? 0.25 : std::max(rebase_ratio(formula) - 1, 0);
}

/// A View reduced to the machine numbers that the engines iterate.
struct Job {
  Arithmetic arithmetic;
  int64_t limit = 0;
  bool shortcuts = true;  ///< False iterates every pixel in full.
  /// For pixels that are only coloured: an engine may interpolate those that are far from the set.
  bool may_interpolate = false;
  bool julia = false;
  Formula formula;
  Traces traces;  ///< Which of the optional channels to fill.

  /// Pixel (x, y) stands for (centre + (x + first.x) across + (y + first.y) down) 2^exponent: a
  /// point for the direct method, and a difference from the reference's point for the others.
  std::complex<double> centre, across, down;
  Point first;
  int32_t exponent = 0;
  /// The difference is that value times this. For a formula that can be skewed, it is the direction
  /// of the stretch, so that floats keep the narrow side of the view apart from the wide one.
  std::complex<double> dc_axis = 1;

  std::complex<double> c;  ///< The Julia constant, or the reference's c.
  /// An orbit that comes back to within this of where it was is taken to be inside.
  double cycle_tolerance = 0;

  std::shared_ptr<const Reference> reference;
  int32_t dc_exponent = 0;  ///< An upper bound on the binary exponent of every pixel's dc.
  bool hands_off = false;   ///< Whether plain iteration may finish pixels; see handoff_exponent.
  std::optional<ReturnMap> return_map;

  std::shared_ptr<const typed::BoundFormula> typed;  ///< Null unless the formula is typed.
  Size picture;
  double spacing = 1;            ///< How many of the picture's pixels lie between two of the job's.
  bool checks_precision = true;  ///< Whether a deep pixel of a typed formula may count as lost.

  /// Null if there is none, or if the traces must see the steps within each period.
  const ReturnMap* usable_return_map() const {
    return return_map && !traces.observe_steps() ? &*return_map : nullptr;
  }

  /// The derivatives of a pixel's c by its column and row. They may underflow.
  std::array<std::complex<double>, 2> c_tangents() const;

  /// The job whose pixel (0, 0) is this job's point (x, y). The coordinates may be fractional.
  Job starting_at(double x, double y) const;
  /// The job whose pixel (x, y) is this one's (step x, step y).
  Job every(int step) const;
};

/// `reference` may be null unless arithmetic.needs_reference().
Job make_job(const View& view, Size size, int64_t limit, Arithmetic arithmetic,
             std::shared_ptr<const Reference> reference);

}  // namespace mscope
