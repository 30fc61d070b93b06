#include "io/written/place_labels.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "io/places/other_programs.h"
#include "io/written/written_numbers.h"

namespace mscope {

namespace {

constexpr std::pair<Label, std::string_view> label_words[]{
    {Label::re, "re real x cx cr cre creal x0 re0 realpart"},
    {Label::im, "im imag imaginary img y cy ci cim cimag y0 im0 imagpart"},
    {Label::centre, "c center centre"},
    {Label::zoom, "zoom mag magn magnification zoomlevel zoomfactor"},
    {Label::radius, "radius rad"},
    {Label::height, "height size diameter h span"},
    {Label::width, "width w"},
    {Label::iterations,
     "iterations iteration iter iters it maxiter maxiters maxit maxiterations limit"},
    {Label::rotation, "rotation rotate rot angle"},
    {Label::left, "xmin minx remin"},
    {Label::right, "xmax maxx remax"},
    {Label::bottom, "ymin miny immin"},
    {Label::top, "ymax maxy immax"},
    {Label::julia, "julia"},
    {Label::julia_re, "juliare juliax juliacre juliareal jre jx"},
    {Label::julia_im, "juliaim juliay juliacim juliaimag jim jy"},
    {Label::stretch, "stretch"},
    {Label::power, "power exponent"},
    {Label::r, "r"},
    {Label::i, "i"},
    {Label::unclear, "scale z depth range"}};

/// These may stand between a label and its number, as in "Real part of c is".
constexpr std::string_view filler_words =
    "axis part level factor coordinate value center centre c z of is at for with set constant "
    "limit "
    "count";

bool lists(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, " "), word) > 0;
}

std::optional<Label> label_of(std::string key) {
  for (const std::string_view affix : {"center", "centre", "location", "view", "pos"}) {
    if (key.size() > affix.size() && key.starts_with(affix)) key.erase(0, affix.size());
    if (key.size() > affix.size() && key.ends_with(affix)) key.resize(key.size() - affix.size());
  }
  for (const auto& [label, words] : label_words) {
    if (lists(words, key)) return label;
  }
  return std::nullopt;
}

/// Decodes a web address's %2C and the like, and leaves out its host, whose digits mean nothing.
std::string without_address_syntax(std::string text) {
  const size_t scheme = text.find("://");
  if (scheme == std::string::npos) return text;
  text.erase(scheme, text.find_first_of("/?# \n", scheme + 3) - scheme);
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return decoded;
}

/// Puts the headings of a table with one row beside their numbers.
std::string with_headings_beside_values(std::string text) {
  const std::vector<Line> lines = lines_of(text);
  if (lines.size() != 2 || lines[0].text.find_first_of("0123456789") != std::string::npos)
    return text;
  const std::string_view marks = lines[0].text.find(',') == std::string::npos ? " \t;|\"" : " ,\"";
  const std::vector<std::string_view> headings = split(lines[0].text, marks);
  const std::vector<std::string_view> values = split(lines[1].text, marks);
  const auto is_label = [](std::string_view word) {
    return label_of(lower_case(word)).has_value();
  };
  if (headings.size() != values.size() || std::ranges::count_if(headings, is_label) < 2)
    return text;
  std::string pairs;
  for (size_t i = 0; i < values.size(); ++i) pairs += fmt::format("{}={} ", headings[i], values[i]);
  return pairs;
}

class LabelScanner {
 public:
  LabelScanner(std::string_view text, std::string_view source) : rest_(text), source_(source) {}

  PlaceLabels scan() {
    while (!rest_.empty()) {
      if (is_letter(0)) {
        scan_word();
      } else if (rest_.starts_with("--")) {
        skip_any("-");
      } else if (!scan_unlabelled()) {
        rest_.remove_prefix(1);
      }
    }
    return std::move(found_);
  }

 private:
  bool is_letter(size_t at) const {
    return at < rest_.size() && std::isalpha(static_cast<uint8_t>(rest_[at])) != 0;
  }
  bool is_digit(size_t at) const {
    return at < rest_.size() && rest_[at] >= '0' && rest_[at] <= '9';
  }
  bool is_one_of(size_t at, std::string_view marks) const {
    return at < rest_.size() && marks.find(rest_[at]) != std::string_view::npos;
  }
  void skip_any(std::string_view marks) {
    while (is_one_of(0, marks)) rest_.remove_prefix(1);
  }

  /// Returns the word in lower case, without the marks that join its parts.
  std::string take_word() {
    std::string key;
    while (is_letter(0) || (is_one_of(0, "_-.") && is_letter(1)) ||
           (is_digit(0) && is_one_of(rest_.find_first_not_of(' ', 1), "=:"))) {
      if (!is_one_of(0, "_-.")) key += rest_.front();
      rest_.remove_prefix(1);
    }
    return lower_case(key);
  }

  /// Takes a unit such as the i of "0.5i", unless it starts a word or is a label itself.
  bool take_unit(std::string_view units) {
    const size_t at = rest_.find_first_not_of(units.starts_with('i') ? " *" : "");
    if (!is_one_of(at, units) || is_letter(at + 1) || is_digit(at + 1) ||
        is_one_of(rest_.find_first_not_of(' ', at + 1), "=:")) {
      return false;
    }
    rest_.remove_prefix(at + 1);
    return true;
  }

