#include "fractal/exact_count.h"

#include "fractal/big_float.h"

namespace mscope {

int64_t exact_count(const View& view, Size size, Point point, int64_t limit) {
  const int64_t depth = std::max<int64_t>(-pixel_size(view, size).exponent, 0);
  const mpfr_prec_t bits = (view.julia ? 2 * depth : depth) + 48;
  const ComplexExp offset = offset_of(view, size, point);
  BigFloat cx(view.re, bits);
  BigFloat cy(view.im, bits);
  mpfr_add(cx.get(), cx.get(), BigFloat(offset.real(), 53).get(), MPFR_RNDN);
  mpfr_add(cy.get(), cy.get(), BigFloat(offset.imag(), 53).get(), MPFR_RNDN);
  BigFloat x(view.julia ? view.julia->re : Decimal(), bits);
  BigFloat y(view.julia ? view.julia->im : Decimal(), bits);
  if (view.julia) {
    mpfr_swap(x.get(), cx.get());
    mpfr_swap(y.get(), cy.get());
  }

  BigFloat xx(bits);
  BigFloat yy(bits);
  for (int64_t count = 0; count <= limit; ++count) {
    mpfr_sqr(xx.get(), x.get(), MPFR_RNDN);
    mpfr_sqr(yy.get(), y.get(), MPFR_RNDN);
    if (xx.approximate().to_double() + yy.approximate().to_double() > 65536) return count;
    mpfr_mul(y.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), y.get(), 1, MPFR_RNDN);
    mpfr_add(y.get(), y.get(), cy.get(), MPFR_RNDN);
    mpfr_sub(x.get(), xx.get(), yy.get(), MPFR_RNDN);
    mpfr_add(x.get(), x.get(), cx.get(), MPFR_RNDN);
  }
  return -1;
}

std::optional<int64_t> stable_count(const View& view, Size size, int x, int y, int64_t limit) {
  const int64_t count = exact_count(view, size, {x + 0.5, y + 0.5}, limit);
  for (const Point nudge : {Point{0.0625, 0}, Point{0, 0.0625}}) {
    if (!counts_agree(count,
                      exact_count(view, size, {x + 0.5 + nudge.x, y + 0.5 + nudge.y}, limit))) {
      return std::nullopt;
    }
  }
  return count;
}

}  // namespace mscope
