#include "io/fractint/par_colouring.h"

#include <fmt/format.h>

#include "io/fractint/attractors.h"
#include "io/palettes/palettes.h"

namespace mscope {

namespace {

bool is_word(std::string_view value) { return !value.empty() && value.front() >= 'a'; }

int wrapped_colour(int number) { return FractintColouring().colour_of(std::max(number, 0)); }

void read_mapping(const ParWords& words, FractintColouring& colouring) {
  const std::string logmap = words.word("logmap");
  colouring.logmap = !is_word(logmap)        ? words.whole("logmap")
                     : logmap.front() == 'o' ? -1
                                             : words.uses("logmap");
  const std::string mode = words.word("logmode");
  if (mode.starts_with('a') && colouring.logmap != 0) throw not_drawn("logmode=auto");
  colouring.logmap_goes_on = colouring.logmap != 0 && mode.starts_with('f');
  colouring.ranges = NumberRanges::parse(words.text("ranges"), "its ranges=");

  const std::string passes = words.word("passes");
  const int fill = is_word(words.word("fillcolor")) ? -1 : words.whole("fillcolor", 0, "-1");
  if (passes.starts_with('t') && fill >= 0) throw not_drawn("fillcolor= with passes=t");
  if (passes.starts_with('o')) throw not_drawn("passes=o");
  if (passes.starts_with('b') && fill > 0) colouring.fill_colour = fill % 256;
}

/// Each option here hides those before it.
void read_outside(const BuiltInType* type, const ParWords& words, Numbering& numbering) {
  const std::string outside = words.word("outside");
  if (is_word(outside)) {
    numbering.outside = static_cast<Outside>(
        index_among(std::span(outside_names).first(8), outside, "its outside="));
  }
  if (words.has("biomorph") && words.whole("biomorph") != -1) {
    numbering.biomorph = std::abs(words.whole("biomorph"));
    numbering.biomorph_width = std::sqrt(bailout_of(type, words));
  }
  const auto choose = [&](Outside chosen) {
    numbering.outside = chosen;
    numbering.biomorph = -1;
  };
  if (words.whole("decomp") > 0) {
    choose(Outside::decomp);
    numbering.sectors = words.whole("decomp");
  }
  if (!is_word(outside) && words.whole("outside", 0, "-1") >= 0) {
    choose(type != nullptr && may_have_attractors(*type, words) ? Outside::escape_colour
                                                                : Outside::colour);
    numbering.outside_colour = wrapped_colour(words.whole("outside"));
  }
  if (words.uses("potential")) {
    choose(Outside::potential);
    numbering.potential_level = words.whole("potential");
    numbering.potential_slope = words.number("potential", 1);
  }
}

/// Returns the colour of an inside that gets no number of its own.
int read_inside(const BuiltInType* type, const ParWords& words, FractintColouring& colouring) {
  std::string inside = words.has("inside") ? words.word("inside") : "1";
  if (inside.starts_with("eps")) inside = "epsiloncross";
  if (inside.starts_with("star")) throw not_drawn("inside=startrail");
  const int solid = is_word(inside) ? -1 : words.whole("inside", 0, "1");
  if (is_word(inside) && inside != "maxiter") {
    colouring.inside = static_cast<Inside>(
        1 + index_among(std::span(inside_names).subspan(1, 7), inside, "its inside="));
  }
  if (colouring.inside != Inside::epsiloncross || colouring.release >= 1961)
    colouring.proximity = words.number("proximity", 0, "0.01");

  const std::string checks = words.word("periodicity");
  const int strictness = !is_word(checks)        ? words.whole("periodicity", 0, "1")
                         : checks.front() == 's' ? -1
                                                 : words.uses("periodicity");
  // Fractint looks for no cycles when the last z matters.
  const bool finds_cycles = strictness != 0 && colouring.inside != Inside::zmag &&
                            (colouring.inside != Inside::atan || colouring.release < 2004);
  colouring.shows_cycles = finds_cycles && strictness < 0;
  colouring.cycle_tolerance = std::ldexp(1, -std::min(std::abs(strictness), 255));
  if (!finds_cycles && colouring.inside == Inside::period) colouring.inside = Inside::colour;

  if (colouring.outside == Outside::potential) {
    if (colouring.inside != Inside::epsiloncross) colouring.inside = Inside::colour;
    colouring.shows_cycles = false;
    const int level = solid >= 0 ? solid : words.whole("potential");
    return colouring.colour_of(std::clamp(level, 0, 255));
  }
  if (colouring.release < 1826 && (type == nullptr || type->has_own_test)) {
    if (colouring.inside == Inside::bof60) colouring.inside = Inside::first_size;
    if (colouring.inside == Inside::bof61) {
      colouring.inside = Inside::colour;
      return colouring.colour_of(2);
    }
  }
  return solid >= 0 ? wrapped_colour(solid) : colouring.colour_of(colouring.maxiter);
}

void read_distest(const BuiltInType* type, const ParWords& words, const ParFrame& frame,
                  Numbering& numbering) {
  if (!words.uses("distest") || words.uses("potential")) return;
  if (words.uses("olddemmcolors")) throw not_drawn("olddemmcolors=");
  numbering.distest = words.whole("distest");
  const bool has_screen = words.whole("distest", 2) > 1 && words.whole("distest", 3) > 1;
  const Size screen =
      has_screen ? Size{words.whole("distest", 2), words.whole("distest", 3)} : Size{800, 600};
  const std::complex<double> across = 2.0 * frame.right();
  const std::complex<double> up = 2.0 * frame.up();
  const double pixel =
      std::max(std::abs(across) / (screen.width - 1), std::abs(up) / (screen.height - 1));
  const double per_cent = words.whole("distest", 1, "71");
  numbering.distest_width = pixel / 100 * (per_cent < 0 ? -1 / per_cent : std::max(per_cent, 1.0));
  const double sides = std::hypot((across - up).real(), up.real()) * screen.height / screen.width +
                       std::hypot((across - up).imag(), across.imag());
  if (numbering.distest > 1) numbering.distest_band = sides / numbering.distest;
  using enum BuiltInType::Start;
  numbering.distest_varies_c = type == nullptr || numbering.release < 1827 ||
                               type->start == mandelbrot || type->start == critical;
}

/// The entry's 256 colours. Throws InputError.
std::vector<Rgb> colours_of(const ParWords& words, CompanionFiles& files) {
  const std::string_view text = words.text("colors");
  if (text.starts_with('@')) return files.colours(text.substr(1));
  if (text.empty()) return words.has("map") ? files.colours(words.text("map")) : vga_colours();
  std::vector<Rgb> colours = read_fractint_colours(text);
  if (colours.empty()) throw InputError("its colors= is damaged");
  return colours;
}

}  // namespace

void read_par_colouring(const BuiltInType* type, const ParWords& words, const ParFrame& frame,
                        const std::string& name, CompanionFiles& files, LoadedLocation& loaded) {
  Colouring colouring{.mapping = Mapping::fractint};
  FractintColouring& fractint = colouring.fractint;
  fractint.maxiter =
      static_cast<int>(std::clamp<double>(words.number("maxiter", 0, "150"), 1, INT32_MAX));
  fractint.release = words.release();
  fractint.count_shift = count_shift_of(type, words);
  read_mapping(words, fractint);
  read_outside(type, words, fractint);
  int interior = read_inside(type, words, fractint);
  read_distest(type, words, frame, fractint);
  const bool uses_cycles = fractint.shows_cycles || fractint.inside == Inside::period;
  fractint.cycle_tolerance =
      uses_cycles ? fractint.cycle_tolerance * frame.pixel_side() : Numbering().cycle_tolerance;
  if ((fractint.inside == Inside::fmod || fractint.outside == Outside::fmod) &&
      words.has("bailoutest") && words.word("bailoutest") != "mod") {
    throw not_drawn("fmod with bailoutest=");
  }
  if (type != nullptr && type->name == std::string_view("lyapunov")) {
    // That type has a loop of its own, which none of the options reaches.
    const bool is_black = fractint.release < 1731 && words.word("inside").empty();
    interior = is_black ? 0 : is_word(words.word("inside")) ? 1 : interior;
    static_cast<Numbering&>(fractint) = {.maxiter = 256};
    fractint.logmap = 0;
    fractint.ranges = {};
  }
  if (type != nullptr && type->numbers_itself) {
    if (fractint.outside != Outside::iter || fractint.biomorph >= 0)
      throw not_drawn(fmt::format("other colours for the outside of the type {}", type->name));
    fractint.outside = Outside::z;
  }
  if (!words.is_complete() && !words.has("colors") && !fractint.needs_orbit() &&
      fractint.logmap == 0 && !words.has("ranges") && !words.has("inside") && !words.has("map")) {
    return;
  }

  try {
    std::vector<Rgb> colours = colours_of(words, files);
    // Tracing outlines needs colour 0 for what is not yet drawn.
    if (words.word("passes").starts_with('b') && interior != 0) colours[0] = colours[1];
    colouring.palette = Palette::evenly_spaced(name, colours);
    colouring.interior = colours[interior];
  } catch (const InputError& error) {
    loaded.notes.push_back(
        fmt::format("{} has another palette than its own: {}", in_quotes(name), error.what()));
  }
  loaded.location.colouring = std::move(colouring);
  loaded.has_colouring = true;
}

}  // namespace mscope
