#include "engine/kernel_trial.h"

#include <fmt/format.h>

#include "engine/typed/sample_check.h"
#include "fractal/analysis/exact_count.h"
#include "fractal/orbit/reference_cache.h"

namespace mscope {

namespace {

constexpr Size trial_size{16, 8};
constexpr int64_t trial_limit = 300;

/// The native engine's picture in doubles. `traces` must include the distance.
EscapeData native_picture(Engine& native, const View& view, const Traces& traces) {
  Job job = make_job(view, trial_size, trial_limit, {true, Method::direct}, nullptr);
  job.traces = traces;
  return compute_all(native, job, trial_size);
}

std::complex<float> distance_at(const EscapeData& data, size_t i) {
  return {data.distances_x[i], data.distances_y[i]};
}

Point middle_of(size_t i) {
  const auto [row, column] = std::div(static_cast<int>(i), trial_size.width);
  return {column + 0.5, row + 0.5};
}

/// Zooms toward the set's edge, which no table of places could give for every formula. It favours
/// counts near 70, which outlast a launch's first steps and its first block.
View dive(Engine& native, View view, double radius) {
  while (view.radius.approximate() > radius) {
    const EscapeData data = native_picture(native, view, {.distance = true});
    size_t best = 0;
    double least_cost = INFINITY;
    for (size_t i = 0; i < trial_size.area(); ++i) {
      const double cost = std::abs(std::log2(std::abs(distance_at(data, i)) / 0.2)) +
                          static_cast<double>(std::abs(data.counts[i] - 70)) / 16;
      if (cost < least_cost) std::tie(best, least_cost) = std::pair(i, cost);
    }
    view = moved(view, offset_of(view, trial_size, middle_of(best)));
    view.radius = Decimal::from(view.radius.approximate() / 4.0);
  }
  return view;
}

/// The name of a channel of the trace in which pixel `i` is wrong, or null.
const char* wrong_trace(const EscapeData& found, const EscapeData& right, size_t i) {
  if (!found.traces.any()) return nullptr;
  if (right.counts[i] == count_inside) {
    return found.traces.period && found.periods[i] != right.periods[i] ? "period" : nullptr;
  }
  const std::complex<float> distance = distance_at(right, i);
  if (!(std::abs(distance_at(found, i) - distance) <= 0.1F * std::abs(distance))) return "distance";
  if (!(std::abs(std::remainder(found.angles[i] - right.angles[i], 1)) < 0.1)) return "angle";
  const bool has_pattern = found.traces.pattern != Pattern::none;
  return has_pattern && !(std::abs(found.patterns[i] - right.patterns[i]) < 0.1) ? "pattern"
                                                                                 : nullptr;
}

}  // namespace

KernelTrial try_kernel(const Job& job, const std::function<EscapeData(const Job&, Size)>& draw) {
  if (job.typed) return try_typed_kernel(job, draw);
  const Arithmetic arithmetic = job.arithmetic;
  const bool observes = job.traces.observe_steps();
  const Traces traces{true, true, observes, observes ? Pattern::stripes : Pattern::none};
  const std::unique_ptr<Engine> native = make_engine(native_device());
  const View whole{
      .re = Decimal::parse("-0.3"), .im = Decimal::parse("0.07"), .formula = job.formula};
  const bool shallow = arithmetic == Arithmetic{false, Method::direct};
  const View deep = dive(*native, whole, shallow ? 0x1p-7 : 0x1p-32);

  // Each view comes with the place of its reference.
  std::vector<std::pair<View, View>> views{{whole, whole}, {deep, deep}};
  // A reference that lies this far off is of use only if pairs keep their second float.
  if (arithmetic.paired && arithmetic.needs_reference())
    views.emplace_back(deep, panned(deep, trial_size, 0x1p27, 0));

  KernelTrial trial;
  for (const auto& [view, origin] : views) {
    Job small = make_job(view, trial_size, trial_limit, arithmetic,
                         arithmetic.needs_reference()
                             ? ReferenceCache().get({origin, trial_size, trial_limit})
                             : nullptr);
    if (job.traces.any()) small.traces = traces;
    const EscapeData found = draw(small, trial_size);
    const EscapeData right = native_picture(*native, view, traces);
    int checked = 0;
    bool is_surely_wrong = false;
    std::vector<std::string> faults;
    for (size_t i = 0; i < trial_size.area(); ++i) {
      const int64_t count = found.counts[i];
      // Nearer to the edge, a count can depend on rounding.
      const bool stable = right.counts[i] == count_inside || std::abs(distance_at(right, i)) > 0.05;
      if (!stable && count != count_pending) continue;
      ++checked;
      const int64_t exact = exact_count(view, trial_size, middle_of(i), trial_limit);
      if (count == count_pending || !counts_agree(count, exact)) {
        faults.push_back(fmt::format("the count {} for {}", count, exact));
        // Without folds, a count that MPFR finds stable leaves no room for chance.
        const auto [row, column] = std::div(static_cast<int>(i), trial_size.width);
        is_surely_wrong |= job.formula.is_quadratic() &&
                           (count == count_pending ||
                            stable_count(view, trial_size, column, row, trial_limit).has_value());
      } else if (const char* channel =
                     count == right.counts[i] ? wrong_trace(found, right, i) : nullptr) {
        faults.push_back(fmt::format("a wrong {}", channel));
      }
    }
    trial.checked += checked;
    // A fold can put a pixel beside a jump in a trace, so a few may differ in a sound kernel.
    if (is_surely_wrong || std::ssize(faults) > 2 + checked / 16) {
      trial.fault = fmt::format("{} got {} of {} test pixels wrong, such as {}", kernel_title(job),
                                faults.size(), checked, faults.front());
    }
  }
  return trial;
}

std::string kernel_title(const Job& job) {
  const Arithmetic arithmetic = job.arithmetic;
  return fmt::format("the kernel for {} in {} ({}{})", job.formula.title(),
                     arithmetic.doubles  ? "f64"
                     : arithmetic.paired ? "pairs of f32"
                                         : "f32",
                     name_of(arithmetic.method), job.traces.any() ? ", with traces" : "");
}

}  // namespace mscope
