#include "app/picture_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/input_files.h"
#include "explore/surprise.h"
#include "fractal/analysis/whole_set.h"
#include "io/places/formula_library.h"
#include "io/places/gallery.h"
#include "io/places/place_finder.h"
#include "io/places/shader_text.h"
#include "io/store/own_looks.h"
#include "render/still_renderer.h"

namespace mscope {

namespace {

std::vector<std::string> palette_names() {
  return names_of(built_in_palettes(),
                  [](const BuiltInPalette& entry) { return entry.palette.name; });
}

/// The palette, with any notes on its file, which joins `inputs`.
LoadedLocation parse_palette(const std::string& text, std::vector<std::string>& inputs) {
  const auto only = [](const Palette& palette) { return LoadedLocation{{.colouring = {palette}}}; };
  std::error_code ignored;
  const bool is_file = std::filesystem::exists(text, ignored);
  if (const Palette* palette = find_palette(text)) return only(*palette);
  if (lower_case(text).starts_with("random:")) {
    return only(random_palette(parse_integer(text.substr(7), "--palette's seed", 0, UINT32_MAX)));
  }
  if (extension_of(text).empty() || !is_file) {
    std::vector<std::string> names = palette_names();
    for (const Bookmark& own : load_bookmarks(palettes_folder()).bookmarks) {
      const Palette& palette = own.location.colouring.palette;
      if (lower_case(palette.name) == lower_case(text)) return only(palette);
      names.push_back(palette.name);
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
  inputs.push_back(file);
  const FileEntry entry =
      choose_entry(load_entries(file), file, has_entry ? text.substr(colon + 1) : "");
  if (!entry.loaded.has_colouring) throw InputError(file + " holds no palette");
  return entry.has_view ? only(entry.loaded.location.colouring.palette) : entry.loaded;
}

void take_palette(const LoadedLocation& from, LoadedLocation& loaded) {
  loaded.location.colouring.palette = from.location.colouring.palette;
  loaded.notes.insert(loaded.notes.end(), from.notes.begin(), from.notes.end());
  loaded.has_colouring = true;
}

bool is_palette_file(const std::string& file) { return is_named_for(Purpose::palette, file); }

}  // namespace

void PictureOptions::add_to(std::vector<Option>& options) {
  options.push_back({"FILE", "FILE",
                     "A place, a picture with one inside, or a palette, from this program or "
                     "another; or - for standard input. Options override it",
                     [this](const std::string& text) {
                       files_.push_back(text);
                       inputs_.push_back(text == "-" ? "/dev/stdin" : text);
                     },
                     true});
  options.push_back(text_option("--entry", "E",
                                "The name or number of one of the places in FILE, or all", entry_));
  options.push_back(
      {"--location", "NAME",
       "A bookmark, or a built-in place such as home or 1e1000. A wrong name lists them",
       [this](const std::string& text) {
         named_ = {text, "", PlaceFinder().find(text, "--location")};
         inputs_.push_back(text);
       },
       false, [] { return names_of(gallery(), &NamedLocation::name); }});
  options.push_back(
      {"--surprise", "SEED",
       "Searches for a new place, and colours it. A whole number always gives the same one",
       [this](const std::string& text) {
         surprise_seed_ = parse_integer(text, "--surprise", 0, UINT32_MAX);
       }});
  const auto add_for = [&](Part usual, const auto& add) {
    const size_t first = options.size();
    add();
    watch_options(options, first, [this, usual](const std::string& name) {
      const bool of_palette = name == "--look" || name == "--palette" || name == "--offset";
      given_[name == "--iterations" ? Part::limit : of_palette ? Part::palette : usual] = name;
    });
  };
  add_for(Part::view, [&] { add_view_options(options); });
  add_for(Part::colours, [&] { add_colour_options(options); });
  add_shader_options(options);
  add_for(Part::size, [&] {
    options.push_back({"--size", "WxH", "In pixels, such as 3840x2160",
                       [this](const std::string& text) { size = parse_size(text); }});
    format_flags.add_to(options, {"supersample"});
  });
}

void PictureOptions::refuse_options_for(std::initializer_list<Part> parts,
                                        std::string_view cause) const {
  for (const Part part : parts) {
    if (given_.contains(part)) throw idle_option(given_.at(part), cause);
  }
}

void PictureOptions::add_view_options(std::vector<Option>& options) {
  view_.add_to(options);
  Option& formula = *std::ranges::find(options, "--formula", &Option::names);
  formula.words = [] {
    std::vector<std::string> names = names_of(families(), &Family::name);
    for (const LibraryFormula& entry : formula_library()) names.push_back(entry.name);
    return names;
  };
  formula.set = [this](const std::string& text) {
    library_formula_ = find_library_formula(text);
    const std::optional<Formula> entry = formula_in_file(text, inputs_);
    view_.give("formula", entry ? entry->text() : text);
    // An entry's own values come first, so that --parameter changes them.
    if (entry)
      parameters_.insert(parameters_.begin(), entry->parameters().begin(),
                         entry->parameters().end());
  };
  options.push_back(
      {"--parameter", "NAME=RE[,IM]",
       "Sets a letter of the formula, or an entry's p1 to p5. fn1=sin chooses a function",
       [this](const std::string& text) {
         parameters_.push_back(FormulaParameter::parse(text, "--parameter"));
       },
       true});
  options.push_back(
      text_option("--start", "EXPR",
                  "z's first value, which may depend on c (a critical point by default)", start_));
  options.push_back(
      {"--zoom", "Z", "The same as a radius of 2/Z", [this](const std::string& text) {
         view_.give("radius", radius_from_zoom(Decimal::parse(text, "--zoom"), "--zoom").text());
       }});
  options.push_back(switch_option("--reflect", "Mirrors the picture, top to bottom", reflects_));
}

void PictureOptions::add_colour_options(std::vector<Option>& options) {
  options.push_back(
      {"--look", "NAME",
       "Finished colours, which the options below change: a look that you have saved, " +
           any_of_text(look_names()),
       [this](const std::string& name) { look_ = colouring_of_look(name, "--look"); }, false,
       all_look_words});
  options.push_back(
      {"--palette", "P",
       "A file, FILE:ENTRY, one that you have saved, random:SEED, " + any_of_text(palette_names()),
       [this](const std::string& text) { palette_ = parse_palette(text, inputs_); }, false,
       palette_names});
  options.push_back(
      switch_option("--refit", "Fits the palette to the view, even if FILE locks it", refits_));
  options.push_back(switch_option(
      "--lock", "Keeps the palette's fit to the place, in any other view and all through a film",
      locks_));
  colour_.add_to(options);
}

void PictureOptions::add_shader_options(std::vector<Option>& options) {
  options.push_back(
      {"--shader", "F.glsl", "Your own colouring: GLSL that defines vec3 colour()",
       [this](const std::string& text) { shader_ = load_shader(inputs_.emplace_back(text)); }});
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

Formula PictureOptions::adjusted(const Formula& formula) const {
  return (start_ ? formula.with_start(*start_) : formula).with_parameters(parameters_);
}

void PictureOptions::apply_options(LoadedLocation& loaded, bool is_named) const {
  auto& [view, colouring] = loaded.location;
  const View place = std::exchange(view, view_.applied_to(view));
  view.formula = adjusted(view.formula);
  if (view_.has("formula") && !view.formula.remark().empty())
    loaded.notes.push_back(view.formula.remark());
  if (start_ && view.julia) throw idle_option("--start", "in a Julia set, z starts at the pixel");
  if (!gives_a_limit() && !same_place(view, place)) view.iterations.reset();
  view.reflected ^= reflects_;
  validate(view);
  apply_colour_options(loaded, true);
  if (!locks_ || colouring.locked_fit) return;
  StillRenderer renderer({{native_device()}});
  const Goal goal{.view = is_named ? place : view,
                  .size = format(loaded.picture.value_or(PictureFormat())).size};
  colouring.locked_fit = renderer.plan(goal).fit;
  loaded.has_colouring = true;
}

LoadedLocation PictureOptions::recoloured(LoadedLocation loaded) const {
  if (allows_shader) loaded.accept_shader();
  std::vector<GivenPlace> places;
  std::optional<LoadedLocation> palette;
  for (const std::string& file : files_) {
    if (is_palette_file(file)) read(file, places, palette);
  }
  if (palette) take_palette(*palette, loaded);
  apply_colour_options(loaded, false);
  return loaded;
}

void PictureOptions::apply_colour_options(LoadedLocation& loaded, bool is_main) const {
  const bool refuses_idle = is_main && refuses_idle_colours;
  Colouring& colouring = loaded.location.colouring;
  if (look_) colouring = *look_;
  if (loaded.location.view.formula.finds_roots() && !loaded.has_colouring)
    set_root_colours(colouring, true);
  if (palette_) take_palette(*palette_, loaded);
  const Colouring before = std::exchange(colouring, colour_.applied_to(colouring));
  if (refuses_idle) colour_.refuse_idle_flags(before, colouring);
  if (refits_) colouring.refit();
  loaded.has_colouring |= look_ || refits_ || !colour_.empty();

  std::optional<UserShader>& shader = colouring.shader;
  if (shader_) {
    shader = shader_;
    loaded.offered_shader.reset();
  }
  if (refuses_idle && shader && !shader->mentions("KF_Colour")) {
    refuse_options_for({Part::colours}, "the shader does not call KF_Colour()");
    if (!shader->mentions("getPalette"))
      refuse_options_for({Part::palette}, "the shader calls neither getPalette() nor KF_Colour()");
  }
  for (const auto& [name, values] : uniforms_) {
    if (!is_main && (!shader || shader->type_of(name).empty())) continue;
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
  const auto is_given = [&](const char* key) { return view_.has(key); };
  return !std::ranges::all_of(files_, is_palette_file) || named_ || surprise_seed_ ||
         std::ranges::any_of(std::array{"re", "im", "radius", "julia", "formula"}, is_given);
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
  if (surprise_seed_) {
    if (!places.empty() || named_)
      throw InputError("--surprise finds a place of its own, so give no file or --location");
    places.push_back(
        {fmt::format("surprise-{}", *surprise_seed_), "", {surprise(*surprise_seed_), true}});
  }
  const bool is_named = named_ || surprise_seed_;
  if (places.empty()) places.push_back(named_.value_or(GivenPlace{"view", "", base}));
  if (places[0].file.empty() && !is_named && (view_.has("julia") || view_.has("formula"))) {
    const View given = view_.applied_to({});
    LoadedLocation& loaded = places[0].loaded;
    if (library_formula_ != nullptr) loaded = {library_formula_->location(), true};
    if (library_formula_ == nullptr || given.julia)
      loaded.location.view = whole_set(adjusted(given.formula), given.julia);
  }
  for (GivenPlace& place : places) {
    LoadedLocation& loaded = place.loaded;
    if (!loaded.has_colouring) loaded.location.colouring = base.location.colouring;
    if (allows_shader) loaded.accept_shader();
    if (palette) take_palette(*palette, loaded);
    apply_options(loaded, is_named || !place.file.empty());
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

PictureFormat PictureOptions::format(PictureFormat base) const {
  base.size = size.value_or(base.size);
  return format_flags.applied_to(base);
}

Stretch parse_stretch(const std::string& text) {
  TableFlags flags(view_options());
  flags.give("stretch", text);
  return flags.applied_to({}).stretch;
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
