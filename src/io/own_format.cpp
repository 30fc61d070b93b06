#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "io/formats.h"
#include "io/shader_text.h"
#include "io/text.h"

namespace mscope {

namespace {

constexpr std::string_view format_name = "mandelscope-location";
constexpr int newest_version = 2;

template <class T>
T required(std::optional<T> value, const Fields& fields, const std::string& key) {
  if (!value) throw fields.refusal(key, "is missing");
  return *value;
}

View read_view(const Fields& fields, const std::string& table) {
  const auto decimal = [&](const char* key) {
    return required(fields.decimal(table + key), fields, table + key);
  };
  View view{decimal("re"), decimal("im"), decimal("radius")};
  view.rotation = fields.number(table + "rotation").value_or(0);
  view.reflected = fields.flag(table + "reflected");
  view.iterations = fields.integer(table + "iterations", 1, max_iterations);
  if (fields.has(table + "julia")) view.julia = Julia{decimal("julia.re"), decimal("julia.im")};
  if (const auto formula = fields.text(table + "formula")) {
    view.formula = Formula::parse(*formula, fields.describe(table + "formula"));
  }
  if (fields.has(table + "stretch")) {
    const std::string factor = table + "stretch.factor";
    view.stretch = {required(fields.number(factor), fields, factor),
                    fields.number(table + "stretch.angle").value_or(0)};
  }
  return view;
}

Palette read_palette(const Fields& fields, const std::string& table) {
  const auto name = fields.text(table + "palette");
  if (!fields.has(table + "stops")) {
    if (!name) return Colouring().palette;
    if (const Palette* palette = find_palette(*name)) return *palette;
    throw fields.refusal(table + "palette",
                         in_quotes(*name) + " is not built in, and has no stops");
  }
  Palette palette{name.value_or("custom")};
  for (size_t i = 0; i == 0 || fields.has(fmt::format("{}stops.{}", table, i)); ++i) {
    const std::string stop = fmt::format("{}stops.{}.", table, i);
    if (i == max_palette_colours) {
      throw fields.refusal(table + "stops", fmt::format("has more than {} colours", i));
    }
    const double position = required(fields.number(stop + "0", 0, 1), fields, stop + "0");
    const std::string colour = required(fields.text(stop + "1"), fields, stop + "1");
    const ColourStop next{static_cast<float>(position),
                          parse_colour(colour, fields.describe(stop + "1"))};
    // Stops at one position keep their order, which makes a hard edge.
    palette.stops.insert(
        std::ranges::upper_bound(palette.stops, next.position, {}, &ColourStop::position), next);
  }
  return palette;
}

Fit read_fit(const Fields& fields, const std::string& table) {
  const auto number = [&](const std::string& key, double least, double most) {
    return required(fields.number(table + key, least, most), fields, table + key);
  };
  Fit fit{number("low", -1e19, 1e19), number("spread", 1e-9, 1e19)};
  for (size_t i = 0; i < fit.share_below.size(); ++i) {
    // A sum of floats may end a little above 1.
    fit.share_below[i] = static_cast<float>(number(fmt::format("share_below.{}", i), 0, 2));
  }
  fit.least = fields.number(table + "least", 0, 1e19).value_or(0);
  fit.most = fields.number(table + "most", 0, 1e19).value_or(0);
  return fit;
}

KallesColouring read_kalles_table(const Fields& fields, const std::string& table) {
  KallesColouring kalles;
  const auto read = [&]<class T>(T& value, const std::string& key, double least, double most) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(
          fields.integer(table + key, std::llround(least), std::llround(most)).value_or(value));
    } else {
      value = static_cast<T>(fields.number(table + key, least, most).value_or(value));
    }
  };
  read(kalles.method, "method", 0, KallesColouring::methods - 1);
  read(kalles.differences, "differences", 0, 7);
  read(kalles.degree, "degree", 1, 1000);
  read(kalles.divisor, "divisor", 1e-8, 1e15);
  read(kalles.count_shift, "count_shift", -100, 100);
  read(kalles.slope_power, "slope_power", -1e9, 1e9);
  read(kalles.slope_ratio, "slope_ratio", 0, 100);
  read(kalles.slope_angle, "slope_angle", -1e6, 1e6);
  kalles.flat = fields.flag(table + "flat");
  kalles.smooth = !fields.has(table + "smooth") || fields.flag(table + "smooth");
  kalles.blend_waves = fields.flag(table + "blend_waves");
  for (size_t i = 0; fields.has(fmt::format("{}waves.{}", table, i)); ++i) {
    if (i == KallesColouring::max_waves) {
      throw fields.refusal(table + "waves", fmt::format("has more than {} waves", i));
    }
    KallesWave& wave = kalles.waves.emplace_back();
    read(wave.period, fmt::format("waves.{}.0", i), -1e9, 1e9);
    read(wave.channel, fmt::format("waves.{}.1", i), 0, 2);
  }
  return kalles;
}

