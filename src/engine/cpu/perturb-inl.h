// Perturbation, with the mathematics of kernels/iterate/perturb.cl but in another order. A block's
// pixels sweep along the reference together, so each node is read once and no lane needs a gather.
// Pixels that take a long node wait at its end for the others; those that rebase wait for the next
// sweep.
#if defined(MANDELSCOPE_PERTURB_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_PERTURB_INL_H
#undef MANDELSCOPE_PERTURB_INL_H
#else
#define MANDELSCOPE_PERTURB_INL_H
#endif

#include <variant>
#include <vector>

#include "engine/cpu/direct-inl.h"
#include "engine/cpu/extended_exponent-inl.h"
#include "engine/cpu/return_map-inl.h"
#include "fractal/formula/plain_step.h"
#include "fractal/orbit/reference.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

template <class T, bool extended, template <class> class StepsOf, class Trace>
class PerturbedIterator {
 public:
  void run(const Samples<T>& samples, Outcomes& outcomes, const std::stop_token& stop) {
    job_ = &samples.job;
    outcomes_ = &outcomes;
    c_tangents_ = job_->c_tangents();
    // The single steps that bring a hybrid to its first phase carry no trace.
    hands_off_ = job_->hands_off && (!is_traced || job_->formula.cycle_length() == 1);
    const Reference& reference = *job_->reference;
    dc_exponent_ = job_->julia ? W::of_zero : static_cast<T>(job_->exponent);
    outcomes.counts.fill(-reference.tree.nodes[reference.first_node].start);
    rebases_.fill(0);
    // A cancelled job leaves its pixels in these.
    pool_.resize(0);
    handed_off_.clear(*job_);
    rebased_.resize(0);
    if (!follow_return_map(samples, stop)) {
      start(samples);
      sweep(reference.first_node, stop);
    }
    for (size_t phase = 0; rebased_.size() > 0; phase = (phase + 1) % reference.roots.size()) {
      take_rebased(static_cast<int>(phase));
      sweep(reference.roots[phase], stop);
    }
    handed_off_.finish(*job_, outcomes, stop);
  }

 private:
  using V = Vector<T>;
  using W = Wide<T, extended>;
  using Steps = StepsOf<T>;
  enum Field { z_x, z_y, z_exponent, dc_x, dc_y, number, fields };
  /// A rebased pixel has one more field: the phase whose orbit it waits for.
  static constexpr int awaited_phase = fields;
  /// A pixel is taken to be on a cycle if its values at two rebases agree to this many bits.
  static constexpr int cycle_bits = sizeof(T) == 8 ? 30 : 20;

  static constexpr bool is_traced = Trace::fields > 0;
  static constexpr int untested_run = Steps::quadratic && !is_traced ? 4 : 1;

  /// A run of pixels in pool_ that have skipped ahead, and wait for the sweep to reach `node`. It
  /// starts at `first`, and ends where the next run or the active pixels begin.
  struct Waiting {
    int first;
    int node;
  };
  struct Saved {
    ComplexExp whole;
    int phase;
  };
  struct Range {
    T lowest, highest;
  };

  HWY_INLINE W z_at(int i) const {
    return {pool_.load(z_x, i), pool_.load(z_y, i),
            extended ? pool_.load(z_exponent, i) : splat<T>(0)};
  }
  /// dc, measured along and across Job::dc_axis.
  HWY_INLINE W offset_at(int i) const {
    return {pool_.load(dc_x, i), pool_.load(dc_y, i), splat<T>(dc_exponent_)};
  }
  HWY_INLINE W dc_at(int i) const {
    if constexpr (Steps::quadratic) return offset_at(i);
    return offset_at(i).times(
        {splat<T>(job_->dc_axis.real()), splat<T>(job_->dc_axis.imag()), splat<T>(0)});
  }
  HWY_INLINE void set_z(int i, const W& z) {
    pool_.store(z_x, i, z.x);
    pool_.store(z_y, i, z.y);
    if (extended) pool_.store(z_exponent, i, z.exponent);
  }

