// Direct iteration. Pixels run in rounds of many steps, and are tested only after each round. A
// pixel that escaped is put back to the round's start and set aside. At the end, a loop that tests
// every step finds the exact counts of all such pixels together.
#if defined(MANDELSCOPE_DIRECT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_DIRECT_INL_H
#undef MANDELSCOPE_DIRECT_INL_H
#else
#define MANDELSCOPE_DIRECT_INL_H
#endif

#include "base/error.h"
#include "engine/cpu/trace-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

/// `Steps` is QuadraticSteps<T> or FormulaSteps<T>, and `Trace` may be NoTrace.
template <class T, class Steps, class Trace>
class DirectIterator {
 public:
  using V = Vector<T>;

  /// Takes a block's samples through their first steps, in which most of a wide view escapes.
  void start(const Samples<T>& samples, Outcomes& outcomes) {
    clear(samples.job);
    earliest_ = first_steps();
    for (int row = 0; row < samples.rows; ++row) {
      std::array<T, block_columns + 16> counts;
      std::array<T, block_columns + 16> norms;
      for (int column = 0; column < samples.columns; column += 2 * lanes<T>) {
        start_vectors(samples, column, row, &counts[column], &norms[column], outcomes);
      }
      for (int column = 0; column < samples.columns; ++column) {
        outcomes.counts[row * block_columns + column] = static_cast<int>(counts[column]);
        outcomes.norms[row * block_columns + column] = static_cast<float>(norms[column]);
      }
    }
  }

  void clear(const Job& job) {
    cycle_ = job.formula.cycle();
    traces_ = job.traces;
    c_tangents_ = job.c_tangents();
    running_.resize(0);
    escaping_.resize(0);
    earliest_ = INT64_MAX;
  }

  /// Takes over a pixel from perturbation after `steps` steps, which must be a whole number of the
  /// formula's cycles. Its entry in Outcomes::counts must already equal `steps`.
  void adopt(T x, T y, T cx, T cy, T sample, int64_t steps,
             const std::array<T, Trace::fields>& trace) {
    running_.push({x, y, cx, cy, sample, x, y}, trace);
    earliest_ = std::min(earliest_, steps);
  }

  void finish(const Job& job, Outcomes& outcomes, const std::stop_token& stop) {
    const V tolerance = splat<T>(job.shortcuts ? job.cycle_tolerance : 0);
    int64_t done = 0;
    for (uint64_t round = 0; running_.size() > 0 && done < job.limit - earliest_; ++round) {
      throw_if_stopped(stop);
      const int steps = whole_cycles(round < 8 ? 16 : round < 24 ? 32 : longest_round);
      const bool save = (round & (round + 1)) == 0;
      count_work(Work::direct_step, int64_t{running_.size()} * steps);
      int index = 0;
      for (; running_.size() - index > 2 * lanes<T>; index += round_width * lanes<T>) {
        run_round<round_width>(index, steps, tolerance, save);
      }
      if (index < running_.size()) run_round<2>(index, steps, tolerance, save);
      running_.remove_marked([&](int leaver) { retire(leaver, done, outcomes); });
      done += steps;
    }
    for (int i = 0; i < running_.size(); ++i) {
      const auto sample = static_cast<int>(running_.at(number, i));
      outcomes.counts[sample] = count_at_limit;
      outcomes.end(sample, 0, running_.trace_at(i));
    }
    for (int i = 0; i < escaping_.size(); i += 2 * lanes<T>) count_escapes(i, outcomes);
  }

 private:
  enum Field { z_x, z_y, c_x, c_y, number, saved_x, saved_y };
  static constexpr int longest_round = 64;
  static constexpr bool is_traced = Trace::fields > 0;
  /// Traces need registers too, and so does the stored value of other formulas.
  static constexpr int round_width = is_traced ? 2 : Steps::quadratic ? in_flight : 4;
  static constexpr T size_scale = Steps::size_scale;