  std::optional<LabelledNumber> take(NumberKind kind, const std::string& word) {
    const std::string_view before = rest_;
    // A number with no digit before its comma is a list's next item here.
    if (rest_.starts_with(',')) return std::nullopt;
    const auto value = take_number(rest_, kind, fmt::format("{}: {}", source_, word));
    if (!value) return std::nullopt;
    return LabelledNumber{*value, word,
                          std::string(before.substr(0, before.size() - rest_.size()))};
  }

  /// Numbers that are parted only by punctuation, or by the sign and the i of a complex number.
  std::vector<LabelledNumber> take_run(const std::string& word) {
    std::vector<LabelledNumber> run;
    bool starts_imaginary = false;
    for (std::string_view end = rest_;; end = rest_) {
      bool negated = false;
      if (!run.empty()) {
        skip_any(" \t\n,;|/@");
        // In "a - i b", the sign is parted from its number.
        const size_t unit = rest_.find_first_not_of(' ', 1);
        if (is_one_of(0, "+-") && is_one_of(unit, "ij") && !is_letter(unit + 1)) {
          negated = rest_.front() == '-';
          rest_.remove_prefix(unit + 1);
          skip_any(" *");
        } else if (rest_.starts_with('+') && is_one_of(unit, "-")) {
          rest_.remove_prefix(unit);
        }
      }
      std::optional<LabelledNumber> number =
          starts_zoom() ? std::nullopt : take(NumberKind::coordinate, word);
      if (!number) {
        rest_ = end;
        return run;
      }
      if (negated) number->value = -number->value;
      const bool imaginary = take_unit("ijI");
      run.push_back(std::move(*number));
      if (run.size() == 1) starts_imaginary = imaginary;
      if (run.size() == 2 && starts_imaginary) std::swap(run[0], run[1]);
    }
  }

  /// Whether a number with a sign of multiplication starts here, as in "200,000×".
  bool starts_zoom() {
    const std::string_view before = rest_;
    const size_t end = rest_.substr(0, 400).find_first_not_of("0123456789.,eE+");
    const bool found = is_digit(0) && is_one_of(end, "xX*") &&
                       take(NumberKind::magnitude, "the zoom") && take_unit("xX*") &&
                       !is_one_of(rest_.find_first_not_of(' '), "ij0123456789");
    rest_ = before;
    return found;
  }

  bool scan_unlabelled() {
    if (starts_zoom()) {
      keep(Label::zoom, *take(NumberKind::magnitude, "the zoom"));
      rest_.remove_prefix(1);
      return true;
    }
    std::vector<LabelledNumber> run = take_run("the number");
    if (run.empty()) return false;
    skip_any(" ");
    if (run.size() == 1 && lower_case(rest_.substr(0, 10)) == "iterations" &&
        !is_one_of(rest_.find_first_not_of(' ', 10), "=:0123456789")) {
      keep(Label::iterations, run.front());
    } else {
      found_.runs.push_back(std::move(run));
    }
    return true;
  }

  void keep(Label label, const LabelledNumber& number) {
    const auto [kept, added] = found_.numbers.emplace(label, number);
    if (added || kept->second.value.minus(number.value).mantissa == 0) return;
    throw InputError(fmt::format("{} gives {} twice, as {} and as {}; keep one place only", source_,
                                 number.word, in_quotes(kept->second.written),
                                 in_quotes(number.written)));
  }

  void scan_pair(Label first, Label second, const std::string& word) {
    std::vector<LabelledNumber> run = take_run(word);
    if (run.size() == 1) run = split_at_comma(run.front());
    if (run.size() != 2) {
      if (!run.empty()) found_.runs.push_back(std::move(run));
      return;
    }
    keep(first, run[0]);
    keep(second, run[1]);
  }

  void scan_value(Label label, const std::string& word) {
    const bool large = label == Label::zoom || label == Label::iterations;
    const std::optional<LabelledNumber> number =
        take(large ? NumberKind::magnitude : NumberKind::coordinate, word);
    if (!number) return;
    // A height or a width this large counts pixels.
    if ((label == Label::height || label == Label::width) && number->value.approximate() > 16.0)
      return;
    take_unit(label == Label::zoom ? "xX*" : "ijI");
    const size_t next = rest_.find_first_not_of(" \t\n");
    const size_t end = std::min(rest_.find_first_of(" \t\n", next), rest_.size());
    const bool stray_line = is_digit(next) &&
                            rest_.substr(0, next).find('\n') != std::string_view::npos &&
                            !is_letter(rest_.find_first_not_of(' ', end));
    const bool lost_power =
        is_one_of(next, "xX*") && is_digit(rest_.find_first_not_of(' ', next + 1));
    if (stray_line || lost_power || is_one_of(0, "^") || is_letter(0) ||
        (is_one_of(0, ".,:/") && is_digit(1)) || (is_digit(next) && label <= Label::im)) {
      throw InputError(
          fmt::format("{}: {} {} is followed by {}. {}", source_, word, in_quotes(number->written),
                      in_quotes(rest_.substr(next, end - next)),
                      is_digit(next) ? "If a long number was broken up, join it again"
                                     : "Write the number as, say, 0.25, 2e5 or 2×10^5"));
    }
    keep(label, *number);
  }

