#include "fractal/orbit/reference.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "base/error.h"
#include "fractal/analysis/newton.h"
#include "fractal/orbit/reference_cache.h"
#include "numbers/big_float.h"

namespace mscope {
namespace {

constexpr Size size{640, 360};
constexpr int bits = 1024;

Minibrot minibrot_near(const char* re, const char* im, double distance) {
  return find_minibrot({Decimal::parse(re), Decimal::parse(im), distance, 1e3 * distance}).value();
}

View seahorse_minibrot() {
  return view_of(minibrot_near("-0.743643887037158704752", "0.131825904205311970493", 1e-11), {});
}

std::vector<std::complex<double>> values_of(const Reference& reference) {
  std::vector<std::complex<double>> values(reference.value_count());
  reference.read_values(0, values);
  return values;
}

/// A point's orbit in MPFR.
struct ExactOrbit {
  explicit ExactOrbit(const Reference& reference)
      : cx(reference.re, bits), cy(reference.im, bits) {}

  void run(int steps) {
    BigFloat next(bits);
    for (int i = 0; i < steps; ++i) {
      mpfr_fmms(next.get(), x.get(), x.get(), y.get(), y.get(), MPFR_RNDN);
      mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
      mpfr_fma(y.get(), x.get(), y.get(), cy.get(), MPFR_RNDN);
      mpfr_add(x.get(), next.get(), cx.get(), MPFR_RNDN);
    }
  }

  void displace(ComplexExp dz, ComplexExp dc) {
    const auto add = [](BigFloat& to, FloatExp change) {
      mpfr_add(to.get(), to.get(), BigFloat(change, 53).get(), MPFR_RNDN);
    };
    add(x, dz.real());
    add(y, dz.imag());
    add(cx, dc.real());
    add(cy, dc.imag());
  }

  ComplexExp minus(const ExactOrbit& other) {
    mpfr_sub(x.get(), x.get(), other.x.get(), MPFR_RNDN);
    mpfr_sub(y.get(), y.get(), other.y.get(), MPFR_RNDN);
    return {x.approximate(), y.approximate()};
  }

