// Fraktaler 3's .f3.toml files.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/places/other_programs.h"
#include "io/places/shader_text.h"

namespace mscope {

namespace {

constexpr int64_t default_limit = 1024;
constexpr double default_escape_radius = 625;
constexpr Size default_size{1024, 576};

std::string block_words(const Fields& fields, const std::string& block) {
  std::string words;
  for (const char* key : {"abs_x", "abs_y", "neg_x", "neg_y"}) {
    if (fields.flag(block + key)) words += fmt::format("{}{} ", std::string_view(key, 3), key[4]);
  }
  const std::string opcodes = lower_case(fields.text(block + "opcodes").value_or(""));
  const std::string steps = fmt::format("{}", fmt::join(split(opcodes, " \t\n"), " "));
  const int64_t most = steps.empty() ? Phase::max_degree : INT32_MAX;
  const int64_t power = fields.integer(block + "power", steps.empty() ? 1 : 0, most).value_or(2);
  if (steps.empty()) return words + words_for_power(static_cast<int>(power)) + " add";
  if (steps.find(',') != std::string::npos) {
    throw fields.refusal(block + "opcodes", in_quotes(steps) + " must have no comma");
  }
  // The engines have faster loops for this square under its usual spelling.
  return steps == "store mul add" ? "sqr add" : steps;
}

Formula read_blocks(const Fields& fields) {
  std::vector<std::string> phases;
  for (size_t i = 0, count = fields.count("formula"); i < count; ++i)
    phases.push_back(block_words(fields, fmt::format("formula.{}.", i)));
  if (phases.empty()) return {};
  const Formula formula =
      Formula::parse(fmt::format("{}", fmt::join(phases, ",")), fields.describe("formula"));
  return formula.is_quadratic() ? Formula() : formula;
}

/// Fraktaler ignores a real number that is written as an integer.
double read_real(const Fields& fields, const char* key, std::vector<std::string>& notes) {
  const double value = fields.number(key).value_or(0);
  if (value != 0 && fields.is_integer(key)) {
    notes.push_back(fmt::format("{} is used here, but Fraktaler 3 ignores it unless written {}.0",
                                fields.describe(key), value));
  }
  return value;
}

void read_colouring(const Fields& fields, LoadedLocation& loaded) {
  const std::optional<UserShader>& shader = loaded.offered_shader = read_fraktaler_shader(fields);
  if (fields.has("postprocessing")) {
    loaded.notes.push_back(fields.source() + ": Fraktaler's postprocessing is not reproduced");
  }
  const double radius = fields.number("bailout.escape_radius").value_or(default_escape_radius);
  if (shader && shader->mentions("getT") && radius != 256) {
    loaded.notes.push_back(
        fmt::format("{}: the escape radius is 256 here, not {}, which moves the shader's bands",
                    fields.source(), radius));
  }
}

}  // namespace

bool is_fraktaler(const TextFile& file) {
  constexpr std::array keys{"location.real", "location.imag", "location.zoom",
                            "bailout",       "formula",       "transform"};
  return file.toml &&
         (file.toml->text("program") == "fraktaler-3" ||
          std::ranges::any_of(keys, [&](const char* key) { return file.toml->has(key); }));
}

std::vector<FileEntry> read_fraktaler(const TextFile& file) {
  const Fields& fields = file.valid_toml();
  if (fields.flag("transform.exponential_map")) {
    throw fields.refusal("transform.exponential_map",
                         "asks for an exponential map, which Mandelscope does not draw");
  }
  LoadedLocation loaded;
  View& view = loaded.location.view;
  view.re = fields.decimal("location.real").value_or(Decimal());
  view.im = fields.decimal("location.imag").value_or(Decimal());
  view.radius = radius_from_zoom(fields, "location.zoom");
  view.iterations = fields.integer("bailout.iterations", 1, max_iterations).value_or(default_limit);
  view.reflected = fields.flag("transform.reflect");
  // Fraktaler turns a reflected view the other way. Its vertical flip reflects the finished
  // picture.
  const double angle = read_real(fields, "transform.rotate", loaded.notes);
  view.rotation = view.reflected && angle != 0 ? -angle : angle;
  if (fields.flag("transform.vertical_flip")) view.reflected = !view.reflected;
  // Fraktaler stretches before it turns, so the direction of its stretch turns with the view.
  const double amount = read_real(fields, "transform.stretch_amount", loaded.notes);
  const double direction = read_real(fields, "transform.stretch_angle", loaded.notes);
  view.stretch = stretch_of_octaves(amount / 100, direction + view.rotation);
  view.formula = read_blocks(fields);

  if (fields.has("image.width") || fields.has("image.height")) {
    const auto side = [&](const char* key, int otherwise) {
      return static_cast<int>(fields.integer(key, 1, max_picture_side).value_or(otherwise));
    };
    loaded.picture = PictureFormat{
        {side("image.width", default_size.width), side("image.height", default_size.height)}};
    validate_picture_size(loaded.picture->size, fields.describe("image"));
  }
  read_colouring(fields, loaded);
  for (const std::string& key : fields.unread()) {
    if (key.starts_with("location.")) {
      throw fields.refusal(key, "is unknown; a location has real, imag and zoom");
    }
    if (key == "formula" || key.starts_with("formula.")) {
      throw fields.refusal(key,
                           "is unknown; each [[formula]] block has abs_x, abs_y, neg_x, neg_y, "
                           "power and opcodes");
    }
  }
  return {{.loaded = loaded}};
}

LocationText write_fraktaler(const Location& location,
                             const std::optional<PictureFormat>& picture) {
  std::vector<std::string> notes;
  const View& view = location.view;
  const int64_t limit = foreign_limit(view, "Fraktaler 3", notes);
  TomlWriter file;
  file.set("program", "fraktaler-3");
  file.set("version", "3.1");
  file.set("location.real", view.re.text());
  file.set("location.imag", view.im.text());
  file.set("location.zoom", zoom_from_radius(view.radius).text());
  // Fraktaler draws a pixel as inside when it reaches any of its four limits, so all are set.
  for (const char* key : {"iterations", "maximum_reference_iterations",
                          "maximum_perturb_iterations", "maximum_bla_steps"}) {
    file.set(fmt::format("bailout.{}", key), limit);
  }
  file.set("bailout.escape_radius", 256.0);
  file.set("transform.reflect", view.reflected);
  file.set("transform.rotate", view.reflected ? 0 - view.rotation : view.rotation);
  if (view.stretch.factor != 1) {
    file.set("transform.stretch_angle", view.stretch.angle - view.rotation);
    file.set("transform.stretch_amount", 100 * std::log2(view.stretch.factor));
  }
  if (picture) {
    file.set("image.width", picture->size.width);
    file.set("image.height", picture->size.height);
  }
  if (!view.formula.is_quadratic()) {
    for (const Phase& phase : view.formula.phases()) {
      // Fraktaler wants a store before any mul, even of the step's input.
      const std::string words = phase.words();
      file.list_item("formula");
      file.set("opcodes", (words.find("mul") < words.find("store") ? "store " : "") + words);
    }
  }
  const std::optional<UserShader>& shader = location.colouring.shader;
  if (!shader) {
    notes.emplace_back("a .f3.toml file keeps the view, but not the colouring");
    return {file.text(), notes};
  }
  write_fraktaler_shader(*shader, file);
  for (const char* function : {"getInterior", "getPeriod", "getPalette", "KF_Colour"}) {
    if (shader->mentions(function))
      notes.push_back(fmt::format("the shader uses {}(), which Fraktaler 3 lacks", function));
  }
  return {file.text(), notes};
}

}  // namespace mscope