  /// A quoted text, or one word.
  std::string take_value() {
    skip_any(" \t=:");
    const bool quoted = is_one_of(0, "\"'");
    const size_t end = quoted ? rest_.find(rest_.front(), 1) : rest_.find_first_of(" \t\n&;,}");
    const std::string_view value = rest_.substr(0, end).substr(quoted ? 1 : 0);
    rest_.remove_prefix(std::min(end, rest_.size()));
    return std::string(value);
  }

  /// The longest formula's name that starts here, such as "Burning Ship", with any power after it.
  std::string formula_name_here() const {
    const std::vector<std::string_view> words = split(rest_.substr(0, 60), " \t");
    std::string name;
    std::string longest;
    for (const std::string_view word : words) {
      const size_t end = word.find_first_of("\n&;:,.()\"");
      if (!name.empty() && word.find_first_of("0123456789") != std::string_view::npos &&
          lower_case(name) != "multibrot") {
        break;
      }
      name += word.substr(0, end);
      if (formula_called(name)) longest = name;
      if (end != std::string_view::npos) break;
    }
    return longest;
  }

  void scan_word() {
    const std::string_view start = rest_;
    // The name of the plain set is in many a title, and says nothing.
    const std::string name = found_.formula.empty() ? formula_name_here() : "";
    if (!name.empty() && !formula_called(name)->is_quadratic()) found_.formula = name;

    const std::string key = take_word();
    const std::string word(start.substr(0, start.size() - rest_.size()));
    const bool is_option = start.data() != begin_ && start.data()[-1] == '-';
    if (key == "formula" || key == "fractal") {
      if (key == "fractal" && rest_.starts_with("\":")) rest_.remove_prefix(1);
      if (!is_option && !is_one_of(rest_.find_first_not_of(' '), "=:")) return;
      skip_any(" \t=:");
      found_.formula = formula_name_here();
      if (found_.formula.empty() || is_option) found_.formula = take_value();
      return;
    }
    const auto is_switched_off = [&] {
      const std::string_view before = rest_;
      skip_any("\"");
      const bool off = is_one_of(0, "=:") && lists("0 false no off null", lower_case(take_value()));
      if (!off) rest_ = before;
      return off;
    };
    if (lists("reflect reflected mirror mirrored", key) && (is_option || is_one_of(0, "=:\"")))
      found_.mirrored = !is_switched_off();
    const std::optional<Label> label = label_of(key);
    if (!label) {
      skip_any("0123456789.");
      return;
    }
    if (label == Label::julia && is_switched_off()) return;
    found_.mentions_julia |= label == Label::julia;

    // A word of one or two letters is a label only when a sign or a space ties it to its number.
    bool tied = is_option || key.size() > 2 || lists("re im", key);
    for (int fillers = 0; fillers < 4; ++fillers) {
      while (is_one_of(0, " \t\"'()[]=:~*") || (is_one_of(0, "\n") && tied && fillers == 0)) {
        tied |= is_one_of(0, "=:~");
        rest_.remove_prefix(1);
      }
      const std::string_view before = rest_;
      if (label == Label::zoom && is_one_of(0, "xX*") && is_digit(1)) rest_.remove_prefix(1);
      if (!is_letter(0)) break;
      if (lists(filler_words, take_word())) continue;
      rest_ = before;
      break;
    }
    if (!tied && (!lists("x y r", key) || start.data() + 1 == rest_.data())) return;
    if (label == Label::centre || (key == "z" && starts_pair())) {
      scan_pair(Label::re, Label::im, word);
    } else if (label == Label::julia) {
      scan_pair(Label::julia_re, Label::julia_im, word);
    } else if (label == Label::stretch) {
      scan_pair(Label::stretch, Label::stretch_angle, word);
    } else {
      scan_value(*label, word);
    }
  }

  bool starts_pair() {
    const std::string_view before = rest_;
    const bool found = take_run("z").size() == 2;
    rest_ = before;
    return found;
  }

  std::string_view rest_;
  const char* begin_ = rest_.data();
  std::string_view source_;
  PlaceLabels found_;
};

}  // namespace

std::vector<LabelledNumber> split_at_comma(const LabelledNumber& number) {
  const std::vector<std::string_view> parts = split(number.written, ",");
  if (parts.size() != 2 || number.written.find(' ') != std::string::npos) return {number};
  const auto part = [&](size_t i) {
    return LabelledNumber{parse_written_number(parts[i], NumberKind::coordinate, number.word),
                          number.word, std::string(parts[i])};
  };
  return {part(0), part(1)};
}

PlaceLabels find_place_labels(std::string_view plain_text, std::string_view source) {
  const std::string text = with_headings_beside_values(
      with_ascii_signs(without_address_syntax(std::string(plain_text))));
  return LabelScanner(text, source).scan();
}

}  // namespace mscope