  BigFloat cx, cy, x{bits}, y{bits};
};

TEST(SkipTree, NodesMatchMpfrUpToTheirLimits) {
  View view = seahorse_minibrot();
  view = moved(view, offset_of(view, size, {-900, 40}));
  view.radius = Decimal::parse("1e-200");
  const auto reference = ReferenceCache().get({view, size, 4000});
  std::mt19937 random(2);
  std::uniform_real_distribution<double> part(-1, 1);
  int longest = 0;
  int tried = 0;
  for (size_t i = 0; i < reference->tree.nodes.size(); ++i) {
    const SkipNode& node = reference->tree.nodes[i];
    const auto& [a, b, c, d] = reference->tree.quadratic[i];
    const ComplexExp twice = node.z * FloatExp(2);
    if (node.length == 0 || node.start == 0) continue;
    const ComplexExp dc(part(random), part(random), node.dc_limit - 1);
    const ComplexExp z = ComplexExp(part(random), part(random), node.w_limit - 1) / twice;
    const ComplexExp w = z * (twice + z);
    if (w.exponent >= node.w_limit) continue;
    ExactOrbit centre(*reference);
    ExactOrbit pixel(*reference);
    centre.run(node.start + node.length);
    pixel.run(node.start);
    pixel.displace(z, dc);
    pixel.run(node.length);
    const ComplexExp skipped = a * w * (ComplexExp(1.0, 0.0) + c * w + d * w * w) + b * dc;
    const ComplexExp exact = pixel.minus(centre);
    // The error is measured relative to the sizes of the two linear terms, which may cancel.
    const FloatExp scale = (a * w).abs() + (b * dc).abs();
    EXPECT_LT(((skipped - exact).abs() / scale).to_double(), 2e-4)
        << node.start << "+" << node.length;
    longest = std::max(longest, node.length);
    ++tried;
  }
  EXPECT_GT(tried, 50);
  EXPECT_GT(longest, 500);
}

TEST(Reference, IsCutAtThePeriodOfAMinibrotInView) {
  const Minibrot minibrot = minibrot_near("-1.7497219297", "0.0000290166", 1e-9);
  const auto reference = ReferenceCache().get({view_of(minibrot, {}), size, 1'000'000'000'000});
  EXPECT_EQ(reference->value_count(), minibrot.period + 1);
}

TEST(Reference, InsideTheSetEndsNearZeroLongBeforeTheLimit) {
  const Minibrot minibrot = minibrot_near("-1.7497219297", "0.0000290166", 1e-9);
  View view = moved(view_of(minibrot, {}), minibrot.size * ComplexExp(-0.3, 0.3));
  view.radius = Decimal::from(minibrot.size.abs() * 1e-3);
  const auto reference = ReferenceCache().get({view, size, 1'000'000'000'000});
  EXPECT_EQ((reference->value_count() - 1) % minibrot.period, 0);
  EXPECT_LT(reference->value_count(), 1000 * minibrot.period);
}

TEST(Reference, DoesNotDependOnEarlierRequests) {
  const View deep = seahorse_minibrot();
  const int64_t least_bits = reference_bits(deep, size);
  ReferenceCache used;
  used.get({deep, size, 100'000, {}, least_bits});
  for (const char* radius : {"1e-12", "1e-3", "1e-7"}) {
    View view = deep;
    view.radius = Decimal::parse(radius);
    const ReferenceRequest request{view, size, 500, {}, least_bits};
    EXPECT_EQ(values_of(*used.get(request)), values_of(*ReferenceCache().get(request))) << radius;
  }
  EXPECT_EQ(used.orbits_started(), 1);
}

// Near a cusp all steps are alike, and the tree must not become a chain of its 10,000 leaves.
TEST(SkipTree, IsBalancedWhereTheOrbitCrawls) {
  const View view{.re = Decimal::parse("0.2500000001"), .radius = Decimal::parse("1e-40")};
  const auto reference = ReferenceCache().get({view, size, 1'000'000});
  ASSERT_GT(reference->value_count(), 300'000);
  std::vector<int32_t> ancestors;  // Each ancestor's `next`: the index at which its subtree ends.
  size_t depth = 0;
  for (int32_t index = 0; index < std::ssize(reference->tree.nodes); ++index) {
    while (!ancestors.empty() && ancestors.back() <= index) ancestors.pop_back();
    ancestors.push_back(reference->tree.nodes[index].next);
    depth = std::max(depth, ancestors.size());
  }
  EXPECT_LT(depth, 4 * std::log2(reference->tree.nodes.size()));
}

// Pixels rebase where the orbit ends, which loses their precision unless that is near 0.
TEST(Reference, ThatEndedAtAnOldLimitGrowsWithTheLimit) {
  const Minibrot minibrot = minibrot_near("-1.7497219297", "0.0000290166", 1e-9);
  View view = moved(view_of(minibrot, {}), minibrot.size * ComplexExp(0.26, 0.0));
  view.radius = Decimal::from(minibrot.size.abs());
  const Point focus{320, 180};
  ReferenceCache cache;
  const int64_t limit = minibrot.period + 3;
  ASSERT_EQ(cache.get({view, size, limit, focus})->value_count(), limit + 1);
  EXPECT_GT(cache.get({view, size, 100 * limit, focus})->value_count(), limit + 1);
}

TEST(Reference, LastsThroughADiveAndAPan) {
  View view{
      .re = Decimal::parse("0"), .im = Decimal::parse("1"), .radius = Decimal::parse("1e-100")};
  const Point focus{320, 180};
  ReferenceCache cache;
  std::set<std::shared_ptr<const Reference>> seen;
  for (int frame = 0; frame < 60; ++frame) {
    view = zoomed(view, size, focus, 2);
    seen.insert(cache.get({view, size, 2000, focus}));
  }
  EXPECT_LT(seen.size(), 10);  // The orbit is lengthened now and then.
  EXPECT_TRUE(seen.contains(cache.get({panned(view, size, 200, 0), size, 2000, focus})));
  EXPECT_FALSE(seen.contains(cache.get({panned(view, size, 20'000, 0), size, 2000, focus})));
}

TEST(Reference, ReportsProgressAndCanBeCancelled) {
  const View view{.re = Decimal::parse("-1.9"), .radius = Decimal::parse("1e-30000")};
  std::stop_source stop;
  const Progress stop_at_once = [&](std::string_view, double) { stop.request_stop(); };
  EXPECT_THROW(ReferenceCache().get({view, size, 100'000'000}, stop_at_once, stop.get_token()),
               Cancelled);
}

}  // namespace
}  // namespace mscope
