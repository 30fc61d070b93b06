#include "explore/variations.h"

#include <fmt/format.h>

#include <numbers>

#include "base/error.h"
#include "colour/looks.h"
#include "fractal/graph/functions.h"
#include "io/options/options.h"

namespace mscope {

namespace {

/// A view's options that a film may move, other than its shape: the constant of a Julia set.
bool is_constant(const OptionOf<View>& option, const View& view) {
  return option.type == OptionType::decimal && option.range.interpolation != Interpolation::none &&
         !option.get(view).empty();
}

/// Turns a colour about the grey axis, and scales its distance from that axis.
Rgb hue_turned(Rgb colour, double turns, double saturation) {
  const double grey = (colour.r + colour.g + colour.b) / 3.0;
  const auto axis = [](int channel) { return std::polar(1.0, 2 * std::numbers::pi * channel / 3); };
  const std::complex<double> chroma =
      (1.0 * colour.r * axis(0) + 1.0 * colour.g * axis(1) + 1.0 * colour.b * axis(2)) *
      std::polar(saturation * 2 / 3, 2 * std::numbers::pi * turns);
  const auto byte = [&](int channel) {
    return static_cast<uint8_t>(
        std::lround(std::clamp(grey + (chroma / axis(channel)).real(), 0.0, 255.0)));
  };
  return {byte(0), byte(1), byte(2)};
}

class Varier {
 public:
  Varier(const Location& location, Boldness boldness, Dice& dice)
      : result{location},
        bold_(boldness == Boldness::a_lot),
        reach_(bold_ ? 1 : 0.2),
        dice_(dice) {}

  void vary_colouring(Trait trait) {
    Colouring& colouring = result.location.colouring;
    const Colouring original = colouring;
    if (trait == Trait::colours) vary_palette(colouring.palette);
    for (const OptionOf<Colouring>& option : colour_options()) {
      if (option.control.label == nullptr || option.shapes_light != (trait == Trait::light) ||
          !option.condition.holds(colouring))
        continue;
      const std::string before = option.get(colouring);
      const std::string after =
          varied(option, option.condition.holds(original) ? before : borrowed(option));
      if (after == before) continue;
      option.set(colouring, after, option.key);
      note(option.control.label, after);
    }
  }

  /// Throws InputError when the formula refuses a value.
  void vary_formula() {
    View& view = result.location.view;
    // In a close view, a large step would leave nothing of the picture.
    const FloatExp scale = std::min(view.radius.approximate(), FloatExp(1));
    const auto nudged = [&](const Decimal& value, double most) {
      return value.plus(scale * (most * step()), scale * (most * 1e-2));
    };
    for (const OptionOf<View>& option : view_options()) {
      if (!is_constant(option, view)) continue;
      const Decimal value = nudged(Decimal::parse(option.get(view)), 0.08);
      option.set(view, value.text(), option.key);
      note(fmt::format("Julia constant, {}", option.key.substr(option.group().size() + 1)),
           value.text());
    }
    std::vector<FormulaParameter> changed;
    for (FormulaParameter parameter : view.formula.parameters()) {
      if (!dice_.chance(!parameter.is_function() ? 0.7 : bold_ ? 0.4 : 0)) continue;
      if (parameter.is_function()) {
        parameter.value = std::string(dice_.one_of(typed::functions()).name);
      } else {
        const auto [re, im] = parameter.parts();
        const double size = ComplexExp(re.approximate(), im.approximate()).abs().to_double();
        const double most = 0.3 * (size > 0 ? std::clamp(size, 1e-30, 1e30) : 1);
        parameter.value = nudged(re, most).text();
        if (im.approximate().mantissa != 0) parameter.value += "," + nudged(im, most).text();
      }
      note(parameter.name, parameter.value);
      changed.push_back(parameter);
    }
    view.formula = view.formula.with_parameters(changed);
  }

  Variation result;

 private:
  /// Up to the reach in either direction, and never so near 0 that it would not show.
  double step() {
    const double side = dice_.sign();
    return side * reach_ * dice_.between(0.3, 1);
  }

  void note(std::string_view name, std::string_view value) {
    result.changes += fmt::format("{}{}: {}", result.changes.empty() ? "" : "\n", name, value);
  }

  /// A setting that has only now come into use starts from a built-in look that uses it.
  std::string borrowed(const OptionOf<Colouring>& option) {
    std::vector<std::string> values;
    for (const Look& look : built_in_looks()) {
      if (option.condition.holds(look.colouring)) values.push_back(option.get(look.colouring));
    }
    return values.empty() ? option.get(result.location.colouring) : dice_.one_of(values);
  }