  template <class Change>
  HWY_INLINE void change_trace(int i, Mask<T> chosen, const Change& change) {
    Trace trace = pool_.load_trace(i);
    Trace changed = trace;
    change(changed);
    trace.take(chosen, changed);
    pool_.store_trace(i, trace);
  }

  /// Returns false if the job has none.
  bool follow_return_map(const Samples<T>& samples, const std::stop_token& stop) {
    const ReturnMap* const map = job_->usable_return_map();
    if constexpr (Steps::quadratic) {
      const auto leave = [&](ComplexExp z, const std::array<T, 3>& pixel, const auto& trace)
                             HWY_ATTR { restart(z, pixel, 0, trace); };
      if (map != nullptr) returning_.run(samples, *map, *outcomes_, stop, leave);
    }
    return map != nullptr;
  }

  void start(const Samples<T>& samples) {
    const W zero = W::all({});
    for (int row = 0; row < samples.rows; ++row) {
      for (int column = 0; column < samples.columns; column += lanes<T>) {
        W offset{zero.x, zero.y, splat<T>(job_->exponent)};
        samples.points(column, row, offset.x, offset.y);
        const W z = job_->julia ? offset.normalised() : zero.normalised();
        const W dc = job_->julia ? zero : offset;
        pool_.push(samples.held(column),
                   {z.x, z.y, z.exponent, dc.x, dc.y, samples.numbers(column, row)},
                   Trace::first(*job_));
      }
    }
  }

  /// Moves the pixels that wait for the phase's orbit into the pool.
  void take_rebased(int phase) {
    const int end = rebased_.size();
    count_work(Work::rebase, end);
    rebased_.resize(0);
    for (int i = 0; i < end; i += lanes<T>) {
      std::array<V, fields + 1> waiting;
      for (int field = 0; field <= fields; ++field) waiting[field] = rebased_.load(field, i);
      std::array<V, fields> pixels;
      std::copy_n(waiting.begin(), fields, pixels.begin());
      const Mask<T> held = hn::FirstN(Tag<T>(), end - i);
      const Mask<T> due = hn::Eq(waiting[awaited_phase], splat<T>(phase));
      const Trace trace = rebased_.load_trace(i);
      pool_.push(hn::And(due, held), pixels, trace);
      if (!hn::AllFalse(Tag<T>(), hn::AndNot(due, held)))
        rebased_.push(hn::AndNot(due, held), waiting, trace);
    }
  }

  void sweep(int index, const std::stop_token& stop) {
    const std::vector<SkipNode>& nodes = job_->reference->tree.nodes;
    waiting_.clear();
    first_ = 0;
    while (pool_.size() > 0) {
      throw_if_stopped(stop);
      if (first_ == pool_.size()) index = waiting_.back().node;
      for (; !waiting_.empty() && waiting_.back().node == index; waiting_.pop_back()) {
        first_ = waiting_.back().first;
      }
      count_work(Work::node, pool_.size() - first_);
      Range range = enter(index);
      for (const int leaf = nodes[index].leaf; first_ < pool_.size() && index <= leaf; ++index) {
        const SkipNode& node = nodes[index];
        const auto limit = static_cast<T>(node.w_limit);
        if (job_->dc_exponent < node.dc_limit && range.lowest < limit) {
          waiting_.push_back({first_, node.next});
          first_ = range.highest < limit ? skip(index) : skip_some(index, limit);
          range.lowest = limit;
        }
        if (index == leaf && first_ < pool_.size())
          cross_leaf(node, Steps::phase_of(*job_->reference, index));
      }
    }
  }

