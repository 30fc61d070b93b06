#pragma once

#include <complex>
#include <stop_token>
#include <vector>

#include "base/progress.h"
#include "fractal/orbit/fixed_point.h"
#include "fractal/orbit/orbit_values.h"
#include "numbers/matrix_exp.h"

namespace mscope {

/// How far an orbit is wanted.
struct OrbitGoal {
  int64_t steps = 0;
  /// The orbit may stop sooner, at the period of a minibrot whose squared distance from c is below
  /// 2^cut_exponent. Pixels then rebase to the orbit's beginning. That is mathematically exact at
  /// any distance, and loses no precision while the minibrot is in view.
  int64_t cut_exponent = 8 * zero_exponent;
};

/// One point's iterates, computed at full precision and kept rounded. It can be made longer later.
class Orbit {
 public:
  /// Kernels number the steps with 32 bits.
  static constexpr int64_t max_steps = 2'000'000'000;

  /// An orbit that takes less time is not worth a file.
  static constexpr double least_saved_ms = 400;

  enum class End {
    open,
    escaped,    ///< The last value is well outside the set.
    attracted,  ///< It has settled on a cycle, so further steps would only repeat.
  };

  /// What differs between the points that the orbit must tell apart.
  enum class Varying { c, z };

  struct Period {
    int64_t steps;
    int64_t distance_exponent;  ///< Of the squared distance from c to its minibrot.
  };

  /// The orbit can count as attracted only while |dz_n/dz_1| stays below about 2^-settled_bits.
  Orbit(const OrbitStart& start, Varying varying, int64_t settled_bits);

  /// Throws Cancelled, keeping the steps made, and std::runtime_error past max_steps.
  void extend(OrbitGoal goal, const Progress& progress, const std::stop_token& stop);

  /// Whether the whole orbit, as it now ends, serves the goal.
  bool reaches(OrbitGoal goal) const;
  /// Where a new orbit with this goal would have stopped, or steps() if that is no earlier.
  int64_t steps_for(OrbitGoal goal) const;

  int64_t steps() const { return steps_; }
  End end() const { return end_; }
  const Formula& formula() const { return start_.formula; }

  /// Which phase of the formula's cycle makes the step from z_step.
  int phase_number(int64_t step) const {
    const int length = formula().cycle_length();
    return length == 1 ? 0 : static_cast<int>((start_.phase + step) % length);
  }
  const Phase& phase_at(int64_t step) const { return formula().phases()[phase_number(step)]; }

  /// Formula::values_per_step() values for each step, and then the last z. Parts that are too small
  /// for a double are zero here.
  const OrbitValues& values() const { return values_; }
  /// One of a step's values, as Phase::value_degrees lists them.
  PartsExp exact(int64_t step, size_t value = 0) const;

  /// Each step whose minibrot is nearer than those of all earlier steps.
  const std::vector<Period>& nearest_periods() const { return nearest_periods_; }

  /// Whether the orbit lingers near a cycle that neither attracts nor repels, as it does beside a
  /// cusp or a neck of any size. Pixels there move so little in a step that the rounding of floats
  /// changes their counts, once they no longer keep time with the reference.
  bool crawls_within(int64_t steps) const { return crawls_from_ <= steps; }

  /// Keeps the orbit in the disk cache.
  void save();
  /// Takes the steps of an equal orbit from the disk cache, if it has one. From then on, extend()
  /// saves the orbit every few seconds and when it is cancelled, so that it can be resumed.
  void load();

 private:
  struct TinyValue {
    size_t index;
    PartsExp value;
  };

  std::string cache_key() const;
  /// Passes each member that the steps change to a ByteWriter or a ByteReader.
  template <class Bytes>
  void transfer(Bytes& bytes);
  /// Saves the orbit if the steps since it was last saved took longer than this, and far longer
  /// than saving does.
  void save_after(double least_ms);
  std::string progress_text(double steps_a_second) const;
  void append(PartsExp value);
  void make_step();
  bool has_escaped() const;
  void note_crawling();
  bool has_settled(FloatExp norm);

  OrbitStart start_;
  Varying varying_;
  bool has_folds_;
  std::vector<double>
      escape_norms_;  // For each phase, the |z|^2 at which the orbit ends before it.
  // Null if the orbit was loaded from a file that another kind of iterator made. The steps are
  // computed again if it must grow.
  std::unique_ptr<FixedPointIterator> iterator_;
  bool uses_disk_ = false;
  double unsaved_ms_ = 0, saving_ms_ = 0;
  OrbitValues values_;
  std::vector<TinyValue> tiny_values_;
  std::vector<PartsExp> step_values_;  // The newest z, and room for the rest of its step's values.
  ComplexExp newest_;                  // That z again, with one exponent.
  int64_t steps_ = 0;
  End end_ = End::open;

  ComplexExp derivative_;                  // dz/dc, for z^2 + c.
  MatrixExp jacobian_;                     // dz/dc, for other formulas.
  FloatExp inverse_jacobian_;              // The norm of its inverse, or 0 if it has none.
  int64_t distance_exponent_ = INT64_MAX;  // As in Period, for a period of steps().
  std::vector<Period> nearest_periods_;

  int64_t settled_bits_;
  FloatExp contraction_ = 1;  // |dz_n/dz_1|^2
  FloatExp least_contraction_ = 1;
  double slow_steps_ = 0;  // The steps so far, each weighted by the least |dz_n/dz_1| over its own.
  int64_t crawls_from_ = INT64_MAX;
  int64_t last_expanding_step_ = 0;
  int64_t nearest_pass_ = INT64_MAX;  // The least exponent of |z|^2 since it seemed to settle.
};

}  // namespace mscope
