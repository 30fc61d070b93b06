// The value of Kalles Fraktaler's key HybridFormula:
//
//   formula = loop_start/stanza/stanza...
//   stanza  = repeats|line|line...
//   line    = term;term;mode         (0 adds, 1 subtracts, 2 multiplies, 3 divides)
//   term    = absx,absy,negx,negy,power,re,im
//
// A term is (re + i im) times a power of the folded z. A stanza's lines apply in turn, and then c
// is added. After the last stanza comes number loop_start.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <numeric>

#include "io/kalles/kalles.h"

namespace mscope {

namespace {

/// What happens to one part of z: first its absolute value is taken, and then it is negated.
struct Fold {
  bool abs = false;
  bool neg = false;

  bool operator==(const Fold&) const = default;
};

/// For x and y.
using Folds = std::array<Fold, 2>;

struct Term {
  Folds folds;
  int power = 1;
  std::complex<double> factor = 1;

  bool operator==(const Term&) const = default;
};

enum class Mode { add, subtract, multiply, divide };

InputError not_drawn(const std::string& place, std::string_view what) {
  return InputError(fmt::format("{} asks for {}, which Mandelscope does not draw", place, what));
}

std::vector<std::string_view> parts_of(std::string_view text, const char* separator, size_t count,
                                       const std::string& place) {
  std::vector<std::string_view> parts = split(text, separator);
  if (parts.size() != count) {
    throw InputError(fmt::format("{}: {} must have {} parts with \"{}\" between them", place,
                                 in_quotes(text), count, separator));
  }
  return parts;
}

Term read_term(std::string_view text, const std::string& place) {
  const auto parts = parts_of(text, ",", 7, place);
  const auto flag = [&](size_t i) {
    return parse_integer(parts[i], place + ": the switch", 0, 1) == 1;
  };
  const auto number = [&](size_t i) {
    return parse_number(parts[i], place + ": the factor", -1e100, 1e100);
  };
  return {{Fold{flag(0), flag(2)}, Fold{flag(1), flag(3)}},
          static_cast<int>(parse_integer(parts[4], place + ": the power", 0, Phase::max_degree)),
          {number(5), number(6)}};
}

/// The words that take z from one folding to another. Absent when they would have to undo an abs.
std::optional<std::string> refolding(const Folds& from, const Folds& to) {
  std::string absolutes;
  std::string negations;
  for (size_t part = 0; part < 2; ++part) {
    if (from[part].abs && !to[part].abs) return std::nullopt;
    const bool takes_abs = to[part].abs && !from[part].abs;
    if (takes_abs) absolutes += part == 0 ? "absx " : "absy ";
    if (to[part].neg != (from[part].neg && !takes_abs)) negations += part == 0 ? "negx " : "negy ";
  }
  return absolutes + negations;
}

/// Leaves the factor out.
std::string term_words(const Term& term) {
  return refolding({}, term.folds).value_or("") + words_for_power(term.power);
}

/// Operations can store one value. While it holds one term's base, the other's can only be squared.
std::optional<std::string> product_words(const Term& stored, const Term& squared) {
  const int common = std::gcd(stored.power, squared.power);
  const auto refolded = refolding(stored.folds, squared.folds);
  if (!refolded || !std::has_single_bit(static_cast<unsigned>(squared.power / common))) return {};
  std::string words = fmt::format("{} store {} {}", term_words({stored.folds}), *refolded,
                                  words_for_power(squared.power / common));
  for (int i = 0; i < stored.power / common; ++i) words += " mul";
  return words + " " + words_for_power(common);
}

std::string line_words(std::string_view text, const std::string& place) {
  const auto parts = parts_of(text, ";", 3, place);
  Term one = read_term(parts[0], place);
  Term two = read_term(parts[1], place);
  const auto mode = static_cast<Mode>(parse_integer(parts[2], place + ": the mode", 0, 3));

  // Each mode is brought to a product of the two terms, in which the second may be a constant.
  if (mode == Mode::divide) {
    if (two.power != 0 || two.factor == 0.0) throw not_drawn(place, "a quotient of two terms");
    two.factor = 1.0 / two.factor;
  } else if (mode != Mode::multiply) {
    if (mode == Mode::subtract) two.factor = -two.factor;
    if (one.factor == 0.0) std::swap(one, two);
    if (two.factor != 0.0) throw not_drawn(place, "a sum or difference of two terms");
    two = {.power = 0};
  }
  if (one.power == 0) std::swap(one, two);
  if (one.power == 0) throw not_drawn(place, "a constant");
  const std::complex<double> factor = one.factor * two.factor;
  if (factor != 1.0 && factor != -1.0) throw not_drawn(place, "a factor other than 1 or -1");

  std::optional<std::string> words = two.power == 0 || one.folds == two.folds
                                         ? term_words({one.folds, one.power + two.power})
                                         : product_words(one, two);
  if (!words) words = product_words(two, one);
  if (!words) {
    throw not_drawn(place, fmt::format("a product of the powers {} and {} of differently folded z",
                                       one.power, two.power));
  }
  return *words + (factor == 1.0 ? " " : " negx negy ");
}

/// A product of terms that have a line's input as their z. A line holds two at most.
using Product = std::vector<Term>;

std::string line_text(const Product& product) {
  const auto term_text = [](const Term& term) {
    const auto [x, y] = term.folds;
    return fmt::format("{:d},{:d},{:d},{:d},{},1,0", x.abs, y.abs, x.neg, y.neg, term.power);
  };
  return fmt::format("|{};{}", term_text(product.front()),
                     product.size() == 1 ? "0,0,0,0,0,0,0;0" : term_text(product.back()) + ";2");
}

void multiply(Product& product, const Product& by) {
  for (const Term& term : by) {
    const auto alike = std::ranges::find(product, term.folds, &Term::folds);
    if (alike == product.end()) {
      product.push_back(term);
    } else {
      alike->power += term.power;
    }
  }
}

std::string stanza_lines(const Phase& phase) {
  using Kind = Operation::Kind;
  const auto refusal = [&](std::string_view cause) {
    return InputError(
        fmt::format("\"{}\" cannot be saved for Kalles Fraktaler, which has no {}; save it as "
                    ".toml or .f3.toml instead",
                    phase.words(), cause));
  };
  const Product input{Term{}};
  std::string lines;
  Product value = input;
  Product stored = input;  // Empty when it holds something from before the current line.
  for (const Operation& operation : phase.operations) {
    const Kind kind = operation.kind;
    if (kind == Kind::rot) throw refusal("rot");
    if (kind == Kind::store) {
      stored = value;
    } else if (kind == Kind::sqr || kind == Kind::mul) {
      const Product by = kind == Kind::sqr ? value : stored;
      multiply(value, by);
      if (by.empty() || value.size() > 2) throw refusal("such mul");
    } else {
      // A term folds before its power, so a fold after a power starts a new line.
      if (value.size() > 1 || value.front().power > 1) {
        lines += line_text(value);
        stored = stored == value ? input : Product{};
        value = input;
      }
      Fold& fold = value.front().folds[kind == Kind::absx || kind == Kind::negx ? 0 : 1];
      fold = kind == Kind::absx || kind == Kind::absy ? Fold{true} : Fold{fold.abs, !fold.neg};
    }
  }
  return lines + line_text(value);
}

}  // namespace

Formula parse_kalles_hybrid(std::string_view text, const std::string& what) {
  const auto stanzas = split(text, "/");
  if (stanzas.size() < 2)
    throw InputError(fmt::format("{} {} has no stanza", what, in_quotes(text)));
  const auto loop_start = static_cast<size_t>(
      parse_integer(stanzas[0], what + ": the loop's start", 0, std::ssize(stanzas) - 2));

  std::vector<std::string> lead_in;
  std::vector<std::string> loop;
  for (size_t number = 1; number < stanzas.size(); ++number) {
    const std::string place = fmt::format("{}, stanza {}", what, number);
    const auto lines = split(stanzas[number], "|");
    if (lines.size() < 2) throw InputError(place + " has no line");
    std::string words;
    for (size_t line = 1; line < lines.size(); ++line) {
      words += line_words(lines[line], fmt::format("{}, line {}", place, line));
    }
    int64_t repeats = parse_integer(lines[0], place + ": the repeats", 1, INT32_MAX);
    if (number == loop_start + 1 && number + 1 == stanzas.size()) repeats = 1;
    std::vector<std::string>& steps = number > loop_start ? loop : lead_in;
    if (std::ssize(steps) + repeats > Formula::max_phases) {
      throw not_drawn(place, fmt::format("more than {} phases", Formula::max_phases));
    }
    steps.insert(steps.end(), repeats, fmt::format("{} add", fmt::join(split(words, " "), " ")));
  }

  // Steps before the loop can be drawn when the loop would have made them too. The very first is
  // free, since every stanza takes 0 to c.
  std::ranges::rotate(loop, loop.end() - std::ssize(lead_in) % std::ssize(loop));
  for (size_t step = 1; step < lead_in.size(); ++step) {
    if (lead_in[step] != loop[step % loop.size()]) {
      throw not_drawn(what, "stanzas that run only once, before the loop");
    }
  }
  return Formula::parse(fmt::format("{}", fmt::join(loop, ",")), what);
}

std::string kalles_hybrid_text(const Formula& formula) {
  std::string text = "0";
  const std::vector<Phase>& phases = formula.phases();
  for (auto first = phases.begin(); first != phases.end();) {
    const auto end =
        std::find_if(first, phases.end(), [&](const Phase& phase) { return phase != *first; });
    text += fmt::format("/{}{}", end - first, stanza_lines(*first));
    first = end;
  }
  return text;
}

}  // namespace mscope
