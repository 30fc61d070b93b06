// The skips of formulas other than z^2 + c, against plain iteration in MPFR.
#include <gtest/gtest.h>

#include <random>

#include "fractal/orbit/reference.h"
#include "fractal/orbit/reference_cache.h"
#include "numbers/big_float.h"

namespace mscope {
namespace general_skips {

struct Exact {
  static constexpr int bits = 512;

  Exact(FloatExp number = 0) : value(number, bits) {}
  explicit Exact(const Decimal& number) : value(number, bits) {}

  Exact with(int (*operation)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t),
             const Exact& other) const {
    Exact result;
    operation(result.value.get(), value.get(), other.value.get(), MPFR_RNDN);
    return result;
  }
  Exact operator+(const Exact& other) const { return with(mpfr_add, other); }
  Exact operator-(const Exact& other) const { return with(mpfr_sub, other); }
  Exact operator*(const Exact& other) const { return with(mpfr_mul, other); }
  Exact operator*(float factor) const { return *this * Exact(FloatExp(factor)); }
  Exact operator-() const { return Exact() - *this; }

  BigFloat value;
};

static Exact absolute(const Exact& x) { return x.value.approximate() < 0 ? -x : x; }

#define MS_INLINE inline
#include "fractal/formula/operations.inc"
#undef MS_INLINE

struct ExactPoint {
  ExactPoint moved(ComplexExp by) const { return {x + by.real(), y + by.imag()}; }
  ComplexExp minus(const ExactPoint& other) const {
    return {(x - other.x).value.approximate(), (y - other.y).value.approximate()};
  }
  ExactPoint stepped(const Formula& formula, int step, const ExactPoint& c) const {
    ExactPoint z = *this;
    apply_operations(formula.cycle()[step % formula.cycle_length()], z.x, z.y,
                     [](const Exact&, const Exact&) {});
    return {z.x + c.x, z.y + c.y};
  }

  Exact x, y;
};

/// What the engines make of a node.
static ComplexExp skipped(const ScaledSkip& skip, int w_limit, ComplexExp w, ComplexExp dc) {
  const std::complex<double> share = (w * FloatExp(1, -w_limit)).to_double();
  std::array<double, 4> a = skip.a;
  for (size_t k = 0; k < a.size(); ++k) {
    a.at(k) += share.real() * (skip.along_x.at(k) + share.real() * skip.along_xx.at(k)) +
               share.imag() * (skip.along_y.at(k) + share.imag() * skip.along_yy.at(k));
  }
  const auto& b = skip.b;
  return MatrixExp(a[0], a[1], a[2], a[3], skip.a_exponent) * w +
         MatrixExp(b[0], b[1], b[2], b[3], skip.b_exponent) * dc;
}

static View view_with(const char* formula, const char* re, const char* im) {
  return {.re = Decimal::parse(re),
          .im = Decimal::parse(im),
          .radius = Decimal::parse("1e-120"),
          .formula = Formula::parse(formula)};
}

/// Its orbit stays within 2^-20 of the fold along the real axis for hundreds of steps.
static View beside_a_fold() {
  return view_with("perpendicular-burning-ship", "-1.96673975732780448065959973440508",
                   "-1.21141144234490008761787e-12");
}

TEST(GeneralSkips, MatchMpfrUpToTheirLimits) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> part(-1, 1);
  for (const View& view :
       {beside_a_fold(),
        view_with("burning-ship^3, mandelbrot^3", "0.586029384440372", "0.476123093672008"),
        view_with("celtic", "-1.5", "1e-80"), view_with("buffalo^5", "-0.7", "-0.2"),
        view_with("store negy rot{30} mul absx add", "-0.5", "0.4")}) {
    SCOPED_TRACE(view.formula.text());
    const auto reference = ReferenceCache().get({view, {640, 360}, 300});
    const SkipTree& tree = reference->tree;
    const ExactPoint c{Exact(view.re), Exact(view.im)};
    std::vector<ExactPoint> orbit(1);
    for (int step = 0; step < tree.nodes.front().orbit_end; ++step)
      orbit.push_back(orbit.back().stepped(view.formula, step, c));
    int tried = 0;
    for (size_t i = 0; tree.nodes[i].length > 0; ++i) {
      const SkipNode& node = tree.nodes[i];
      if (node.length == 1 || std::min(node.w_limit, node.dc_limit) < -400) continue;
      const ScaledSkip skip(tree.general[i], node.w_limit, 1);
      for (int trial = 0; trial < 8; ++trial, ++tried) {
        const ComplexExp w(part(random), part(random), node.w_limit);
        const ComplexExp dc(0.7 * part(random), 0.7 * part(random), node.dc_limit - trial * 2);
        ExactPoint pixel = orbit[node.start + 1].moved(w).moved(dc);
        for (int step = node.start + 1; step < node.start + node.length; ++step)
          pixel = pixel.stepped(view.formula, step, c.moved(dc));
        const ComplexExp error =
            skipped(skip, node.w_limit, w, dc) - pixel.minus(orbit[node.start + node.length]);
        const FloatExp scale =
            tree.general[i].map.linear.norm() * w.abs() + tree.general[i].b.norm() * dc.abs();
        EXPECT_LT((error.abs() / scale).to_double(), 0x1p-22) << node.start << "+" << node.length;
      }
    }
    EXPECT_GT(tried, 0);
  }
}

// Plain steps cross a fold exactly, and cost a tenth of what a node does.
TEST(GeneralSkips, HaveLongLeavesBesideAFold) {
  const auto reference = ReferenceCache().get({beside_a_fold(), {640, 360}, 300});
  ASSERT_GT(reference->steps, 250);
  EXPECT_LT(std::ssize(reference->tree.nodes), reference->steps / 4);
}

}  // namespace general_skips
}  // namespace mscope