std::string colour_text(Rgb colour) {
  return fmt::format("\"#{:02x}{:02x}{:02x}\"", colour.r, colour.g, colour.b);
}

std::string kalles_table_text(const KallesColouring& kalles) {
  std::string text = fmt::format(
      "\n[colouring.kalles]\nmethod = {}\ndifferences = {}\ndivisor = {}\ncount_shift = {}\n"
      "flat = {}\nsmooth = {}\nslope_power = {}\nslope_ratio = {}\nslope_angle = {}\n"
      "blend_waves = {}\n",
      kalles.method, kalles.differences, kalles.divisor, kalles.count_shift, kalles.flat,
      kalles.smooth, kalles.slope_power, kalles.slope_ratio, kalles.slope_angle,
      kalles.blend_waves);
  if (kalles.degree != 2) text += fmt::format("degree = {}\n", kalles.degree);
  if (kalles.waves.empty()) return text;
  text += "waves = [";
  for (const auto& [period, channel] : kalles.waves) {
    text += fmt::format("[{}, {}], ", period, channel);
  }
  return text + "]\n";
}

/// A number of the colouring that files hold only when it is not the default, so that a release
/// which does not know the key has nothing to remark on.
struct OptionalNumber {
  const char* key;
  float Colouring::* field;
  double least, most;
};
constexpr std::array optional_numbers{
    OptionalNumber{"gloss", &Colouring::gloss, 0, 1},
    OptionalNumber{"pattern_shift", &Colouring::pattern_shift, -1e6, 1e6},
    OptionalNumber{"pattern_contrast", &Colouring::pattern_contrast, -1, 1},
    OptionalNumber{"angle_shift", &Colouring::angle_shift, -1e6, 1e6},
    OptionalNumber{"tiles", &Colouring::tiles, 0, 1},
    OptionalNumber{"period_tint", &Colouring::period_tint, 0, 1}};

/// What a file without the key `distance` means. Releases that did not write it had only
/// neighbours, so a colouring that uses a distance keeps them.
DistanceMethod implied_distance(Colouring colouring) {
  colouring.distance = DistanceMethod::analytic;
  const bool uses_distance =
      colouring.edges > 0 || colouring.lighting > 0 || colouring.has_analytic_slope();
  return uses_distance ? DistanceMethod::neighbours : DistanceMethod::analytic;
}

void read_optional_keys(const Fields& fields, const std::string& table, Colouring& colouring) {
  for (const auto& [key, field, least, most] : optional_numbers) {
    colouring.*field =
        static_cast<float>(fields.number(table + key, least, most).value_or(colouring.*field));
  }
  const auto read_word = [&](auto& value, const char* key, const auto& parse) {
    if (const auto text = fields.text(table + key))
      value = parse(*text, fields.describe(table + key));
  };
  read_word(colouring.edge_colour, "edge_colour", parse_colour);
  read_word(colouring.pattern, "pattern", parse_pattern);
  colouring.stripes = static_cast<int>(
      fields.integer(table + "stripes", 1, Traces::max_stripes).value_or(colouring.stripes));
  colouring.distance = implied_distance(colouring);
  read_word(colouring.distance, "distance", parse_distance_method);
}

