#include "io/written/written_place.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/kalles/kalles.h"
#include "io/places/formula_library.h"
#include "io/places/other_programs.h"
#include "io/written/formula_options.h"
#include "io/written/place_labels.h"
#include "io/written/written_numbers.h"

namespace mscope {

namespace {

/// Longer texts are documents, in which some two numbers could pass for a place.
constexpr size_t max_place_lines = 100;
constexpr size_t max_place_words = 20'000;

bool is_near_the_set(const LabelledNumber& number) {
  return number.value.approximate().abs() <= 4.0;
}

/// The places after the point that a number was written with.
int64_t decimal_places(const Decimal& number) {
  const std::string& text = number.text();
  const size_t exponent = std::min(text.find_first_of("eE"), text.size());
  const auto places = static_cast<int64_t>(exponent - std::min(text.find('.'), exponent - 1) - 1);
  return places - (exponent < text.size() ? std::stoll(text.substr(exponent + 1)) : 0);
}

class PlaceInterpreter {
 public:
  PlaceInterpreter(std::string text, std::string_view source)
      : options_(take_formula_options(text, source)),
        labels_(find_place_labels(text, source)),
        source_(source) {}

  LoadedLocation interpret() {
    // Beside i, r is the real part. Otherwise it is the radius, and i the limit.
    if (has(Label::i) && has(Label::r) && !has(Label::re) && !has(Label::im)) {
      relabel(Label::r, Label::re);
      relabel(Label::i, Label::im);
    }
    relabel(Label::r, Label::radius);
    relabel(Label::i, has(Label::im) ? Label::iterations : Label::im);
    read_formula();
    read_centre();
    read_size();
    read_julia();
    if (has(Label::iterations)) {
      const LabelledNumber& limit = labels_.numbers.at(Label::iterations);
      view_.iterations = parse_written_count(limit.written, describe(limit), 1, max_iterations);
    }
    if (has(Label::rotation)) view_.rotation = number(Label::rotation);
    if (has(Label::stretch)) view_.stretch = {number(Label::stretch), number(Label::stretch_angle)};
    view_.reflected = labels_.mirrored;
    if (!labels_.doubts.empty())
      throw UnclearPlace(fmt::format("{} {}", source_, labels_.doubts.front()), view_);
    return {.location = {view_}, .notes = notes_};
  }

 private:
  bool has(Label label) const { return labels_.numbers.contains(label); }
  const Decimal& value(Label label) const { return labels_.numbers.at(label).value; }
  std::string describe(const LabelledNumber& number) const {
    return fmt::format("{}: {}", source_, number.word);
  }
  double number(Label label) const {
    return parse_number(value(label).text(), describe(labels_.numbers.at(label)), -1e15, 1e15);
  }
  void relabel(Label from, Label to) {
    if (has(from)) labels_.numbers.emplace(to, labels_.numbers.at(from));
    labels_.numbers.erase(from);
  }
  [[noreturn]] void refuse(std::string_view cause) const {
    // What is missing is most likely in the part that was not read.
    throw InputError(
        fmt::format("{} {}", source_, labels_.doubts.empty() ? cause : labels_.doubts.front()));
  }

  void read_formula() {
    if (!options_.formula.empty()) labels_.formula = options_.formula;
    if (has(Label::power)) {
      const int64_t power =
          parse_integer(value(Label::power).text(), describe(labels_.numbers.at(Label::power)), 2,
                        Phase::max_named_power);
      labels_.formula =
          fmt::format("{}^{}", labels_.formula.empty() ? "mandelbrot" : labels_.formula, power);
    }
    Formula& formula = view_.formula;
    if (const std::optional<Formula> known = formula_called(labels_.formula)) {
      formula = *known;
    } else if (!labels_.formula.empty()) {
      // Another program's Newton or Phoenix need not be the library's, so only the option names
      // those.
      const std::string what = fmt::format("{}: the formula", source_);
      formula = options_.formula.empty() ? Formula::parse(labels_.formula, what)
                                         : formula_from_text(labels_.formula, what);
    }
    if (!options_.start.empty()) formula = formula.with_start(options_.start);
    formula = formula.with_parameters(options_.parameters);
  }

