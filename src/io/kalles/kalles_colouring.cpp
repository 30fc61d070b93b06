// The colours of Kalles Fraktaler's .kfr and .kfp files.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "colour/shading.h"
#include "io/formats.h"
#include "io/kalles/kalles.h"
#include "io/palettes/palettes.h"

namespace mscope {

namespace {

constexpr int table_entries = 1024;
constexpr double usual_escape_radius = 10'000;

std::vector<Rgb> read_colours(const Fields& fields, std::string_view key) {
  const std::string text = fields.text(key).value_or("");
  const std::string what = fields.describe(key);
  const auto numbers = split(text, ", \t");
  if (numbers.size() % 3 != 0 || numbers.size() > 3 * max_palette_colours) {
    throw fields.refusal(key,
                         fmt::format("has {} numbers; it needs three for each of up to {} colours",
                                     numbers.size(), max_palette_colours));
  }
  const auto byte = [&](size_t i) {
    return static_cast<uint8_t>(parse_integer(numbers[i], what, 0, 255));
  };
  std::vector<Rgb> colours;
  for (size_t i = 0; i < numbers.size(); i += 3)
    colours.push_back({byte(i + 2), byte(i + 1), byte(i)});
  return colours;
}

std::string kfr_colour(Rgb colour) {
  return fmt::format("{},{},{},", colour.b, colour.g, colour.r);
}

/// That program's smooth count is N - log_p(ln |z| / ln R), and ours is the same with R = 256, plus
/// one.
double count_shift_for(double escape_radius, const Formula& formula) {
  return std::log(std::log(escape_radius) / std::log(256.0)) / std::log(formula.highest_degree()) -
         1;
}

double read_escape_radius(const Fields& fields, const Formula& formula) {
  // Old files have no preset, and choose the radius 2 through SmoothMethod.
  const int64_t old_preset = fields.number("SmoothMethod") == 1 ? 1 : 0;
  const std::array radii{usual_escape_radius, 2.0, std::exp2(1.0 / (formula.highest_degree() - 1)),
                         std::max(fields.number("BailoutRadiusCustom").value_or(2), 1.01)};
  return radii.at(fields.integer("BailoutRadiusPreset", 0, 3).value_or(old_preset));
}

std::vector<KallesWave> read_waves(const Fields& fields) {
  const std::string text = fields.text("MultiColors").value_or("");
  const std::string what = fields.describe("MultiColors");
  const auto numbers = split(text, ", \t");
  if (numbers.size() % 3 != 0 || numbers.size() > 3 * KallesColouring::max_waves) {
    throw fields.refusal("MultiColors",
                         fmt::format("has {} numbers; it needs three for each of up to {} waves",
                                     numbers.size(), KallesColouring::max_waves));
  }
  std::vector<KallesWave> waves;
  for (size_t i = 0; i < numbers.size(); i += 3) {
    waves.push_back(
        {static_cast<int>(parse_integer(numbers[i], what, -1'000'000'000, 1'000'000'000)),
         static_cast<int>(parse_integer(numbers[i + 2], what, 0, 2))});
  }
  return waves;
}

KallesColouring read_method(const Fields& fields) {
  const auto number = [&](const char* key, double most, double otherwise) {
    return static_cast<float>(fields.number(key, -most, most).value_or(otherwise));
  };
  const double divisor = fields.number("IterDiv", 0, 1e15).value_or(1);
  return {.method = static_cast<int>(
              fields.integer("ColorMethod", 0, KallesColouring::methods - 1).value_or(0)),
          .differences = static_cast<int>(fields.integer("Differences", 0, 7).value_or(0)),
          .divisor = std::max(divisor == 0 ? 1 : divisor, 1e-8),
          .flat = fields.flag("Flat"),
          .smooth = fields.number("Smooth") != 0,
          .slope_power = number("SlopePower", 1e9, 50),
          .slope_ratio =
              fields.flag("Slopes") ? std::clamp(number("SlopeRatio", 1e9, 50), 0.F, 100.F) : 0,
          .slope_angle = number("SlopeAngle", 1e6, 45),
          .waves = fields.flag("MultiColor") ? read_waves(fields) : std::vector<KallesWave>(),
          .blend_waves = fields.flag("BlendMC")};
}

/// The file's colours are evenly spaced, so uneven stops are sampled.
std::string palette_text(const Palette& palette) {
  std::vector<Rgb> colours;
  colours.reserve(palette.stops.size());
  for (const ColourStop& stop : palette.stops) colours.push_back(stop.colour);
  const bool even = palette == Palette::evenly_spaced(palette.name, colours);
  const size_t count = even ? std::min<size_t>(colours.size(), table_entries) : table_entries;
  return sampled_text(palette, count, kfr_colour);
}

/// The nearest that the file can come to a mapping of our own with a known fit. The table is spread
/// over the picture's counts, and each entry gets the colour that its count has here.
Colouring sampled_for_kalles(const Colouring& own, const Fit& fit, double count_shift) {
  const Shading shading = Shading::of({.palette = own.palette,
                                       .mapping = own.mapping,
                                       .density = own.density,
                                       .offset = own.offset,
                                       .fractint = own.fractint},
                                      fit);
  Colouring result{.palette = own.palette, .mapping = Mapping::kalles, .kalles = {.method = 0}};
  if (own.mapping == Mapping::smooth) {
    const double turns_per_count = shading.parameters.smooth_weight / fit.spread;
    result.kalles.divisor = 1 / (turns_per_count * table_entries);
    const double offset = own.offset - turns_per_count * (fit.low + count_shift);
    result.offset = static_cast<float>(offset - std::floor(offset));
    return result;
  }
  // A logarithm reaches further, but resolves too little when all the counts are close together.
  const bool by_log = fit.low < 30 * fit.spread;
  const auto value_of = [&](double count) { return by_log ? std::log(count) : count; };
  const double first = value_of(std::max(fit.low - fit.spread, 1.0));
  const double last = value_of(std::max(fit.low, 1.0) + fit.spread * (by_log ? 1000 : 40));
  result.kalles.method = by_log ? 3 : 0;
  result.kalles.divisor = (last - first) / table_entries;
  std::vector<Rgb> colours(table_entries);
  const auto first_entry = static_cast<int64_t>(first / result.kalles.divisor);
  for (int64_t entry = first_entry; entry < first_entry + table_entries; ++entry) {
    const double value = static_cast<double>(entry) * result.kalles.divisor;
    const double count =
        std::clamp((by_log ? std::exp(value) : value) - count_shift, 0.0, 0.5 * max_iterations);
    const auto [r, g, b] =
        shading.flat_colour(static_cast<int64_t>(count),
                            std::min(static_cast<float>(count - std::floor(count)), 0.999F));
    const auto byte = [](float level) { return static_cast<uint8_t>(std::lround(255 * level)); };
    colours[entry % table_entries] = {byte(r), byte(g), byte(b)};
  }
  result.palette = Palette::evenly_spaced(own.palette.name, colours);
  return result;
}

std::string method_text(const Colouring& colouring) {
  const KallesColouring& kalles = colouring.kalles;
  std::string waves;
  for (const auto& [period, channel] : kalles.waves) {
    waves += fmt::format("{}\t0\t{},", period, channel);
  }
  return fmt::format(
      "ColorMethod: {}\r\nDifferences: {}\r\nIterDiv: {}\r\nColorOffset: {}\r\nFlat: {:d}\r\n"
      "MultiColor: {:d}\r\nBlendMC: {:d}\r\nMultiColors: {}\r\n",
      kalles.method, kalles.differences, kalles.divisor / colouring.density,
      std::lround((colouring.offset - std::floor(colouring.offset)) * table_entries) %
          table_entries,
      kalles.flat, !waves.empty(), kalles.blend_waves, waves);
}

}  // namespace

void read_kalles_colouring(const Fields& fields, LoadedLocation& loaded) {
  const std::vector<Rgb> colours = read_colours(fields, "Colors");
  if (colours.empty()) return;
  Colouring& colouring = loaded.location.colouring;
  loaded.has_colouring = true;
  colouring.palette = Palette::evenly_spaced("Kalles Fraktaler", colours);
  if (const auto interior = read_colours(fields, "InteriorColor"); !interior.empty()) {
    colouring.interior = interior.front();
  }
  const Formula& formula = loaded.location.view.formula;
  const double escape_radius = read_escape_radius(fields, formula);
  const double offset = fields.number("ColorOffset", -1e9, 1e9).value_or(0);
  colouring.mapping = Mapping::kalles;
  colouring.offset = static_cast<float>(offset / table_entries);
  colouring.kalles = read_method(fields);
  colouring.kalles.count_shift = count_shift_for(escape_radius, formula);
  colouring.kalles.degree = formula.highest_degree();
  const double phase_strength = fields.number("ColorPhaseStrength", -1e8, 1e8).value_or(0);
  colouring.angle_shift = static_cast<float>(phase_strength / 100);

  std::vector<std::string> lacking;
  for (const char* key : {"TextureEnabled", "UseOpenGL"}) {
    if (fields.number(key).value_or(0) != 0) lacking.emplace_back(key);
  }
  if (escape_radius < 16) lacking.emplace_back("the bands of a small escape radius");
  // The angle is carried on to that program's escape radius as if the formula were a plain power.
  if (phase_strength != 0 && !formula.is_quadratic()) {
    lacking.emplace_back("ColorPhaseStrength, unless the formula is a plain power");
  }
  if (!lacking.empty()) {
    loaded.notes.push_back(fmt::format("{}: the colours differ from Kalles Fraktaler's in {}",
                                       fields.source(), fmt::join(lacking, ", ")));
  }
}

bool is_kfp(const TextFile& file) {
  if (is_named_for(Purpose::palette, file.source)) return is_kalles_text(file.text);
  return file.has_line_starting({"colors:"}) && !file.has_line_starting({"re:", "im:", "zoom:"});
}

std::vector<FileEntry> read_kfp(const TextFile& file) {
  const Fields fields = kalles_fields(file);
  const std::vector<Rgb> colours = read_colours(fields, "Colors");
  if (colours.empty()) throw fields.refusal("Colors", "is missing or empty");
  return {palette_entry(Palette::evenly_spaced(palette_name_of(file), colours))};
}

std::string write_kfp(const Palette& palette) {
  return fmt::format("Colors: {}\r\n", sampled_text(palette, table_entries, kfr_colour));
}

void write_kalles_colouring(const Location& location, LocationText& file) {
  const Colouring& own = location.colouring;
  Colouring colouring = own;
  if (own.mapping != Mapping::kalles) {
    colouring.kalles = {};
    if (own.locked_fit) {
      colouring = sampled_for_kalles(own, *own.locked_fit,
                                     count_shift_for(usual_escape_radius, location.view.formula));
    }
  }
  if (colouring.mapping == Mapping::kalles) {
    file.text += method_text(colouring);
  } else {
    file.notes.emplace_back(
        "the .kfr file keeps the palette, but not how it is fitted; lock the colours to keep that");
  }
  KallesColouring& kalles = colouring.kalles;
  if (own.lighting > 0 && kalles.slope_ratio == 0) {
    // Our lighting depends on the slope's direction alone, as a high power nearly does.
    kalles.slope_power = 100;
    kalles.slope_ratio = 50 * own.lighting;
    kalles.slope_angle = 180 - own.light_angle;
  }
  if (own.edges > 0) file.notes.emplace_back("a .kfr file cannot hold dark edges");
  if (own.pattern != Pattern::none || own.gloss > 0 || own.tiles > 0 || own.period_tint > 0) {
    file.notes.emplace_back("a .kfr file cannot hold patterns, gloss, tiles or tinted periods");
  }
  if (own.angle_shift != 0)
    file.text += fmt::format("ColorPhaseStrength: {:.7g}\r\n", 100.0 * own.angle_shift);
  file.text += fmt::format(
      "Slopes: {:d}\r\nSlopePower: {:.0f}\r\nSlopeRatio: {:.0f}\r\nSlopeAngle: {:.0f}\r\n"
      "Smooth: {:d}\r\nColors: {}\r\nInteriorColor: {}\r\n",
      kalles.slope_ratio > 0, kalles.slope_power, kalles.slope_ratio, kalles.slope_angle,
      kalles.smooth, palette_text(colouring.palette), kfr_colour(own.interior));
}

}  // namespace mscope
