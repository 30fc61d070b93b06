#include "fractal/formula/phase.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "numbers/decimal.h"

namespace mscope {

namespace {

/// In the order of Operation::Kind.
constexpr std::array<std::string_view, 8> operation_words{"absx", "absy",  "negx", "negy",
                                                          "sqr",  "store", "mul",  "rot"};

constexpr std::array<Family, 10> family_table{{
    {"mandelbrot", "Mandelbrot", "", ""},
    {"burning-ship", "Burning Ship", "absx absy", ""},
    {"tricorn", "Tricorn", "negy", ""},
    {"celtic", "Celtic", "", "absx"},
    {"buffalo", "Buffalo", "", "absx absy"},
    {"celtic-tricorn", "Celtic Tricorn", "negy", "absx"},
    {"perpendicular-mandelbrot", "Perpendicular Mandelbrot", "absx negy", ""},
    {"perpendicular-burning-ship", "Perpendicular Burning Ship", "absy negy", ""},
    {"perpendicular-celtic", "Perpendicular Celtic", "absx negy", "absx"},
    {"perpendicular-buffalo", "Perpendicular Buffalo", "absy negy", "absx"},
}};

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isspace(byte) == 0) {
      words.back() += static_cast<char>(std::tolower(byte));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string quoted_word(std::string_view word) {
  return fmt::format("\"{}{}\"", word.substr(0, 30), word.size() > 30 ? "..." : "");
}

Operation read_rotation(std::string_view word, const std::string& place) {
  if (!word.starts_with("rot{") || !word.ends_with('}')) {
    throw InputError(
        fmt::format("{}: {} needs an angle in degrees, as in rot{{30}}", place, quoted_word(word)));
  }
  const FloatExp angle =
      Decimal::parse(word.substr(4, word.size() - 5), place + ": the angle").approximate();
  if (angle.abs() > 1e6) throw InputError(place + ": the angle must be within 1000000 degrees");
  const auto degrees = static_cast<float>(angle.to_double());
  // The cosine and sine go through doubles, so that every system rounds them alike.
  const double radians = degrees * std::numbers::pi_v<float> / 180.0F;
  return {Operation::Kind::rot, degrees, static_cast<float>(std::cos(radians)),
          static_cast<float>(std::sin(radians))};
}

Operation read_operation(std::string_view word, const std::string& place) {
  if (word.starts_with("rot")) return read_rotation(word, place);
  const auto known = std::ranges::find(operation_words, word);
  if (known != operation_words.end())
    return {static_cast<Operation::Kind>(known - operation_words.begin())};
  if (word == "add") throw InputError(place + ": add must come once, at the end of its phase");
  throw InputError(fmt::format(
      "{}: {} is not one of absx, absy, negx, negy, sqr, store, mul, rot{{degrees}} and "
      "add",
      place, quoted_word(word)));
}

/// Leaves out each `store` that no `mul` reads, so that equal phases compare equal.
void drop_unused_stores(std::vector<Operation>& operations) {
  bool read = false;
  for (auto operation = operations.end(); operation != operations.begin();) {
    --operation;
    if (operation->kind == Operation::Kind::mul) read = true;
    if (operation->kind != Operation::Kind::store) continue;
    if (!read) operation = operations.erase(operation);
    read = false;
  }
}

Phase read_operations(const std::vector<std::string>& words, const std::string& place) {
  const bool ends_well = words.back() == "add";
  Phase phase;
  int stored_degree = 1;
  for (size_t i = 0; i < words.size() - (ends_well ? 1 : 0); ++i) {
    const std::string here = fmt::format("{}, word {}", place, i + 1);
    if (i == Phase::max_operations) {
      throw InputError(fmt::format("{}: a phase may have {} operations before add", here,
                                   Phase::max_operations));
    }
    const Operation::Kind kind = phase.operations.emplace_back(read_operation(words[i], here)).kind;
    if (kind == Operation::Kind::store) stored_degree = phase.degree;
    phase.degree += kind == Operation::Kind::sqr   ? phase.degree
                    : kind == Operation::Kind::mul ? stored_degree
                                                   : 0;
    if (phase.degree > Phase::max_degree) {
      throw InputError(fmt::format("{}: this raises z to the power {}, and the limit is {}", here,
                                   phase.degree, Phase::max_degree));
    }
    if (phase.operations.back().rounds()) phase.value_degrees.push_back(phase.degree);
  }
  if (!ends_well) throw InputError(place + ": the last word must be add, which adds c");
  drop_unused_stores(phase.operations);
  if (!phase.operations.empty() && phase.operations.back().rounds()) phase.value_degrees.pop_back();
  phase.value_degrees.insert(phase.value_degrees.begin(), 1);
  return phase;
}

/// `name` has a hyphen wherever the user typed a space or an underscore.
const Family* find_family(std::string_view name) {
  const auto found =
      std::ranges::find(family_table, name == "mandelbar" ? "tricorn" : name, &Family::name);
  return found == family_table.end() ? nullptr : &*found;
}

}  // namespace

Phase named_phase(const Family& family, int power) {
  return read_operations(
      split_words(fmt::format("{} {} {} add", family.before, words_for_power(power), family.after)),
      "");
}

Phase read_phase(std::string_view text, const std::string& place) {
  const std::vector<std::string> words = split_words(text);
  if (words.empty()) throw InputError(place + " is empty");

  const size_t caret = std::min(text.find('^'), text.size());
  std::string name = fmt::format("{}", fmt::join(split_words(text.substr(0, caret)), "-"));
  std::ranges::replace(name, '_', '-');
  if (const Family* family = find_family(name)) {
    if (caret == text.size()) return named_phase(*family, 2);
    const std::string power =
        fmt::format("{}", fmt::join(split_words(text.substr(caret + 1)), " "));
    for (int candidate = 2; candidate <= Phase::max_named_power; ++candidate) {
      if (power == std::to_string(candidate)) return named_phase(*family, candidate);
    }
    throw InputError(fmt::format("{}: the power {} must be a whole number from 2 to {}", place,
                                 quoted_word(power), Phase::max_named_power));
  }
  const auto is_operation = [](const std::string& word) {
    return word == "add" || word.starts_with("rot") ||
           std::ranges::count(operation_words, word) > 0;
  };
  if (std::ranges::any_of(words, is_operation)) return read_operations(words, place);
  std::string names;
  for (const Family& family : family_table) names += fmt::format("{}, ", family.name);
  throw InputError(
      fmt::format("{}: {} is not a known name. Give one of {}operations such as \"absx absy sqr "
                  "add\", or a formula in z such as \"z^3 - z + c\"",
                  place, quoted_word(name), names));
}

std::span<const Family> families() { return family_table; }

std::string words_for_power(int power) {
  const auto bits = static_cast<unsigned>(power);
  std::string words = std::has_single_bit(bits) ? "" : " store";
  for (unsigned bit = std::bit_floor(bits) / 2; bit != 0; bit /= 2) {
    words += (bits & bit) != 0 ? " sqr mul" : " sqr";
  }
  return words.empty() ? words : words.substr(1);
}

bool Phase::has_fold() const { return std::ranges::any_of(operations, &Operation::folds); }

std::optional<Phase::Name> Phase::name() const {
  if (degree < 2 || degree > max_named_power) return std::nullopt;
  for (const Family& family : family_table) {
    if (named_phase(family, degree) == *this) return Name{&family, degree};
  }
  return std::nullopt;
}

std::string Phase::words() const {
  std::string result;
  for (const Operation& operation : operations) {
    result += operation_words.at(static_cast<size_t>(operation.kind));
    result +=
        operation.kind == Operation::Kind::rot ? fmt::format("{{{}}} ", operation.degrees) : " ";
  }
  return result + "add";
}

std::string Phase::text() const {
  const std::optional<Name> known = name();
  if (!known) return words();
  return std::string(known->family->name) + (degree == 2 ? "" : fmt::format("^{}", degree));
}

}  // namespace mscope
