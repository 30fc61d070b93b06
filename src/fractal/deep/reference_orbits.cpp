#include "fractal/deep/reference_orbits.h"

#include "base/error.h"
#include "fractal/deep/skip_table.h"
#include "fractal/deep/step_bounds.h"
#include "fractal/graph/exact_run.h"

namespace mscope::typed {

namespace {

using Layout = ReferenceLayout;

constexpr size_t max_orbits = 4;
/// An orbit ends here, and its pixels rebase as they do at any end.
constexpr size_t max_orbit_bytes = size_t{256} << 20;
/// A pixel beside the reference may end a few steps after it.
constexpr int steps_past_the_end = 4;

/// Follows the reference's own orbit, and then one from each critical point that an orbit passes
/// closely. Pixels rebase to the orbits' starts.
class OrbitFollower {
 public:
  OrbitFollower(const ReferencePlan& plan, TypedReference::Tables<ComplexExp>& tables,
                const Progress& progress, const std::stop_token& stop)
      : plan_(plan),
        layout_(plan.formula->layout()),
        tables_(tables),
        progress_(progress),
        stop_(stop),
        run_(layout_.derived, plan.bits, layout_.nodes[start_table], layout_.nodes[step_table]) {}

  bool follow_all() {
    run_.start(plan_.re, plan_.im);
    starts_ = {run_.variables()};
    StepBounds(layout_, start_table).fill(add_row(start_table));
    do {
      tables_[step_table].clear();
      first_rows_.clear();
      targets_.clear();
      closest_pass_.reset();
      reached_limit_ = false;
      for (size_t orbit = 0; orbit < starts_.size(); ++orbit) follow(orbit);
    } while (closest_pass_ && starts_.size() < max_orbits && add_critical_point());

    const size_t width = layout_.width(step_table);
    const std::span<ComplexExp> steps = tables_[step_table];
    for (size_t row = 0; row < targets_.size(); ++row) {
      const size_t target = first_rows_[targets_[row].orbit] + targets_[row].step;
      steps[row * width + Layout::target] = ComplexExp(static_cast<double>(target), 0.0);
    }
    first_rows_.push_back(targets_.size());
    for (size_t orbit = 0; orbit < starts_.size(); ++orbit) {
      const size_t rows = first_rows_[orbit + 1] - first_rows_[orbit];
      add_skips(layout_, steps.subspan(first_rows_[orbit] * width, rows * width),
                tables_[skip_table]);
    }
    tables_[skip_table].resize(tables_[skip_table].size() +
                               static_cast<size_t>(Layout::skips_at_once) *
                                   layout_.width(skip_table));
    return reached_limit_;
  }

 private:
  struct Target {
    size_t orbit, step;
  };
  struct Pass {
    FloatExp slope;
    ExactValues variables;
  };

  std::span<ComplexExp> add_row(Table table) {
    std::vector<ComplexExp>& rows = tables_.at(table);
    rows.resize(rows.size() + Layout::shift(layout_.active.size()));
    for (size_t i = 0; i < layout_.nodes.at(table).size(); ++i) rows.push_back(run_.watched(i));
    return std::span(rows).last(layout_.width(table));
  }

  FloatExp distance_to(const ExactValues& other) const {
    FloatExp distance;
    for (size_t k = 0; k < layout_.active.size(); ++k) {
      if (layout_.active[k]) distance = distance + run_.minus(other, k).abs();
    }
    return distance;
  }

  std::pair<size_t, FloatExp> nearest_start() const {
    std::pair<size_t, FloatExp> nearest{0, distance_to(starts_[0])};
    for (size_t orbit = 1; orbit < starts_.size(); ++orbit) {
      if (const FloatExp distance = distance_to(starts_[orbit]); distance < nearest.second)
        nearest = {orbit, distance};
    }
    return nearest;
  }

  /// How far from the reference a view's pixels are, across its narrow side.
  FloatExp spread(const std::vector<MatrixExp>& tangents) const {
    FloatExp most;
    for (size_t k = 0; k < tangents.size(); ++k) {
      const MatrixExp inverse = tangents[k].inverse();
      const FloatExp narrow = inverse.exponent == zero_exponent ? 0 : 1 / inverse.norm();
      if (layout_.active[k]) most = std::max({most, narrow, tangents[k].norm() * 0x1p-20});
    }
    return most * plan_.reach;
  }

