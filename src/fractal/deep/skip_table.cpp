#include "fractal/deep/skip_table.h"

#include <ranges>

#include "fractal/deep/step_bounds.h"

namespace mscope::typed {

namespace {

using Layout = ReferenceLayout;

/// Longer ones would overrun PixelProgram::max_steps_in_slot.
constexpr size_t longest_skip = size_t{1} << 20;

struct Skip {
  size_t first, length;
  FloatExp limit, fixed_limit;
  std::vector<MatrixExp> slopes;  // Row by row.
};

class SkipBuilder {
 public:
  SkipBuilder(const Layout& layout, std::span<ComplexExp> steps)
      : layout_(layout), steps_(steps), count_(layout.active.size()) {}

  std::span<ComplexExp> row(size_t index) const {
    return steps_.subspan(index * layout_.width(step_table), layout_.width(step_table));
  }

  Skip single(size_t index) const {
    Skip skip{index, 1, row(index)[Layout::skip_limit].real(),
              row(index)[Layout::fixed_skip_limit].real()};
    for (const auto& slopes : layout_.derived.jacobian) {
      for (const Slope& slope : slopes)
        skip.slopes.push_back(matrix_of(slope, layout_, step_table, row(index)));
    }
    return skip;
  }

  // The two halves' errors add up, so their limits combine as resistors do in parallel.
  Skip joined(const Skip& a, const Skip& b) const {
    Skip skip{a.first, a.length + b.length};
    if (a.limit.mantissa == 0 || b.limit.mantissa == 0) return skip;
    FloatExp gain, fixed_gain;
    skip.slopes.resize(count_ * count_);
    for (size_t of = 0; of < count_; ++of) {
      for (size_t by = 0; by < count_; ++by) {
        MatrixExp& slope = skip.slopes[of * count_ + by];
        for (size_t k = 0; k < count_; ++k)
          slope = slope + b.slopes[of * count_ + k] * a.slopes[k * count_ + by];
        FloatExp& sum = is_fixed(by) ? fixed_gain : gain;
        if (!is_fixed(of)) sum = sum + a.slopes[of * count_ + by].norm();
      }
    }
    skip.limit = 1 / (1 / a.limit + gain / b.limit);
    skip.fixed_limit = 1 / (1 / std::min(a.fixed_limit, b.fixed_limit) + fixed_gain / b.limit);
    return skip;
  }

  void append(const Skip& skip, std::vector<ComplexExp>& skips) const {
    const std::span<const ComplexExp> last = row(skip.first + skip.length - 1);
    const auto at_end = [&](int id) { return last[layout_.entry(step_table, id)]; };
    skips.insert(skips.end(), {ComplexExp(static_cast<double>(skip.length), 0.0),
                               {skip.limit, FloatExp()},
                               {skip.fixed_limit, FloatExp()},
                               at_end(layout_.derived.variables.front().next)});
    for (const Bailout& bailout : layout_.bailouts) skips.push_back(at_end(bailout.quantity));
    for (const MatrixExp& m : skip.slopes)
      skips.insert(skips.end(),
                   {ComplexExp(m.xx, m.yx, m.exponent), ComplexExp(m.xy, m.yy, m.exponent)});
  }

 private:
  bool is_fixed(size_t k) const { return layout_.derived.variables[k].is_fixed(); }

  const Layout& layout_;
  std::span<ComplexExp> steps_;
  size_t count_;
};

}  // namespace

void add_skips(const Layout& layout, std::span<ComplexExp> steps, std::vector<ComplexExp>& skips) {
  const SkipBuilder builder(layout, steps);
  const auto next_row = [&] {
    const size_t rows = skips.size() / layout.width(skip_table);
    return ComplexExp(static_cast<double>(rows), 0.0);
  };
  // Going backwards, `later` holds the longest skips from the rows after this one, which are what
  // its own skips join. The first row is left out of them, since it is usually a critical point.
  std::vector<Skip> later;
  for (size_t index = steps.size() / layout.width(step_table) - 1; index-- > 0;) {
    std::vector<Skip> own{builder.single(index)};
    while (index > 0 && !later.empty() && (index - 1) % (2 * own.back().length) == 0 &&
           own.back().length < longest_skip) {
      const bool is_last = later.back().length < own.back().length;
      own.push_back(builder.joined(own.back(), later.back()));
      later.pop_back();
      if (is_last) break;
    }
    builder.row(index)[Layout::longest_skip] = next_row();
    for (const auto& skip : own | std::views::reverse) {
      builder.row(index)[Layout::single_skip] = next_row();
      if (skip.limit.mantissa != 0) builder.append(skip, skips);
    }
    later.push_back(std::move(own.back()));
  }
}

}  // namespace mscope::typed
