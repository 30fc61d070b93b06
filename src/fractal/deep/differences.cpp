#include "fractal/deep/differences.h"

namespace mscope::typed {

namespace {

/// Above this, the plain difference of a function's two values loses no more than four bits.
constexpr double series_reach = 1.0 / 16;

/// The sum of coefficient(k) x^k, for k below `terms`.
Number series(const Number& x, int terms, double (*coefficient)(int)) {
  Number sum;
  for (int k = terms - 1; k >= 0; --k) sum = sum * x + coefficient(k);
  return sum;
}

Real is_in_reach(const Number& x) { return size_of(x.narrowed()).re < series_reach; }

}  // namespace

Real Row::part(int entry, Column::Part which) const {
  return code.load(table, index, entry * Column::parts + which);
}

Number Row::wide(int entry) const {
  return {part(entry, Column::mantissa_re), part(entry, Column::mantissa_im),
          part(entry, Column::exponent)};
}

Differences::Differences(ProgramWriter& writer, const ReferenceLayout& layout, const Row& row,
                         const Numbers& of_leaves)
    : layout_(layout),
      graph_(layout.derived.graph),
      wide_(of_leaves.front().exponent.has_value()),
      series_terms_(writer.kind.doubles ? 12 : 6),
      nodes_(graph_.size()),
      wholes_(graph_.size()) {
  const std::vector<int>& ids = layout.nodes.at(row.table);
  for (const int id : ids) {
    const Node& node = graph_[id];
    const int entry = layout.entry(row.table, id);
    Number& reference = nodes_[id].reference;
    reference = node.varies == Varies::never        ? writer.constant(row.code, id)
                : wide_ && node.kind != Kind::truth ? row.wide(entry)
                                                    : row.narrow(entry);
    if (node.kind >= Kind::real) reference.im = 0;
  }
  for (const int id : ids) {
    const Node& node = graph_[id];
    Perturbed& own = nodes_[id];
    if (node.varies == Varies::never) {
      own.whole = own.reference;
    } else if (node.operands[0] < 0) {
      own.difference = of_leaves.at(node.index);
      own.whole = own.reference + own.difference;
      if (node.kind == Kind::truth) own.whole = nearest_whole(own.whole.narrowed().re);
    } else {
      perturb(id);
    }
    if (node.kind >= Kind::real) own.difference.im = own.remainder.im = own.whole.im = 0;
    wholes_[id] = own.whole;
  }
}

void Differences::perturb(int id) {
  const Node& node = graph_[id];
  Perturbed& own = nodes_[id];
  const Perturbed& a = nodes_[node.operands[0]];
  const Perturbed& b = nodes_[node.operands[node.operands[1] < 0 ? 0 : 1]];
  own.whole = value_of(graph_, id, wholes_);
  own.is_rough =
      a.is_rough.is(0) || a.is_rough == b.is_rough ? b.is_rough : either(b.is_rough, a.is_rough);
  own.jump = a.jump;
  const auto scale_jump = [&](const Number& slope) { own.jump = a.jump * size_of(slope); };
  const auto linear = [&](Number (*of)(const Number&)) {
    own.difference = of(a.difference);
    own.remainder = of(a.remainder);
  };
  switch (node.op) {
    case Op::negate:
      return linear([](const Number& x) { return -x; });
    case Op::times_i:
      return linear(times_i);
    case Op::conjugate:
      return linear(conjugate);
    case Op::real_part:
      linear(real_part);
      return perturb_sum(id);
    case Op::add:
      own.difference = a.difference + b.difference;
      own.remainder = a.remainder + b.remainder;
      own.jump = larger_size(a.jump, b.jump);
      return perturb_sum(id);
    case Op::multiply:
      own.jump = larger_size(a.jump * size_of(b.whole), b.jump * size_of(a.whole));
      own.difference = &a == &b ? a.difference * (a.reference + a.whole)
                                : a.reference * b.difference + a.difference * b.whole;
      own.remainder =
          a.reference * b.remainder + a.remainder * b.reference + a.difference * b.difference;
      return;
    case Op::reciprocal:
      scale_jump(norm(own.whole));
      own.difference = -(a.difference * own.reference) * own.whole;
      own.remainder =
          -own.reference * (own.reference * a.remainder + own.difference * a.difference);
      return;
    case Op::norm:
      scale_jump(a.whole);
      own.difference = real_part(a.difference * conjugate(a.reference + a.whole));
      own.remainder = real_part(a.remainder * conjugate(a.reference)) * 2 + norm(a.difference);
      return;
    case Op::square_root:
    case Op::log:
      scale_jump(reciprocal(node.op == Op::log ? a.whole : own.whole));
      return perturb_across_cut(id);
    case Op::exp:
    case Op::sinh:
    case Op::cosh:
    case Op::tanh:
      scale_jump(node.op == Op::exp ? own.whole : size_of(own.whole) + 1);
      return perturb_exponential(id);
    case Op::choose:
      return perturb_choice(id);
    default:  // The others are constant between their jumps.
      own.difference = own.whole - own.reference.narrowed();
      own.jump = absolute(own.difference.re);
      own.is_rough = own.jump.re > 0;
  }
}

// Where the operands cancel, the reference's value has digits that their sum lacks. But a real sum
// may be a test of a size that is far below the reference's, and then only the operands have the
// digits. Wide code looks at which is the case, and the host sends it the steps that need that.
void Differences::perturb_sum(int id) {
  Perturbed& own = nodes_[id];
  if (!wide_) {
    if (graph_[id].kind == Kind::complex && id < layout_.derived.first_derived_node)
      own.whole = own.reference + own.difference;
    return;
  }
  Number operands;
  for (const int operand : graph_[id].operands) {
    if (operand >= 0) operands = larger_size(operands, size_of(wholes_[operand]));
  }
  const Real is_better =
      is_smaller(size_of(own.reference), operands) * is_smaller(size_of(own.difference), operands);
  own.whole = select(is_better, own.reference + own.difference, own.whole);
}

void Differences::perturb_choice(int id) {
  Perturbed& own = nodes_[id];
  const auto [condition, first, second] = graph_[id].operands;
  const Real takes_first = nodes_[condition].whole.re;
  const Real parts = absolute(takes_first - nodes_[condition].reference.re);
  const Number& gap = nodes_[layout_.companions[id]].reference;
  // Where the reference's other arm is at a pole, the gap would swamp the difference.
  const Number sizes = size_of(own.whole) + size_of(own.reference);
  const Real is_plain = parts * (1 - is_smaller(size_of(gap), sizes * 4));
  const Number jump = select(parts - is_plain, select(takes_first, gap, -gap), Number());
  own.difference =
      select(is_plain, own.whole - own.reference,
             select(takes_first, nodes_[first].difference, nodes_[second].difference) + jump);
  own.remainder = select(takes_first, nodes_[first].remainder, nodes_[second].remainder);
  own.is_rough =
      either(parts, select(takes_first, nodes_[first].is_rough, nodes_[second].is_rough));
  const Number inherited = select(takes_first, nodes_[first].jump, nodes_[second].jump);
  own.jump = select(is_plain, size_of(own.difference), larger_size(inherited, size_of(jump)));
}

// Each of exp, sinh and cosh has f(A + x) - f(A) = f'(A) sinh x + f(A) (cosh x - 1). For tanh it
// is f'(A) sinh x / (cosh x + f(A) sinh x).
void Differences::perturb_exponential(int id) {
  Perturbed& own = nodes_[id];
  const Perturbed& a = nodes_[graph_[id].operands[0]];
  const Number& slope = nodes_[layout_.companions[id]].reference;
  const Number x = a.difference.narrowed();
  const Number odd =
      x * series(x * x, series_terms_ / 3, [](int k) { return 1 / std::tgamma(2 * k + 4); });
  const Number even =
      series(x * x, series_terms_ / 2 - 1, [](int k) { return 1 / std::tgamma(2 * k + 3); });
  // The difference is (slope + bend) x.
  Number bend =
      graph_[id].op == Op::exp ? slope * (odd + even) : slope * odd + own.reference * even;
  if (graph_[id].op == Op::tanh) {
    const Number lean = x * even + own.reference * (x * odd + 1);
    bend = slope * (odd - lean) * reciprocal(lean * a.difference + 1);
  }
  bend = bend * a.difference;
  const Real in_reach = is_in_reach(x);
  own.difference = select(in_reach, (slope + bend) * a.difference, own.whole - own.reference);
  own.remainder = slope * a.remainder + bend * a.difference;
  own.is_rough = either(1 - in_reach, own.is_rough);
}

void Differences::perturb_across_cut(int id) {
  Perturbed& own = nodes_[id];
  const int operand = graph_[id].operands[0];
  const Perturbed& a = nodes_[operand];
  // Beside the cut, the imaginary part may be too small to share an exponent with the real one.
  const Number& height = nodes_[layout_.companions[id]].reference;
  const Real is_below = (height + imaginary_part(a.difference)).re < 0;
  if (wide_ && graph_[operand].kind == Kind::complex)
    own.whole.im = select(is_below, -absolute(own.whole.im), absolute(own.whole.im));

  const Number plain = own.whole - own.reference;
  Real is_smooth;
  if (graph_[id].op == Op::square_root) {
    const Number sum = own.whole + own.reference;
    is_smooth = is_smaller(size_of(plain), size_of(sum));
    own.difference = select(is_smooth, a.difference * reciprocal(sum), plain);
    own.remainder = (a.remainder - own.difference * own.difference) * reciprocal(own.reference * 2);
    own.jump = larger_size(own.jump, select(is_smooth, Number(), size_of(own.reference)));
  } else {
    const Number inverse = reciprocal(a.reference);
    const Number u = a.difference * inverse;
    const Number bend = u * u * series(u.narrowed(), series_terms_, [](int k) {
                          return (k % 2 == 0 ? -1.0 : 1.0) / (k + 2);
                        });
    const Real crosses = absolute(plain.narrowed().im) > 3;
    is_smooth = is_in_reach(u) * (1 - crosses);
    own.difference = select(is_smooth, u + bend, plain);
    own.remainder = a.remainder * inverse + bend;
    own.jump = larger_size(own.jump, is_in_reach(u) * crosses * 8);
  }
  own.is_rough = either(1 - is_smooth, own.is_rough);
}

}  // namespace mscope::typed
