#include "io/written/written_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "base/error.h"
#include "io/values.h"

namespace mscope {

namespace {

constexpr std::array<std::string_view, 12> superscripts{"⁰", "¹", "²", "³", "⁴", "⁵",
                                                        "⁶", "⁷", "⁸", "⁹", "⁻", "⁺"};
constexpr std::string_view superscript_meanings = "0123456789-+";

constexpr std::pair<std::string_view, std::string_view> typographic_signs[]{
    {"−", "-"},      {"–", "-"},       {"‐", "-"},       {"‑", "-"},       {"‒", "-"},
    {"—", "-"},      {"×", "*"},       {"·", "*"},       {"⋅", "*"},       {"∙", "*"},
    {"\u00a0", " "}, {"\u2002", " "},  {"\u2003", " "},  {"\u2007", " "},  {"\u2009", " "},
    {"\u200a", " "}, {"\u202f", " "},  {"\u200b", ""},   {"\u2060", ""},   {"\u00ad", ""},
    {"\ufeff", ""},  {"’", "'"},       {"“", "\""},      {"”", "\""},      {"≈", "="},
    {"…", ""},       {"...", ""},      {"°", ""},        {"ⅈ", "i"},       {"𝑖", "i"},
    {"：", ":"},     {"，", ", "},     {"\\times", "*"}, {"\\cdot", "*"},  {" ^ ", "^"},
    {"\\,", " "},    {"\\\n", ""},     {"－", "-"},      {"﹣", "-"},      {"＋", "+"},
    {"＝", "="},     {"&minus;", "-"}, {"&ndash;", "-"}, {"&#8722;", "-"}, {"&times;", "*"},
    {"&nbsp;", " "}, {"&amp;", "&"}};

size_t count_digits(std::string_view text, size_t from = 0) {
  if (from >= text.size()) return 0;
  return std::min(text.find_first_not_of("0123456789", from), text.size()) - from;
}

/// Builds the plain spelling of the number at the start of a text.
class NumberScanner {
 public:
  NumberScanner(std::string_view text, std::string_view what)
      : rest(text), all_(text), what_(what) {}

  bool scan(NumberKind kind) {
    if (skip("-")) {
      plain = "-";
    } else {
      skip("+");
    }
    if (rest.size() < all_.size()) skip_spaces();
    if (rest.starts_with("10^") || rest.starts_with("10**")) {
      plain += "1";
      return scan_power_of_ten();
    }
    const bool leading_zero = rest.starts_with('0');
    size_t digits = copy_digits();
    const bool grouped =
        kind == NumberKind::magnitude && digits > 0 && !leading_zero && scan_thousands(digits <= 3);
    const bool comma = starts_decimal_comma() && (digits > 0 || rest.size() == all_.size());
    if (comma && kind == NumberKind::magnitude && !leading_zero && !grouped &&
        count_digits(rest, 1) > 3 && !has_exponent_at(1 + count_digits(rest, 1))) {
      refuse_comma(1 + count_digits(rest, 1));
    }
    if (comma || (rest.starts_with('.') && (count_digits(rest, 1) > 0 || has_exponent_at(1)))) {
      rest.remove_prefix(1);
      plain += digits > 0 ? "." : "0.";
      digits += scan_fraction();
    }
    if (digits > 0) scan_exponent();
    return digits > 0;
  }

  std::string_view rest;
  std::string plain;

 private:
  bool skip(std::string_view start) {
    if (!rest.starts_with(start)) return false;
    rest.remove_prefix(start.size());
    return true;
  }

  void skip_spaces() {
    while (skip(" ")) continue;
  }

  size_t copy_digits() {
    const size_t count = count_digits(rest);
    plain += rest.substr(0, count);
    rest.remove_prefix(count);
    return count;
  }

  bool has_exponent_at(size_t at) const {
    return at < rest.size() && (rest[at] == 'e' || rest[at] == 'E') &&
           count_digits(rest, rest.find_first_not_of("+-", at + 1)) > 0;
  }

  /// Whether the digits that end at `end` are the start of another number, as the 0 of " 0.5".
  bool fraction_follows(size_t end, std::string_view marks) const {
    return end < rest.size() && marks.find(rest[end]) != std::string_view::npos &&
           count_digits(rest, end + 1) > 0;
  }

  bool starts_decimal_comma() const {
    const size_t digits = count_digits(rest, 1);
    return rest.starts_with(',') && digits > 0 && !fraction_follows(1 + digits, ".");
  }

  [[noreturn]] void refuse_comma(size_t length) const {
    throw InputError(fmt::format(
        "{} {} has a comma that may mark either thousands or decimals. Write it without one", what_,
        in_quotes(all_.substr(0, all_.size() - rest.size() + length))));
  }