  /// Removes the pixels that escape, rebase or are handed off at the node's start, and makes the
  /// exact first step for the rest. Returns the range of the remaining pixels' exponents.
  Range enter(int index) {
    const SkipNode& node = job_->reference->tree.nodes[index];
    const typename Steps::template Entry<W> entry(*job_, index);
    const V handoff = splat<T>(hands_off_ ? handoff_exponent : 64);
    V lowest = splat<T>(0x1p30);
    V highest = splat<T>(-0x1p30);
    for (int i = first_; i < pool_.size(); i += lanes<T>) {
      const W z = z_at(i);
      const W whole = entry.reference.plus(z);
      const W plain = whole.narrowed();
      const Mask<T> leaving =
          hn::Or(hn::Or(hn::Ge(z.magnitude(), node.length == 0 ? splat<T>(-0x1p30) : handoff),
                        entry.should_rebase(whole, z)),
                 hn::Not(hn::Le(norm(plain.x, plain.y), splat<T>(ESCAPE_NORM))));
      // The orbit's end has no step, and no values for one.
      const W w = node.length == 0 ? z : entry.first_step(whole, z);
      if constexpr (is_traced) {
        if (node.length != 0) {
          change_trace(i, hn::Not(leaving), [&](Trace& trace) HWY_ATTR {
            trace.observe(job_->traces, whole);
            for (int k = 0; k < Steps::tangents; ++k)
              trace.set_tangent(k, entry.first_tangent(whole, z, trace.template tangent<W>(k)));
          });
        }
      }
      const Mask<T> staying = hn::AndNot(leaving, pool_.held(i));
      lowest = hn::Min(lowest, hn::IfThenElse(staying, w.magnitude(), lowest));
      highest = hn::Max(highest, hn::IfThenElse(staying, w.magnitude(), highest));
      set_z(i, {hn::IfThenElse(leaving, z.x, w.x), hn::IfThenElse(leaving, z.y, w.y),
                hn::IfThenElse(leaving, z.exponent, w.exponent)});
      if (!hn::AllFalse(Tag<T>(), leaving)) pool_.mark(i, leaving);
    }
    pool_.remove_marked([&](int i) {
      const auto exponent = extended ? static_cast<int64_t>(pool_.at(z_exponent, i)) : 0;
      const ComplexExp z(pool_.at(z_x, i), pool_.at(z_y, i), exponent);
      const ComplexExp whole = node.z + z;
      // A step of high degree can overflow to infinity or NaN, which ComplexExp cannot hold.
      const bool finite = std::isfinite(pool_.at(z_x, i) + pool_.at(z_y, i));
      const int phase = Steps::phase_of(*job_->reference, index);
      if (!escape_or_hand_off(i, finite ? whole.to_double() : INFINITY, node.start, phase,
                              z.exponent >= handoff_exponent)) {
        rebase(i, whole, phase);
      }
    });
    return {hn::GetLane(hn::MinOfLanes(Tag<T>(), lowest)),
            hn::GetLane(hn::MaxOfLanes(Tag<T>(), highest))};
  }

  /// Takes every active pixel across the node. Returns the pool index just past those pixels.
  int skip(int node) {
    const typename Steps::template Skip<W> across(*job_, node);
    count_work(Work::skip, pool_.size() - first_);
    if constexpr (is_traced) skip_traces(job_->reference->tree.nodes[node], across);
    for (int i = first_; i < pool_.size(); i += lanes<T>) {
      const W w = z_at(i);
      set_z(i, across(w, w, offset_at(i)));
    }
    return pool_.size();
  }

