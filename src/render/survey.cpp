#include "render/survey.h"

#include <algorithm>
#include <bit>

#include "fractal/reference.h"

namespace mscope {

int survey_step(Size size) {
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::max(size.width, size.height) / 96 + 1)));
}

void trim_survey(EscapeData& survey, int64_t limit) {
  for (int64_t& count : survey.counts) count = count > limit ? count_at_limit : count;
  for (float& fraction : survey.fractions) fraction -= std::floor(fraction);
}

int64_t most_automatic_limit(const Job& job) {
  if (!job.reference) return int64_t{1} << 20;
  // A pass along the reference is a few skips however long it is, so passes are what is bounded.
  // While the orbit still grows with the limit, its own cost is.
  const auto steps = static_cast<uint64_t>(job.reference->orbit.size());
  if (static_cast<int64_t>(steps) > job.limit) return int64_t{1} << 26;
  return std::max(static_cast<int64_t>(std::bit_ceil(steps)) << 12, int64_t{1} << 20);
}

int64_t automatic_limit(const EscapeData& survey, int64_t limit, int64_t most) {
  const size_t total = survey.counts.size();
  const size_t hardly_any = total / 500;
  for (int64_t candidate = least_automatic_limit; candidate <= limit; candidate *= 2) {
    size_t early = 0;
    size_t late = 0;
    size_t unknown = 0;
    for (const int64_t count : survey.counts) {
      if (count == count_inside) continue;
      ++(count < 0 || count > candidate ? unknown : count > candidate / 4 ? late : early);
    }
    // Counts vary continuously, so if many escape early and few late, the rest are inside.
    const bool settled = late <= hardly_any && (unknown <= hardly_any || early > total / 50);
    if (settled || candidate >= most) return candidate;
  }
  return std::min(4 * limit, most);
}

Point sample_offset(int index, int side) {
  const int column = index % side;
  const int row = index / side;
  const auto wrapped = [&](int place) {
    const double offset = static_cast<double>(place) / (side * side);
    return offset - std::floor(offset + 0.5);
  };
  return {wrapped(column * side + row), wrapped(row * side + (side - column) % side)};
}

}  // namespace mscope
