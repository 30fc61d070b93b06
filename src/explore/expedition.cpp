#include "explore/expedition.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "fractal/analysis/newton.h"

namespace mscope {

namespace {

constexpr int survey_side = 48;
constexpr double full_turn = 2 * std::numbers::pi;
/// These keep the search quick, and its picture too.
constexpr int64_t longest_period = 6000;
constexpr int64_t most_typical_count = 40'000;

/// The way down has come to nothing.
struct DeadEnd {};

View with_radius(View view, FloatExp radius) {
  view.radius = Decimal::from(radius, 3);
  return view;
}

View magnified(const View& view, double factor) {
  return with_radius(view, view.radius.approximate() * (1 / factor));
}

/// The mean of `value` over the pixels within `reach` of each pixel; -1 where those leave the
/// survey.
std::vector<double> blurred(const Survey& survey, int reach, const auto& value) {
  std::vector<double> values(survey.counts.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = value(i);
  std::vector<double> means(values.size(), -1);
  for (int y = reach; y < survey.size.height - reach; ++y) {
    for (int x = reach; x < survey.size.width - reach; ++x) {
      double sum = 0;
      for (int dy = -reach; dy <= reach; ++dy) {
        for (int dx = -reach; dx <= reach; ++dx) sum += values[survey.index(x + dx, y + dy)];
      }
      means[survey.index(x, y)] = sum / ((2 * reach + 1) * (2 * reach + 1));
    }
  }
  return means;
}

/// From the survey's centre, with y upward, in view radii.
std::complex<double> place_of_pixel(size_t i) {
  const auto [y, x] = std::div(static_cast<int>(i), survey_side);
  return std::complex(x + 0.5, survey_side - y - 0.5) * (2.0 / survey_side) -
         std::complex(1.0, 1.0);
}

class Expedition {
 public:
  Expedition(Dice& dice, Surveyor& surveyor) : dice_(dice), surveyor_(surveyor) {}

  View spiral() {
    choose_degree(0.2);
    View view = valley();
    if (degree_ == 2 && dice_.chance(0.4)) view = beside(host_minibrot(), view);
    for (int dives = dice_.whole(1, dice_.chance(0.2) ? 24 : 7); dives > 0; --dives)
      view = dive(view);
    return turned(on_eye(view));
  }

  View minibrot() {
    choose_degree(0.2);
    View view = valley();
    if (degree_ == 2 && dice_.chance(0.4)) view = beside(host_minibrot(), view);
    for (int dives = dice_.whole(1, 2); dives > 0; --dives) view = dive(view);
    const Minibrot found = nearest_minibrot(view, 0.3, 600);
    view = with_radius(view_of(found, view), found.size.abs() * dice_.log_between(2.2, 7));
    view.iterations = 300 * found.period;
    // The copy lies level, or stands upright.
    const ComplexExp direction = found.size * (FloatExp(1) / found.size.abs());
    const double angle = std::atan2(direction.imag().to_double(), direction.real().to_double());
    view.rotation = std::round(angle * 360 / full_turn) - (dice_.chance(0.5) ? 0 : 90);
    return degree_ == 2 ? moved(view, found.size * -0.5) : view;
  }

  View embedded_julia(int folds) {
    const Minibrot host = host_minibrot();
    // Beside a minibrot, hairs cross the open ground, and the Julia sets are strung on them.
    View view = dive(beside(host, clearing(dive(valley()))));
    if (dice_.chance(0.5)) view = dive(view);
    FloatExp scale = host.size.abs();
    Minibrot centre;
    for (int fold = 0; fold <= folds; ++fold) {
      if (fold > 0) view = off_centre(view);
      centre = nearest_minibrot(view, 0.3, longest_period);
      view = figure_around(centre, view, scale);
      scale = view.radius.approximate();
    }
    // Further in, the same figure comes again with twice the symmetry.
    if (dice_.chance(0.2)) view = figure_around(centre, view, scale);
    return framed(view);
  }

  View julia() {
    choose_degree(0.3);
    const View constant = clearing(dive(valley()));
    View view = constant;
    view.julia = {constant.re, constant.im};
    view.re = view.im = {};
    view = with_radius(view, 1.5);
    if (dice_.chance(0.5)) return framed(view);
    return turned(on_eye(dice_.chance(0.5) ? magnified(view, 1.5) : dive(view)));
  }

 private:
  void choose_degree(double share_of_higher) {
    if (dice_.chance(share_of_higher)) degree_ = dice_.whole(3, 4);
  }

  /// The survey's view has a limit that suits the views just below it.
  Survey look(const View& view) {
    Survey survey = surveyor_.survey(view, {survey_side, survey_side});
    const int64_t typical = survey.count_quantile(0.5);
    if (typical == 0 || typical > most_typical_count) throw DeadEnd();
    survey.view.iterations = std::max<int64_t>(2000, 20 * typical);
    return survey;
  }

  /// A random one among the best `share` of the pixels whose score is positive.
  size_t best_pixel(const Survey& survey, double share, const auto& score) {
    std::vector<std::pair<double, size_t>> ranked;
    for (size_t i = 0; i < survey.counts.size(); ++i) {
      if (const double value = score(i); value > 0) ranked.emplace_back(-value, i);
    }
    if (ranked.empty()) throw DeadEnd();
    std::ranges::sort(ranked);
    return ranked[dice_.below(1 + static_cast<size_t>(share * (std::ssize(ranked) - 1)))].second;
  }

  /// The cleft where a bulb meets the main body, whose walls are lined with spirals.
  View valley() {
    const int q = dice_.one_of(std::array{1, 1, 2, 2, 2, 3, 3, 4, 5});
    int p = dice_.whole(1, q);
    while (std::gcd(p, q) != 1) --p;
    const double side = dice_.sign();
    const double along = side * dice_.log_between(0.055, 0.17) / (q * q);
    const bool on_disc = degree_ == 2 && q > 1 && dice_.chance(0.2);
    // The edge of a component is where its cycle's multiplier has size 1.
    const auto edge = [&](double turns) {
      if (on_disc) return std::polar(0.25, full_turn * turns) - 1.0;
      const std::complex<double> z =
          std::polar(std::pow(degree_, -1.0 / (degree_ - 1)), full_turn * turns / (degree_ - 1));
      return z - std::pow(z, degree_);
    };
    const double root = 1.0 * p / q;
    const std::complex<double> c = edge(root + along);
    View view{
        .re = Decimal::from(c.real(), 6), .im = Decimal::from(c.imag(), 6), .iterations = 3000};
    if (degree_ > 2) view.formula = Formula::parse(fmt::format("mandelbrot^{}", degree_));
    return with_radius(view, 0.3 * std::abs(c - edge(root)));
  }

  /// A minibrot of low period on a thin branch, where what surrounds it has room to show.
  Minibrot host_minibrot() {
    View view{.radius = Decimal::parse("1.5"), .iterations = 500};
    if (dice_.chance(0.35)) {
      view.re = Decimal::from(dice_.between(-1.99, -1.62), 5);
      return nearest_minibrot(with_radius(view, 0.02), 0.5, 40);
    }
    for (int dives = dice_.whole(1, 3); dives > 0; --dives) {
      const Survey survey = look(view);
      view = magnified(
          survey.centred_on(best_pixel(survey, 0.25,
                                       [&](size_t i) {
                                         return survey.is_lace(i)
                                                    ? 1.0 / static_cast<double>(survey.counts[i])
                                                    : 0;
                                       })),
          8);
    }
    return nearest_minibrot(view, 0.5, 40);
  }

  /// The same place beside a minibrot as `view` is beside the whole set.
  static View beside(const Minibrot& host, const View& view) {
    View copy = with_radius(view_of(host, view), host.size.abs() * view.radius.approximate());
    copy.iterations = *view.iterations * host.period;
    return moved(copy, host.size * ComplexExp(view.re.approximate(), view.im.approximate()));
  }

  /// One step down, toward lace that has open ground beside it and no solid black.
  View dive(const View& view) {
    const Survey survey = look(view);
    const auto black = blurred(survey, 2, [&](size_t i) { return survey.escaped(i) ? 0 : 1; });
    const auto lace = blurred(survey, 2, [&](size_t i) { return survey.is_lace(i) ? 1 : 0; });
    const size_t pixel = best_pixel(survey, 0.3, [&](size_t i) {
      return survey.is_lace(i) && black[i] == 0 && lace[i] < 0.85
                 ? static_cast<double>(survey.counts[i])
                 : 0;
    });
    return magnified(survey.centred_on(pixel), dice_.between(5, 10));
  }

  /// A patch of open ground that is close to the set, whose Julia sets are almost connected.
  View clearing(const View& view) {
    const Survey survey = look(view);
    const size_t pixel = best_pixel(survey, 0.3, [&](size_t i) {
      return survey.distance(i) > 1 ? static_cast<double>(survey.counts[i]) : 0;
    });
    return magnified(survey.centred_on(pixel), survey_side / survey.distance(pixel));
  }

  /// Centres the view where the counts pile up, which is the eye of a spiral.
  View on_eye(const View& view) {
    View closer = view;
    for (int step = 0; step < 3; ++step) {
      const Survey survey = look(closer);
      // The odd pixel beside a tiny minibrot must not outweigh a whole eye.
      const int64_t cap = survey.count_quantile(0.98);
      const auto height = blurred(survey, 3, [&](size_t i) {
        return survey.escaped(i) ? static_cast<double>(std::min(survey.counts[i], cap)) : 0;
      });
      closer = magnified(
          survey.centred_on(best_pixel(survey, 0, [&](size_t i) { return height[i]; })), 4);
    }
    return with_radius(closer, view.radius.approximate() * dice_.log_between(0.25, 0.8));
  }

  /// Toward a knot of a figure's rim, away from the minibrot in its middle.
  View off_centre(const View& view) {
    const Survey survey = look(view);
    const auto lace = blurred(survey, 1, [&](size_t i) { return survey.is_lace(i) ? 1 : 0; });
    const double least = dice_.between(0.15, 0.6);
    return magnified(
        survey.centred_on(best_pixel(survey, 0.15,
                                     [&](size_t i) {
                                       const double away = std::abs(place_of_pixel(i));
                                       return away > least && away < least + 0.3 && lace[i] > 0.5
                                                  ? static_cast<double>(survey.counts[i])
                                                  : 0;
                                     })),
        12);
  }

  Minibrot nearest_minibrot(const View& view, double reach, int64_t max_period) {
    const FloatExp radius = view.radius.approximate();
    const std::optional<Minibrot> found =
        find_minibrot({view.re, view.im, radius * reach, radius * 2.0, max_period, view.formula},
                      {}, surveyor_.stop());
    if (!found) throw DeadEnd();
    return *found;
  }

  /// Squaring doubles a shape of size `scale` around a minibrot, at about the geometric mean of
  /// the two sizes. This looks near there for the view that best sets lace against open ground.
  View figure_around(const Minibrot& centre, const View& from, FloatExp scale) {
    const double expected = (scale.log2() + centre.size.abs().log2()) / 2;
    View view = view_of(centre, from);
    view.iterations = std::max(*from.iterations, 30 * centre.period);
    std::optional<View> best;
    double best_score = 0.1;
    for (int step = 5; step >= -7; --step) {
      view = with_radius(view, FloatExp::exp2(expected + 0.7 * step));
      if (view.radius.approximate() < centre.size.abs() * 30.0) break;
      const Survey survey = look(view);
      std::array<double, 2> lace{};
      std::array<double, 2> area{};
      for (size_t i = 0; i < survey.counts.size(); ++i) {
        const size_t outside = std::abs(place_of_pixel(i)) > 0.9 ? 1 : 0;
        lace[outside] += survey.is_lace(i) ? 1 : 0;
        ++area[outside];
      }
      const double score = lace[0] / area[0] - 1.3 * lace[1] / area[1];
      if (score <= best_score) continue;
      best_score = score;
      best = survey.view;
    }
    if (!best) throw DeadEnd();
    return *best;
  }

  /// Lays a figure's long axis across a wide picture, and fills that with it.
  View framed(const View& view) {
    const Survey survey = look(view);
    // Its halo is lace too, so the figure is known by its higher counts.
    const int64_t ground = survey.count_quantile(0.3);
    const int64_t rim = ground + (survey.count_quantile(0.97) - ground) / 3;
    const auto body = blurred(survey, 1, [&](size_t i) {
      return (view.julia ? survey.is_lace(i) : survey.counts[i] > rim) ? 1 : 0;
    });
    std::vector<std::complex<double>> points;
    std::complex<double> moment;
    for (size_t i = 0; i < body.size(); ++i) {
      const std::complex<double> point = place_of_pixel(i);
      if (body[i] < 0.6 || std::abs(point) > 1) continue;
      points.push_back(point);
      moment += point * point;
    }
    if (points.size() < 20) throw DeadEnd();
    const double angle = std::arg(moment) / 2 + dice_.between(-0.2, 0.2);
    std::vector<double> radii;
    for (std::complex<double> point : points) {
      point *= std::polar(1.0, -angle);
      radii.push_back(std::max(std::abs(point.real()) / 1.6, std::abs(point.imag())));
    }
    std::ranges::sort(radii);
    View result = magnified(survey.view, 0.8 / radii[radii.size() * 19 / 20]);
    result.rotation = std::round(angle * 360 / full_turn);
    return result;
  }

  View turned(View view) {
    view.rotation = 15 * dice_.whole(0, 23);
    return view;
  }

  Dice& dice_;
  Surveyor& surveyor_;
  int degree_ = 2;
};

}  // namespace

std::optional<View> find_motif(Motif motif, Dice& dice, Surveyor& surveyor) {
  Expedition expedition(dice, surveyor);
  try {
    switch (motif) {
      case Motif::spiral:
        return expedition.spiral();
      case Motif::minibrot:
        return expedition.minibrot();
      case Motif::embedded_julia:
        return expedition.embedded_julia(0);
      case Motif::folded_julia:
        return expedition.embedded_julia(dice.whole(1, 3));
      case Motif::julia:
        break;
    }
    return expedition.julia();
  } catch (const DeadEnd&) {
    return std::nullopt;
  }
}

}  // namespace mscope