  /// The reference's values stand in for the skipped ones. A derivative has twice the second-order
  /// term that z has.
  void skip_traces(const SkipNode& node, const typename Steps::template Skip<W>& across) {
    const Traces& wanted = job_->traces;
    const int skipped = node.length - 1;
    const size_t seen = wanted.pattern == Pattern::none ? 0 : std::min(skipped, PATTERN_MEMORY);
    const size_t stride = job_->formula.values_per_step();
    leaf_values_.resize(seen * stride);
    job_->reference->read_values((node.start + node.length - seen) * stride, leaf_values_);
    float recent = 0;
    double kept = skipped > PATTERN_MEMORY ? 0 : 1;
    for (size_t step = 0; step < seen; ++step, kept *= PATTERN_FADE) {
      const std::complex<float> z(leaf_values_[step * stride]);
      recent = traced::pattern_after(static_cast<int>(wanted.pattern), wanted.stripes, recent,
                                     z.real(), z.imag());
    }
    for (int i = first_; i < pool_.size(); i += lanes<T>) {
      Trace trace = pool_.load_trace(i);
      V& pattern = trace.values[traced::pattern];
      pattern = traced::joined_pattern(static_cast<int>(wanted.pattern),
                                       hn::Mul(pattern, splat<T>(kept)), splat<T>(recent));
      V& since = trace.values[traced::since_nearest];
      since = hn::Add(since, splat<T>(skipped));
      for (int k = 0; k < Steps::tangents; ++k) {
        const std::complex<double> step = job_->julia ? 0 : k == 0 ? job_->across : job_->down;
        const W offset{splat<T>(step.real()), splat<T>(step.imag()), splat<T>(dc_exponent_)};
        trace.set_tangent(k, across(z_at(i).doubled(), trace.template tangent<W>(k), offset));
      }
      pool_.store_trace(i, trace);
    }
  }

  /// Like skip(), but only for the active pixels within the node's w_limit. It first moves those in
  /// front of the other active pixels.
  int skip_some(int node, T limit) {
    const int end = pool_.size();
    pool_.resize(first_);
    spare_.resize(0);
    for (int i = first_; i < end; i += lanes<T>) {
      const Mask<T> held = hn::FirstN(Tag<T>(), end - i);
      const Mask<T> valid = hn::Lt(z_at(i).magnitude(), splat<T>(limit));
      std::array<V, fields> pixels;
      for (int field = 0; field < fields; ++field) pixels[field] = pool_.load(field, i);
      const Trace trace = pool_.load_trace(i);
      pool_.push(hn::And(valid, held), pixels, trace);
      spare_.push(hn::AndNot(valid, held), pixels, trace);
    }
    const int middle = skip(node);
    pool_.append(spare_);
    return middle;
  }

  /// Makes the leaf's steps after the first, without the extended exponent. It corresponds to
  /// cross_leaf in kernels/iterate/perturb.cl.
  void cross_leaf(const SkipNode& leaf, int phase) {
    for (int i = first_; i < pool_.size(); i += lanes<T>) {
      set_z(i, z_at(i).plus(dc_at(i)).narrowed());
      if constexpr (is_traced) {
        Trace trace = pool_.load_trace(i);
        for (int k = 0; k < Steps::tangents; ++k)
          trace.set_tangent(k, trace.template tangent<W>(k).narrowed());
        trace.step_tangents(c_tangents_, [](auto& /*x*/, auto& /*y*/) {});
        pool_.store_trace(i, trace);
      }
    }
    const int end = leaf.start + leaf.length;
    const size_t stride = job_->formula.values_per_step();
    leaf_start_ = leaf.start;
    leaf_values_.resize(leaf.length * stride);
    job_->reference->read_values(leaf.start * stride, leaf_values_);
    for (int index = leaf.start + 1; index < end && first_ < pool_.size();) {
      phase = phase + 1 == job_->formula.cycle_length() ? 0 : phase + 1;
      if (!hands_off_) {
        plain_steps<1, true>(index, phase);
      } else if (index + untested_run <= end) {
        plain_steps<untested_run, false>(index, phase);
      } else {
        plain_steps<1, false>(index, phase);
      }
    }
    for (int i = first_; extended && i < pool_.size(); i += lanes<T>) {
      set_z(i, W{pool_.load(z_x, i), pool_.load(z_y, i), splat<T>(0)}.normalised());
    }
  }

