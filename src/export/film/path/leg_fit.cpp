#include "export/film/path/leg_fit.h"

#include <algorithm>

namespace mscope {

namespace {

constexpr double most_surveys = 4096;
constexpr double morph_surveys_per_second = 2;
/// A composed stop's own curve has given way this many doublings from it.
constexpr double stop_reach = 5;
constexpr int track_steps_per_survey = 8;

/// Whether the two ends have one fit, which then serves all the way.
bool has_one_fit(const Leg& leg) {
  const Colouring& first = leg.end(0).location.colouring;
  const Colouring& last = leg.end(1).location.colouring;
  return first.locked_fit == last.locked_fit &&
         (first.locked_fit || (leg.flight().length() == 0 && !leg.changes_the_set()));
}

Colouring at_unit_density(Colouring colouring) {
  colouring.density = 1;
  return colouring;
}

/// Counts that divide each fit's range finely, and no more finely than one of them needs.
std::vector<double> dividing_counts(const std::vector<Fit>& fits, double most) {
  std::vector<std::pair<double, double>> candidates;  // A count, and how far apart they are there.
  for (const Fit& fit : fits) {
    for (const double level : {-0.5, 0.0, 0.4, 0.8, 1.3, 2.0, 3.0, 4.0, 5.0, 6.5}) {
      if (fit.count_at(level) < most)
        candidates.emplace_back(fit.count_at(level), 0.2 * fit.spread * std::exp2(level));
    }
  }
  std::ranges::sort(candidates);
  std::vector<double> counts;
  for (const auto& [count, gap] : candidates) {
    if (counts.empty() || count > counts.back() + gap) counts.push_back(count);
  }
  counts.push_back(most);
  return counts;
}

}  // namespace

bool LegFit::is_fixed(const Leg& leg) {
  return has_one_fit(leg) || !leg.end(0).composed || !leg.end(1).composed;
}

LegFit::LegFit(const Leg& leg, double frames, const Survey& survey) : leg_(leg) {
  const auto lock_of = [&](int end) { return leg.end(end).location.colouring.locked_fit; };
  if (has_one_fit(leg)) {
    end_fits_.fill(lock_of(0) ? *lock_of(0) : survey(1));
    return;
  }
  take_surveys(frames, survey);
  end_fits_ = {lock_of(0).value_or(surveys_.front()), lock_of(1).value_or(surveys_.back())};
  std::optional<Colouring> fitted;
  for (const int end : {0, 1}) {
    const Colouring& colouring = leg.end(end).location.colouring;
    if (!PaletteCurve::exists_for(colouring)) continue;
    fitted = at_unit_density(colouring);
    end_curves_.at(end).emplace(*fitted, end_fits_.at(end));
  }
  if (!fitted) return;
  draw_curve(*fitted);
  if (!is_fixed(leg)) follow_the_middle();
}

void LegFit::take_surveys(double frames, const Survey& survey) {
  const double length = leg_.flight().length();
  const double wanted = std::max(
      {length, leg_.changes_the_set() ? morph_surveys_per_second * leg_.seconds() : 0.0, 1.0});
  // They are whole doublings from the deeper end, as the keyframes are.
  const double step = std::ceil(wanted / std::clamp(frames, 1.0, most_surveys)) / wanted;
  for (int i = 0; i * step < 1 - 1e-9; ++i) surveyed_at_.push_back(i * step);
  surveyed_at_.push_back(1);
  if (leg_.flight().deeper() == 1) {
    for (double& covered : surveyed_at_) covered = 1 - covered;
    std::ranges::reverse(surveyed_at_);
  }
  for (const double covered : surveyed_at_) surveys_.push_back(survey(leg_.progress_at(covered)));
  // A view inside the set has nothing to fit to, and takes a neighbour's fit.
  for (int pass = 0; pass < 2; ++pass) {
    for (size_t i = 1; i < surveys_.size(); ++i) {
      if (surveys_[i] == Fit{}) surveys_[i] = surveys_[i - 1];
    }
    std::ranges::reverse(surveys_);
  }
}

void LegFit::draw_curve(const Colouring& colouring) {
  std::vector<Fit> fits{surveys_.front()};
  for (size_t i = 1; i < surveys_.size(); ++i) {
    const double doublings = (surveyed_at_[i] - surveyed_at_[i - 1]) * leg_.flight().length();
    const int steps = std::clamp(static_cast<int>(std::lround(2 * doublings)), 1, 16);
    for (int step = 1; step <= steps; ++step)
      fits.push_back(blend(surveys_[i - 1], surveys_[i], static_cast<double>(step) / steps));
  }
  // A dive's last view keeps its own curve for all of its counts.
  const Fit& last = is_fixed(leg_) ? end_fits_.at(leg_.end(1).composed ? 1 : 0)
                                   : *std::ranges::max_element(surveys_, {}, &Fit::middle);
  tail_.emplace(colouring, last);
  counts_ = dividing_counts(fits, is_fixed(leg_) ? last.least : last.count_at(3));

  // Each view has a say in a stretch of the curve by the share of its pixels that lie there.
  std::vector<double> rises(counts_.size());
  std::vector<double> shares(counts_.size());
  for (const Fit& fit : fits) {
    const PaletteCurve own(colouring, fit);
    auto i =
        static_cast<size_t>(std::ranges::lower_bound(counts_, fit.count_at(-1)) - counts_.begin());
    for (i = std::max<size_t>(i, 1); i < counts_.size(); ++i) {
      const double under = fit.share_under(counts_[i - 1]);
      if (under > 0.998 || counts_[i - 1] > fit.most) break;
      const double share = fit.share_under(counts_[i]) - under;
      rises[i] += share * (own(counts_[i]) - own(counts_[i - 1]));
      shares[i] += share;
    }
  }
  positions_.assign(counts_.size(), (*tail_)(counts_.back()));
  double slope = (*tail_)(counts_.back() + 1) - positions_.back();
  for (size_t i = counts_.size() - 1; i > 0; --i) {
    const double width = counts_[i] - counts_[i - 1];
    if (shares[i] > 0) slope = rises[i] / (shares[i] * width);
    positions_[i - 1] = positions_[i] - slope * width;
  }
}

double LegFit::on_curve(double count) const {
  if (count >= counts_.back() || counts_.size() < 2) return tail_.value()(count);
  const size_t i =
      std::ranges::upper_bound(counts_.begin() + 1, counts_.end(), count) - counts_.begin();
  return std::lerp(positions_[i - 1], positions_[i],
                   (count - counts_[i - 1]) / (counts_[i] - counts_[i - 1]));
}

std::pair<size_t, double> LegFit::between_surveys(double covered) const {
  const size_t i =
      std::ranges::upper_bound(surveyed_at_.begin() + 1, surveyed_at_.end() - 1, covered) -
      surveyed_at_.begin() - 1;
  return {i, (covered - surveyed_at_[i]) / (surveyed_at_[i + 1] - surveyed_at_[i])};
}

LegFit::Shape LegFit::shape_at(double covered, double density) const {
  const double reach = std::min(0.5, stop_reach / std::max(leg_.flight().length(), 1.0));
  const auto share_of = [&](int end) {
    const double t = std::max(1 - std::abs(covered - end) / reach, 0.0);
    return end_curves_.at(end) ? t * t * (3 - 2 * t) : 0;
  };
  const auto [i, t] = between_surveys(covered);
  return {{share_of(0), share_of(1)},
          density,
          std::lerp(surveys_[i].middle(), surveys_[i + 1].middle(), t)};
}

double LegFit::position(const Shape& shape, double count) const {
  double sum = (1 - shape.end_shares[0] - shape.end_shares[1]) * on_curve(count);
  for (const int end : {0, 1}) {
    if (const auto& own = end_curves_.at(end)) sum += shape.end_shares.at(end) * (*own)(count);
  }
  return shape.density * sum;
}

double LegFit::advance(const Shape& from, const Shape& to) const {
  const auto under = [&](const Shape& shape) {
    return position(shape, to.middle) - position(shape, from.middle);
  };
  return (under(from) + under(to)) / 2;
}

void LegFit::follow_the_middle() {
  const int steps = track_steps_per_survey * static_cast<int>(surveys_.size());
  const std::array densities{leg_.end(0).location.colouring.density,
                             leg_.end(1).location.colouring.density};
  for (int step = 0; step <= steps; ++step) {
    const double covered = static_cast<double>(step) / steps;
    const Shape shape =
        shape_at(covered, densities[0] == densities[1]
                              ? densities[0]
                              : leg_.colouring_at(leg_.progress_at(covered), 0).density);
    track_.emplace_back(shape, step == 0
                                   ? position(shape, shape.middle)
                                   : track_.back().second + advance(track_.back().first, shape));
  }
  const auto& [last, reached] = track_.back();
  drift_ = std::remainder(position(last, last.middle) - reached, 1);
}

Fit LegFit::at(const Colouring& colouring, double covered) const {
  const int nearer = covered < 0.5 ? 0 : 1;
  if (surveys_.empty() || (covered == nearer && leg_.end(nearer).composed))
    return end_fits_.at(nearer);
  const auto [i, t] = between_surveys(covered);
  if (!PaletteCurve::exists_for(colouring)) return blend(surveys_[i], surveys_[i + 1], t);
  // A bend hardly reaches below its fit's low counts, so that fit stays near the lower survey.
  const double lagging = surveys_[i].low < surveys_[i + 1].low ? t * t * t : 1 - std::pow(1 - t, 3);
  const Fit fit = blend(surveys_[i], surveys_[i + 1], lagging);
  if (track_.empty())
    return bent(colouring, fit, [&](double count) { return colouring.density * on_curve(count); });

  const Shape shape = shape_at(covered, colouring.density);
  const auto& [before, reached] =
      track_[static_cast<size_t>(covered * static_cast<double>(track_.size() - 1))];
  const double shift =
      reached + advance(before, shape) + drift_ * covered - position(shape, shape.middle);
  return bent(colouring, fit, [&](double count) { return position(shape, count) + shift; });
}

}  // namespace mscope
