// The periods that pixels spend near a minibrot, before perturbation takes over. It corresponds to
// follow_return_map in kernels/iterate/perturb.cl.
#if defined(MANDELSCOPE_RETURN_MAP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_RETURN_MAP_INL_H
#undef MANDELSCOPE_RETURN_MAP_INL_H
#else
#define MANDELSCOPE_RETURN_MAP_INL_H
#endif

#include "base/error.h"
#include "engine/cpu/trace-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

template <class T, class Trace>
class ReturnMapIterator {
 public:
  /// Calls `leave(z, {dc's x, dc's y, the sample's number}, trace)` for each pixel that leaves the
  /// minibrot, after adding its steps to its count. The others are finished here.
  template <class Leave>
  void run(const Samples<T>& samples, const ReturnMap& map, Outcomes& outcomes,
           const std::stop_token& stop, const Leave& leave) {
    const Job& job = samples.job;
    map_ = &map;
    gain_ = (map.gain * FloatExp(1, job.exponent)).to_double();
    c_tangent_ = gain_ * job.across;
    start(samples);
    const ComplexExp inverse = ComplexExp(1.0, 0.0) / map.scale;
    int64_t done = 0;
    for (uint64_t round = 0; pool_.size() > 0 && done <= job.limit / map.period; ++round) {
      throw_if_stopped(stop);
      const int periods = round < 4 ? 4 : 32;
      count_work(Work::period, int64_t{pool_.size()} * periods);
      const T tolerance = job.shortcuts ? map.cycle_tolerance : 0;
      for (int i = 0; i < pool_.size(); i += width * lanes<T>)
        run_round(i, periods, tolerance, (round & (round + 1)) == 0);
      pool_.remove_marked([&](int i) {
        int64_t& count = outcomes.counts[static_cast<int>(pool_.at(number, i))];
        const auto in_round = static_cast<int>(pool_.at(made, i));
        count = in_round == periods ? count_inside : (done + in_round) * map.period;
        if (count == count_inside) return;
        auto trace = pool_.trace_at(i);
        if constexpr (Trace::fields > 0) {
          T* const tangent = &trace[traced::tangents];
          const ComplexExp scaled = ComplexExp(tangent[0], tangent[1]) * inverse;
          const int64_t exponent = job.arithmetic.method == Method::extended ? scaled.exponent : 0;
          tangent[0] = scaled.re * power_of_two(scaled.exponent - exponent);
          tangent[1] = scaled.im * power_of_two(scaled.exponent - exponent);
          tangent[2] = static_cast<T>(exponent);
        }
        leave(ComplexExp(pool_.at(u_x, i), pool_.at(u_y, i)) * inverse,
              {pool_.at(dc_x, i), pool_.at(dc_y, i), pool_.at(number, i)}, trace);
      });
      done += periods;
    }
    for (int i = 0; i < pool_.size(); ++i)
      outcomes.counts[static_cast<int>(pool_.at(number, i))] = count_at_limit;
  }

 private:
  using V = Vector<T>;
  using W = Wide<T, false>;
  enum Field { u_x, u_y, dc_x, dc_y, number, saved_x, saved_y, made, fields };
  static constexpr int width = Trace::fields > 0 ? 2 : 4;

  static HWY_INLINE W all(std::complex<double> value) {
    return {splat<T>(value.real()), splat<T>(value.imag()), splat<T>(0)};
  }
  static HWY_INLINE V sum_of_parts(V x, V y) { return hn::Add(hn::Abs(x), hn::Abs(y)); }
  HWY_INLINE W load(Field x, int i) const {
    return {pool_.load(x, i), pool_.load(x + 1, i), splat<T>(0)};
  }

  void start(const Samples<T>& samples) {
    pool_.resize(0);
    const V zero = splat<T>(0);
    for (int row = 0; row < samples.rows; ++row) {
      for (int column = 0; column < samples.columns; column += lanes<T>) {
        V x = zero;
        V y = zero;
        samples.points(column, row, x, y);
        pool_.push(samples.held(column),
                   {zero, zero, x, y, samples.numbers(column, row), zero, zero, zero},
                   Trace::first(samples.job));
      }
    }
  }

  /// Marks the pixels that leave, which have then made fewer than `periods`, and those on a cycle.
  HWY_INLINE void run_round(int first, int periods, T tolerance, bool save) {
    std::array<W, width> u, c;
    std::array<V, width> count;
    std::array<Trace, width> traces;
    for (int k = 0, i = first; k < width; ++k, i += lanes<T>) {
      u[k] = load(u_x, i);
      c[k] = all(gain_).times_plus(load(dc_x, i), all(map_->centre));
      count[k] = splat<T>(0);
      traces[k] = pool_.load_trace(i);
    }
    const bool bent = map_->is_bent();
    for (int period = 0; period < periods; ++period) {
      HWY_UNROLL(4)
      for (int k = 0; k < width; ++k) {
        const W w{hn::MulSub(u[k].x, u[k].x, hn::Mul(u[k].y, u[k].y)),
                  hn::Mul(hn::Add(u[k].x, u[k].x), u[k].y), splat<T>(0)};
        const Mask<T> near = hn::Le(sum_of_parts(w.x, w.y), splat<T>(ReturnMap::escape_size));
        if constexpr (Trace::fields > 0) {
          Trace next = traces[k];
          const W slope = u[k].doubled().times(w.times_plus(all(2.0 * map_->bends[0]), all(1)));
          next.set_tangent(0, slope.times_plus(next.template tangent<W>(0), all(c_tangent_)));
          traces[k].take(near, next);
        }
        const W next = bent ? w.times_plus(bend_at(w), c[k]) : w.plus(c[k]);
        u[k].x = hn::IfThenElse(near, next.x, u[k].x);
        u[k].y = hn::IfThenElse(near, next.y, u[k].y);
        count[k] = hn::IfThenElse(near, hn::Add(count[k], splat<T>(1)), count[k]);
      }
    }
    for (int k = 0, i = first; k < width; ++k, i += lanes<T>) {
      const W saved = load(saved_x, i);
      const V change = sum_of_parts(hn::Sub(u[k].x, saved.x), hn::Sub(u[k].y, saved.y));
      pool_.store(u_x, i, u[k].x);
      pool_.store(u_y, i, u[k].y);
      pool_.store(made, i, count[k]);
      if constexpr (Trace::fields > 0) pool_.store_trace(i, traces[k]);
      if (save) {
        pool_.store(saved_x, i, u[k].x);
        pool_.store(saved_y, i, u[k].y);
      }
      pool_.mark(i,
                 hn::Or(hn::Lt(count[k], splat<T>(periods)), hn::Lt(change, splat<T>(tolerance))));
    }
  }

  /// 1 + k1 w + k2 w^2 + ...
  HWY_INLINE W bend_at(const W& w) const {
    W sum = all(map_->bends.back());
    for (size_t j = map_->bends.size() - 1; j > 0; --j)
      sum = w.times_plus(sum, all(map_->bends[j - 1]));
    return w.times_plus(sum, all(1));
  }

  Pool<T, fields, Trace> pool_;
  const ReturnMap* map_ = nullptr;
  std::complex<double> gain_;  // For the units of Samples::points.
  std::complex<double> c_tangent_;
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
