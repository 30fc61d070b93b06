#include "fractal/analysis/exact_count.h"

#include "fractal/graph/exact_run.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

/// Written apart from fractal/formula/operations.inc, so that it can check that.
class ExactStep {
 public:
  explicit ExactStep(mpfr_prec_t bits) : stored_x_(bits), stored_y_(bits), next_(bits) {}

  void apply(const Phase& phase, BigFloat& x, BigFloat& y) {
    keep(x, y);
    for (const Operation& operation : phase.operations) {
      using enum Operation::Kind;
      const Operation::Kind kind = operation.kind;
      BigFloat& part = kind == absx || kind == negx ? x : y;
      if (kind == absx || kind == absy) mpfr_abs(part.get(), part.get(), MPFR_RNDN);
      if (kind == negx || kind == negy) mpfr_neg(part.get(), part.get(), MPFR_RNDN);
      if (kind == store) keep(x, y);
      if (kind == sqr) square(x, y);
      if (kind == mul) multiply(x, y, stored_x_, stored_y_);
      if (kind == rot) multiply(x, y, BigFloat(operation.cosine, 24), BigFloat(operation.sine, 24));
    }
  }

 private:
  void keep(const BigFloat& x, const BigFloat& y) {
    mpfr_set(stored_x_.get(), x.get(), MPFR_RNDN);
    mpfr_set(stored_y_.get(), y.get(), MPFR_RNDN);
  }

  void square(BigFloat& x, BigFloat& y) {
    mpfr_mul(next_.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_sqr(x.get(), x.get(), MPFR_RNDN);
    mpfr_sqr(y.get(), y.get(), MPFR_RNDN);
    mpfr_sub(x.get(), x.get(), y.get(), MPFR_RNDN);
    mpfr_mul_2ui(y.get(), next_.get(), 1, MPFR_RNDN);
  }

  void multiply(BigFloat& x, BigFloat& y, const BigFloat& u, const BigFloat& v) {
    mpfr_fmms(next_.get(), x.get(), u.get(), y.get(), v.get(), MPFR_RNDN);
    mpfr_fmma(y.get(), x.get(), v.get(), y.get(), u.get(), MPFR_RNDN);
    mpfr_swap(x.get(), next_.get());
  }

  BigFloat stored_x_, stored_y_, next_;
};

int64_t exact_typed_count(const View& view, Size size, Point point, int64_t limit, int64_t bits,
                          const std::function<void(ComplexExp)>& visit) {
  typed::ExactRun run(typed::bound_to(view, size, limit)->recurrence, bits);
  run.start(view.re, view.im, offset_of(view, size, point),
            {std::floor(point.x), std::floor(point.y)});
  for (int64_t count = 1; count <= limit; ++count) {
    if (visit) visit(run.variable(0));
    if (!run.step()) return count;
  }
  return -1;
}

}  // namespace

int64_t exact_count(const View& view, Size size, Point point, int64_t limit,
                    const std::function<void(ComplexExp)>& visit) {
  const mpfr_prec_t bits = bits_to_resolve(view, size) + 48;
  if (view.formula.is_typed()) return exact_typed_count(view, size, point, limit, bits, visit);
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

  ExactStep step(bits);
  const std::vector<Phase>& phases = view.formula.phases();
  for (int64_t count = 0; count <= limit; ++count) {
    const ComplexExp z(x.approximate(), y.approximate());
    if (visit) visit(z);
    if (z.abs() > 256) return count;
    step.apply(phases[count % phases.size()], x, y);
    mpfr_add(x.get(), x.get(), cx.get(), MPFR_RNDN);
    mpfr_add(y.get(), y.get(), cy.get(), MPFR_RNDN);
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