  /// Removes the pixels that escape, rebase or are handed off at step `index` of the orbit, and
  /// takes the rest `count` steps further.
  template <int count, bool with_tests>
  HWY_INLINE void plain_steps(int& index, int phase) {
    constexpr size_t width = Steps::plain_width;
    count_work(Work::perturbed_step, int64_t{pool_.size() - first_} * count);
    const std::complex<double>* values =
        &leaf_values_[static_cast<size_t>(index - leaf_start_) * job_->formula.values_per_step()];
    const typename Steps::template PlainSteps<count> step{job_->formula.phases()[phase], values};
    const V dc_scale = splat<T>(extended ? power_of_two(static_cast<int64_t>(dc_exponent_)) : 1);
    const V reference_x = splat<T>(values->real());
    const V reference_y = splat<T>(values->imag());
    const V ratio = splat<T>(late_rebase_ratio(job_->formula) * late_rebase_ratio(job_->formula));
    for (int first = first_; first < pool_.size(); first += width * lanes<T>) {
      std::array<V, width> x, y, dx, dy;
      for (size_t k = 0, i = first; k < width; ++k, i += lanes<T>) {
        x[k] = pool_.load(z_x, i);
        y[k] = pool_.load(z_y, i);
        const W dc = dc_at(i);
        dx[k] = extended ? hn::Mul(dc.x, dc_scale) : dc.x;
        dy[k] = extended ? hn::Mul(dc.y, dc_scale) : dc.y;
      }
      step(x, y, dx, dy);
      HWY_UNROLL(4)
      for (size_t k = 0; k < width; ++k) {
        const int i = first + static_cast<int>(k) * lanes<T>;
        const Wide<T, false> z{pool_.load(z_x, i), pool_.load(z_y, i), splat<T>(0)};
        Mask<T> leaving = hn::Ge(z.larger_part(), splat<T>(power_of_two(handoff_exponent)));
        if constexpr (with_tests) {
          const V whole = norm(hn::Add(reference_x, z.x), hn::Add(reference_y, z.y));
          leaving = hn::Or(hn::Lt(whole, hn::Mul(ratio, norm(z.x, z.y))),
                           hn::Not(hn::Le(whole, splat<T>(ESCAPE_NORM))));
        }
        if constexpr (is_traced) trace_plain_step(i, hn::Not(leaving), phase, values);
        pool_.store(z_x, i, hn::IfThenElse(leaving, z.x, x[k]));
        pool_.store(z_y, i, hn::IfThenElse(leaving, z.y, y[k]));
        if (!hn::AllFalse(Tag<T>(), leaving)) pool_.mark(i, leaving);
      }
    }
    pool_.remove_marked([&](int i) {
      const std::complex<double> whole =
          *values + std::complex<double>(pool_.at(z_x, i), pool_.at(z_y, i));
      if (!escape_or_hand_off(i, whole, index, phase, true))
        rebase(i, {whole.real(), whole.imag()}, phase);
    });
    index += count;
  }

  /// Takes the chosen traces of a vector through the plain step from its z.
  HWY_INLINE void trace_plain_step(int i, Mask<T> chosen, int phase,
                                   const std::complex<double>* values) {
    const V x = pool_.load(z_x, i);
    const V y = pool_.load(z_y, i);
    change_trace(i, chosen, [&](Trace& trace) HWY_ATTR {
      trace.observe(job_->traces, Wide<T, false>{hn::Add(x, splat<T>(values->real())),
                                                 hn::Add(y, splat<T>(values->imag())), x});
      trace.step_tangents(c_tangents_, [&](auto& tangent_x, auto& tangent_y) HWY_ATTR {
        Steps::plain_tangents(job_->formula.phases()[phase], values, x, y, tangent_x, tangent_y);
      });
    });
  }

