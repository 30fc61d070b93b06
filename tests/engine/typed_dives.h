#pragma once

#include <fmt/format.h>

#include <random>
#include <set>

#include "fractal/analysis/whole_set.h"
#include "tests/engine/count_checks.h"

namespace mscope {

/// Draws entries from the grammar of Fractint's language.
class RandomEntry {
 public:
  explicit RandomEntry(unsigned seed) : random_(seed) {}

  std::string text() {
    const std::string start = one_of({"0", "pixel", "0.5", "1", "(0.3,0.1)*pixel"});
    const std::string constant =
        one_of({"pixel", "pixel", "pixel", "sqr(pixel)", "1/(pixel+2)", "(-0.4,0.3)"});
    std::string loop = "z = " + step();
    if (random_() % 5 == 0)
      loop = fmt::format("if ({} < {})\n{}\nelse\nz = {}\nendif",
                         one_of({"real(z)", "imag(z)", "|z|"}), number(), loop, step());
    const std::string test =
        one_of({"|z| < 100", "|z| <= 10000", "cabs(z) < 8", "|z| < 1000 && |z - last| > 0.000001"});
    return fmt::format("random {{ z = {}, old = 0, c = {} :\nlast = z\n{}\nold = last\n{} }}",
                       constant[0] == '(' ? "pixel" : start, constant, loop, test);
  }

 private:
  std::string one_of(std::initializer_list<const char*> words) {
    return words.begin()[random_() % words.size()];
  }
  std::string number() { return one_of({"0.3", "0.7", "1.1", "2", "(0.4,0.5)", "(-0.6,0.2)"}); }

  std::string step() {
    const std::string first = curved(2);
    const std::string second = random_() % 2 == 0 ? "" : " + 0.3*" + term(1);
    return first + second + " + c";
  }

  std::string curved(int depth) {
    const std::string inner = term(depth - 1);
    switch (random_() % 4) {
      case 0:
        return fmt::format("{}({})", one_of({"sin", "cos", "exp", "sinh", "cosh", "tan"}), inner);
      case 1:
        return fmt::format("({})^{}", inner, one_of({"2.5", "3.3", "1.7", "(2,0.2)", "(-2)"}));
      default:
        return fmt::format("({})^{}", inner, one_of({"2", "2", "3", "4"}));
    }
  }

  std::string term(int depth) {
    if (depth <= 0) return one_of({"z", "z", "z", "z", "z", "old"});
    std::string inner = term(depth - 1);
    switch (random_() % 8) {
      case 0:
        return curved(depth);
      case 1:
        return fmt::format("{}({})", one_of({"abs", "conj", "flip", "sqrt", "log", "atan", "asin"}),
                           inner);
      case 2:
        return fmt::format("({}/(z*z + {}))", inner, number());
      case 3:
        return fmt::format("({} - {})", inner, number());
      case 4:
        return fmt::format("({}*(z + c))", inner);
      default:
        return inner;
    }
  }

  std::mt19937 random_;
};

enum class Aim {
  detail,  ///< Where counts vary and are above most of the picture's, which is the set's edge.
  jumps,   ///< Anywhere that they vary, which leads to branches, cuts and the bands' borders.
};

/// Zooms to that radius, each time toward a pixel with many different counts around it. Absent if
/// the picture goes flat.
inline std::optional<View> dive_into(View view, FloatExp radius, Aim aim = Aim::detail) {
  constexpr Size size{24, 16};
  for (view.iterations = view.iterations.value_or(200); view.radius.approximate() > radius;) {
    const EscapeData data = compute_all(*engines().front(), job_for(view, size, true), size);
    std::vector<int64_t> sorted = data.counts;
    std::ranges::sort(sorted);
    std::tuple<bool, size_t, int64_t, int, int> best;
    for (int y = 1; y + 1 < size.height; ++y) {
      for (int x = 1; x + 1 < size.width; ++x) {
        std::set<int64_t> counts;
        for (int k = 0; k < 9; ++k)
          counts.insert(data.counts[(y + k / 3 - 1) * size.width + x + k % 3 - 1]);
        if (*counts.begin() < 0 || counts.size() < 2) continue;
        // A peak is at the set's edge, where a mere slope may lead to nothing.
        const int64_t own = data.counts[y * size.width + x];
        const bool is_late = aim == Aim::detail && own == *counts.rbegin() &&
                             own > *counts.begin() + 2 && own >= sorted[sorted.size() * 3 / 4];
        // Nine different counts are more likely noise than detail. Low ones keep the dive cheap.
        best = std::max(best, {is_late, std::min<size_t>(counts.size(), 5),
                               -std::abs(*counts.rbegin() - (aim == Aim::jumps ? 300 : 0)), x, y});
      }
    }
    const auto [is_late, variety, nearness, x, y] = best;
    if (variety == 0) return {};
    view = moved(view, offset_of(view, size, {x + 0.5, y + 0.5}));
    view.radius = Decimal::from(view.radius.approximate() / 5.0);
    view.iterations = 200 + 3 * data.counts[y * size.width + x];
  }
  return view;
}

}  // namespace mscope
