#include "render/limit_search.h"

#include <algorithm>
#include <bit>

#include "fractal/analysis/critical_orbit.h"
#include "fractal/orbit/reference.h"

namespace mscope {

namespace {

/// The search stops here, where a view that is all inside has cost a few seconds.
int64_t highest_automatic_limit(const Job& job, bool deep) {
  if (!deep || !job.reference) return int64_t{1} << 20;
  // While the reference orbit still grows with the limit, the orbit's own cost sets the bound.
  const auto steps = static_cast<uint64_t>(job.reference->steps + 1);
  if (static_cast<int64_t>(steps) > job.limit) return int64_t{1} << 26;
  // Otherwise a pass along it takes a few skips however long it is, so 4096 passes are allowed.
  return std::max(static_cast<int64_t>(std::bit_ceil(steps)) << 12, int64_t{1} << 20);
}

/// How a survey's samples fare under a limit. Those that are known to be inside are left out.
struct Tally {
  size_t early = 0;    ///< Escaped in the first quarter of the limit.
  size_t late = 0;     ///< Escaped after that.
  size_t unknown = 0;  ///< Had not escaped.
};

Tally tally_of(const EscapeData& survey, int64_t limit) {
  Tally tally;
  for (const int64_t count : survey.counts) {
    if (count == count_inside) continue;
    ++(count < 0 || count > limit ? tally.unknown : count > limit / 4 ? tally.late : tally.early);
  }
  return tally;
}

}  // namespace

int survey_step(Size size) {
  return static_cast<int>(
      std::bit_ceil(static_cast<unsigned>(std::max(size.width, size.height) / 96 + 1)));
}

void trim_to_limit(EscapeData& data, int64_t limit) {
  for (int64_t& count : data.counts) count = count > limit ? count_at_limit : count;
  for (float& fraction : data.fractions) fraction -= std::floor(fraction);
}

void LimitSearch::start(const View& view, Size size, bool near) {
  // Floats need a reference sooner than doubles, but must come to the same limit.
  deep_ = !view.iterations && arithmetic_for(view, size, true).needs_reference();
  automatic_ = !view.iterations;
  settled_ = !automatic_ || (settled_ && near);
  trial_limit_ = limit_ = view.iterations.value_or(near ? limit_ : least_limit);
  undecided_share_ = 0;
  if (julia_ != view.julia || formula_ != view.formula) critical_orbit_escapes_.reset();
  julia_ = view.julia;
  formula_ = view.formula;
}

bool LimitSearch::has_no_interior(const Job& job) {
  if (!julia_ || job.shortcuts) return false;
  if (!critical_orbit_escapes_) {
    critical_orbit_escapes_ =
        follow_critical_orbit(formula_, *julia_, CriticalOrbit::max_steps, 0).fate ==
        CriticalOrbit::Fate::escapes;
  }
  return *critical_orbit_escapes_;
}

bool LimitSearch::accept(EscapeData& survey, const Job& job) {
  const size_t total = survey.counts.size();
  const size_t hardly_any = total / 500;
  const int64_t highest = highest_automatic_limit(job, deep_);
  if (automatic_) limit_ = least_limit;
  for (; automatic_; limit_ *= 2) {
    if (limit_ > trial_limit_) {
      trial_limit_ = limit_ = std::min(4 * trial_limit_, highest);
      return settled_ = false;
    }
    const auto [early, late, unknown] = tally_of(survey, limit_);
    // Counts vary continuously, so if many escape early and few late, the rest are inside. That
    // fails for a Julia set with no interior, whose pixels may all wait at one narrow gap.
    const bool enough = late <= hardly_any &&
                        (unknown <= hardly_any || (early > total / 50 && !has_no_interior(job)));
    if (!enough && limit_ < highest) continue;
    const bool rest_is_inside = enough && (!julia_ || job.shortcuts);
    undecided_share_ =
        rest_is_inside ? 0 : static_cast<double>(unknown) / static_cast<double>(total);
    break;
  }
  trim_to_limit(survey, limit_);
  return settled_ = true;
}

}  // namespace mscope