  int whole_cycles(int steps) const {
    const auto length = static_cast<int>(cycle_.size());
    return divide_up(steps, length) * length;
  }
  /// An even number, because tested steps come in pairs.
  int first_steps() const { return 2 * whole_cycles(8); }

  static HWY_INLINE V size_of(V x, V y) {
    return norm(hn::Mul(x, splat<T>(size_scale)), hn::Mul(y, splat<T>(size_scale)));
  }
  static HWY_INLINE Mask<T> is_bounded(V size) {
    return hn::Le(size, splat<T>(ESCAPE_NORM * size_scale * size_scale));
  }

  /// Takes a trace through the step from x + iy.
  HWY_INLINE void trace_step(const Phase& phase, V x, V y, Trace& trace) const {
    trace.observe(traces_, Wide<T, false>{x, y, x});
    trace.step_tangents(c_tangents_, [&](auto& tangent_x, auto& tangent_y) HWY_ATTR {
      Steps::step_tangents(phase, x, y, tangent_x, tangent_y);
    });
  }

  /// Two vectors of pixels, iterated with an escape test at every step.
  struct Tested {
    std::array<V, 2> x, y, cx, cy, count, size;
    std::array<Mask<T>, 2> live;
    std::array<Trace, 2> traces;

    HWY_INLINE void begin(int k, Mask<T> held) {
      count[k] = splat<T>(0);
      size[k] = size_of(x[k], y[k]);
      live[k] = hn::And(held, is_bounded(size[k]));
    }

    /// A traced pixel stays as it was at its escape.
    HWY_INLINE void step(const DirectIterator& owner, const Phase& phase) {
      const std::array<V, 2> old_x = x;
      const std::array<V, 2> old_y = y;
      Steps::step(phase, x, y, cx, cy);
      if constexpr (is_traced) {
        for (int k = 0; k < 2; ++k) {
          Trace next = traces[k];
          owner.trace_step(phase, old_x[k], old_y[k], next);
          traces[k].take(live[k], next);
          x[k] = hn::IfThenElse(live[k], x[k], old_x[k]);
          y[k] = hn::IfThenElse(live[k], y[k], old_y[k]);
        }
      }
    }

    HWY_INLINE void run(const DirectIterator& owner, int most) {
      const std::span<const Phase> cycle = owner.cycle_;
      size_t phase = 0;
      for (int done = 0; done < most && !hn::AllFalse(Tag<T>(), hn::Or(live[0], live[1]));) {
        for (const int pause = done + 2; done < pause; ++done) {
          step(owner, cycle[phase]);
          phase = phase + 1 == cycle.size() ? 0 : phase + 1;
          for (int k = 0; k < 2; ++k) {
            const V now = size_of(x[k], y[k]);
            count[k] = hn::IfThenElse(live[k], splat<T>(done + 1), count[k]);
            size[k] = hn::IfThenElse(live[k], now, size[k]);
            live[k] = hn::And(live[k], is_bounded(now));
          }
        }
      }
    }

    /// Records the endings of the first `held` pixels, whose samples `number_of(i)` gives.
    template <class NumberOf>
    HWY_INLINE void end(int held, const NumberOf& number_of, Outcomes& outcomes) const {
      if constexpr (is_traced) {
        std::array<std::array<T, 2 * lanes<T>>, 2 + Trace::fields> parts;
        for (int k = 0; k < 2; ++k) {
          hn::StoreU(x[k], Tag<T>(), &parts[0][k * lanes<T>]);
          hn::StoreU(y[k], Tag<T>(), &parts[1][k * lanes<T>]);
          for (int field = 0; field < Trace::fields; ++field)
            hn::StoreU(traces[k].values[field], Tag<T>(), &parts[2 + field][k * lanes<T>]);
        }
        for (int i = 0; i < std::min(held, 2 * lanes<T>); ++i) {
          Ending& ending = outcomes.endings[number_of(i)];
          ending.z = {parts[0][i], parts[1][i]};
          for (int field = 0; field < Trace::fields; ++field)
            ending.trace[field] = parts[2 + field][i];
        }
      }
    }
  };