  void read_edges() {
    const FloatExp half_height = value(Label::top).minus(value(Label::bottom)) * 0.5;
    const FloatExp half_width = value(Label::right).minus(value(Label::left)) * 0.5;
    if (half_height.mantissa <= 0 || half_width.mantissa <= 0)
      refuse("gives edges that enclose nothing");
    for (const Label edge : {Label::left, Label::bottom}) number(edge);
    if (half_height > 1e6 || half_width > 1e6) refuse("gives edges that lie too far apart");
    labels_.numbers[Label::radius] = {Decimal::from(half_height, 12)};
    view_.re = value(Label::left).plus(half_width, half_height * 1e-9);
    view_.im = value(Label::bottom).plus(half_height, half_height * 1e-9);
  }

  /// Takes the one pair of numbers without labels for the centre.
  void label_the_pair() {
    std::vector<std::vector<LabelledNumber>> pairs;
    for (std::vector<LabelledNumber> run : labels_.runs) {
      if (run.size() == 1 && labels_.runs.size() == 1) {
        run = split_at_comma(run.front());
        if (run.size() == 2 && is_near_the_set(run[0]) &&
            (run[1].written.size() > 1 || !is_near_the_set(run[1]))) {
          refuse(fmt::format("gives only one number, {},{}. A place needs two, such as -0.75, 0.1",
                             run[0].written, run[1].written.substr(0, 40)));
        }
      }
      if (run.size() >= 2 && run.size() <= 4 && is_near_the_set(run[0]) && is_near_the_set(run[1]))
        pairs.push_back(std::move(run));
    }
    if (pairs.empty()) return;
    if (pairs.size() > 1) refuse("gives several pairs of numbers; keep one place only");
    const std::vector<LabelledNumber>& pair = pairs.front();
    if (pair.size() > 2) {
      refuse(
          fmt::format("gives a third number, {}, which may be a zoom, a radius or a width. Write "
                      "Zoom or Radius before it, or keep one place only",
                      in_quotes(pair[2].written)));
    }
    labels_.numbers[Label::re] = pair[0];
    labels_.numbers[Label::im] = pair[1];
  }

  void read_centre() {
    if (has(Label::left) && has(Label::right) && has(Label::bottom) && has(Label::top)) {
      read_edges();
      return;
    }
    if (!has(Label::re) && !has(Label::im)) label_the_pair();
    if (has(Label::re) != has(Label::im)) {
      refuse(fmt::format("gives no {} part. A place needs both Re and Im",
                         has(Label::re) ? "imaginary" : "real"));
    }
    if (!has(Label::re) && !has(Label::julia_re)) {
      refuse(
          "holds no location: it is in no format that Mandelscope reads, and names no point such "
          "as "
          "-0.75 + 0.1i");
    }
    view_.re = has(Label::re) ? value(Label::re) : Decimal();
    view_.im = has(Label::im) ? value(Label::im) : Decimal();
  }

  void read_zoom() {
    const LabelledNumber& zoom = labels_.numbers.at(Label::zoom);
    const bool decimal_commas =
        has(Label::re) && labels_.numbers.at(Label::re).written.find(',') != std::string::npos;
    const size_t mark = zoom.written.find_first_of(".,");
    if (decimal_commas && mark != std::string::npos && mark + 4 == zoom.written.size() &&
        zoom.written.find_first_of("eE") == std::string::npos) {
      refuse(
          fmt::format("has decimal commas, so the zoom {} may or may not be in thousands. Write it "
                      "without a mark",
                      in_quotes(zoom.written)));
    }
    view_.radius = radius_from_zoom(zoom.value, describe(zoom));
    if (zoom.value.approximate() < 1.0 && !zoom.word.starts_with("--")) {
      labels_.doubts.push_back(
          fmt::format("gives the zoom {}, by which some programs mean the picture's size. Write "
                      "Radius, or --zoom",
                      in_quotes(zoom.written)));
    }
  }

