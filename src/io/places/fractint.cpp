// Fractint's .par files, which Iterated Dynamics also writes.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "colour/shading.h"
#include "io/palettes/palettes.h"
#include "io/places/other_programs.h"

namespace mscope {

namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// An entry's `key=value/value` words, with the keys in lower case. The last of a key counts.
class ParEntry {
 public:
  explicit ParEntry(std::string_view body) {
    std::string last;
    for (const std::string_view word : split(body, " \t\n")) {
      const size_t equals = word.find('=');
      // A mail program may have wrapped a number, whose first part would be another place.
      if (equals == std::string_view::npos && word.find_first_of("0123456789") < 3 &&
          (last == "center-mag" || last == "corners" || last == "params" || last == "maxiter")) {
        wrapped = last;
      }
      last = lower_case(word.substr(0, equals));
      if (last == "center-mag" || last == "corners") {
        values_.erase("center-mag");
        values_.erase("corners");
      }
      if (equals != std::string_view::npos) values_[last] = word.substr(equals + 1);
    }
  }

  bool has(const std::string& key) const { return !text(key).empty(); }
  std::string_view text(const std::string& key) const {
    const auto found = values_.find(key);
    return found == values_.end() ? "" : found->second;
  }
  size_t count(const std::string& key) const { return std::ranges::count(text(key), '/') + 1; }

  Decimal decimal(const std::string& key, size_t index, std::string_view otherwise = "") const {
    std::string_view rest = text(key);
    for (size_t i = 0; i < index; ++i)
      rest.remove_prefix(std::min(rest.find('/'), rest.size() - 1) + 1);
    rest = rest.substr(0, rest.find('/'));
    return Decimal::parse(rest.empty() ? otherwise : rest, "in " + key + "=,");
  }
  double number(const std::string& key, size_t index, std::string_view otherwise = "0") const {
    return parse_number(decimal(key, index, otherwise).text(), "in " + key + "=,", -1e100, 1e100);
  }
  /// Whether an option such as `potential=` is given, and is not switched off.
  bool uses(const std::string& key) const {
    const std::string first = lower_case(text(key).substr(0, text(key).find('/')));
    return first.find_first_not_of("0.") != std::string::npos && first != "n" && first != "no";
  }

  std::string wrapped;  ///< The key whose value is cut in two, if any is.

