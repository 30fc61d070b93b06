#include "render/limit_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/engine.h"
#include "fractal/analysis/critical_orbit.h"
#include "fractal/orbit/reference.h"

namespace mscope {

namespace {

/// The share of a picture that is too little to see, and to be worth a higher limit.
constexpr double hardly_any = 0.002;

/// The search's budget. It stops here, where a view that is all inside has cost a few seconds.
int64_t highest_limit(const Job& job, bool deep) {
  if (job.typed)
    return std::max<int64_t>(
        1 << 16,
        job.reference ? std::bit_ceil(static_cast<uint64_t>(job.reference->steps)) << 8 : 0);
  if (!deep || !job.reference) return int64_t{1} << 20;
  const auto steps = static_cast<uint64_t>(job.reference->steps + 1);
  // A pass along a finished orbit takes a few skips however long it is, so 4096 are allowed.
  if (static_cast<int64_t>(steps) <= job.limit)
    return std::max(static_cast<int64_t>(std::bit_ceil(steps)) << 12, int64_t{1} << 20);
  // While the orbit still grows with the limit, its time and memory set the bound. Other formulas'
  // nodes are large, and beside a fold there is one for each step.
  if (job.formula.is_quadratic()) return int64_t{1} << 26;
  return static_cast<int64_t>(
             std::bit_ceil(std::max<uint64_t>(steps / job.reference->tree.nodes.size(), 1)))
         << 18;
}

/// All of a Julia set's pixels may wait at one gap, however much narrower than a pixel it is. The
/// orbit of 0 then lingers there too.
bool may_have_gap(const View& view) {
  return view.julia && !view.formula.is_typed() &&
         follow_critical_orbit(view.formula, *view.julia, 1 << 14, 0x1p-10).lingers();
}

/// A constant of five decimals, such as 1/4, is either on a cusp or a neck, or so far from it that
/// its gap is passed within a million steps.
bool is_round(const Julia& julia) {
  return std::ranges::all_of(std::array{julia.re, julia.im}, [](const Decimal& part) {
    return part.minus(Decimal::parse(fmt::format("{:.5f}", part.approximate().to_double())))
               .mantissa == 0;
  });
}

/// The shares of a survey's samples, by how they fare under a limit.
struct Tally {
  double early = 0;    ///< Escaped in the first quarter of the limit.
  double late = 0;     ///< Escaped in the rest of it.
  double beyond = 0;   ///< Escaped only under the survey's own, higher limit.
  double unknown = 0;  ///< Neither escaped nor was shown to be inside.
};

Tally tally_of(const EscapeData& survey, int64_t limit) {
  const double share = 1 / std::max(static_cast<double>(survey.counts.size()), 1.0);
  Tally tally;
  for (const int64_t count : survey.counts) {
    if (count == count_inside) continue;
    (count < 0           ? tally.unknown
     : count > limit     ? tally.beyond
     : count > limit / 4 ? tally.late
                         : tally.early) += share;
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

void LimitSearch::start(const View& view, Size size, bool near, int64_t guess) {
  // Floats need a reference sooner than doubles do, but must come to the same limit.
  deep_ = (pixel_size(view, size) / view.stretch.amount()).exponent < finest_direct_exponent;
  automatic_ = !view.iterations;
  settled_ = !automatic_ || (settled_ && near);
  const auto first =
      static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max(guess, least_limit))));
  trial_limit_ = limit_ = view.iterations.value_or(near ? limit_ : first);
  undecided_share_ = 0;
  doubtful_samples_ = 0;
  has_looked_further_ = waits_at_gap_ = false;
}

bool LimitSearch::accept(EscapeData& survey, const Job& job) {
  const int64_t highest = std::max(highest_limit(job, deep_), trial_limit_);
  if (automatic_) limit_ = least_limit;
  for (; automatic_; limit_ *= 2) {
    if (limit_ > trial_limit_) {
      trial_limit_ = limit_ = std::min(4 * trial_limit_, highest);
      return settled_ = false;
    }
    const auto [early, late, beyond, unknown] = tally_of(survey, limit_);
    const double black = beyond + unknown;
    // Counts mostly vary continuously, so if many escape early and few late, the rest are inside.
    const bool enough =
        late <= hardly_any && beyond <= 2 * hardly_any && (black <= hardly_any || early > 0.02);
    if (!enough && limit_ < highest) continue;
    const double doubtful = black > 2 * hardly_any ? black : 0;
    undecided_share_ = enough && !waits_at_gap_ ? 0 : doubtful;
    doubtful_samples_ = has_looked_further_
                            ? 0
                            : std::llround(doubtful * static_cast<double>(survey.counts.size()));
    highest_look_ = deep_ ? highest : int64_t{1} << 24;
    break;
  }
  trim_to_limit(survey, limit_);
  return settled_ = true;
}

bool LimitSearch::look_further(ReferenceRequest request, ReferenceCache& references,
                               const std::stop_token& stop) {
  const double thinning = std::max(std::sqrt(static_cast<double>(doubtful_samples_) / 32), 1.0);
  const auto step = static_cast<int>(std::ceil(survey_step(request.size) * thinning));
  // One pixel's steps cannot be shared among lanes or cores, so millions are spent only on a gap.
  const bool gap = may_have_gap(request.view);
  const int64_t further = gap ? 4096 * limit_ : std::max<int64_t>(16 * limit_, deep_ ? 0 : 1 << 17);
  request.view.iterations = request.limit = std::min(further, highest_look_);
  EscapeData sample;
  if (request.limit > trial_limit_) {
    const Arithmetic arithmetic =
        deep_ ? arithmetic_for(request.view, request.size, true) : Arithmetic();
    const Job job =
        make_job(request.view, request.size, request.limit, arithmetic,
                 arithmetic.needs_reference() ? references.get(request, {}, stop) : nullptr);
    const Size size{divide_up(request.size.width, step), divide_up(request.size.height, step)};
    sample = compute_all(*make_engine(native_device()), job.every(step), size, stop);
  }
  has_looked_further_ = true;
  doubtful_samples_ = 0;
  // Chaotic orbits let a few pixels go under any limit, but a gap lets many go at once.
  const Tally tally = tally_of(sample, limit_);
  if (tally.beyond <= std::max(2 * hardly_any, tally.unknown / 4)) {
    waits_at_gap_ = gap && !is_round(*request.view.julia) && tally.unknown > 2 * hardly_any;
    if (waits_at_gap_) undecided_share_ = tally.unknown;
    return true;
  }
  trial_limit_ = limit_ =
      4 *
      static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::ranges::max(sample.counts))));
  return settled_ = false;
}

}  // namespace mscope
