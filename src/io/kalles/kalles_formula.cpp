// Kalles Fraktaler's FractalType, Power and HybridFormula.

#include <fmt/format.h>

#include <array>

#include "io/kalles/kalles.h"

namespace mscope {

namespace {

/// Types 0 to 4 take their power from the file. These are the highest that Kalles Fraktaler offers.
constexpr std::array highest_powers{10, 5, 5, 5, 5};

/// A FractalType that folds z before and after raising it to a power.
struct FoldedType {
  int type;
  int power;  ///< 0 when the key Power gives it.
  std::string_view before, after;
};

constexpr auto folded_types = std::to_array<FoldedType>({
    {0, 0, "", ""},
    {1, 0, "absx absy", ""},
    {2, 0, "", "absx absy"},
    {3, 0, "", "absx"},
    {4, 0, "negy", ""},
    {5, 2, "negy", "absx"},
    {6, 2, "absx negy", ""},
    {7, 2, "absy negy", ""},
    {8, 2, "absx negy", "absx"},
    {9, 2, "absy negy", "absx"},
    {10, 3, "absx", "absy negy"},
    {11, 3, "absx", ""},
    {12, 3, "absy", ""},
    {13, 3, "", "absy"},
    {15, 4, "absy", ""},
    {16, 4, "absx", ""},
    {17, 4, "absx negy", ""},
    {18, 4, "absy", "absx"},
    {19, 4, "absx", "absx"},
    {20, 4, "absx negy", "absx"},
    {21, 4, "", "absy"},
    {22, 4, "negy", "absx"},
    {27, 5, "absx", ""},
    {28, 5, "absx negy", ""},
    {29, 5, "negy", "absx"},
    {30, 5, "absx", "absy negy"},
});

/// The SimonBrots and Mothbrots, which multiply a power of z by a power of |x| + i|y|.
constexpr auto product_types = std::to_array<std::pair<int, std::string_view>>({
    {33, "store absx absy mul sqr"},
    {40, "store absx absy mul store sqr mul"},
    {51, "sqr store absx absy mul"},
    {54, "store absx absy mul"},
    {55, "store absx absy sqr mul"},
    {56, "store absx absy mul mul"},
    {58, "store absx absy mul sqr"},
    {59, "store absx absy mul mul mul"},
    {60, "store absx absy sqr sqr mul"},
    {62, "store absx absy sqr mul mul mul"},
    {63, "store absx absy mul mul mul mul"},
    {65, "store absx absy sqr mul sqr"},
    {66, "store absx absy mul store sqr mul"},
    {67, "store absx absy mul mul sqr"},
    {68, "store absx absy mul mul mul mul mul"},
});

/// The types that operations cannot express. Each name holds up to the number beside it.
constexpr auto other_types = std::to_array<std::pair<int, std::string_view>>({
    {14, "Cubic Quasi Perpendicular"},
    {26, "False Quasi Perpendicular or Heart"},
    {39, "Quasi Perpendicular or Heart"},
    {41, "HPDZ Buffalo"},
    {50, "TheRedshiftRider"},
    {53, "General Quadratic"},
    {57, "Mothbrot 1x3"},
    {61, "Mothbrot 2x3"},
    {64, "Mothbrot 1x5"},
    {70, "Abs General Quadratic"},
    {71, "Omnibrot"},
    {73, "Hidden Mandelbrot"},
    {74, "Polarbrot"},
    {79, "Mandelbrot Variation"},
    {83, "Simon 0139-C"},
    {90, "Quasi Perpendicular or Heart"},
    {91, "Separated Perpendicular"},
    {92, "Exponential Mandelbrot"},
    {93, "Cosbrot"},
    {94, "Sinbrot"},
    {95, "Talis"},
    {96, "Newton Mandelbrot"},
    {102, "Nova"},
});

/// Absent when operations cannot express the type. Only types 0 to 4 use `power`.
std::optional<Formula> formula_of_type(int type, int power) {
  for (const auto& [number, words] : product_types) {
    if (number == type) return Formula::parse(fmt::format("{} add", words));
  }
  for (const FoldedType& folded : folded_types) {
    if (folded.type != type) continue;
    // Kalles Fraktaler's cubic Mandelbar negates the other part, which turns the set by 45 degrees.
    const std::string_view before = type == 4 && power == 3 ? "negx" : folded.before;
    return Formula::parse(fmt::format("{} {} {} add", before,
                                      words_for_power(folded.power != 0 ? folded.power : power),
                                      folded.after));
  }
  return std::nullopt;
}

std::string type_name(int type) {
  for (const auto& [last, name] : other_types) {
    if (type <= last) return fmt::format("{} (type {})", name, type);
  }
  return fmt::format("number {}", type);
}

}  // namespace

Formula read_kalles_formula(const Fields& fields) {
  if (fields.flag("UseHybridFormula")) {
    const auto text = fields.text("HybridFormula");
    if (!text) throw fields.refusal("UseHybridFormula", "is set, but HybridFormula is missing");
    return parse_kalles_hybrid(*text, fields.describe("HybridFormula"));
  }
  const auto type = static_cast<int>(fields.integer("FractalType", 0, 1'000'000).value_or(0));
  const int64_t power = type < std::ssize(highest_powers)
                            ? fields.integer("Power", 2, Phase::max_degree).value_or(2)
                            : 2;
  if (const auto formula = formula_of_type(type, static_cast<int>(power))) return *formula;
  throw fields.refusal(
      "FractalType",
      fmt::format("asks for the formula {}, which Mandelscope does not draw", type_name(type)));
}

LocationText write_kalles_formula(const Formula& formula) {
  const int power = formula.highest_degree();
  for (int type = 0; type <= product_types.back().first && formula.cycle_length() == 1; ++type) {
    if (type < std::ssize(highest_powers) && power > highest_powers.at(type)) continue;
    const std::optional<Formula> known = formula_of_type(type, power);
    if (known && known->phases().front() == formula.phases().front()) {
      return {fmt::format("FractalType: {}\r\nPower: {}\r\n", type, power)};
    }
  }
  return {fmt::format("FractalType: 0\r\nPower: {}\r\nUseHybridFormula: 1\r\nHybridFormula: {}\r\n",
                      power, kalles_hybrid_text(formula)),
          {"the formula is saved as a hybrid, which needs Kalles Fraktaler 2.15; Fraktaler 3 "
           "ignores it, so give that program a .f3.toml file"}};
}

}  // namespace mscope
