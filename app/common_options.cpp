#include "app/common_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/console.h"
#include "base/error.h"
#include "fractal/whole_set.h"
#include "io/bookmarks.h"
#include "io/gallery.h"
#include "io/text.h"
#include "render/still_renderer.h"

namespace mscope {

namespace {

template <class Value>
Value parse_choice(const std::string& text, std::string_view option,
                   std::initializer_list<std::pair<std::string_view, Value>> choices) {
  std::vector<std::string_view> names;
  for (const auto& [name, value] : choices) {
    if (name == lower_case(text)) return value;
    names.push_back(name);
  }
  throw InputError(
      fmt::format("{} {} must be one of {}", option, in_quotes(text), fmt::join(names, ", ")));
}

std::string palette_names() {
  std::vector<std::string_view> names;
  for (const BuiltInPalette& entry : built_in_palettes()) names.emplace_back(entry.palette.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

Palette parse_palette(const std::string& text) {
  if (const Palette* palette = find_palette(text)) return *palette;
  if (lower_case(text).starts_with("random:")) {
    return random_palette(parse_integer(text.substr(7), "--palette's seed", 0, UINT32_MAX));
  }
  if (is_palette_file(text)) return load_palette(text);
  if (extension_of(text).empty()) {
    throw InputError(
        fmt::format("--palette {} must be a .kfp, .map or .gpl file, random:SEED, or one of {}",
                    in_quotes(text), palette_names()));
  }
  const LoadedLocation loaded = load_location(text);
  if (!loaded.has_colouring) throw InputError(text + " holds no palette");
  return loaded.location.colouring.palette;
}

/// Built-in names take priority over bookmarks, so that a script draws the same place for everyone.
Location parse_location_name(const std::string& text) {
  if (const NamedLocation* place = find_location(text)) return place->location;
  std::vector<std::string> names;
  for (const NamedLocation& place : gallery()) names.push_back(place.name);
  const LoadedBookmarks loaded = load_bookmarks(bookmarks_folder());
  print_notes(loaded.problems);
  std::optional<Location> newest;
  for (const Bookmark& bookmark : loaded.bookmarks) {
    if (lower_case(bookmark.name) == lower_case(text)) newest = bookmark.location;
    names.push_back(in_quotes(bookmark.name));
  }
  if (newest) return *newest;
  throw InputError(
      fmt::format("--location {} must be one of {}", in_quotes(text), fmt::join(names, ", ")));
}

Julia parse_julia(const std::string& text) {
  const auto parts = split(text, ",");
  if (parts.size() != 2) {
    throw InputError(fmt::format("--julia {} must be RE,IM, such as -0.8,0.156", in_quotes(text)));
  }
  return {Decimal::parse(parts[0], "--julia"), Decimal::parse(parts[1], "--julia")};
}

/// An option that parses its value at once, and appends to `changes` a function that sets the
/// field. resolve() applies those after loading the location.
template <class Target, class Field, class Parse>
Option change_option(std::vector<std::function<void(Target&)>>& changes, Field Target::* field,
                     const char* name, const char* value_name, std::string help, Parse parse) {
  return {name, value_name, std::move(help),
          [&changes, field, name, parse](const std::string& text) {
            changes.emplace_back(
                [field, value = parse(text, name)](Target& target) { target.*field = value; });
          }};
}

auto number_from(double least, double most) {
  return [=](const std::string& text, const char* name) {
    return parse_number(text, name, least, most);
  };
}

}  // namespace

void PictureOptions::add_to(std::vector<Option>& options) {
  options.push_back({"FILE", "FILE",
                     "A location (.toml, .kfr, .f3.toml, or a .png or .exr with one inside) or a "
                     "palette (.kfp, .map, .gpl). Options override it",
                     [this](const std::string& text) { file_ = text; }});
  options.push_back(
      {"--location", "NAME",
       "A bookmark, or a built-in place such as home or 1e1000. A wrong name lists them",
       [this](const std::string& text) { named_ = parse_location_name(text); }});
  add_view_options(options);
  add_colour_options(options);
  options.push_back({"--size", "WxH", "In pixels, such as 3840x2160",
                     [this](const std::string& text) { size = parse_size(text); }});
  options.push_back({"--supersample", "N", "Average N x N samples for each pixel",
                     [this](const std::string& text) {
                       supersample = parse_integer(text, "--supersample", 1, max_supersample);
                     }});
}

void PictureOptions::add_view_options(std::vector<Option>& options) {
  const auto add = [&](const auto&... details) {
    options.push_back(change_option(view_changes_, details...));
  };
  const auto coordinate = [this](const std::string& text, const char* name) {
    has_coordinate_ = true;
    return Decimal::parse(text, name);
  };
  add(&View::re, "--re", "X", "The centre's real part, with any number of digits", coordinate);
  add(&View::im, "--im", "Y", "The centre's imaginary part", coordinate);
  add(&View::radius, "--radius", "R", "Half the picture's height, such as 2.5e-100", coordinate);
  add(&View::iterations, "--iterations", "N", "The iteration limit, or auto (the default)",
      [](const std::string& text, const char* name) -> std::optional<int64_t> {
        if (lower_case(text) == "auto") return {};
        return parse_integer(text, name, 1, max_iterations);
      });
  add(&View::rotation, "--rotation", "DEG", "Turn the view anticlockwise", number_from(-1e9, 1e9));
  options.push_back(
      {"--reflect", "", "Mirror the picture, top to bottom", [this](const std::string&) {
         view_changes_.emplace_back([](View& view) { view.reflected = !view.reflected; });
       }});
  add(&View::julia, "--julia", "RE,IM", "Draw the Julia set of this constant",
      [this](const std::string& text, const char*) { return julia_.emplace(parse_julia(text)); });
  add(&View::formula, "--formula", "F",
      "A name with an optional power, such as burning-ship^3, or operations, such as \"absx sqr "
      "add\". Commas separate a hybrid's phases. A wrong name lists them",
      [this](const std::string& text, const char* name) {
        return formula_.emplace(Formula::parse(text, name));
      });
  add(&View::stretch, "--stretch", "FACTOR,DEG",
      "Cover FACTOR times as much of the plane along the direction DEG, and that much less across "
      "it",
      [](const std::string& text, const char*) { return parse_stretch(text); });
}

void PictureOptions::add_colour_options(std::vector<Option>& options) {
  const auto add = [&](const auto&... details) {
    options.push_back(change_option(colour_changes_, details...));
  };
  add(&Colouring::palette, "--palette", "P",
      "A .kfp, .map or .gpl file, random:SEED, or one of " + palette_names(),
      [](const std::string& text, const char*) { return parse_palette(text); });
  add(&Colouring::mapping, "--mapping", "M", "From counts to colours: smooth, log or histogram",
      parse_mapping);
  options.push_back({"--refit", "", "Fit the palette to the view, even if FILE locks it",
                     [this](const std::string&) {
                       colour_changes_.emplace_back(
                           [](Colouring& colouring) { colouring.locked_fit.reset(); });
                     }});
  add(&Colouring::density, "--density", "D", "Above 1 repeats the palette more often",
      number_from(1e-6, 1e6));
  add(&Colouring::offset, "--offset", "T", "Shift the palette, in turns", number_from(-1e6, 1e6));
  add(&Colouring::edges, "--edges", "A", "Darken near the set, from 0 to 1", number_from(0, 1));
  add(&Colouring::lighting, "--lighting", "A", "Shade the slopes, from 0 to 1", number_from(0, 1));
  add(&Colouring::light_angle, "--light-angle", "DEG",
      "Where the light is, anticlockwise from the right", number_from(-1e6, 1e6));
  add(&Colouring::interior, "--interior", "RRGGBB", "The colour of the set itself", parse_colour);
}

bool PictureOptions::names_a_place() const {
  return (file_ && !is_palette_file(*file_)) || named_ || has_coordinate_ || julia_ || formula_;
}

LoadedLocation PictureOptions::resolve(const Location& base) const {
  LoadedLocation loaded{named_.value_or(base), named_.has_value()};
  if (file_ && is_palette_file(*file_)) {
    loaded.location.colouring.palette = load_palette(*file_);
    loaded.has_colouring = true;
  } else if (file_) {
    if (named_) throw InputError("give either a file or --location, not both");
    loaded = load_location(*file_);
    if (!loaded.has_colouring) loaded.location.colouring = base.colouring;
  }
  if ((julia_ || formula_) && !named_ && (!file_ || is_palette_file(*file_))) {
    loaded.location.view = whole_set(formula_.value_or(Formula()), julia_);
  }
  for (const auto& change : view_changes_) change(loaded.location.view);
  for (const auto& change : colour_changes_) change(loaded.location.colouring);
  loaded.has_colouring |= !colour_changes_.empty();
  validate(loaded.location.view);
  return loaded;
}

PictureFormat PictureOptions::format(const LoadedLocation& loaded) const {
  const PictureFormat otherwise = loaded.picture.value_or(PictureFormat{{1920, 1080}});
  return {size.value_or(otherwise.size), supersample.value_or(otherwise.supersample)};
}

void DeviceOptions::add_to(std::vector<Option>& options) {
  options.push_back({"--device", "D",
                     "auto, cpu (the native engine), cl:P.D, all, or a part of a name",
                     [this](const std::string& text) {
                       if (trimmed(text).empty()) throw InputError("--device needs a name");
                       requested.device = text;
                     }});
  options.push_back(
      {"--precision", "P", "auto, f32 (no doubles on the device) or f64",
       [this](const std::string& text) {
         precision = parse_choice<Precision>(
             text, "--precision",
             {{"auto", Precision::automatic}, {"f32", Precision::f32}, {"f64", Precision::f64}});
       }});
  options.push_back({"--route", "R", "To the display: auto, gl-sharing, external-memory or copy",
                     [this](const std::string& text) {
                       requested.route = parse_choice<std::optional<Route>>(
                           text, "--route",
                           {{"auto", std::nullopt},
                            {"gl-sharing", Route::gl_sharing},
                            {"external-memory", Route::external_memory},
                            {"copy", Route::copy}});
                     }});
  options.push_back({"--gl-api", "A", "auto, glx or egl", [this](const std::string& text) {
                       gl_api = parse_choice<GlApi>(
                           text, "--gl-api",
                           {{"auto", GlApi::automatic}, {"glx", GlApi::glx}, {"egl", GlApi::egl}});
                     }});
  options.push_back(switch_option("--keep-display-free",
                                  "Compute on another GPU than the display's, where there is one",
                                  requested.keep_display_free));
}

std::vector<Choice> DeviceOptions::choices_without_display() const {
  Ranking ranking = choose_without_display(requested);
  for (const Fallback& fallback : ranking.fallbacks) print_notes({fallback_text(fallback)});
  if (precision == Precision::f64) {
    const DeviceFacts first = ranking.choices.at(0).device;
    std::erase_if(ranking.choices, [](const Choice& choice) { return !choice.device.fp64; });
    if (ranking.choices.empty()) {
      throw std::runtime_error(fmt::format("--precision f64 cannot be had: {} ({}) has no doubles",
                                           first.id, first.name));
    }
  }
  return ranking.choices;
}

Option switch_option(std::string names, std::string help, bool& value) {
  return {std::move(names), "", std::move(help), [&value](const std::string&) { value = true; }};
}

Stretch parse_stretch(const std::string& text) {
  const auto parts = split(text, ",");
  if (parts.size() != 2) {
    throw InputError(
        fmt::format("--stretch {} must be FACTOR,DEG, such as 2.5,30", in_quotes(text)));
  }
  return {
      parse_number(parts[0], "--stretch's factor", 1 / Stretch::max_factor, Stretch::max_factor),
      parse_number(parts[1], "--stretch's angle", -1e9, 1e9)};
}

Size parse_size(const std::string& text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == 0 || cross == std::string::npos || cross + 1 == text.size()) {
    throw InputError(
        fmt::format("--size {} must be WIDTHxHEIGHT, such as 1920x1080", in_quotes(text)));
  }
  const auto side = [&](const std::string& part, const char* name) {
    const std::string what = fmt::format("--size {}: the {}", in_quotes(text), name);
    return static_cast<int>(parse_integer(part, what, 1, max_picture_side));
  };
  const Size size{side(text.substr(0, cross), "width"), side(text.substr(cross + 1), "height")};
  validate_picture_size(size, "--size");
  return size;
}

}  // namespace mscope