  void follow(size_t orbit) {
    const size_t count = layout_.active.size();
    run_.set_variables(starts_[orbit]);
    first_rows_.push_back(targets_.size());
    std::vector<MatrixExp> tangents(count);
    for (size_t k = 0; k < count; ++k) {
      if (orbit == 0 || layout_.derived.variables[k].is_fixed())
        tangents[k] =
            matrix_of(layout_.derived.by_pixel[k], layout_, start_table, tables_[start_table]);
    }
    const size_t most_steps = max_orbit_bytes / sizeof(ComplexExp) /
                              (layout_.width(step_table) + 2 * layout_.width(skip_table));
    StepBounds bounds(layout_, step_table);
    ExactValues saved = starts_[orbit];  // For Brent's search for a cycle.
    ExactValues here = saved;
    size_t saved_at = 0;
    int steps_ended = 0;
    for (size_t step = 0;; ++step) {
      throw_if_stopped(stop_);
      if (progress_ && step % 1024 == 1023)
        progress_("reference orbit", static_cast<double>(step) / plan_.limit);
      const auto [nearest, distance] = nearest_start();
      const FloatExp near_enough = std::max(spread(tangents), FloatExp(1, 8 - plan_.bits));
      const bool has_returned = step > 0 && distance < near_enough;
      const bool has_cycled = step > 0 && !has_returned && distance_to(saved) < near_enough;
      targets_.push_back(has_cycled ? Target{orbit, saved_at} : Target{nearest, 0});
      std::vector<ComplexExp> shifts(count);
      for (size_t k = 0; k < count; ++k)
        shifts[k] = run_.minus(has_cycled ? saved : starts_[nearest], k);
      here = run_.variables();
      if ((step & (step - 1)) == 0) std::tie(saved, saved_at) = std::pair(here, step);

      if (!run_.step() || steps_ended > 0) ++steps_ended;
      const std::span<ComplexExp> row = add_row(step_table);
      std::ranges::copy(shifts, row.begin() + Layout::shift(0));
      bounds.fill(row);
      if (steps_ended == 0) note_pass(row, distance, here);
      const ComplexExp z = run_.variable(0);
      const bool at_limit = static_cast<int64_t>(step) >= plan_.limit;
      if (step > 0 && (has_returned || has_cycled || at_limit || step >= most_steps ||
                       steps_ended > steps_past_the_end || !is_finite(z) || z.exponent > 1 << 22)) {
        reached_limit_ |= at_limit;
        row[Layout::is_last] = ComplexExp(1.0, 0.0);
        row[Layout::quick_from] = row[Layout::split_from] = ComplexExp(1.0, 0.0, 100);
        row[Layout::skip_limit] = {};
        return;
      }
      carry_forward(tangents, layout_, row);
      // Pixels that rebase to a critical point are at least about the square of the reach apart.
      for (size_t k = 0; orbit > 0 && step == 0 && k < count; ++k) {
        if (layout_.active[k])
          tangents[k] = tangents[k] + MatrixExp::identity() * (plan_.reach * plan_.reach);
      }
    }
  }

  /// The variable in which critical points can be sought, if the formula has one.
  std::optional<size_t> only_active() const {
    if (std::ranges::count(layout_.active, true) != 1) return {};
    return std::find(layout_.active.begin(), layout_.active.end(), true) - layout_.active.begin();
  }

  /// Remembers where the step's slope is least, unless a known start is near enough to explain it.
  void note_pass(std::span<const ComplexExp> row, FloatExp distance, const ExactValues& here) {
    const std::optional<size_t> k = only_active();
    if (!k) return;
    const FloatExp slope =
        matrix_of(layout_.derived.jacobian[*k][*k], layout_, step_table, row).norm();
    if (slope < (closest_pass_ ? closest_pass_->slope : 0x1p-6) && slope * 16 < distance)
      closest_pass_ = Pass{slope, here};
  }

  /// Finds the critical point beside the closest pass, by Newton's method. For a formula that
  /// folds, 0 is tried. Any point would be sound to rebase to, so a poor one does no harm.
  bool add_critical_point() {
    const size_t k = *only_active();
    Recurrence search = layout_.derived;
    const Term z{&search.graph, search.variables[k].value};
    const Term slope{&search.graph, layout_.derived.jacobian[k][k].along_re};
    for (auto& variable : search.variables) variable.next = variable.value;
    search.variables[k].next =
        (layout_.derived.has_conformal_step ? z - slope / derivative(slope, z)
                                            : search.graph.exact(0))
            .id;
    ExactRun newton(search, plan_.bits);
    newton.set_variables(closest_pass_->variables);
    for (int round = 0; round < 48; ++round) {
      throw_if_stopped(stop_);
      const ExactValues before = newton.variables();
      newton.step();
      if (!is_finite(newton.variable(k))) return false;
      if (newton.minus(before, k).exponent < 16 - plan_.bits) break;
    }
    run_.set_variables(newton.variables());
    if (distance_to(closest_pass_->variables) > 0.25 || nearest_start().second < 0x1p-20)
      return false;
    starts_.push_back(run_.variables());
    return true;
  }

  const ReferencePlan& plan_;
  const Layout& layout_;
  TypedReference::Tables<ComplexExp>& tables_;
  const Progress& progress_;
  const std::stop_token& stop_;
  ExactRun run_;
  std::vector<ExactValues> starts_;
  std::vector<size_t> first_rows_;
  std::vector<Target> targets_;  // For each row.
  std::optional<Pass> closest_pass_;
  bool reached_limit_ = false;
};

}  // namespace

void carry_forward(std::vector<MatrixExp>& tangents, const Layout& layout,
                   std::span<const ComplexExp> row) {
  const std::vector<MatrixExp> before = tangents;
  for (size_t k = 0; k < before.size(); ++k) {
    tangents[k] = {};
    for (size_t by = 0; by < before.size(); ++by)
      tangents[k] = tangents[k] +
                    matrix_of(layout.derived.jacobian[k][by], layout, step_table, row) * before[by];
  }
}

bool compute_orbits(const ReferencePlan& plan, TypedReference::Tables<ComplexExp>& tables,
                    const Progress& progress, const std::stop_token& stop) {
  return OrbitFollower(plan, tables, progress, stop).follow_all();
}

}  // namespace mscope::typed
