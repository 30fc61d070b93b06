#include "bench/picture_check.h"

#include <fmt/format.h>

#include "fractal/analysis/exact_count.h"
#include "render/limit_search.h"
#include "render/renderer.h"

namespace mscope {

Job Workload::apply(const Job& prepared, int step) const {
  Job job = prepared.every(step);
  job.shortcuts = shortcuts;
  if (textbook) job.arithmetic.method = Method::textbook;
  return job;
}

int count_exact_matches(const BenchScene& scene, const Workload& workload, Engine& engine,
                        ReferenceCache& references, const std::stop_token& stop) {
  constexpr int step = exact_counts_step;
  Renderer renderer(engine, {}, workload.precision, references);
  renderer.prepare({scene.view, exact_counts_size, workload.request.limit}, {}, stop,
                   workload.traces);
  engine.resize(
      {divide_up(exact_counts_size.width, step), divide_up(exact_counts_size.height, step)});
  const Rect whole = Rect::whole(engine.size());
  renderer.compute({whole}, Layer::picture, stop,
                   [&](const Job& job) { return workload.apply(job, step); });
  EscapeData seen;
  engine.read(whole, 1, seen);
  return static_cast<int>(std::ranges::count_if(scene.exact_counts, [&](const ExactCount& exact) {
    const int64_t count = seen.counts[exact.y / step * whole.width + exact.x / step];
    return count != count_pending && counts_agree(count, exact.count);
  }));
}

NativeGrid::NativeGrid(const ReferenceRequest& request, ReferenceCache& references,
                       const std::stop_token& stop)
    : step_(survey_step(request.size)) {
  const std::unique_ptr<Engine> engine = make_engine(native_device());
  Renderer renderer(*engine, {}, Precision::f64, references);
  renderer.prepare(request, {}, stop);
  engine->resize({divide_up(request.size.width, step_), divide_up(request.size.height, step_)});
  const Rect whole = Rect::whole(engine->size());
  const auto sample = [&](double x, double y, EscapeData& data) {
    renderer.compute({whole}, Layer::picture, stop,
                     [&](const Job& job) { return job.starting_at(x, y).every(step_); });
    engine->read(whole, 1, data);
  };

  sample(0, 0, grid_);
  for (size_t i = 0; i < grid_.counts.size(); ++i) stable_.push_back(i);
  constexpr double nudge = 1.0 / 16;
  EscapeData near;
  for (const Point offset : {Point{nudge, 0}, {-nudge, 0}, {0, nudge}, {0, -nudge}}) {
    sample(offset.x, offset.y, near);
    std::erase_if(stable_,
                  [&](size_t i) { return !counts_agree(grid_.counts[i], near.counts[i]); });
  }
}

std::optional<std::string> NativeGrid::fault_in(Engine& engine) const {
  EscapeData seen;
  engine.read(Rect::whole(engine.size()), step_, seen);
  const auto wrong = static_cast<size_t>(std::ranges::count_if(stable_, [&](size_t i) {
    return seen.counts[i] == count_pending || !counts_agree(seen.counts[i], grid_.counts[i]);
  }));
  if (wrong <= stable_.size() / 100) return {};
  return fmt::format("{} of {} checked pixels have a wrong count", wrong, stable_.size());
}

}  // namespace mscope