  void vary_palette(Palette& palette) {
    if (bold_ && dice_.chance(0.6)) {
      palette = dice_.chance(0.5) ? dice_.one_of(built_in_palettes()).palette
                                  : random_palette(dice_.below(1'000'000));
    } else {
      const double turns = (bold_ ? 0.5 : 0.25) * step();
      const double saturation = std::exp2(0.6 * step());
      for (ColourStop& stop : palette.stops)
        stop.colour = hue_turned(stop.colour, turns, saturation);
      palette.name = "varied";
    }
    note("Palette", palette.name);
  }

  std::string varied(const OptionFacts& option, const std::string& text) {
    if (option.type == OptionType::word) {
      // The light's only word says how it is computed.
      return bold_ && !option.shapes_light && dice_.chance(0.3) ? dice_.one_of(option.words) : text;
    }
    if (option.type == OptionType::colour) {
      if (!dice_.chance(0.25)) return text;
      const Rgb toward = result.location.colouring.palette.at(dice_.between(0, 1));
      return colour_text(mixed(parse_colour(text, option.key), toward, std::abs(step())));
    }
    const double value = parse_number(text, option.key);
    const std::optional<double> number = varied_number(option, value);
    if (!number) return text;
    const double allowed = std::clamp(*number, option.range.least, option.range.most);
    if (option.type == OptionType::whole_number || std::abs(allowed) >= 10)
      return fmt::format("{:.0f}", allowed);
    const bool by_log = option.range.interpolation == Interpolation::logarithmic;
    return by_log && allowed < 0.1 ? fmt::format("{:.2g}", allowed)
                                   : fmt::format("{:.2f}", allowed);
  }

  /// Within the ends of its slider, unless it is already beyond them.
  std::optional<double> varied_number(const OptionFacts& option, double value) {
    const OptionControl& control = option.control;
    const bool has_ends = control.least != control.most;
    const double least = has_ends ? control.least : option.range.least;
    const double most = has_ends ? control.most : option.range.most;
    // A slider from 0 whose option goes on below it spans one turn.
    const bool wraps = least == 0 && option.range.least < 0;
    if (value == 0 && !wraps) {
      // Each effect that is switched on changes the picture's character, so few are.
      if (!dice_.chance(option.shapes_light ? 0.5 : bold_ ? 0.08 : 0)) return std::nullopt;
      return most * (0.2 + 0.7 * std::abs(step()));
    }
    if (!dice_.chance(0.75)) return std::nullopt;
    if (option.range.interpolation == Interpolation::logarithmic) {
      return std::clamp(value * std::pow(most / least, 0.2 * step()), std::min(least, value),
                        std::max(most, value));
    }
    const double move = (least < 0 || (wraps && !bold_) ? 0.25 : 0.5) * (most - least) * step();
    if (wraps) return value + move - most * std::floor((value + move) / most);
    return value + move < least || value + move > most ? value - move : value + move;
  }

  bool bold_;
  double reach_;
  Dice& dice_;
};

}  // namespace

std::string why_cannot_vary(const Location& location, Trait trait) {
  const auto& [view, colouring] = location;
  if (trait == Trait::formula) {
    if (view.julia || !view.formula.parameters().empty()) return {};
    return "This formula has no parameters. A Julia set has its constant, and most formulas of the "
           "library have some.";
  }
  const std::optional<UserShader>& shader = colouring.shader;
  if (!shader || shader->mentions("KF_Colour") ||
      (trait == Trait::colours && shader->mentions("getPalette")))
    return {};
  return "Your shader does not use these settings.";
}

std::vector<Variation> vary(const Location& location, Trait trait, Boldness boldness, size_t count,
                            Dice& dice) {
  std::vector<Variation> variations;
  for (size_t tries = 0; tries < 20 * count && variations.size() < count; ++tries) {
    Varier varier(location, boldness, dice);
    try {
      trait == Trait::formula ? varier.vary_formula() : varier.vary_colouring(trait);
      validate(varier.result.location.view);
    } catch (const InputError&) {
      continue;
    }
    const Location& varied = varier.result.location;
    if (varied != location && std::ranges::count(variations, varied, &Variation::location) == 0)
      variations.push_back(std::move(varier.result));
  }
  return variations;
}

}  // namespace mscope