  /// For a pixel that leaves the sweep: adds the sweep's steps to its count, and then finishes it
  /// or hands it off. Returns false if neither applies, and the caller must rebase it.
  HWY_INLINE bool escape_or_hand_off(int i, std::complex<double> whole, int index, int phase,
                                     bool far) {
    const auto sample = static_cast<int>(pool_.at(number, i));
    int64_t& steps = outcomes_->counts[sample];
    steps += index;
    const auto trace = pool_.trace_at(i);
    outcomes_->end(sample, whole, trace);
    if (has_escaped(sample, whole)) return true;
    if (steps >= job_->limit) {
      steps = count_at_limit;
      return true;
    }
    if (!far || !hands_off_) return false;
    const double scale = power_of_two(static_cast<int64_t>(dc_exponent_));
    const std::complex<double> offset(scale * pool_.at(dc_x, i), scale * pool_.at(dc_y, i));
    const std::complex c = job_->c + (Steps::quadratic ? offset : offset * job_->dc_axis);
    // The direct loop begins with the first phase.
    for (; !Steps::quadratic && phase != 0 && phase < job_->formula.cycle_length(); ++phase) {
      whole = plain_step(job_->formula.phases()[phase], whole, c);
      ++steps;
      if (has_escaped(sample, whole)) return true;
    }
    std::array<double, Trace::fields> narrow{};
    std::copy(trace.begin(), trace.end(), narrow.begin());
    for (int x = traced::tangents; x < Trace::fields; x += 3) {
      const double unit = power_of_two(static_cast<int64_t>(std::exchange(narrow[x + 2], 0)));
      narrow[x] *= unit;
      narrow[x + 1] *= unit;
    }
    handed_off_.adopt(whole.real(), whole.imag(), c.real(), c.imag(), sample, steps, narrow);
    return true;
  }

  HWY_INLINE bool has_escaped(int sample, std::complex<double> whole) {
    const double size = whole.real() * whole.real() + whole.imag() * whole.imag();
    const double scale = Steps::size_scale;
    outcomes_->norms[sample] = static_cast<float>(size * scale * scale);
    return !(size <= ESCAPE_NORM);
  }

  HWY_INLINE void rebase(int i, ComplexExp whole, int phase) {
    const auto sample = static_cast<int>(pool_.at(number, i));
    const uint32_t rebases = rebases_[sample]++;
    const auto trace = pool_.trace_at(i);
    bool may_finish = job_->shortcuts;
    if constexpr (is_traced) {
      may_finish &= !job_->traces.period || trace[traced::since_nearest] < trace[traced::period];
    }
    if (rebases != 0 && may_finish && phase == saved_[sample].phase) {
      const ComplexExp change = whole - saved_[sample].whole;
      if (change.exponent < whole.exponent - cycle_bits || change == ComplexExp()) {
        outcomes_->counts[sample] = count_inside;
        return;
      }
    }
    if ((rebases & (rebases + 1)) == 0) saved_[sample] = {whole, phase};
    const Reference& reference = *job_->reference;
    outcomes_->counts[sample] -= reference.tree.nodes[reference.roots[phase]].start;
    restart(whole, {pool_.at(dc_x, i), pool_.at(dc_y, i), pool_.at(number, i)}, phase, trace);
  }

  /// Lets a pixel, given by its dc and its number, wait for the sweep along its phase's orbit.
  HWY_INLINE void restart(ComplexExp z, const std::array<T, 3>& pixel, int phase,
                          const std::array<T, Trace::fields>& trace) {
    const double scale = extended ? 1 : power_of_two(z.exponent);
    rebased_.push({static_cast<T>(z.re * scale), static_cast<T>(z.im * scale),
                   std::max(static_cast<T>(z.exponent), W::of_zero), pixel[0], pixel[1], pixel[2],
                   static_cast<T>(phase)},
                  trace);
  }

  Pool<T, fields, Trace> pool_;  // The waiting pixels, and then from first_ on the active pixels.
  Pool<T, fields, Trace> spare_;
  Pool<T, fields + 1, Trace> rebased_;
  DirectIterator<double, StepsOf<double>, Trace> handed_off_;
  std::conditional_t<Steps::quadratic, ReturnMapIterator<T, Trace>, std::monostate> returning_;
  // For cycle detection: each pixel's value at its last rebase whose number was a power of two.
  std::array<Saved, block_samples> saved_;
  std::array<uint32_t, block_samples> rebases_{};
  std::vector<Waiting> waiting_;
  std::vector<std::complex<double>> leaf_values_;
  int leaf_start_ = 0;
  const Job* job_ = nullptr;
  Outcomes* outcomes_ = nullptr;
  std::array<std::complex<double>, 2> c_tangents_;
  bool hands_off_ = false;
  T dc_exponent_ = 0;
  int first_ = 0;
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