std::string optional_keys_text(const Colouring& colouring) {
  const Colouring usual;
  std::string text;
  if (colouring.distance != implied_distance(colouring)) {
    text += fmt::format("distance = \"{}\"\n",
                        distance_method_names.at(static_cast<size_t>(colouring.distance)));
  }
  if (colouring.edge_colour != usual.edge_colour) {
    text += fmt::format("edge_colour = {}\n", colour_text(colouring.edge_colour));
  }
  if (colouring.pattern != usual.pattern) {
    text +=
        fmt::format("pattern = \"{}\"\n", pattern_names.at(static_cast<size_t>(colouring.pattern)));
  }
  if (colouring.stripes != usual.stripes) text += fmt::format("stripes = {}\n", colouring.stripes);
  for (const OptionalNumber& number : optional_numbers) {
    const float value = colouring.*number.field;
    if (value != usual.*number.field) text += fmt::format("{} = {}\n", number.key, value);
  }
  return text;
}

}  // namespace

Colouring read_own_colouring(const Fields& fields, const std::string& table) {
  Colouring colouring{read_palette(fields, table)};
  const auto read = [&](float& value, const char* key, double least, double most) {
    value = static_cast<float>(fields.number(table + key, least, most).value_or(value));
  };
  if (const auto mapping = fields.text(table + "mapping")) {
    colouring.mapping = parse_mapping(*mapping, fields.describe(table + "mapping"));
  }
  read(colouring.density, "density", 1e-6, 1e6);
  read(colouring.offset, "offset", -1e6, 1e6);
  read(colouring.edges, "edges", 0, 1);
  // Files without this key are from a release whose edges were a pixel wide at any size. The size
  // that such a file records keeps its look.
  if (const auto height = fields.integer("picture.height", 1, max_picture_side);
      height && colouring.edges > 0) {
    colouring.edge_width = Colouring::edge_reference_height / static_cast<float>(*height);
  }
  read(colouring.edge_width, "edge_width", 1 / Colouring::max_edge_width,
       Colouring::max_edge_width);
  read(colouring.lighting, "lighting", 0, 1);
  read(colouring.light_angle, "light_angle", -1e6, 1e6);
  if (const auto interior = fields.text(table + "interior")) {
    colouring.interior = parse_colour(*interior, fields.describe(table + "interior"));
  }
  if (fields.has(table + "fit")) colouring.locked_fit = read_fit(fields, table + "fit.");
  colouring.kalles = read_kalles_table(fields, table + "kalles.");
  read_optional_keys(fields, table, colouring);
  return colouring;
}

std::string own_view_text(const View& view) {
  std::string text = fmt::format(
      "re = \"{}\"\nim = \"{}\"\nradius = \"{}\"\nrotation = {}\nreflected = {}\n", view.re.text(),
      view.im.text(), view.radius.text(), view.rotation, view.reflected);
  if (view.iterations) text += fmt::format("iterations = {}\n", *view.iterations);
  if (view.julia) {
    text += fmt::format("julia.re = \"{}\"\njulia.im = \"{}\"\n", view.julia->re.text(),
                        view.julia->im.text());
  }
  if (view.formula != Formula()) text += fmt::format("formula = \"{}\"\n", view.formula.text());
  if (view.stretch != Stretch{}) {
    text += fmt::format("stretch.factor = {}\nstretch.angle = {}\n", view.stretch.factor,
                        view.stretch.angle);
  }
  return text;
}

