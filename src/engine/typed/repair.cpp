#include "engine/typed/repair.h"

#include "base/parallel.h"
#include "fractal/deep/typed_reference.h"
#include "fractal/orbit/reference.h"

namespace mscope {

namespace {

/// Returns those that are still lost, which it moves to the front.
std::span<Sample> draw_again(const Job& job, std::span<Sample> samples,
                             const std::stop_token& stop) {
  constexpr size_t chunk = 1024;
  const auto draw = [&](size_t index) {
    interpret(job, samples.subspan(index * chunk, std::min(chunk, samples.size() - index * chunk)),
              stop);
  };
  parallel_for(divide_up(samples.size(), chunk), draw);
  const auto found = std::ranges::partition(
      samples, [](const Sample& sample) { return sample.counts == count_pending; });
  // Neighbours take the same moves, so they are best drawn together.
  std::ranges::sort(samples.begin(), found.begin(), {},
                    [](const Sample& sample) { return std::pair(sample.y, sample.x); });
  return {samples.begin(), found.begin()};
}

/// The job with its reference at a sample, for pixels up to `reach` away.
Job referred_to(Job job, const Sample& sample, int reach, const std::stop_token& stop) {
  const FloatExp unit(1, job.exponent);
  const std::complex<double> offset =
      job.centre + (sample.x + job.first.x) * job.across + (sample.y + job.first.y) * job.down;
  const double area = std::abs((std::conj(job.across) * job.down).imag());
  const FloatExp narrow_side = unit * (area / std::max(std::abs(job.across), std::abs(job.down)));
  typed::ReferencePlan plan = job.reference->typed->plan;
  plan.re = plan.re.plus(unit * offset.real(), narrow_side * 1e-12);
  plan.im = plan.im.plus(unit * offset.imag(), narrow_side * 1e-12);
  plan.limit = job.limit;
  plan.reach = narrow_side * (reach + 1) * 0x1p-8;
  job.reference = typed_reference(plan, false, {}, stop);
  job.centre = 0;
  job.first = {static_cast<double>(-sample.x), static_cast<double>(-sample.y)};
  return job;
}

/// Draws a group from a reference in its middle. Returns the two halves of what is left, which are
/// likely to need different references.
std::array<std::span<Sample>, 2> repair_group(const Job& job, std::span<Sample> group,
                                              const std::stop_token& stop) {
  Job nearer = referred_to_middle(job, group, stop);
  const std::span<Sample> left = draw_again(nearer, group.subspan(1), stop);
  // The reference's own pixel has no difference to lose.
  nearer.checks_precision = false;
  interpret(nearer, group.first(1), stop);
  // A reference that mended most of them leaves too few to be worth splitting.
  const size_t half = 2 * left.size() < group.size() ? left.size() : left.size() / 2;
  return {left.first(half), left.subspan(half)};
}

}  // namespace

Job referred_to_middle(const Job& job, std::span<Sample> samples, const std::stop_token& stop) {
  const auto extent = [&](int Sample::* axis) {
    const auto [least, most] = std::ranges::minmax(samples, {}, axis);
    return most.*axis - least.*axis;
  };
  const int width = extent(&Sample::x);
  const int height = extent(&Sample::y);
  std::ranges::sort(samples, {}, [&](const Sample& sample) {
    return width > height ? std::pair(sample.x, sample.y) : std::pair(sample.y, sample.x);
  });
  std::rotate(samples.begin(), samples.begin() + std::ssize(samples) / 2,
              samples.begin() + std::ssize(samples) / 2 + 1);
  return referred_to(job, samples.front(), std::max(width, height), stop);
}

void repair(const Job& job, std::span<Sample> lost, const std::stop_token& stop) {
  if (lost.empty()) return;
  Job precise = job;
  precise.arithmetic.doubles = true;
  if (!job.arithmetic.doubles) lost = draw_again(precise, lost, stop);
  for (std::vector<std::span<Sample>> groups{lost};;) {
    std::erase_if(groups, [](std::span<Sample> group) { return group.empty(); });
    if (groups.empty()) return;
    std::vector<std::span<Sample>> next(2 * groups.size());
    const auto mend = [&](size_t i) {
      std::ranges::copy(repair_group(precise, groups[i], stop), &next[2 * i]);
    };
    parallel_for(groups.size(), mend);
    groups = std::move(next);
  }
}

}  // namespace mscope