 private:
  std::map<std::string, std::string_view> values_;
};

/// Sets the view's size and shape from the offsets of the picture's top edge and of the point that
/// lies as far to the right of its centre.
void set_axes(View& view, ComplexExp right, ComplexExp up) {
  const FloatExp scale = up.abs();
  if (scale.mantissa == 0) throw InputError("its view has no height");
  const std::complex<double> x = (right * (FloatExp(1) / scale)).to_double();
  std::complex<double> y = (up * (FloatExp(1) / scale)).to_double();
  const double area = (std::conj(x) * y).imag();
  if (!std::isnormal(area)) throw InputError("its view has no width");
  view.reflected = area < 0;
  if (view.reflected) y = -y;
  // A linear map takes z to a z + b conj(z). Then a holds the rotation, and b the stretch.
  const std::complex<double> i(0, 1);
  const double side = std::sqrt(std::abs(area));
  const std::complex<double> a = (x - i * y) / (2 * side);
  const std::complex<double> b = (x + i * y) / (2 * side);
  const auto degrees = [](double angle) {
    return std::round(angle / radians_per_degree * 1e9) / 1e9 + 0.0;
  };
  view.radius = Decimal::from(scale * side, 12);
  view.rotation = degrees(std::arg(a));
  // Rounded corners give a stretch of less than a pixel, which the author did not mean.
  if (std::abs(b) > 1e-3)
    view.stretch = {std::abs(a) + std::abs(b), degrees((std::arg(a) + std::arg(b)) / 2)};
}

/// The picture's height over its width. Fractint's screen is 4:3, unless it draws in a window.
double read_aspect(const ParEntry& entry) {
  const double width = entry.number("viewwindows", 3);
  const double height = entry.number("viewwindows", 4);
  const double aspect =
      width > 0 && height > 0 ? height / width : entry.number("viewwindows", 1, "0.75");
  return aspect > 0.05 && aspect < 20 ? aspect : 0.75;
}

void read_centre_and_magnification(const ParEntry& entry, double aspect, View& view) {
  const std::string key = "center-mag";
  if (entry.count(key) < 3) throw InputError("its center-mag= has fewer than three numbers");
  view.re = entry.decimal(key, 0);
  view.im = entry.decimal(key, 1);
  const FloatExp magnification = entry.decimal(key, 2).approximate();
  if (magnification.mantissa == 0) throw InputError("its magnification is 0");
  const double x_factor = entry.number(key, 3) == 0 ? 1 : entry.number(key, 3);
  const double angle = -std::fmod(entry.number(key, 4), 360) * radians_per_degree;
  const ComplexExp unit =
      ComplexExp(std::cos(angle), std::sin(angle)) * (FloatExp(1) / magnification);
  set_axes(view, unit * (FloatExp(aspect / 0.75) / x_factor),
           unit * ComplexExp(std::tan(entry.number(key, 5) * radians_per_degree), 1));
}

/// The numbers are left, right, bottom and top. In a turned view they give the top left and bottom
/// right corners, and two more give the bottom left.
void read_corners(const ParEntry& entry, double aspect, View& view) {
  const size_t count = entry.count("corners");
  if (count != 4 && count != 6) throw InputError("its corners= has neither four nor six numbers");
  const auto at = [&](size_t index) { return entry.decimal("corners", index); };
  const Decimal x = at(count == 6 ? 4 : 0);
  const Decimal y = at(count == 6 ? 5 : 2);
  set_axes(view, ComplexExp(at(1).minus(x), at(2).minus(y)) * (aspect / 2),
           ComplexExp(at(0).minus(x), at(3).minus(y)) * 0.5);
  const FloatExp resolution = view.radius.approximate() * (1e-9 / view.stretch.amount());
  if (resolution.log10() < -1e5 || at(0).approximate().abs() > 1e6 ||
      at(2).approximate().abs() > 1e6)
    throw InputError("its corners are out of range");
  view.re = at(0).plus(at(1).minus(at(0)) * 0.5, resolution);
  view.im = at(2).plus(at(3).minus(at(2)) * 0.5, resolution);
}

/// Returns the type's name, without the ending by which old versions asked for floating point.
std::string read_par_formula(const ParEntry& entry, View& view) {
  std::string type = entry.has("type") ? lower_case(entry.text("type")) : "mandel";
  if (type.ends_with("fp")) type.resize(type.size() - 2);
  const bool is_julia = type == "julia" || type == "julia4" || type == "julzpower";
  const bool has_power = type == "manzpower" || type == "julzpower" || type == "burning-ship";
  if (type == "formula") {
    throw InputError(fmt::format("it needs the formula {} from a .frm file, which is not read",
                                 in_quotes(entry.text("formulaname"))));
  }
  if (!is_julia && !has_power && type != "mandel" && type != "mandel4")
    throw InputError(
        fmt::format("its type is {}, which Mandelscope does not draw", in_quotes(type)));

  const double power = has_power ? entry.number("params", 2, "2") : type.ends_with('4') ? 4 : 2;
  const bool is_ship = type == "burning-ship";
  const auto formula = formula_called(fmt::format("{}{}", is_ship ? type : "mandelbrot", power));
  if (!formula || power != std::abs(std::floor(power)) ||
      (has_power && !is_ship && entry.number("params", 3) != 0)) {
    throw InputError(
        fmt::format("its power is not a whole number from 2 to {}", Phase::max_named_power));
  }
  view.formula = *formula;
  if (is_julia) {
    const bool fourth = type == "julia4";
    view.julia = {entry.decimal("params", 0, fourth ? "0.6" : "0.3"),
                  entry.decimal("params", 1, fourth ? "0.55" : "0.6")};
  } else if (entry.number("params", 0) != 0 || entry.number("params", 1) != 0 ||
             (lower_case(entry.text("initorbit")) != "pixel" &&
              (entry.number("initorbit", 0) != 0 || entry.number("initorbit", 1) != 0))) {
    throw InputError("its orbits do not start at 0, which Mandelscope does not draw");
  }
  return type;
}

void read_par_colouring(const ParEntry& entry, const std::string& name, LoadedLocation& loaded) {
  std::vector<std::string> lacking;
  for (const char* key : {"potential", "decomp", "distest", "logmap", "ranges", "finattract"}) {
    if (entry.uses(key)) lacking.emplace_back(key);
  }
  for (const auto& [key, usual] :
       {std::pair{"outside", "iter"}, {"biomorph", "-1"}, {"bailoutest", "mod"}}) {
    if (entry.has(key) && lower_case(entry.text(key)) != usual) lacking.emplace_back(key);
  }
  const std::vector<Rgb> colours = read_fractint_colours(entry.text("colors"));
  if (!colours.empty()) {
    Colouring& colouring = loaded.location.colouring;
    loaded.has_colouring = true;
    // Counts run through the colours from 1 to 255, and 0 is kept for the inside.
    colouring.palette = Palette::evenly_spaced(name, {colours.begin() + 1, colours.end()});
    if (lacking.empty()) {
      // Fractint starts at z = c and stops at |z| = 2, so its counts are about four below ours.
      const float turns = Shading::of({.mapping = Mapping::smooth}, {}).parameters.smooth_weight;
      colouring.mapping = Mapping::smooth;
      colouring.locked_fit = Fit{5, 255.0 * turns};
    }
    const std::string_view inside = entry.has("inside") ? entry.text("inside") : "1";
    if (inside.size() <= 3 && inside.find_first_not_of("0123456789") == std::string_view::npos) {
      colouring.interior = colours[std::stoi(std::string(inside)) % colours.size()];
    } else {
      lacking.emplace_back("inside");
    }
  } else if (entry.has("colors")) {
    lacking.emplace_back(entry.text("colors").starts_with('@') ? "colors (they are in another file)"
                                                               : "colors (they are damaged)");
  }
  if (entry.has("symmetry") && lower_case(entry.text("symmetry")) != "none")
    lacking.emplace_back("symmetry");
  if (!lacking.empty()) {
    loaded.notes.push_back(fmt::format("{}: the colours differ from Fractint's in {}",
                                       in_quotes(name), fmt::join(lacking, ", ")));
  }
}

LoadedLocation read_par_entry(const BracedBlock& block) {
  const ParEntry entry(block.body);
  if (block.body.find("=3D") != std::string::npos && !entry.text("reset").starts_with('1') &&
      !entry.text("reset").starts_with('2')) {
    throw InputError("a mail program has turned each = into =3D");
  }
  if (entry.uses("3d")) throw InputError("it is a 3D rendering of another picture");
  LoadedLocation loaded;
  View& view = loaded.location.view;
  const std::string type = read_par_formula(entry, view);
  if (entry.uses("invert"))
    throw InputError("its plane is inverted, which Mandelscope does not draw");
  if (!block.closed) throw InputError("it has no closing }, so it may be cut short");
  if (!entry.wrapped.empty())
    throw InputError(fmt::format("its {}= is broken across lines; join it again", entry.wrapped));

  const double aspect = read_aspect(entry);
  if (entry.has("center-mag")) {
    read_centre_and_magnification(entry, aspect, view);
  } else if (entry.has("corners")) {
    read_corners(entry, aspect, view);
  } else {
    view.re = Decimal::parse(type == "mandel" || type == "burning-ship" ? "-0.5" : "0");
    view.im = Decimal::parse(type == "burning-ship" ? "0.3" : "0");
    view.radius = Decimal::parse("1.5");
  }
  if (type == "burning-ship") {
    // Its formula negates Im, to keep the ship upright. Ours gives that picture when mirrored.
    view.im = -view.im;
    view.rotation = -view.rotation + 0.0;
    view.stretch.angle = -view.stretch.angle + 0.0;
    view.reflected = !view.reflected;
  }
  view.iterations =
      parse_integer(entry.decimal("maxiter", 0, "150").text(), "maxiter", 1, max_iterations);
  loaded.picture = PictureFormat{{static_cast<int>(std::lround(1080 / aspect)), 1080}};
  read_par_colouring(entry, block.name, loaded);
  return loaded;
}

/// A .par file may also hold formulas, as "frm:Name {", and remarks.
bool is_par_entry(const BracedBlock& block) {
  const std::string name = lower_case(block.name);
  if (name.starts_with("frm:") || name == "comment") return false;
  const ParEntry entry(block.body);
  return entry.has("type") || entry.has("corners") || entry.has("center-mag") ||
         entry.has("colors");
}

/// An entry with no view of its own recolours whatever is on the screen.
FileEntry read_view_or_palette(const BracedBlock& block) {
  const ParEntry entry(block.body);
  if (entry.has("type") || entry.has("corners") || entry.has("center-mag"))
    return {.loaded = read_par_entry(block)};
  const std::vector<Rgb> colours = read_fractint_colours(entry.text("colors"));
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

bool is_fractint(const TextFile& file) {
  return std::ranges::any_of(par_blocks(file), [](const BracedBlock& block) {
    return is_par_entry(block) && block.body.find("title=\"") == std::string::npos;
  });
}

std::vector<FileEntry> read_fractint(const TextFile& file) {
  return entries_of_blocks(par_blocks(file), is_par_entry, read_view_or_palette);
}

}  // namespace mscope
