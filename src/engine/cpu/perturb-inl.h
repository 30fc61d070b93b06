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
    dc_scale_ = power_of_two(static_cast<int64_t>(dc_exponent_));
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
  using Narrow = Wide<T, false>;
  using Steps = StepsOf<T>;
  enum Field { z_x, z_y, z_exponent, dc_x, dc_y, number, fields };
  /// A rebased pixel has one more field: the phase whose orbit it waits for.
  static constexpr int awaited_phase = fields;
  /// A pixel is taken to be on a cycle if its values at two rebases agree to this many bits.
  static constexpr int cycle_bits = sizeof(T) == 8 ? 30 : 20;

  static constexpr bool is_traced = Trace::fields > 0;

  /// A run of pixels in pool_ that have skipped ahead, and wait for the sweep to reach `node`. It
  /// starts at `first`, and ends where the next run or the active pixels begin.
  struct Waiting {
    int first;
    int node;
  };
  /// One lane of a W.
  struct Value {
    T x, y, exponent;
  };
  struct Saved {
    Value whole;
    int phase;
  };
  /// Of W::size().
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
  /// It may underflow.
  HWY_INLINE Narrow dc_at(int i) const {
    Narrow dc{pool_.load(dc_x, i), pool_.load(dc_y, i), splat<T>(0)};
    if constexpr (!Steps::quadratic)
      dc = dc.times({splat<T>(job_->dc_axis.real()), splat<T>(job_->dc_axis.imag()), splat<T>(0)});
    if constexpr (extended)
      dc = {hn::Mul(dc.x, splat<T>(dc_scale_)), hn::Mul(dc.y, splat<T>(dc_scale_)), splat<T>(0)};
    return dc;
  }
  HWY_INLINE void set_z(int i, const W& z) {
    pool_.store(z_x, i, z.x);
    pool_.store(z_y, i, z.y);
    if (extended) pool_.store(z_exponent, i, z.exponent);
  }

  static HWY_INLINE Value value_of(ComplexExp z) {
    const double scale = extended ? 1 : power_of_two(z.exponent);
    return {static_cast<T>(z.re * scale), static_cast<T>(z.im * scale),
            extended ? std::max(static_cast<T>(z.exponent), W::of_zero) : 0};
  }

  /// Returns false if the job has none.
  bool follow_return_map(const Samples<T>& samples, const std::stop_token& stop) {
    const ReturnMap* const map = job_->usable_return_map();
    if constexpr (Steps::quadratic) {
      const auto leave = [&](ComplexExp z, const std::array<T, 3>& pixel, const auto& trace)
                             HWY_ATTR { restart(value_of(z), pixel, 0, trace); };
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
        const T limit = W::size_of_power(node.w_limit);
        if (job_->dc_exponent < node.dc_limit && range.lowest < limit) {
          waiting_.push_back({first_, node.next});
          const auto is_valid = [&](int i)
                                    HWY_ATTR { return hn::Lt(z_at(i).size(), splat<T>(limit)); };
          skip(index, range.highest < limit ? pool_.size() : pool_.partition(first_, is_valid));
          range.lowest = limit;
        }
        if (index == leaf && first_ < pool_.size())
          cross_leaf(node, Steps::phase_of(*job_->reference, index));
      }
    }
  }

  /// Removes the pixels that escape, rebase or are handed off at the node's start, and makes the
  /// exact first step for the rest. Returns the range of the remaining pixels' sizes.
  Range enter(int index) {
    const SkipNode& node = job_->reference->tree.nodes[index];
    const typename Steps::template Entry<W> entry(*job_, index);
    const int end = pool_.size();
    // The lanes past the end repeat the last pixel, so that they leave the range alone.
    set_z(end, {splat<T>(pool_.at(z_x, end - 1)), splat<T>(pool_.at(z_y, end - 1)),
                splat<T>(pool_.at(z_exponent, end - 1))});
    const V quiet = splat<T>(W::size_of_power(node.quiet_limit));
    const V handoff = splat<T>(W::size_of_power(hands_off_ ? handoff_exponent : 64));
    V lowest = splat<T>(INFINITY);
    V highest = splat<T>(-INFINITY);
    // The orbit's end has no step, and no values for one.
    for (int i = first_; node.length == 0 && i < end; i += lanes<T>) {
      set_z(i, entry.reference.plus(z_at(i)));
      pool_.mark(i, hn::FirstN(Tag<T>(), lanes<T>));
    }
    for (int i = node.length == 0 ? end : first_; i < end; i += lanes<T>) {
      const W z = z_at(i);
      const W w = entry.first_step(z);
      if (!is_traced && hn::AllTrue(Tag<T>(), hn::Lt(z.size(), quiet))) {
        lowest = hn::Min(lowest, w.size());
        highest = hn::Max(highest, w.size());
        set_z(i, w);
        continue;
      }
      const W whole = entry.reference.plus(z);
      const W plain = whole.narrowed();
      const Mask<T> leaving =
          hn::Or(hn::Or(hn::Ge(z.size(), handoff), entry.should_rebase(whole, z)),
                 hn::Not(hn::Le(norm(plain.x, plain.y), splat<T>(ESCAPE_NORM))));
      if constexpr (is_traced) {
        const Trace before = pool_.load_trace(i);
        Trace trace = before;
        trace.observe(job_->traces, whole);
        for (int k = 0; k < Steps::tangents; ++k)
          trace.set_tangent(k, entry.first_tangent(whole, z, trace.template tangent<W>(k)));
        trace.take(leaving, before);
        pool_.store_trace(i, trace);
      }
      lowest = hn::Min(lowest, hn::IfThenElse(leaving, lowest, w.size()));
      highest = hn::Max(highest, hn::IfThenElse(leaving, highest, w.size()));
      set_z(i, {hn::IfThenElse(leaving, whole.x, w.x), hn::IfThenElse(leaving, whole.y, w.y),
                hn::IfThenElse(leaving, whole.exponent, w.exponent)});
      pool_.mark(i, leaving);
    }
    const int phase = Steps::phase_of(*job_->reference, index);
    const int start = node.start;
    const std::complex<double> reference = node.z.to_double();
    pool_.remove_marked([&](int i) {
      const Value whole{pool_.at(z_x, i), pool_.at(z_y, i), extended ? pool_.at(z_exponent, i) : 0};
      const double scale = extended ? power_of_two(static_cast<int64_t>(whole.exponent)) : 1;
      const std::complex<double> plain(whole.x * scale, whole.y * scale);
      const std::complex<double> z = plain - reference;
      const bool far =
          std::max(std::abs(z.real()), std::abs(z.imag())) >= power_of_two(handoff_exponent);
      if (!escape_or_hand_off(i, plain, start, phase, far)) rebase(i, whole, phase);
    });
    return {hn::GetLane(hn::MinOfLanes(Tag<T>(), lowest)),
            hn::GetLane(hn::MaxOfLanes(Tag<T>(), highest))};
  }

  /// Takes the active pixels before `end` across the node. They are then no longer active.
  void skip(int node, int end) {
    count_work(Work::skip, end - first_);
    const typename Steps::template Skip<W> across(*job_, node);
    // The last vector runs on into these.
    const W next = z_at(end);
    const Trace next_trace = pool_.load_trace(end);
    if constexpr (is_traced) skip_traces(job_->reference->tree.nodes[node], across, end);
    for (int i = first_; i < end; i += lanes<T>) {
      const W w = z_at(i);
      set_z(i, across(w, w, offset_at(i)));
    }
    set_z(end, next);
    pool_.store_trace(end, next_trace);
    first_ = end;
  }

  /// The reference's values stand in for the skipped ones. A derivative has twice the second-order
  /// term that z has.
  void skip_traces(const SkipNode& node, const typename Steps::template Skip<W>& across, int end) {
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
    for (int i = first_; i < end; i += lanes<T>) {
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

  /// Makes the leaf's steps after the first, without the extended exponent. It corresponds to
  /// cross_leaf in kernels/iterate/perturb.cl.
  void cross_leaf(const SkipNode& leaf, int phase) {
    const size_t stride = job_->formula.values_per_step();
    leaf_values_.resize((leaf.length + 1) * stride);
    job_->reference->read_values(leaf.start * stride, leaf_values_);
    const std::complex<double>* values = &leaf_values_[stride];
    const auto cycle_length = job_->formula.cycle_length();
    const Test first_test(*this, *values, leaf.length > 1);
    for (int i = first_, end = pool_.size(); i < end; i += lanes<T>) {
      const W w = z_at(i).narrowed();
      store_tested(i, dc_at(i).plus({w.x, w.y, splat<T>(0)}), first_test);
      if constexpr (is_traced) {
        Trace trace = pool_.load_trace(i);
        for (int k = 0; k < Steps::tangents; ++k)
          trace.set_tangent(k, trace.template tangent<W>(k).narrowed());
        trace.step_tangents(c_tangents_, [](auto& /*x*/, auto& /*y*/) {});
        pool_.store_trace(i, trace);
      }
    }
    phase = (phase + 1) % cycle_length;
    for (int made = 1; made < leaf.length;) {
      pool_.remove_marked([&](int i) {
        const std::complex<double> whole =
            *values + std::complex<double>(pool_.at(z_x, i), pool_.at(z_y, i));
        if (!escape_or_hand_off(i, whole, leaf.start + made, phase, true))
          rebase(i, value_of({whole.real(), whole.imag()}), phase);
      });
      if (first_ == pool_.size()) return;
      const int count =
          hands_off_ && !is_traced ? safe_steps(values, phase, leaf.length - made) : 1;
      made += count;
      plain_steps(values, phase, count, Test(*this, values[count * stride], made < leaf.length));
      values += count * stride;
      if constexpr (!Steps::quadratic) phase = (phase + count) % cycle_length;
    }
    for (int i = first_, end = pool_.size(); extended && i < end; i += lanes<T>) {
      set_z(i, W{pool_.load(z_x, i), pool_.load(z_y, i), splat<T>(0)}.normalised());
    }
  }

  /// How many steps, up to `most`, a pixel that is not yet handed off can make without passing over
  /// its escape. It does not depend on the pixels at hand, so neither do their counts.
  int safe_steps(const std::complex<double>* values, int phase, int most) const {
    const std::span<const Phase> cycle = job_->formula.cycle();
    const size_t stride = job_->formula.values_per_step();
    const double dc = power_of_two(int64_t{job_->dc_exponent} + 1);
    double reach = 1.5 * power_of_two(handoff_exponent);
    for (int count = 0; count < most; ++count, values += stride) {
      const double size =
          std::sqrt(values->real() * values->real() + values->imag() * values->imag());
      if (count > 0 && size + reach > 255) return count;
      // This is (size + reach)^degree - size^degree, over reach.
      double growth = 1;
      double power = 1;
      for (int degree = 1; degree < cycle[phase].degree; ++degree)
        growth = growth * (size + reach) + (power *= size);
      reach = reach * growth + dc;
      phase = phase + 1 == std::ssize(cycle) ? 0 : phase + 1;
    }
    return most;
  }

  /// Tells which pixels escape, rebase or are handed off at a step within a leaf. At its end, that
  /// is left to enter().
  struct Test {
    HWY_INLINE Test(const PerturbedIterator& owner, std::complex<double> reference, bool is_within)
        : reference_x(splat<T>(reference.real())),
          reference_y(splat<T>(reference.imag())),
          ratio(splat<T>(late_rebase_ratio(owner.job_->formula))),
          applies(is_within),
          hands_off(owner.hands_off_) {}

    HWY_INLINE Mask<T> leaves(const Narrow& z) const {
      if (hands_off) return hn::Ge(z.larger_part(), splat<T>(power_of_two(handoff_exponent)));
      const V whole = norm(hn::Add(reference_x, z.x), hn::Add(reference_y, z.y));
      return hn::Or(hn::Lt(whole, hn::Mul(hn::Mul(ratio, ratio), norm(z.x, z.y))),
                    hn::Not(hn::Le(whole, splat<T>(ESCAPE_NORM))));
    }

    V reference_x, reference_y, ratio;
    bool applies, hands_off;
  };

  HWY_INLINE void store_tested(int i, const Narrow& z, const Test& test) {
    pool_.store(z_x, i, z.x);
    pool_.store(z_y, i, z.y);
    if (!test.applies || i >= pool_.size()) return;
    // The lanes past the end hold pixels that have left, which would be marked again at every step.
    const Mask<T> leaving = hn::And(test.leaves(z), pool_.held(i));
    // After a single step, pixels leave so seldom that a branch is the cheaper.
    if (test.hands_off || !hn::AllFalse(Tag<T>(), leaving)) pool_.mark(i, leaving);
  }

  /// Takes the active pixels `count` steps on from the reference's `values`, and marks those that
  /// leave there. Traced pixels make one step at a time.
  HWY_INLINE void plain_steps(const std::complex<double>* values, int first_phase, int count,
                              const Test& test) {
    constexpr size_t width = Steps::plain_width;
    const int end = pool_.size();
    count_work(Work::perturbed_step, int64_t{end - first_} * count);
    const std::span<const Phase> cycle = job_->formula.cycle();
    const size_t stride = Steps::quadratic ? 1 : job_->formula.values_per_step();
    if constexpr (is_traced) {
      for (int i = first_; i < end; i += lanes<T>) trace_plain_step(i, cycle[first_phase], values);
    }
    for (int first = first_; first < end; first += width * lanes<T>) {
      std::array<V, width> x, y, dx, dy;
      HWY_UNROLL(8)
      for (size_t k = 0; k < width; ++k) {
        const int i = first + static_cast<int>(k) * lanes<T>;
        x[k] = pool_.load(z_x, i);
        y[k] = pool_.load(z_y, i);
        dx[k] = dc_at(i).x;
        dy[k] = dc_at(i).y;
      }
      for (int step = 0, phase = first_phase; step < count; ++step) {
        Steps::plain_step(cycle[phase], values + step * stride, x, y, dx, dy);
        phase = phase + 1 == std::ssize(cycle) ? 0 : phase + 1;
      }
      HWY_UNROLL(8)
      for (size_t k = 0; k < width; ++k)
        store_tested(first + static_cast<int>(k) * lanes<T>, {x[k], y[k], x[k]}, test);
    }
  }

  /// Takes the traces of a vector through the plain step from its z.
  HWY_INLINE void trace_plain_step(int i, const Phase& phase, const std::complex<double>* values) {
    const V x = pool_.load(z_x, i);
    const V y = pool_.load(z_y, i);
    Trace trace = pool_.load_trace(i);
    trace.observe(job_->traces, Narrow{hn::Add(x, splat<T>(values->real())),
                                       hn::Add(y, splat<T>(values->imag())), x});
    trace.step_tangents(c_tangents_, [&](auto& tangent_x, auto& tangent_y) HWY_ATTR {
      Steps::plain_tangents(phase, values, x, y, tangent_x, tangent_y);
    });
    pool_.store_trace(i, trace);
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
    const std::complex<double> offset(dc_scale_ * pool_.at(dc_x, i), dc_scale_ * pool_.at(dc_y, i));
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
    if (size <= ESCAPE_NORM) return false;
    const double scale = Steps::size_scale;
    outcomes_->norms[sample] = static_cast<float>(size * scale * scale);
    return true;
  }

  static HWY_INLINE bool is_same(Value now, Value before) {
    const double scale =
        extended ? power_of_two(static_cast<int64_t>(before.exponent - now.exponent)) : 1;
    return std::abs(now.x - before.x * scale) + std::abs(now.y - before.y * scale) <=
           (std::abs(now.x) + std::abs(now.y)) * power_of_two(-cycle_bits - 1);
  }

  HWY_INLINE void rebase(int i, Value whole, int phase) {
    const auto sample = static_cast<int>(pool_.at(number, i));
    const uint32_t rebases = rebases_[sample]++;
    const auto trace = pool_.trace_at(i);
    bool may_finish = job_->shortcuts;
    if constexpr (is_traced) {
      may_finish &= !job_->traces.period || trace[traced::since_nearest] < trace[traced::period];
    }
    if (rebases != 0 && may_finish && phase == saved_[sample].phase &&
        is_same(whole, saved_[sample].whole)) {
      outcomes_->counts[sample] = count_inside;
      return;
    }
    if ((rebases & (rebases + 1)) == 0) saved_[sample] = {whole, phase};
    const Reference& reference = *job_->reference;
    outcomes_->counts[sample] -= reference.tree.nodes[reference.roots[phase]].start;
    restart(whole, {pool_.at(dc_x, i), pool_.at(dc_y, i), pool_.at(number, i)}, phase, trace);
  }

  /// Lets a pixel, given by its dc and its number, wait for the sweep along its phase's orbit.
  HWY_INLINE void restart(Value z, const std::array<T, 3>& pixel, int phase,
                          const std::array<T, Trace::fields>& trace) {
    rebased_.push({z.x, z.y, z.exponent, pixel[0], pixel[1], pixel[2], static_cast<T>(phase)},
                  trace);
  }

  Pool<T, fields, Trace> pool_;  // The waiting pixels, and then from first_ on the active pixels.
  Pool<T, fields + 1, Trace> rebased_;
  DirectIterator<double, StepsOf<double>, Trace> handed_off_;
  std::conditional_t<Steps::quadratic, ReturnMapIterator<T, Trace>, std::monostate> returning_;
  // For cycle detection: each pixel's value at its last rebase whose number was a power of two.
  std::array<Saved, block_samples> saved_;
  std::array<uint32_t, block_samples> rebases_{};
  std::vector<Waiting> waiting_;
  std::vector<std::complex<double>> leaf_values_;
  const Job* job_ = nullptr;
  Outcomes* outcomes_ = nullptr;
  std::array<std::complex<double>, 2> c_tangents_;
  bool hands_off_ = false;
  T dc_exponent_ = 0;
  double dc_scale_ = 1;
  int first_ = 0;
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
