#include "fractal/notation/ordinary.h"

#include <fmt/format.h>

#include "base/text.h"
#include "fractal/notation/cursor.h"

namespace mscope::typed {

namespace {

/// What word processors and web pages put in place of the keyboard's signs.
constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"−", "-"},   {"–", "-"},      {"×", "*"},   {"·", "*"},   {"⋅", "*"},
    {"÷", "/"},   {"**", "^"},     {"²", "^2 "}, {"³", "^3 "}, {"⁴", "^4 "},
    {"⁵", "^5 "}, {"π", " pi "},   {"→", "="},   {"->", "="},  {"[", "("},
    {"]", ")"},   {"\u00a0", " "}, {"\t", " "},  {"\n", " "},  {"\r", " "},
});

constexpr std::array<std::string_view, 3> named_values{"pixel", "prev", "pi"};

class ExpressionReader {
 public:
  ExpressionReader(std::string_view text, std::string_view what, Reading& reading)
      : cursor_(text, what), reading_(reading), graph_(reading.recurrence.graph) {
    for (size_t place = 0; place < text.size();) {
      const auto known = std::ranges::find_if(
          spellings, [&](const auto& one) { return text.substr(place).starts_with(one.first); });
      cursor_.append(known == spellings.end() ? text.substr(place, 1) : known->second, place);
      place += known == spellings.end() ? 1 : known->first.size();
    }
  }

  Term read() {
    if (!(take("z") && take("="))) cursor_.position = 0;
    const Term value = sum();
    if (next() == ')') throw cursor_.error("this ) closes nothing");
    if (!cursor_.at_end())
      throw cursor_.error(fmt::format("{} has no meaning here", cursor_.next_in_words()));
    return value;
  }

 private:
  char next() {
    while (cursor_.take(" ")) continue;
    return cursor_.peek();
  }
  bool take(std::string_view mark) { return next() != '\0' && cursor_.take(mark); }

  Term sum() {
    for (Term value = product();;) {
      if (take("+")) {
        value = value + product();
      } else if (take("-")) {
        value = value - product();
      } else {
        return value;
      }
    }
  }

  Term product() {
    for (Term value = signed_factor();;) {
      // A factor that simply follows another multiplies it, as in 2z.
      const bool follows = is_letter(next()) || next() == '(' || (next() == '|' && !in_bars_);
      if (follows || take("*")) {
        value = value * signed_factor();
      } else if (take("/")) {
        value = value / signed_factor();
      } else if (cursor_.at_number()) {
        throw cursor_.error("an operator is missing before this number; a power is written z^2");
      } else {
        return value;
      }
    }
  }

  Term signed_factor() {
    return cursor_.nested([&] {
      if (take("-")) return -signed_factor();
      if (take("+")) return signed_factor();
      const Term base = value();
      if (!take("^")) return base;
      const bool was_in_exponent = std::exchange(in_exponent_, true);
      const Term exponent = signed_factor();
      in_exponent_ = was_in_exponent;
      return power(base, exponent);
    });
  }

  Term enclosed(std::string_view closing) {
    const size_t opened = cursor_.position - 1;
    const bool was_in_bars = std::exchange(in_bars_, closing == "|");
    const Term inside = sum();
    next();
    cursor_.close(closing, opened);
    in_bars_ = was_in_bars;
    return inside;
  }

  Term value() {
    if (take("(")) return enclosed(")");
    if (take("|")) return modulus(enclosed("|"));
    if (cursor_.at_number()) return graph_.number(cursor_.take_number());
    if (is_letter(next())) return named_value();
    throw cursor_.error(fmt::format("a value is missing before {}", cursor_.next_in_words()));
  }

  /// The longest name of a function or a value that the text starts with.
  static std::string_view known_name(std::string_view text) {
    std::string_view longest;
    const auto consider = [&](std::string_view name) {
      if (text.starts_with(name) && name.size() > longest.size()) longest = name;
    };
    std::ranges::for_each(named_values, consider);
    std::ranges::for_each(functions(), consider, &Function::name);
    return longest;
  }

  /// Letters in a row are a product, but a long row of them is more likely a mistyped name.
  void refuse_unknown_word() const {
    const std::string_view rest = cursor_.rest();
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_letter));
    size_t loose = 0;
    for (size_t place = 0; place < word.size();) {
      const size_t length = known_name(word.substr(place)).size();
      loose += length == 0 ? 1 : 0;
      place += std::max<size_t>(length, 1);
    }
    const bool is_called = cursor_.peek(word.size()) == '(' && word.size() > 2 &&
                           !word.ends_with('z') &&
                           known_name(word.substr(loose)).size() + loose != word.size();
    if (loose > 3 || is_called ||
        (loose == 3 && word.find_first_of("zc") == std::string_view::npos)) {
      throw cursor_.error(fmt::format("{} is not a known function.{}", in_quotes(word),
                                      suggestion(word, names_of(functions(), &Function::name))));
    }
  }

  Term named_value() {
    const size_t first = cursor_.position;
    if (first == 0 || !is_letter(cursor_.text()[first - 1])) refuse_unknown_word();
    std::string name(known_name(cursor_.rest()));
    if (name.empty()) name = cursor_.peek();
    cursor_.position += name.size();
    if (const Function* function = find_function(name))
      return function->of(take("(") ? enclosed(")") : signed_factor());
    if (name == "z" || name == "prev") return graph_.variable(name == "z" ? 0 : 1);
    if (name == "c" || name == "pixel") return graph_.input(Input::pixel);
    if (name == "i") return times_i(graph_.exact(1));
    if (name == "e") return apply(Op::exp, graph_.exact(1));
    if (name == "pi") return graph_.pi();
    for (; is_digit(cursor_.peek()); ++cursor_.position) name += cursor_.peek();
    return reading_.number(name, in_exponent_ ? "2" : "1");
  }

  Cursor cursor_;
  Reading& reading_;
  Graph& graph_;
  bool in_bars_ = false;
  bool in_exponent_ = false;
};

}  // namespace

Term read_expression(std::string_view text, std::string_view what, Reading& reading) {
  return ExpressionReader(text, what, reading).read();
}

}  // namespace mscope::typed