  /// An edit of "1,000" may leave the first group any length, so only commas allow a long one.
  bool scan_thousands(bool short_first_group) {
    if (rest.empty() || std::string_view(", '_.").find(rest[0]) == std::string_view::npos)
      return false;
    const char mark = rest[0];
    size_t end = 0;
    while (end < rest.size() && rest[end] == mark && count_digits(rest, end + 1) == 3) end += 4;
    if (end == 0 || (mark != ',' && !short_first_group)) return false;
    if (mark == '.' && end == 4 && !fraction_follows(end, ",")) return false;
    if (mark == ',' && end == 4 && has_exponent_at(end)) refuse_comma(end);
    for (size_t at = 0; at < end; at += 4) plain += rest.substr(at + 1, 3);
    rest.remove_prefix(end);
    return true;
  }

  /// Printed decimals come in groups of three or five, of which only the last may be shorter.
  size_t scan_fraction() {
    const size_t group = copy_digits();
    size_t last = group;
    while ((group == 3 || group == 5) && last == group && rest.starts_with(' ')) {
      last = count_digits(rest, 1);
      // One digit and a comma start a number, while a longer group may end an item of a list.
      if (last == 0 || last > group || fraction_follows(1 + last, last == 1 ? ".," : ".")) break;
      rest.remove_prefix(1);
      copy_digits();
    }
    return group;
  }

  bool scan_power_of_ten() {
    if (!skip("10^") && !skip("10**")) return false;
    const bool bracketed = skip("{") || skip("(");
    plain += skip("-") ? "e-" : "e";
    skip("+");
    if (copy_digits() == 0 || fraction_follows(0, ".")) return false;
    return !bracketed || skip("}") || skip(")");
  }

  void scan_exponent() {
    const NumberScanner before = *this;
    skip_spaces();
    if (has_exponent_at(0)) {
      const size_t signs = rest.find_first_not_of("+-", 1);
      plain += rest.substr(0, signs);
      rest.remove_prefix(signs);
      copy_digits();
      return;
    }
    for (const auto& [word, exponent] :
         {std::pair{"million", "e6"}, {"billion", "e9"}, {"trillion", "e12"}}) {
      if (!skip(word)) continue;
      plain += exponent;
      return;
    }
    if (rest.size() == before.rest.size() && (rest.starts_with('k') || rest.starts_with('M'))) {
      plain += rest.starts_with('k') ? "e3" : "e6";
      rest.remove_prefix(1);
      if (rest.empty() || std::isalpha(static_cast<uint8_t>(rest.front())) == 0) return;
    } else if (skip("*") || skip("x") || skip("X")) {
      skip_spaces();
      if (scan_power_of_ten()) return;
    }
    *this = before;
  }

  std::string_view all_;
  std::string_view what_;
};

}  // namespace

std::string with_ascii_signs(std::string_view text) {
  std::string ascii;
  bool raised = false;
  while (!text.empty()) {
    const auto starts = [&](std::string_view sign) { return text.starts_with(sign); };
    const auto power = std::ranges::find_if(superscripts, starts) - superscripts.begin();
    const auto sign = std::ranges::find_if(typographic_signs,
                                           [&](const auto& pair) { return starts(pair.first); });
    const bool was_raised = std::exchange(raised, power < std::ssize(superscripts));
    if (raised) {
      if (!was_raised) ascii += '^';
      ascii += superscript_meanings[power];
      text.remove_prefix(superscripts[power].size());
    } else if (sign != std::end(typographic_signs)) {
      ascii += sign->second;
      text.remove_prefix(sign->first.size());
    } else {
      ascii += text.front();
      text.remove_prefix(1);
    }
  }
  return ascii;
}

std::optional<Decimal> take_number(std::string_view& text, NumberKind kind, std::string_view what) {
  NumberScanner scanner(text, what);
  if (!scanner.scan(kind)) return std::nullopt;
  text = scanner.rest;
  return Decimal::parse(scanner.plain, what);
}

Decimal parse_written_number(std::string_view text, NumberKind kind, std::string_view what) {
  const std::string ascii = with_ascii_signs(text);
  std::string_view rest = trimmed(ascii);
  const std::optional<Decimal> number = take_number(rest, kind, what);
  // An imaginary part may keep its i, and a zoom its ×.
  const std::string_view units = kind == NumberKind::coordinate ? " ij." : " xX*.";
  if (!number || rest.size() > 2 || rest.find_first_not_of(units) != std::string_view::npos) {
    throw InputError(
        fmt::format("{} {} is not a number such as {}", what, in_quotes(trimmed(text)),
                    kind == NumberKind::coordinate ? "-0.75 or 2.5e-100" : "5000 or 2.5e6"));
  }
  return *number;
}

int64_t parse_written_count(std::string_view text, std::string_view what, int64_t least,
                            int64_t most) {
  const std::string plain = parse_written_number(text, NumberKind::magnitude, what).text();
  // "1,00" is far more likely to be a damaged 1,000 than a way to write 1.
  const bool has_comma = text.find(',') != std::string_view::npos;
  if (has_comma && plain.find('.') != std::string::npos &&
      plain.find_first_of("eE") == std::string::npos) {
    throw InputError(
        fmt::format("{} {} is not a whole number in plain digits", what, in_quotes(trimmed(text))));
  }
  return parse_integer(plain, what, least, most);
}

}  // namespace mscope
