#include "engine/typed/sample_check.h"

#include <fmt/format.h>

#include "fractal/analysis/exact_count.h"

namespace mscope {

namespace {

/// Evenly spaced pixels of a job's whole picture.
struct Grid {
  Grid(Job whole, int columns, int64_t limit) {
    const Size picture = whole.picture;
    step = divide_up(std::max(picture.width, picture.height), columns);
    size = {divide_up(picture.width, step), divide_up(picture.height, step)};
    whole.across /= whole.spacing;
    whole.down /= whole.spacing;
    whole.spacing = 1;
    whole.first = {0.5 - picture.width / 2.0, 0.5 - picture.height / 2.0};
    whole.limit = limit;
    job = whole.starting_at(std::floor(step / 2.0), std::floor(step / 2.0)).every(step);
  }

  EscapeData native_picture(bool doubles, Point nudge, const std::stop_token& stop) const {
    Job moved = job.starting_at(nudge.x / step, nudge.y / step);
    moved.arithmetic.doubles = doubles;
    return compute_all(*make_engine(native_device()), moved, size, stop);
  }

  /// The samples in which `found` differs from the native engine, apart from those whose counts
  /// change within a sixteenth of a pixel.
  std::vector<size_t> faults_in(const EscapeData& found, const EscapeData& right, bool doubles,
                                const std::stop_token& stop) const {
    std::vector<size_t> faults;
    for (size_t i = 0; i < size.area(); ++i) {
      if (found.counts[i] == count_pending || !counts_agree(found.counts[i], right.counts[i]))
        faults.push_back(i);
    }
    for (const Point nudge : {Point{0.0625, 0}, {0, 0.0625}, {-0.0625, 0}, {0, -0.0625}}) {
      if (faults.empty()) break;
      const EscapeData near = native_picture(doubles, nudge, stop);
      std::erase_if(faults,
                    [&](size_t i) { return !counts_agree(near.counts[i], right.counts[i]); });
    }
    return faults;
  }

  Job job;
  Size size;
  int step;
};

/// A deep pixel skips most of its steps.
int64_t affordable_limit(const Job& job) {
  return job.arithmetic.needs_reference() ? 1 << 16 : 1 << 12;
}

}  // namespace

bool floats_suffice(const Job& job, const std::stop_token& stop) {
  Grid grid(job, 24, std::min(job.limit, affordable_limit(job)));
  grid.job.traces = {};
  const EscapeData in_floats = grid.native_picture(false, {}, stop);
  return grid.faults_in(in_floats, grid.native_picture(true, {}, stop), true, stop).empty();
}

KernelTrial try_typed_kernel(const Job& job,
                             const std::function<EscapeData(const Job&, Size)>& draw) {
  const Grid grid(job, 16, affordable_limit(job) / 16);
  const EscapeData found = draw(grid.job, grid.size);
  const EscapeData right = grid.native_picture(job.arithmetic.doubles, {}, {});
  const std::vector<size_t> faults = grid.faults_in(found, right, job.arithmetic.doubles, {});
  KernelTrial trial{static_cast<int>(grid.size.area())};
  // The two round their functions differently, which a few pixels may feel.
  if (std::ssize(faults) > 2 + trial.checked / 16) {
    trial.fault = fmt::format("{} got {} of {} test pixels wrong, such as the count {} for {}",
                              kernel_title(job), faults.size(), trial.checked,
                              found.counts[faults.front()], right.counts[faults.front()]);
  }
  return trial;
}

}  // namespace mscope
