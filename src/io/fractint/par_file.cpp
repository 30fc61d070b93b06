// Fractint's .par files, each of which holds many views.

#include <fmt/format.h>

#include <algorithm>

#include "colour/estimated_counts.h"
#include "io/fractint/attractors.h"
#include "io/fractint/fractint.h"
#include "io/fractint/par_colouring.h"
#include "io/fractint/par_formula.h"
#include "io/palettes/palettes.h"

namespace mscope {

namespace {

void refuse_damage(const BracedBlock& block, const ParWords& words) {
  if (block.body.find("=3D") != std::string::npos && !words.text("reset").starts_with('1') &&
      !words.text("reset").starts_with('2')) {
    throw InputError("a mail program has turned each = into =3D");
  }
  if (!block.closed) throw InputError("it has no closing }, so it may be cut short");
  if (!words.wrapped.empty())
    throw InputError(fmt::format("its {}= is broken across lines; join it again", words.wrapped));
}

/// Early releases wrote these choices as negative numbers.
void name_numbered_choices(ParWords& words) {
  constexpr std::array<std::array<const char*, 3>, 15> choices{{{"inside", "-59", "zmag"},
                                                                {"inside", "-60", "bof60"},
                                                                {"inside", "-61", "bof61"},
                                                                {"inside", "-100", "epsiloncross"},
                                                                {"inside", "-101", "startrail"},
                                                                {"inside", "-102", "period"},
                                                                {"inside", "-103", "fmod"},
                                                                {"inside", "-104", "atan"},
                                                                {"outside", "-2", "real"},
                                                                {"outside", "-3", "imag"},
                                                                {"outside", "-4", "mult"},
                                                                {"outside", "-5", "summ"},
                                                                {"outside", "-6", "atan"},
                                                                {"outside", "-7", "fmod"},
                                                                {"outside", "-8", "tdis"}}};
  for (const auto& [key, number, name] : choices) {
    if (words.text(key) == number) words.set(key, name);
  }
}

void add_defaults(const BuiltInType* type, ParWords& words) {
  const BuiltInType usual = type != nullptr ? *type : BuiltInType{""};
  words.set_default("corners", usual.corners);
  words.set_default("params", usual.params);
  if (usual.name == std::string_view("popcornjul")) {
    // That type had no functions to choose, and one parameter, before release 19.61.
    if (words.release() <= 1960) {
      words.set("params", words.decimal("params", 0).text() + "/0/3/0");
      words.set("function", "");
    }
    words.set_default("function", "sin/tan/sin/tan");
  }
  if (type != nullptr && words.count("function") < 2)
    words.set("function", words.has("function") ? words.word("function") + "/sqr" : "sin/sqr");
}

void use_named_formula(const NamedFormula& named, const ParWords& words, Location& location) {
  View& view = location.view;
  view.formula = named.formula;
  view.julia = named.julia;
  view.iterations =
      parse_integer(words.decimal("maxiter", 0, "150").text(), "maxiter", 1, max_iterations);
  if (named.is_mirrored) {
    view.im = -view.im;
    view.rotation = -view.rotation + 0.0;
    view.stretch.angle = -view.stretch.angle + 0.0;
    view.reflected = !view.reflected;
  }
  if (location.colouring.mapping != Mapping::fractint) return;
  FractintColouring& colouring = location.colouring.fractint;
  colouring.count_shift = named.count_shift;
  colouring.bailout = named.bailout;
  estimate_counts_where_needed(view, colouring);
}

LoadedLocation read_view(const BracedBlock& block, ParWords words, CompanionFiles& files) {
  refuse_damage(block, words);
  if (words.uses("3d")) throw InputError("it is a 3D rendering of another picture");
  const BuiltInType* const type = find_type(words);
  name_numbered_choices(words);
  add_defaults(type, words);
  const ParFrame frame(words);
  LoadedLocation loaded{.location = {frame.view}};
  loaded.picture = PictureFormat{{static_cast<int>(std::lround(1080 / frame.aspect)), 1080}};
  read_par_colouring(type, words, frame, block.name, files, loaded);

  if (type != nullptr && !loaded.location.colouring.fractint.needs_orbit()) {
    if (const std::optional<NamedFormula> named = named_formula_of(*type, words, frame)) {
      use_named_formula(*named, words, loaded.location);
      return loaded;
    }
  }
  const FormulaEntry entry =
      type != nullptr ? with_attractors(entry_of(*type, words, frame), *type, words, frame)
                      : files.formula(words.text("formulafile"), words.text("formulaname"));
  loaded.location.view.formula = fitted_to_view(entry, type, words, frame).with_values_of(words);
  loaded.location.view.iterations = steps_of(type, words);
  return loaded;
}

/// An entry with no view of its own recolours whatever is on the screen.
FileEntry read_view_or_palette(const BracedBlock& block, CompanionFiles& files) {
  const ParWords words(block.body);
  if (words.gives_a_view()) return {.loaded = read_view(block, words, files)};
  const std::vector<Rgb> colours = read_fractint_colours(words.text("colors"));
  if (colours.empty()) throw InputError("it gives no view, and no colours of its own");
  return palette_entry(Palette::evenly_spaced(block.name, colours));
}

/// The inside of an entry is often quoted without its braces.
std::vector<BracedBlock> par_blocks(const TextFile& file) {
  const bool is_bare =
      file.blocks.empty() && (file.contains("center-mag=") || file.contains("corners="));
  return is_bare ? braced_blocks("view {" + file.text + "\n}") : file.blocks;
}

}  // namespace

bool is_par(const TextFile& file) {
  return std::ranges::any_of(par_blocks(file), [](const BracedBlock& block) {
    return is_par_entry(block) && block.body.find("title=\"") == std::string::npos;
  });
}

std::vector<FileEntry> read_par(const TextFile& file) {
  CompanionFiles files(file);
  return entries_of_blocks(par_blocks(file), is_par_entry, [&](const BracedBlock& block) {
    return read_view_or_palette(block, files);
  });
}

}  // namespace mscope