std::string own_colouring_text(const Colouring& colouring) {
  std::string text = fmt::format(
      "\n[colouring]\nmapping = \"{}\"\ndensity = {}\noffset = {}\nedges = {}\nlighting = {}\n"
      "light_angle = {}\ninterior = {}\npalette = {}\nstops = [\n",
      mapping_names.at(static_cast<size_t>(colouring.mapping)), colouring.density, colouring.offset,
      colouring.edges, colouring.lighting, colouring.light_angle, colour_text(colouring.interior),
      toml_string(colouring.palette.name));
  for (const ColourStop& stop : colouring.palette.stops) {
    text += fmt::format("  [{}, {}],\n", stop.position, colour_text(stop.colour));
  }
  text += "]\n";
  if (colouring.edges > 0 || colouring.edge_width != 1) {
    text += fmt::format("edge_width = {}\n", colouring.edge_width);
  }
  text += optional_keys_text(colouring);
  const bool is_kalles = colouring.mapping == Mapping::kalles;
  if (is_kalles) text += kalles_table_text(colouring.kalles);
  if (const auto& fit = colouring.locked_fit) {
    text += fmt::format("\n[colouring.fit]\nlow = {}\nspread = {}\nshare_below = [{}]\n", fit->low,
                        fit->spread, fmt::join(fit->share_below, ", "));
    if (is_kalles) text += fmt::format("least = {}\nmost = {}\n", fit->least, fit->most);
  }
  if (colouring.shader) text += own_shader_text(*colouring.shader);
  return text;
}

Mapping parse_mapping(std::string_view text, std::string_view what) {
  return static_cast<Mapping>(index_among(mapping_names, text, what));
}

Pattern parse_pattern(std::string_view text, std::string_view what) {
  return static_cast<Pattern>(index_among(pattern_names, text, what));
}

DistanceMethod parse_distance_method(std::string_view text, std::string_view what) {
  return static_cast<DistanceMethod>(index_among(distance_method_names, text, what));
}

Rgb parse_colour(std::string_view text, std::string_view what) {
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  uint32_t hex = 0;
  if (digits.size() != 6 || std::from_chars(&digits.front(), end, hex, 16).ptr != end) {
    throw InputError(fmt::format("{} {} is not a colour such as #1e90ff", what, in_quotes(text)));
  }
  return {static_cast<uint8_t>(hex >> 16), static_cast<uint8_t>(hex >> 8),
          static_cast<uint8_t>(hex)};
}

bool is_own_format(const Fields& fields) {
  return lower_case(fields.text("format").value_or("")) == format_name;
}

Location read_own_tables(const Fields& fields, const std::string& prefix) {
  return {read_view(fields, prefix + "view."), read_own_colouring(fields, prefix + "colouring.")};
}

LoadedLocation read_own_format(const Fields& fields) {
  const int64_t version = required(fields.integer("version", 1, 1'000'000), fields, "version");
  if (version > newest_version) {
    throw fields.refusal("version", fmt::format("{} needs a newer Mandelscope; this one reads {}",
                                                version, newest_version));
  }
  LoadedLocation loaded{read_own_tables(fields, ""), fields.has("colouring")};
  loaded.offered_shader = read_own_shader(fields, "colouring.");
  if (fields.has("picture")) {
    loaded.picture = {read_size(fields, "picture", {}),
                      static_cast<int>(fields.integer("picture.supersample", 1, 8).value_or(1))};
  }
  if (const auto unread = fields.unread(); !unread.empty()) {
    loaded.notes.push_back(fmt::format("{}: the key {} is unknown, and was ignored{}",
                                       fields.source(), in_quotes(unread.front()),
                                       unread.size() > 1 ? " with others" : ""));
  }
  return loaded;
}

int location_version(const Location& location) {
  if (location.colouring.shader) return 2;
  const bool is_plain = location.view.formula.is_quadratic() && location.view.stretch.factor == 1;
  return is_plain && location.colouring.mapping != Mapping::kalles ? 1 : 2;
}

std::string location_to_text(const Location& location,
                             const std::optional<PictureFormat>& picture) {
  std::string text =
      fmt::format("format = \"{}\"\nversion = {}\n", format_name, location_version(location)) +
      "\n[view]\n" + own_view_text(location.view) + own_colouring_text(location.colouring);
  if (picture) {
    text += fmt::format("\n[picture]\nwidth = {}\nheight = {}\nsupersample = {}\n",
                        picture->size.width, picture->size.height, picture->supersample);
  }
  return text;
}

}  // namespace mscope
