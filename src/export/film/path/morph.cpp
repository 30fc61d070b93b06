#include "export/film/path/morph.h"

#include <fmt/format.h>

#include <numbers>

#include "base/error.h"
#include "io/options/options.h"

namespace mscope {

namespace {

constexpr double radians_in_a_turn = 2 * std::numbers::pi;

std::complex<double> as_complex(const Julia& point) {
  return {point.re.approximate().to_double(), point.im.approximate().to_double()};
}

/// It keeps the digits of its ends, so that a constant may move at any depth.
Decimal decimal_between(const Decimal& from, const Decimal& to, double share) {
  const FloatExp change = to.minus(from);
  if (share >= 1) return to;
  return from.plus(change * share, change.abs() * 1e-15);
}

/// The row's change, on the scale on which it moves evenly. A colour's is not a number, and is 0.
double size_of_change(const OptionFacts& row, const std::string& from, const std::string& to) {
  if (row.type == OptionType::colour) return 0;
  if (row.type == OptionType::decimal)
    return Decimal::parse(to).minus(Decimal::parse(from)).to_double();
  const double first = parse_number(from, row.key);
  const double last = parse_number(to, row.key);
  return row.range.interpolation == Interpolation::linear ? last - first : std::log(last / first);
}

std::string value_between(const OptionFacts& row, const std::string& from, const std::string& to,
                          double share) {
  if (share <= 0 || share >= 1) return share <= 0 ? from : to;
  if (row.type == OptionType::colour)
    return colour_text(mixed(parse_colour(from, row.key), parse_colour(to, row.key), share));
  if (row.type == OptionType::decimal)
    return decimal_between(Decimal::parse(from), Decimal::parse(to), share).text();
  const double first = parse_number(from, row.key);
  const double change = share * size_of_change(row, from, to);
  const bool is_linear = row.range.interpolation == Interpolation::linear;
  return fmt::format("{}", std::clamp(is_linear ? first + change : first * std::exp(change),
                                      row.range.least, row.range.most));
}

/// Calls visit(row, from, to) for each row that can move, and differs.
template <class Target, class Visit>
void for_each_moving_row(const OptionTable<Target>& table, const Target& from, const Target& to,
                         const Visit& visit) {
  for (const OptionOf<Target>& row : table) {
    // The flight moves a stretch, together with the radius.
    if (row.range.interpolation == Interpolation::none || row.group() == "stretch") continue;
    const std::string first = row.get(from);
    const std::string last = row.get(to);
    if (first != last) visit(row, first, last);
  }
}

template <class Target>
void move_rows(const OptionTable<Target>& table, const Target& from, const Target& to,
               const Changes& changes, double progress, Target& target) {
  for_each_moving_row(table, from, to, [&](const auto& row, const auto& first, const auto& last) {
    row.set(target, value_between(row, first, last, changes.share(row.key, progress)), row.key);
  });
}

Palette palette_between(const Palette& from, const Palette& to, double share) {
  if (share <= 0 || share >= 1 || from == to) return share <= 0 ? from : to;
  // The stops are so close together that the easing between them does not show.
  std::vector<Rgb> colours(512);
  for (size_t i = 0; i < colours.size(); ++i) {
    const double position = static_cast<double>(i) / static_cast<double>(colours.size());
    colours[i] = mixed(from.at(position), to.at(position), share);
  }
  return Palette::evenly_spaced(to.name, colours);
}

/// Calls visit(key, name, index, from, to) for each number of a uniform that both shaders set.
template <class Visit>
void for_each_uniform(const Colouring& from, const Colouring& to, const Visit& visit) {
  if (!from.shader || !to.shader || from.shader->source != to.shader->source) return;
  for (const auto& [name, first] : from.shader->values) {
    const auto last = to.shader->values.find(name);
    if (last == to.shader->values.end() || last->second.size() != first.size()) continue;
    for (size_t i = 0; i < first.size(); ++i)
      visit(fmt::format("uniform {} {}", name, i), name, i, first[i], last->second[i]);
  }
}

/// Whether the formulas differ in nothing but their parameters' numbers.
bool can_morph(const Formula& from, const Formula& to) {
  const auto is_like = [](const FormulaParameter& a, const FormulaParameter& b) {
    return a.is_function() ? a == b : a.name == b.name;
  };
  return from == to || (from.text() == to.text() && from.start() == to.start() &&
                        std::ranges::equal(from.parameters(), to.parameters(), is_like));
}

/// The parameters that differ, with part(key, from, to) as each of their two parts.
template <class Part>
std::vector<FormulaParameter> moved_parameters(const Formula& from, const Formula& to,
                                               const Part& part) {
  std::vector<FormulaParameter> moved;
  for (size_t i = 0; i < from.parameters().size(); ++i) {
    const FormulaParameter& first = from.parameters()[i];
    const FormulaParameter& last = to.parameters().at(i);
    if (first == last) continue;
    const Decimal re = part("parameter re " + first.name, first.parts().first, last.parts().first);
    const Decimal im =
        part("parameter im " + first.name, first.parts().second, last.parts().second);
    moved.push_back({first.name, re.text() + "," + im.text()});
  }
  return moved;
}

}  // namespace

std::string Morph::Curve::key(const char* coordinate) const {
  return fmt::format("{} {} {} {}", julia_path_names.at(static_cast<size_t>(path)), centre.real(),
                     centre.imag(), coordinate);
}

// The cardioid's edge is where the fixed point's multiplier lies on the unit circle.
std::complex<double> Morph::Curve::to_polar_plane(const Julia& constant) const {
  const std::complex<double> c = as_complex(constant);
  return path == JuliaPath::circle ? c - centre : 1.0 - std::sqrt(1.0 - 4.0 * c);
}

std::complex<double> Morph::Curve::at(double radius_share, double angle_share) const {
  const std::complex<double> point =
      std::polar(std::lerp(radii[0], radii[1], radius_share),
                 radians_in_a_turn * (first_angle + turns * angle_share));
  return path == JuliaPath::circle ? centre + point : point / 2.0 - point * point / 4.0;
}

Morph::Morph(const Location& from, const Location& to, const FilmStop& way, std::string_view what)
    : ends_{from, to} {
  const auto refuse = [&](const char* cause) {
    throw InputError(fmt::format("{} {}", what, cause));
  };
  if (!can_morph(from.view.formula, to.view.formula))
    refuse("has another formula than the stop before; only its parameters' numbers can move");
  if (from.view.julia.has_value() != to.view.julia.has_value())
    refuse("and the stop before must both be Julia sets, or neither");
  if (way.julia_path && !to.view.julia) refuse("has a julia_path, which needs a Julia set");
  if (way.julia_laps && !way.julia_path) refuse("has julia_laps, which need a julia_path");
  if (way.julia_centre && way.julia_path != JuliaPath::circle)
    refuse("has a julia_centre, which needs the julia_path circle");
  if (way.julia_path && from.view.julia && to.view.julia) {
    Curve& curve = curve_.emplace(*way.julia_path, as_complex(way.julia_centre.value_or(Julia())));
    const std::complex<double> first = curve.to_polar_plane(*from.view.julia);
    const std::complex<double> last = curve.to_polar_plane(*to.view.julia);
    if (first == 0.0 && last == 0.0) refuse("has its Julia constant at the centre of its curve");
    curve.radii = {std::abs(first), std::abs(last)};
    curve.first_angle = std::arg(first) / radians_in_a_turn;
    curve.turns = turns_to_reach(curve.first_angle, std::arg(last) / radians_in_a_turn,
                                 way.julia_laps.value_or(first == last ? 1 : 0));
  }
  for (Location& end : ends_) end.colouring.locked_fit.reset();
  const Changes even(Easing::linear, 1);
  has_sides_ = from.view.reflected != to.view.reflected ||
               colouring_at(even, 0.5, 0) != colouring_at(even, 0.5, 1);
}

void Morph::list_changes(Changes& changes) const {
  const auto add = [&](const OptionFacts& row, const std::string& from, const std::string& to) {
    changes.add(row.key, size_of_change(row, from, to));
  };
  for_each_moving_row(colour_options(), ends_[0].colouring, ends_[1].colouring, add);
  for_each_uniform(ends_[0].colouring, ends_[1].colouring,
                   [&](const std::string& key, const std::string&, size_t, double from, double to) {
                     changes.add(key, to - from);
                   });
  moved_parameters(ends_[0].view.formula, ends_[1].view.formula,
                   [&](const std::string& key, const Decimal& from, const Decimal& to) {
                     changes.add(key, to.minus(from).to_double());
                     return from;
                   });
  if (!curve_) return for_each_moving_row(view_options(), ends_[0].view, ends_[1].view, add);
  changes.add(curve_->key("radius"), curve_->radii[1] - curve_->radii[0]);
  changes.add(curve_->key("angle"), curve_->turns);
}

bool Morph::changes_the_set() const {
  return laps() > 0 || !same_fractal(ends_[0].view, ends_[1].view);
}

bool Morph::changes_the_colours() const { return ends_[0].colouring != ends_[1].colouring; }

void Morph::apply_to(View& view, const Changes& changes, double progress, int side) const {
  view.reflected = ends_.at(side).view.reflected;
  move_rows(view_options(), ends_[0].view, ends_[1].view, changes, progress, view);
  view.formula = ends_.at(progress <= 0 ? 0 : 1).view.formula;
  if (progress <= 0 || progress >= 1) return;
  const auto moved =
      moved_parameters(ends_[0].view.formula, ends_[1].view.formula,
                       [&](const std::string& key, const Decimal& from, const Decimal& to) {
                         return decimal_between(from, to, changes.share(key, progress));
                       });
  if (!moved.empty()) view.formula = view.formula.with_parameters(moved);
  if (!curve_) return;
  const std::complex<double> c = curve_->at(changes.share(curve_->key("radius"), progress),
                                            changes.share(curve_->key("angle"), progress));
  view.julia = {Decimal::from(c.real(), 17), Decimal::from(c.imag(), 17)};
}

Colouring Morph::colouring_at(const Changes& changes, double progress, int side) const {
  const Colouring& from = ends_[0].colouring;
  const Colouring& to = ends_[1].colouring;
  Colouring colouring = ends_.at(side).colouring;
  if (!changes_the_colours()) return colouring;
  move_rows(colour_options(), from, to, changes, progress, colouring);
  colouring.palette = palette_between(from.palette, to.palette, changes.share("palette", progress));
  for_each_uniform(from, to,
                   [&](const std::string& key, const std::string& name, size_t index, double first,
                       double last) {
                     colouring.shader->values[name][index] =
                         std::lerp(first, last, changes.share(key, progress));
                   });
  return colouring;
}

}  // namespace mscope
