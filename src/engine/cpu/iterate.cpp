#include "engine/cpu/iterate.h"

#include "base/simd_targets.h"
#include "engine/cpu/denormals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/iterate.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/formula-inl.h"
#include "engine/cpu/perturb-inl.h"
#include "engine/cpu/quadratic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

/// This thread's instance of the type, made on first use. Iterators are too large for the stack.
template <class Iterator>
Iterator& workspace() {
  thread_local const auto iterator = std::make_unique<Iterator>();
  return *iterator;
}

template <template <class> class StepsOf, class Trace, class T>
void iterate_with(const Samples<T>& samples, Outcomes& outcomes, const std::stop_token& stop) {
  const Method method = samples.job.arithmetic.method;
  if (method == Method::extended) {
    workspace<PerturbedIterator<T, true, StepsOf, Trace>>().run(samples, outcomes, stop);
  } else if (method == Method::perturbed) {
    workspace<PerturbedIterator<T, false, StepsOf, Trace>>().run(samples, outcomes, stop);
  } else {
    auto& direct = workspace<DirectIterator<T, StepsOf<T>, Trace>>();
    direct.start(samples, outcomes);
    direct.finish(samples.job, outcomes, stop);
  }
}

template <template <class> class StepsOf>
void iterate(const Job& job, const Tile& block, Outcomes& outcomes, const std::stop_token& stop) {
  if (job.traces.any()) {
    using Traced = Trace<StepsOf<double>::tangents>;
    iterate_with<StepsOf, Traced>(Samples<double>(job, block), outcomes, stop);
  } else if (job.arithmetic.doubles || job.arithmetic.paired) {
    iterate_with<StepsOf, NoTrace>(Samples<double>(job, block), outcomes, stop);
  } else {
    iterate_with<StepsOf, NoTrace>(Samples<float>(job, block), outcomes, stop);
  }
}

void store_row(const Job& job, const int64_t* HWY_RESTRICT from_counts,
               const float* HWY_RESTRICT norms, int columns, int level,
               int64_t* HWY_RESTRICT counts, float* HWY_RESTRICT fractions) {
  const std::span<const Phase> cycle = job.formula.cycle();
  const float scale = job.formula.is_quadratic() ? QuadraticSteps<float>::size_scale
                                                 : FormulaSteps<float>::size_scale;
  const int64_t limit = job.limit;
  const int degree = cycle.front().degree;
  for (int i = 0; i < columns; ++i) {
    counts[i] = from_counts[i] > limit ? count_at_limit : from_counts[i];
    fractions[i] = kernel::stored_fraction(counts[i], norms[i], scale, degree, level);
  }
  // Hybrids have a loop of their own, because its division would keep the other from vectorising.
  for (int i = 0; cycle.size() > 1 && i < columns; ++i) {
    const Phase& last = cycle[(counts[i] + cycle.size() - 1) % cycle.size()];
    fractions[i] = kernel::stored_fraction(counts[i], norms[i], scale, last.degree, level);
  }
}

void store(const Outcomes& outcomes, const Job& job, const Tile& block, const Frame& frame) {
  const Rect& rect = block.rect;
  const int level = std::countr_zero(static_cast<unsigned>(block.stride));
  const int columns = divide_up(rect.width, block.stride);
  for (int y = 0; y < rect.height; ++y) {
    const size_t first = static_cast<size_t>(rect.y + y) * frame.size.width + rect.x;
    const auto repeat_row = [&](auto* values) {
      std::copy_n(values + first - frame.size.width, rect.width, values + first);
    };
    const auto spread_samples = [&](auto* values) {
      for (int x = rect.width - 1; x > 0; --x) values[first + x] = values[first + (x >> level)];
    };
    if (y % block.stride != 0) {
      for_each_channel(repeat_row, frame);
      continue;
    }
    const int sample = (y >> level) * block_columns;
    store_row(job, &outcomes.counts[sample], &outcomes.norms[sample], columns, level,
              frame.counts + first, frame.fractions + first);
    for (int x = 0; job.traces.any() && x < columns; ++x)
      store_trace(job, outcomes.endings[sample + x], frame, first + x);
    if (level > 0) for_each_channel(spread_samples, frame);
  }
}

void iterate_block(const Job& job, const Tile& block, const Frame& frame,
                   const std::stop_token& stop) {
  [[maybe_unused]] const DenormalsFlushed flushed;
  auto& outcomes = workspace<Outcomes>();
  if (job.formula.is_quadratic()) {
    iterate<QuadraticSteps>(job, block, outcomes, stop);
  } else {
    iterate<FormulaSteps>(job, block, outcomes, stop);
  }
  store(outcomes, job, block, frame);
}

template <class T>
double multiply_adds(int rounds) {
  constexpr int chains = 12;
  volatile T opaque = 0.5;
  const Vector<T> factor = splat<T>(opaque);
  std::array<Vector<T>, chains> values;
  for (int k = 0; k < chains; ++k) values[k] = splat<T>(k);
  for (int round = 0; round < rounds; ++round) {
    for (int k = 0; k < chains; ++k) values[k] = hn::MulAdd(values[k], factor, factor);
  }
  for (int k = 0; k < chains; ++k) opaque = hn::GetLane(values[k]);
  return static_cast<double>(rounds) * chains * lanes<T>;
}

double run_multiply_adds(bool doubles, int rounds) {
  return doubles ? multiply_adds<double>(rounds) : multiply_adds<float>(rounds);
}

const char* instruction_set() {
  return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope::cpu {

HWY_EXPORT(iterate_block);
HWY_EXPORT(run_multiply_adds);
HWY_EXPORT(instruction_set);

void iterate_block(const Job& job, const Tile& block, const Frame& frame,
                   const std::stop_token& stop) {
  HWY_DYNAMIC_DISPATCH(iterate_block)(job, block, frame, stop);
}

double run_multiply_adds(bool doubles, int rounds) {
  return HWY_DYNAMIC_DISPATCH(run_multiply_adds)(doubles, rounds);
}

const char* instruction_set() { return HWY_DYNAMIC_DISPATCH(instruction_set)(); }

}  // namespace mscope::cpu
#endif