  static HWY_INLINE Mask<T> in_cardioid(V x, V y) {
    const V from_cusp = hn::Sub(x, splat<T>(0.25));
    const V q = norm(from_cusp, y);
    return hn::Lt(hn::Mul(q, hn::Add(q, from_cusp)), hn::Mul(hn::Mul(y, y), splat<T>(0.25)));
  }
  static HWY_INLINE Mask<T> in_bulb(V x, V y) {
    return hn::Lt(norm(hn::Add(x, splat<T>(1)), y), splat<T>(0.0625));
  }

  HWY_INLINE void start_vectors(const Samples<T>& samples, int column, int row, T* counts, T* norms,
                                Outcomes& outcomes) {
    const Job& job = samples.job;
    Tested z;
    for (int k = 0; k < 2; ++k) {
      samples.points(column + k * lanes<T>, row, z.cx[k], z.cy[k]);
      z.x[k] = job.julia ? z.cx[k] : splat<T>(0);
      z.y[k] = job.julia ? z.cy[k] : splat<T>(0);
      z.begin(k, samples.held(std::min(column + k * lanes<T>, samples.columns)));
      z.traces[k] = Trace::first(job);
      if (job.julia) {
        z.cx[k] = splat<T>(job.c.real());
        z.cy[k] = splat<T>(job.c.imag());
      } else if (Steps::quadratic && job.shortcuts) {
        const Mask<T> bulb = in_bulb(z.cx[k], z.cy[k]);
        const Mask<T> inside = hn::Or(in_cardioid(z.cx[k], z.cy[k]), bulb);
        if constexpr (is_traced) {
          z.traces[k].values[traced::period] =
              hn::IfThenElseZero(inside, hn::IfThenElse(bulb, splat<T>(2), splat<T>(1)));
        }
        z.count[k] = hn::IfThenElseZero(inside, splat<T>(count_inside));
        z.live[k] = hn::AndNot(inside, z.live[k]);
      }
    }
    z.run(*this, first_steps());
    z.end(
        samples.columns - column, [&](int i) { return row * block_columns + column + i; },
        outcomes);
    for (int k = 0; k < 2; ++k) {
      hn::StoreU(z.count[k], Tag<T>(), counts + k * lanes<T>);
      hn::StoreU(z.size[k], Tag<T>(), norms + k * lanes<T>);
      if (hn::AllFalse(Tag<T>(), z.live[k])) continue;
      running_.push(z.live[k],
                    {z.x[k], z.y[k], z.cx[k], z.cy[k], samples.numbers(column + k * lanes<T>, row),
                     z.x[k], z.y[k]},
                    z.traces[k]);
    }
  }

