#include "io/written/place_labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numbers>

#include "base/error.h"
#include "io/places/other_programs.h"
#include "io/written/flattened_text.h"
#include "io/written/label_words.h"
#include "io/written/written_numbers.h"

namespace mscope {

namespace {

class LabelScanner {
 public:
  LabelScanner(std::string_view text, std::string_view source) : rest_(text), source_(source) {}

  PlaceLabels scan() {
    while (!rest_.empty()) {
      if (is_letter(0)) {
        scan_word();
      } else if (rest_.starts_with("--")) {
        skip_any("-");
      } else if (scan_unlabelled()) {
        end_clause();
      } else {
        const bool ends_clause = is_one_of(0, "\n&;,{}?#|");
        rest_.remove_prefix(1);
        if (ends_clause) end_clause();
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

  /// A clause is a label with its value, or whatever lies between two of those.
  void end_clause() {
    clause_ = rest_;
    follows_label_word_ = false;
  }
  std::string_view clause_before(std::string_view here) const {
    return clause_.substr(0, clause_.size() - here.size());
  }
  std::string quoted_clause() const {
    return in_quotes(trimmed(clause_.substr(0, clause_.find('\n', clause_.size() - rest_.size()))));
  }
  void doubt(std::string_view cause = "which is not understood, and may change the place") {
    found_.doubts.push_back(fmt::format("has {}, {}", quoted_clause(), cause));
  }

  /// The clause's words before that point, in lower case.
  std::vector<std::string> words_before(std::string_view here) const {
    std::string letters = lower_case(clause_before(here));
    std::ranges::replace_if(letters, [](uint8_t byte) { return std::isalpha(byte) == 0; }, ' ');
    std::vector<std::string> words = names_of(split(letters, " "), std::identity());
    std::erase_if(words, [](const std::string& word) { return word == "of" || word == "the"; });
    return words;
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

  /// Deals with numbers that follow a label or a mark that we do not read.
  bool is_set_aside(const std::vector<LabelledNumber>& run, std::string_view start) {
    const std::string_view before(begin_, start.data() - begin_);
    const std::string_view tail = before.substr(before.size() - std::min<size_t>(before.size(), 9));
    const bool after_entity = tail.ends_with(';') && tail.find('&') != std::string_view::npos &&
                              tail.find('=') == std::string_view::npos;
    if (run.front().value.approximate().abs() <= 4.0 &&
        (after_entity || (!tail.empty() && static_cast<uint8_t>(tail.back()) > 127))) {
      doubt("where the mark before the number may be a sign");
      return true;
    }
    const std::string_view label = clause_before(start);
    const size_t last = label.find_last_not_of(" \t\"'*([");
    const bool tied = follows_label_word_ || (last != std::string_view::npos &&
                                              (label[last] == ':' || label[last] == '='));
    const std::vector<std::string> words = tied ? words_before(start) : std::vector<std::string>();
    // A sentence may end in a colon before its place.
    if (words.empty() || (run.size() > 1 && words.size() > 2)) return false;
    const std::string joined = fmt::format("{}", fmt::join(words, ""));
    const auto is_zero = [](const LabelledNumber& number) {
      return number.value.approximate().mantissa == 0;
    };
    // This is how Ultra Fractal says that the power is the usual one.
    const bool is_usual_power =
        joined == "ppower" && run.front().written == "2" && is_zero(run.back());
    if (has_stem(harmless_stems, joined) || is_usual_power) return true;
    if (has_stem(moving_stems, joined) || std::ranges::any_of(words, [](const std::string& word) {
          return label_of(word).has_value();
        })) {
      if (!std::ranges::all_of(run, is_zero)) doubt();
      return true;
    }
    if (run.size() == 1) found_.unknown_label = quoted_clause();
    return false;
  }

  bool scan_unlabelled() {
    if (starts_zoom()) {
      keep(Label::zoom, *take(NumberKind::magnitude, "the zoom"));
      rest_.remove_prefix(1);
      return true;
    }
    const std::string_view start = rest_;
    std::vector<LabelledNumber> run = take_run("the number");
    if (run.empty()) return false;
    if (is_set_aside(run, start)) return true;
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
    end_clause();
  }

  /// Takes a unit that we know. Returns false when another word may be one.
  bool read_unit(Label label, LabelledNumber& number, bool has_sign) {
    const std::string_view before = rest_;
    if (is_one_of(rest_.find_first_not_of(' '), "%") ||
        (!rest_.empty() && static_cast<uint8_t>(rest_.front()) > 127))
      return false;
    skip_any(" (");
    const std::string unit = take_word();
    const bool is_label = is_one_of(rest_.find_first_not_of(' '), "=:0123456789");
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    if (label == Label::rotation && !is_label &&
        lists("deg degree degrees rad radian radians", unit)) {
      if (unit.starts_with("rad"))
        number.value = Decimal::from(number.value.approximate() * (180 / std::numbers::pi));
      return read_unit(label, number, has_sign);
    }
    const bool in_brackets =
        before.substr(0, before.size() - rest_.size()).find('(') != std::string_view::npos;
    rest_ = before;
    if (unit == "e") return false;
    if (unit.empty() || is_label || is_letter(0)) return true;
    const bool ends_labelled_line =
        has_sign && !in_brackets && line.find_first_not_of(" .") == std::string_view::npos;
    const bool may_be_unit =
        ends_labelled_line && label > Label::centre && !lists(neutral_words, unit);
    return !lists(unread_units, unit) && !unit.ends_with("illion") && !may_be_unit;
  }

  void scan_value(Label label, const std::string& word, bool has_sign) {
    const bool large = label == Label::zoom || label == Label::iterations;
    std::optional<LabelledNumber> number =
        take(large ? NumberKind::magnitude : NumberKind::coordinate, word);
    if (!number) {
      if (has_sign &&
          (label == Label::zoom || label == Label::radius || label == Label::rotation) &&
          !rest_.starts_with("null"))
        doubt();
      return;
    }
    // A height or a width this large counts pixels.
    if ((label == Label::height || label == Label::width) && number->value.approximate() > 16.0)
      return end_clause();
    take_unit(label == Label::zoom ? "xX*" : "ijI");
    // N is a limit to some and a power to others, and a limit is never this small.
    if (!read_unit(label, *number, has_sign) ||
        (lower_case(word) == "n" && number->value.approximate() <= 16.0)) {
      doubt();
      return end_clause();
    }
    const size_t next = rest_.find_first_not_of(" \t\n");
    const size_t end = std::min(rest_.find_first_of(" \t\n", next), rest_.size());
    const bool stray_line = is_digit(next) &&
                            rest_.substr(0, next).find('\n') != std::string_view::npos &&
                            !is_letter(rest_.find_first_not_of(' ', end));
    const bool lost_power =
        is_one_of(next, "xX*:/^") && is_digit(rest_.find_first_not_of(' ', next + 1));
    if (stray_line || lost_power || is_one_of(0, "^") || is_letter(0) ||
        (is_one_of(0, ".,:/") && is_digit(1)) || (is_digit(next) && label <= Label::im)) {
      throw InputError(
          fmt::format("{}: {} {} is followed by {}. {}", source_, word, in_quotes(number->written),
                      in_quotes(rest_.substr(next, end - next)),
                      is_digit(next) ? "If a long number was broken up, join it again"
                                     : "Write the number as, say, 0.25, 2e5 or 2×10^5"));
    }
    keep(label, *number);
    end_clause();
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
    const bool is_option = start.data() != begin_ && start.data()[-1] == '-';
    const std::string word =
        (is_option ? "--" : "") + std::string(start.substr(0, start.size() - rest_.size()));
    // Ultra Fractal's first `entry` is its formula, and the others are its colourings.
    const bool is_first_entry =
        key == "entry" && rest_.starts_with("=\"") && !std::exchange(has_entry_, true);
    if (key == "formula" || key == "fractal" || is_first_entry ||
        (key == "type" && clause_before(start).empty() && rest_.starts_with(':'))) {
      if (key == "fractal" && rest_.starts_with("\":")) rest_.remove_prefix(1);
      if (!is_option && !is_one_of(rest_.find_first_not_of(' '), "=:")) return;
      skip_any(" \t=:");
      found_.formula = formula_name_here();
      if (found_.formula.empty() || is_option) found_.formula = take_value();
      if (is_first_entry && found_.formula == "FastMandel") found_.formula.clear();
      return end_clause();
    }
    const auto is_switched_off = [&] {
      const std::string_view before = rest_;
      skip_any("\"");
      const bool off = is_one_of(0, "=:") && lists("0 false no off null", lower_case(take_value()));
      if (!off) rest_ = before;
      return off;
    };
    if (lists("flip flipped", key) && is_one_of(0, "=:") && !is_switched_off()) doubt();
    if (lists("reflect reflected mirror mirrored", key) && (is_option || is_one_of(0, "=:\"")))
      found_.mirrored = !is_switched_off();
    const std::vector<std::string> words =
        is_option ? std::vector<std::string>() : words_before(start);
    const std::string previous = words.empty() ? "" : words.back();
    const std::optional<Label> joined =
        previous.empty() || !label_of(key) ? std::nullopt : label_of(previous + key);
    const std::optional<Label> label = joined ? joined : label_of(key);
    if (!label) {
      skip_any("0123456789.");
      return;
    }
    if (label == Label::julia && is_switched_off()) return end_clause();
    found_.mentions_julia |= label == Label::julia;

    // A word of one or two letters is a label only when a sign or a space ties it to its number.
    bool tied = is_option || key.size() > 2 || lists("re im", key);
    bool has_sign = false;
    for (int fillers = 0; fillers < 6; ++fillers) {
      while (is_one_of(0, " \t\"'()[]=:~*") || (is_one_of(0, "\n") && tied && fillers == 0)) {
        has_sign |= is_one_of(0, "=:~");
        tied |= has_sign;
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
    // Only a whole label counts. A sentence may run up to a coordinate's, or to one with no sign.
    const bool is_qualified = !previous.empty() && !joined && !lists(neutral_words, previous) &&
                              !formula_called(previous) &&
                              (label != Label::iterations || !previous.starts_with("max"));
    const bool may_end_sentence =
        (!has_sign && !label_of(previous)) || label <= Label::centre || label == Label::julia;
    if (is_qualified && (!may_end_sentence || lists(changing_words, previous) ||
                         has_stem(harmless_stems, previous))) {
      follows_label_word_ = true;
    } else if (label == Label::centre || (key == "z" && starts_pair())) {
      scan_pair(Label::re, Label::im, word);
    } else if (label == Label::julia) {
      scan_pair(Label::julia_re, Label::julia_im, word);
    } else if (label == Label::stretch) {
      scan_pair(Label::stretch, Label::stretch_angle, word);
    } else {
      scan_value(*label, word, has_sign);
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
  std::string_view clause_ = rest_;  ///< From its start to the end of the text.
  bool follows_label_word_ = false;
  bool has_entry_ = false;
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
  const std::string text = flattened_text(plain_text);
  return LabelScanner(text, source).scan();
}

}  // namespace mscope
