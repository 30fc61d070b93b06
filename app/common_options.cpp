#include "app/common_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/console.h"
#include "app/input_files.h"
#include "base/error.h"
#include "base/system.h"
#include "colour/looks.h"
#include "fractal/analysis/whole_set.h"
#include "io/bookmarks.h"
#include "io/gallery.h"
#include "io/own_palettes.h"
#include "io/shader_text.h"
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

Palette parse_palette(const std::string& text, std::vector<std::string>& notes) {
  std::error_code ignored;
  const bool is_file = std::filesystem::exists(text, ignored);
  if (const Palette* palette = find_palette(text)) return *palette;
  if (lower_case(text).starts_with("random:")) {
    return random_palette(parse_integer(text.substr(7), "--palette's seed", 0, UINT32_MAX));
  }
  if (extension_of(text).empty() || !is_file) {
    std::vector<std::string> names;
    for (const BuiltInPalette& entry : built_in_palettes()) names.push_back(entry.palette.name);
    for (const OwnPalette& own : load_own_palettes(palettes_folder()).palettes) {
      if (lower_case(own.palette.name) == lower_case(text)) return own.palette;
      names.push_back(own.palette.name);
    }
    if (extension_of(text).empty() && text.find(':') == std::string::npos) {
      throw InputError(fmt::format("--palette {} must be a file, random:SEED, or one of {}.{}",
                                   in_quotes(text), fmt::join(names, ", "),
                                   suggestion(text, names)));
    }
  }
  const size_t colon = is_file ? std::string::npos : text.rfind(':');
  const bool has_entry = colon != std::string::npos && colon > 1;
  const std::string file = has_entry ? text.substr(0, colon) : text;
  const FileEntry entry =
      choose_entry(load_entries(file), file, has_entry ? text.substr(colon + 1) : "");
  if (!entry.loaded.has_colouring) throw InputError(file + " holds no palette");
  if (!entry.has_view) notes = entry.loaded.notes;
  return entry.loaded.location.colouring.palette;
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
  throw InputError(fmt::format("--location {} must be one of {}.{}", in_quotes(text),
                               fmt::join(names, ", "), suggestion(text, names)));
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
  options.push_back(
      {"FILE", "FILE",
       "A place, a picture with one inside, or a palette, from this program or another; or - "
       "for standard input. Options override it",
       [this](const std::string& text) { files_.push_back(text); }, true});
  options.push_back({"--entry", "E", "The name or number of one of the places in FILE, or all",
                     [this](const std::string& text) { entry_ = text; }});
  options.push_back(
      {"--location", "NAME",
       "A bookmark, or a built-in place such as home or 1e1000. A wrong name lists them",
       [this](const std::string& text) {
         named_ = parse_location_name(text);
         location_name_ = text;
       }});
  add_view_options(options);
  add_colour_options(options);
  add_shader_options(options);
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
  add(&View::radius, "--zoom", "Z", "The same as a radius of 2/Z",
      [coordinate](const std::string& text, const char* name) {
        return radius_from_zoom(coordinate(text, name), name);
      });
  add(&View::iterations, "--iterations", "N", "The iteration limit, or auto (the default)",
      [this](const std::string& text, const char* name) -> std::optional<int64_t> {
        has_limit_ = true;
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
  options.push_back(
      {"--look", "NAME", "Finished colours, which the options below change: " + look_names(),
       [this](const std::string& text) {
         const Look& look = find_look(text);
         colour_changes_.emplace(colour_changes_.begin(),
                                 [&look](Colouring& colouring) { colouring = look.colouring; });
       }});
  add(&Colouring::palette, "--palette", "P",
      "A file, FILE:ENTRY, one that you have saved, random:SEED, or one of " + palette_names(),
      [this](const std::string& text, const char*) { return parse_palette(text, palette_notes_); });
  add(&Colouring::mapping, "--mapping", "M",
      "From counts to colours: smooth, log, histogram or kalles", parse_mapping);
  options.push_back({"--refit", "", "Fit the palette to the view, even if FILE locks it",
                     [this](const std::string&) {
                       colour_changes_.emplace_back(
                           [](Colouring& colouring) { colouring.refit(); });
                     }});
  add(&Colouring::density, "--density", "D", "Above 1 repeats the palette more often",
      number_from(1e-6, 1e6));
  add(&Colouring::offset, "--offset", "T", "Shift the palette, in turns", number_from(-1e6, 1e6));
  add(&Colouring::edges, "--edges", "A", "Darken near the set, from 0 to 1", number_from(0, 1));
  add(&Colouring::edge_width, "--edge-width", "W", "The edges' width, in 1080ths of the height",
      number_from(1 / Colouring::max_edge_width, Colouring::max_edge_width));
  add(&Colouring::edge_colour, "--edge-colour", "RRGGBB", "The edges' colour, black by default",
      parse_colour);
  add(&Colouring::lighting, "--lighting", "A", "Shade the slopes, from 0 to 1", number_from(0, 1));
  add(&Colouring::light_angle, "--light-angle", "DEG",
      "Where the light is, anticlockwise from the right", number_from(-1e6, 1e6));
  add(&Colouring::gloss, "--gloss", "A", "Make the slopes shine, from 0 to 1", number_from(0, 1));
  add(&Colouring::distance, "--distance", "D",
      "Where edges and lighting come from: analytic (the default), or neighbours, which is faster "
      "and coarser",
      parse_distance_method);
  add(&Colouring::pattern, "--pattern", "P",
      "From each orbit's last steps: none, stripes, or the trap cross, ring or point",
      parse_pattern);
  add(&Colouring::stripes, "--stripes", "N", "How many stripes there are in a turn, from 1 to 16",
      [](const std::string& text, const char* name) {
        return static_cast<int>(parse_integer(text, name, 1, Traces::max_stripes));
      });
  add(&Colouring::pattern_shift, "--pattern-shift", "T",
      "How far the pattern moves along the palette, in turns", number_from(-1e6, 1e6));
  add(&Colouring::pattern_contrast, "--pattern-contrast", "A",
      "How much the pattern lightens, from -1 to 1", number_from(-1, 1));
  add(&Colouring::angle_shift, "--angle-shift", "T",
      "Turns of the palette for one turn of the escape angle", number_from(-1e6, 1e6));
  add(&Colouring::tiles, "--tiles", "A",
      "Divide the bands into tiles by the escape angle, from 0 to 1", number_from(0, 1));
  add(&Colouring::interior, "--interior", "RRGGBB", "The colour of the set itself", parse_colour);
  add(&Colouring::period_tint, "--period-tint", "A",
      "Colour the set by each part's period, from 0 to 1", number_from(0, 1));
}

void PictureOptions::add_shader_options(std::vector<Option>& options) {
  options.push_back({"--shader", "F.glsl", "Your own colouring: GLSL that defines vec3 colour()",
                     [this](const std::string& text) { shader_ = load_shader(text); }});
  options.push_back({"--uniform", "NAME=X",
                     "Set one of the shader's uniforms; a vector takes NAME=X,Y,Z",
                     [this](const std::string& text) {
                       const auto parts = split(text, "=,");
                       if (parts.size() < 2 || text.find('=') != parts[0].size()) {
                         throw InputError(fmt::format(
                             "--uniform {} must be NAME=X, such as speed=2.5", in_quotes(text)));
                       }
                       std::vector<double>& values = uniforms_[std::string(trimmed(parts[0]))] = {};
                       for (const std::string_view part : std::span(parts).subspan(1)) {
                         values.push_back(parse_uniform_value(part, "--uniform's value"));
                       }
                     },
                     true});
  options.push_back(
      switch_option("--allow-shader", "Run the shader that FILE or a film holds", allows_shader));
}

void PictureOptions::apply_shader_options(LoadedLocation& loaded) const {
  std::optional<UserShader>& shader = loaded.location.colouring.shader;
  if (shader_) {
    shader = shader_;
    loaded.offered_shader.reset();
  }
  for (const auto& [name, values] : uniforms_) {
    if (!shader)
      throw InputError("--uniform needs --shader, or a file's shader and --allow-shader");
    if (shader->type_of(name).empty()) {
      throw InputError(
          fmt::format("--uniform: {} has no uniform called {}", shader->name, in_quotes(name)));
    }
    shader->values[name] = values;
  }
}

void note_unused_shader(LoadedLocation& loaded) {
  if (!loaded.offered_shader) return;
  loaded.notes.emplace_back(
      "the file holds a shader, which was not run. Read it, and if you trust it add "
      "--allow-shader");
}

bool PictureOptions::names_a_place() const {
  return !std::ranges::all_of(files_, is_palette_file) || named_ || has_coordinate_ || julia_ ||
         formula_;
}

std::optional<std::string> PictureOptions::file_to_list() const {
  return files_.size() == 1 && entry_.empty() ? std::optional(files_.front()) : std::nullopt;
}

void PictureOptions::read(const std::string& file, std::vector<GivenPlace>& places,
                          std::optional<LoadedLocation>& palette) const {
  const std::string source = source_of_argument(file);
  std::string stem = file == "-" ? "input" : std::filesystem::path(file).stem().string();
  if (lower_case(stem).ends_with(".f3")) stem.resize(stem.size() - 3);
  try {
    const std::vector<FileEntry> entries = entries_of_argument(file);
    const bool all = lower_case(entry_) == "all";
    std::vector<FileEntry> chosen;
    if (all) {
      std::ranges::copy_if(entries, std::back_inserter(chosen), [](const FileEntry& entry) {
        return entry.refusal.empty() && entry.has_view;
      });
    }
    if (chosen.empty()) {
      // Beside a file of places, --entry does not choose from a palette's file.
      const bool is_extra = files_.size() > 1 && !entries.front().has_view;
      chosen.push_back(choose_entry(entries, source, all || is_extra ? "" : entry_));
    } else if (chosen.size() < entries.size()) {
      chosen.front().loaded.notes.push_back(
          fmt::format("{} of the entries of {} are left out; `mandelscope places FILE` says why",
                      entries.size() - chosen.size(), source));
    }
    for (FileEntry& entry : chosen) {
      if (entry.has_view) {
        places.push_back(
            {all && !entry.name.empty() ? entry.name : stem, file, std::move(entry.loaded)});
      } else {
        palette = std::move(entry.loaded);
      }
    }
  } catch (const InputError& error) {
    if (files_.size() == 1 || is_palette_file(file)) throw;
    places.push_back({stem, file, {}, error.what()});
  }
}

std::vector<GivenPlace> PictureOptions::resolve_all(const LoadedLocation& base) const {
  if (files_.empty() && !entry_.empty()) throw InputError("--entry needs a FILE to choose from");
  std::vector<GivenPlace> places;
  std::optional<LoadedLocation> palette;
  for (const std::string& file : files_) read(file, places, palette);
  if (!places.empty() && named_) throw InputError("give either a file or --location, not both");
  if (places.empty()) {
    places.push_back(
        {named_ ? location_name_ : "view", "", named_ ? LoadedLocation{*named_, true} : base});
    if ((julia_ || formula_) && !named_)
      places[0].loaded.location.view = whole_set(formula_.value_or(Formula()), julia_);
  }
  for (GivenPlace& place : places) {
    LoadedLocation& loaded = place.loaded;
    if (!loaded.has_colouring) loaded.location.colouring = base.location.colouring;
    if (allows_shader) loaded.accept_shader();
    if (palette) {
      loaded.location.colouring.palette = palette->location.colouring.palette;
      loaded.notes.insert(loaded.notes.end(), palette->notes.begin(), palette->notes.end());
    }
    loaded.notes.insert(loaded.notes.end(), palette_notes_.begin(), palette_notes_.end());
    for (const auto& change : view_changes_) change(loaded.location.view);
    for (const auto& change : colour_changes_) change(loaded.location.colouring);
    apply_shader_options(loaded);
    loaded.has_colouring |= palette || !colour_changes_.empty();
    validate(loaded.location.view);
  }
  return places;
}

LoadedLocation PictureOptions::resolve(const LoadedLocation& base) const {
  const std::vector<GivenPlace> places = resolve_all(base);
  for (const GivenPlace& place : places) {
    if (!place.refusal.empty()) throw InputError(place.refusal);
  }
  if (places.size() > 1)
    throw InputError(fmt::format(
        "there are {} places, and only render and convert take more than one", places.size()));
  return places.front().loaded;
}

PictureFormat PictureOptions::format(const LoadedLocation& loaded) const {
  const PictureFormat otherwise = loaded.picture.value_or(PictureFormat{{1920, 1080}});
  return {size.value_or(otherwise.size), supersample.value_or(otherwise.supersample)};
}

void DeviceOptions::add_to(std::vector<Option>& options) {
  options.push_back({"--device", "D", "auto, cpu (the processor), cl:P.D, all, or a part of a name",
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
  options.push_back({"--threads", "N", "The most cores that Mandelscope's own threads use",
                     [](const std::string& text) {
                       limit_threads(static_cast<int>(parse_integer(text, "--threads", 1, 65536)));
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

Option depth_option(int& depth) {
  return {"--depth", "BITS", "8 (the default) or 16 bits a channel, for a .png or a .tif",
          [&depth](const std::string& text) {
            depth = parse_choice<int>(text, "--depth", {{"8", 8}, {"16", 16}});
          }};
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