  /// Runs one round on `width` vectors, and marks the pixels that finish. A pixel that escapes
  /// keeps its z from before the round. A pixel on a cycle gets x = ESCAPE_NORM, which no running
  /// pixel can have, so that retire() can tell the two apart.
  template <int width>
  HWY_INLINE void run_round(int first, int steps, V tolerance, bool save) {
    std::array<V, width> x, y, cx, cy;
    std::array<Trace, width> traces;
    for (int k = 0; k < width; ++k) {
      traces[k] = running_.load_trace(first + k * lanes<T>);
      x[k] = running_.load(z_x, first + k * lanes<T>);
      y[k] = running_.load(z_y, first + k * lanes<T>);
      cx[k] = running_.load(c_x, first + k * lanes<T>);
      cy[k] = running_.load(c_y, first + k * lanes<T>);
    }
    for (size_t done = 0, phase = 0; done < static_cast<size_t>(steps); ++done) {
      if constexpr (is_traced) {
        HWY_UNROLL(2)
        for (int k = 0; k < width; ++k) trace_step(cycle_[phase], x[k], y[k], traces[k]);
      }
      Steps::step(cycle_[phase], x, y, cx, cy);
      phase = phase + 1 == cycle_.size() ? 0 : phase + 1;
    }
    HWY_UNROLL(8)
    for (int k = 0; k < width; ++k) {
      const int index = first + k * lanes<T>;
      const Mask<T> bounded = hn::Le(norm(x[k], y[k]), splat<T>(ESCAPE_NORM));
      Mask<T> cycled = hn::Lt(hn::Add(hn::Abs(hn::Sub(x[k], running_.load(saved_x, index))),
                                      hn::Abs(hn::Sub(y[k], running_.load(saved_y, index)))),
                              tolerance);
      if constexpr (is_traced) {
        if (traces_.period) cycled = hn::And(cycled, traces[k].knows_period());
        Trace kept = running_.load_trace(index);
        kept.take(bounded, traces[k]);
        running_.store_trace(index, kept);
      }
      const V kept_x = hn::IfThenElse(bounded, x[k], running_.load(z_x, index));
      running_.store(z_x, index, hn::IfThenElse(cycled, splat<T>(ESCAPE_NORM), kept_x));
      running_.store(z_y, index, hn::IfThenElse(bounded, y[k], running_.load(z_y, index)));
      if (save) {
        running_.store(saved_x, index, x[k]);
        running_.store(saved_y, index, y[k]);
      }
      running_.mark(index, hn::Or(cycled, hn::Not(bounded)));
    }
  }

  HWY_INLINE void retire(int index, int64_t done, Outcomes& outcomes) {
    const auto at = [&](Field field) { return running_.at(field, index); };
    const auto sample = static_cast<int>(at(number));
    int64_t& count = outcomes.counts[sample];
    if (at(z_x) == ESCAPE_NORM) {
      count = count_inside;
      outcomes.end(sample, 0, running_.trace_at(index));
    } else {
      count += done;
      escaping_.push({at(z_x), at(z_y), at(c_x), at(c_y), at(number)}, running_.trace_at(index));
    }
  }

  HWY_INLINE void count_escapes(int first, Outcomes& outcomes) {
    Tested z;
    for (int k = 0; k < 2; ++k) {
      const int index = first + k * lanes<T>;
      z.x[k] = escaping_.load(z_x, index);
      z.y[k] = escaping_.load(z_y, index);
      z.cx[k] = escaping_.load(c_x, index);
      z.cy[k] = escaping_.load(c_y, index);
      z.traces[k] = escaping_.load_trace(index);
      z.begin(k, escaping_.held(index));
    }
    z.run(*this, whole_cycles(longest_round));
    const auto sample_of = [&](int i) { return static_cast<int>(escaping_.at(number, first + i)); };
    z.end(escaping_.size() - first, sample_of, outcomes);
    std::array<T, 32> counts;
    std::array<T, 32> norms;
    for (int k = 0; k < 2; ++k) {
      hn::StoreU(z.count[k], Tag<T>(), &counts[k * lanes<T>]);
      hn::StoreU(z.size[k], Tag<T>(), &norms[k * lanes<T>]);
    }
    for (int i = 0; i < std::min(2 * lanes<T>, escaping_.size() - first); ++i) {
      const int sample = sample_of(i);
      outcomes.counts[sample] += static_cast<int>(counts[i]);
      outcomes.norms[sample] = static_cast<float>(norms[i]);
    }
  }

  std::span<const Phase> cycle_;
  Traces traces_;
  std::array<std::complex<double>, 2> c_tangents_;
  Pool<T, 7, Trace> running_;
  Pool<T, 5, Trace> escaping_;
  int64_t earliest_ = 0;  // The fewest steps that a pixel had made when it joined.
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