  void read_size() {
    if (has(Label::radius)) {
      if (has(Label::zoom)) read_zoom();
      const FloatExp ratio = value(Label::radius).approximate() / view_.radius.approximate();
      if (has(Label::zoom) && (ratio > 1.1 || ratio < 0.9))
        labels_.doubts.emplace_back("gives a zoom and a radius that disagree; keep one of them");
      view_.radius = value(Label::radius);
    } else if (has(Label::zoom)) {
      read_zoom();
    } else if (has(Label::height) || has(Label::width)) {
      const LabelledNumber& size =
          labels_.numbers.at(has(Label::height) ? Label::height : Label::width);
      view_.radius = Decimal::from(size.value.approximate() * 0.5, 12);
      notes_.push_back(describe(size) +
                       " was taken as the picture's height, so that all of it shows");
    } else if (has(Label::unclear)) {
      refuse(
          fmt::format("gives {0}, which may be a zoom, a radius or a pixel's size. Write Zoom or "
                      "Radius in place of {0}",
                      in_quotes(labels_.numbers.at(Label::unclear).word)));
    } else if (has(Label::re)) {
      if (!labels_.unknown_label.empty())
        labels_.doubts.push_back(
            fmt::format("has {}, which may be its zoom", labels_.unknown_label));
      // People give about the digits that their picture needs, the last being a fraction of a
      // pixel.
      const int64_t places = std::max(decimal_places(view_.re), decimal_places(view_.im));
      if (places > 4)
        view_.radius =
            Decimal::parse(fmt::format("1e-{}", std::min<int64_t>(places - 4, 1'000'000)));
      notes_.push_back(
          fmt::format("{} gives no zoom, so one was chosen to suit its digits", source_));
    }
  }

  void read_julia() {
    if (has(Label::julia_re) && has(Label::julia_im)) {
      view_.julia = {value(Label::julia_re), value(Label::julia_im)};
    } else if (labels_.mentions_julia || has(Label::julia_re) || has(Label::julia_im)) {
      refuse(
          "mentions a Julia set, but not which numbers are its constant. Write, say, "
          "Julia: -0.8 + 0.156i");
    }
  }

  FormulaOptions options_;
  PlaceLabels labels_;
  std::string_view source_;
  View view_;
  std::vector<std::string> notes_;
};

}  // namespace

// Such lines are not TOML, whatever the file is called.
bool is_written_place(const TextFile& file) {
  return file.ending == ".toml" && is_kalles_text(file.text);
}

bool has_entry_as_option(const TextFile& file) {
  const std::string_view before = std::string_view(file.text).substr(0, file.text.find('{'));
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return before.size() < file.text.size() && line.find("--formula") < line.find_first_of(";#");
}

std::vector<FileEntry> read_written_place(const TextFile& file) {
  const std::string& text = file.text;
  const std::string& source = file.source;
  const bool is_document =
      lines_of(text).size() > max_place_lines || split(text, " \t\n,;").size() > max_place_words;
  LoadedLocation loaded = PlaceInterpreter(is_document ? "" : text, source).interpret();
  const View& view = loaded.location.view;
  if (is_kalles_text(text) && !view.reflected && view.im.approximate().mantissa != 0) {
    loaded.notes.push_back(fmt::format(
        "{} was read with Im growing upward. Kalles Fraktaler would show it mirrored", source));
  }
  return {{.loaded = loaded}};
}

std::string view_to_line(const View& view) {
  std::string line = fmt::format("--re {} --im {} --radius {}", view.re.text(), view.im.text(),
                                 view.radius.text());
  if (view.iterations) line += fmt::format(" --iterations {}", *view.iterations);
  if (view.rotation != 0) line += fmt::format(" --rotation {}", view.rotation);
  if (view.reflected) line += " --reflect";
  if (view.stretch.factor != 1)
    line += fmt::format(" --stretch {},{}", view.stretch.factor, view.stretch.angle);
  if (view.julia)
    line += fmt::format(" --julia {},{}", view.julia->re.text(), view.julia->im.text());
  // The commands refuse a start for a Julia set, where z starts at the pixel.
  return line + formula_to_options(view.julia ? view.formula.with_start("") : view.formula);
}

}  // namespace mscope
