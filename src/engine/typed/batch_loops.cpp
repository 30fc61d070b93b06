// The loops over a batch's rows, compiled once for each instruction set.
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/simd_targets.h"
#include "engine/typed/batch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/typed/batch_loops.cpp"
#include <hwy/foreach_target.h>

// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The opcodes that Highway lacks, or has only for some arguments.
template <class T>
struct Functions {
  using D = hn::ScalableTag<T>;
  using V = hn::Vec<D>;
  using Bits = hn::RebindToUnsigned<D>;
  using Limits = std::numeric_limits<T>;
  static constexpr int mantissa_bits = Limits::digits - 1;
  static constexpr int bias = Limits::max_exponent - 1;
  /// In the sum of this and a small whole number, the lowest bits are that number.
  static constexpr T whole_numbers = static_cast<T>(uint64_t{1} << mantissa_bits);

  static HWY_INLINE V all(double value) { return hn::Set(D(), static_cast<T>(value)); }

  static HWY_INLINE V or_overflow(V x, V result) {
    return hn::IfThenElse(hn::Le(x, all(sizeof(T) == 4 ? 88.5 : 706)), result,
                          hn::Mul(x, all(INFINITY)));
  }

  static HWY_INLINE V log(V x) {
    const V finite = hn::IfThenElse(hn::Lt(x, all(INFINITY)), hn::Log(D(), x), x);
    return hn::IfThenElse(hn::Lt(x, all(Limits::min())),
                          hn::IfThenElse(hn::Lt(x, all(0)), all(NAN), all(-INFINITY)), finite);
  }

  static HWY_NOINLINE V lane_by_lane(typed::Opcode opcode, V x) {
    HWY_ALIGN T lanes[hn::MaxLanes(D())];
    hn::Store(x, D(), lanes);
    for (T& lane : lanes) lane = opcode == typed::Opcode::sin ? std::sin(lane) : std::cos(lane);
    return hn::Load(D(), lanes);
  }

  template <typed::Opcode opcode>
  static HWY_INLINE V circular(V x) {
    if (!hn::AllFalse(D(), hn::Gt(hn::Abs(x), all(39000)))) return lane_by_lane(opcode, x);
    return opcode == typed::Opcode::sin ? hn::Sin(D(), x) : hn::Cos(D(), x);
  }

  static HWY_INLINE V atan2(V y, V x) {
    const auto is_steep = hn::Gt(hn::Abs(y), hn::Abs(x));
    const V longer = hn::Abs(hn::IfThenElse(is_steep, y, x));
    const V ratio = hn::Div(hn::Abs(hn::IfThenElse(is_steep, x, y)), longer);
    V angle = hn::Atan(D(), hn::IfThenZeroElse(hn::Eq(longer, all(0)), ratio));
    angle = hn::IfThenElse(is_steep, hn::Sub(all(std::numbers::pi / 2), angle), angle);
    angle = hn::IfThenElse(hn::Lt(x, all(0)), hn::Sub(all(std::numbers::pi), angle), angle);
    return hn::IfThenElse(hn::Lt(y, all(0)), hn::Neg(angle), angle);
  }

  static HWY_INLINE V exponent(V x) {
    const V biased =
        hn::BitCast(D(), hn::ShiftRight<mantissa_bits>(hn::BitCast(Bits(), hn::Abs(x))));
    return hn::IfThenElse(hn::Eq(x, all(0)), all(typed::lowest_exponent),
                          hn::Sub(hn::Or(biased, all(whole_numbers)), all(whole_numbers + bias)));
  }

  static HWY_INLINE V power_of_two(V n) {
    const V biased = hn::Add(hn::Min(hn::Max(n, all(-bias)), all(bias)), all(whole_numbers + bias));
    return hn::BitCast(D(), hn::ShiftLeft<mantissa_bits>(hn::BitCast(Bits(), biased)));
  }

  /// An idle lane may hold anything, so the row is kept within the table.
  static HWY_INLINE V load(const typename Batch<T>::Table& table, V row, int column) {
    const hn::RebindToSigned<D> indices;
    const V safe =
        hn::IfThenElseZero(hn::And(hn::Ge(row, all(0)), hn::Lt(row, all(table.rows))), row);
    if constexpr (sizeof(T) == 4) {
      return hn::GatherIndex(
          D(), table.values + column,
          hn::Mul(hn::ConvertTo(indices, safe), hn::Set(indices, table.columns)));
    } else {
      const V place = hn::MulAdd(safe, all(table.columns), all(whole_numbers));
      return hn::GatherIndex(D(), table.values + column,
                             hn::BitCast(indices, hn::Xor(place, all(whole_numbers))));
    }
  }
};

template <class T>
void run_steps_of(std::span<const RowStep> steps, const Batch<T>& batch, int lanes) {
  using F = Functions<T>;
  using enum typed::Opcode;
  const typename F::D d;
  constexpr int stride = hn::MaxLanes(d);
  for (const RowStep& step : steps) {
    T* const to = batch.row(step.to);
    const T* const first = batch.row(step.a);
    const T* const second = batch.row(step.opcode == load ? 0 : step.b);
    const T* const third = batch.row(step.opcode == load ? 0 : step.c);
// A row holds a whole number of `group` vectors, so a loop may run past `lanes`.
#define FOR_GROUPS(group, opcode, result)                                                          \
  case opcode:                                                                                     \
    for (int start = 0; start < lanes; start += (group) * stride) {                                \
      HWY_UNROLL(4)                                                                                \
      for (int lane = start; lane < start + (group) * stride; lane += stride) {                    \
        [[maybe_unused]] const auto a = hn::Load(d, first + lane), b = hn::Load(d, second + lane), \
                                    c = hn::Load(d, third + lane);                                 \
        hn::Store(result, d, to + lane);                                                           \
      }                                                                                            \
    }                                                                                              \
    break;
#define FOR_OPCODE(opcode, result) FOR_GROUPS(4, opcode, result)
#define FOR_SLOW_OPCODE(opcode, result) FOR_GROUPS(1, opcode, result)
    switch (step.opcode) {
      FOR_SLOW_OPCODE(load, F::load(batch.tables[step.b], a, step.c))
      FOR_OPCODE(negate, hn::Neg(a))
      FOR_OPCODE(absolute, hn::Abs(a))
      FOR_SLOW_OPCODE(square_root, hn::Sqrt(a))
      FOR_SLOW_OPCODE(exp, F::or_overflow(a, hn::Exp(d, a)))
      FOR_SLOW_OPCODE(expm1, F::or_overflow(a, hn::Expm1(d, a)))
      FOR_SLOW_OPCODE(log, F::log(a))
      FOR_SLOW_OPCODE(sin, F::template circular<sin>(a))
      FOR_SLOW_OPCODE(cos, F::template circular<cos>(a))
      FOR_OPCODE(round, hn::Round(a))
      FOR_OPCODE(exponent, F::exponent(a))
      FOR_OPCODE(power_of_two, F::power_of_two(a))
      FOR_OPCODE(add, hn::Add(a, b))
      FOR_OPCODE(subtract, hn::Sub(a, b))
      FOR_OPCODE(multiply, hn::Mul(a, b))
      FOR_SLOW_OPCODE(divide, hn::Div(a, b))
      FOR_OPCODE(minimum, hn::Min(a, b))
      FOR_OPCODE(maximum, hn::Max(a, b))
      FOR_SLOW_OPCODE(atan2, F::atan2(a, b))
      FOR_OPCODE(less, hn::IfThenElseZero(hn::Lt(a, b), F::all(1)))
      FOR_OPCODE(less_or_equal, hn::IfThenElseZero(hn::Le(a, b), F::all(1)))
      FOR_OPCODE(select, hn::IfThenElse(hn::Eq(a, F::all(0)), c, b))
      FOR_OPCODE(multiply_add, hn::MulAdd(a, b, c))
      FOR_OPCODE(multiply_subtract, hn::MulSub(a, b, c))
      FOR_OPCODE(negated_multiply_add, hn::NegMulAdd(a, b, c))
      FOR_OPCODE(state, a)
      case literal:
      case argument:
        break;
    }
#undef FOR_SLOW_OPCODE
#undef FOR_OPCODE
#undef FOR_GROUPS
  }
}

template <class T>
int find_leavers_of(const T* next, const T* steps, const T* allowed, int move, int lanes,
                    int* found) {
  const hn::ScalableTag<T> d;
  constexpr int stride = hn::MaxLanes(d);
  int count = 0;
  for (int first = 0; first < lanes; first += stride) {
    const auto stays = hn::And(hn::Eq(hn::Load(d, next + first), hn::Set(d, static_cast<T>(move))),
                               hn::Lt(hn::Load(d, steps + first), hn::Load(d, allowed + first)));
    if (hn::AllTrue(d, stays)) continue;
    std::array<uint8_t, 8> bytes{};
    hn::StoreMaskBits(d, hn::Not(stays), bytes.data());
    for (unsigned bits = bytes[0] | bytes[1] << 8U; bits != 0; bits &= bits - 1) {
      if (const int lane = first + std::countr_zero(bits); lane < lanes) found[count++] = lane;
    }
  }
  return count;
}

void run_float_steps(std::span<const RowStep> steps, const Batch<float>& batch, int lanes) {
  run_steps_of(steps, batch, lanes);
}
void run_double_steps(std::span<const RowStep> steps, const Batch<double>& batch, int lanes) {
  run_steps_of(steps, batch, lanes);
}
int find_float_leavers(const float* next, const float* steps, const float* allowed, int move,
                       int lanes, int* found) {
  return find_leavers_of(next, steps, allowed, move, lanes, found);
}
int find_double_leavers(const double* next, const double* steps, const double* allowed, int move,
                        int lanes, int* found) {
  return find_leavers_of(next, steps, allowed, move, lanes, found);
}

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mscope::cpu {

HWY_EXPORT(run_float_steps);
HWY_EXPORT(run_double_steps);
HWY_EXPORT(find_float_leavers);
HWY_EXPORT(find_double_leavers);

void run_steps(std::span<const RowStep> steps, const Batch<float>& batch, int lanes) {
  HWY_DYNAMIC_DISPATCH(run_float_steps)(steps, batch, lanes);
}
void run_steps(std::span<const RowStep> steps, const Batch<double>& batch, int lanes) {
  HWY_DYNAMIC_DISPATCH(run_double_steps)(steps, batch, lanes);
}
int find_leavers(const float* next, const float* steps, const float* allowed, int move, int lanes,
                 int* found) {
  return HWY_DYNAMIC_DISPATCH(find_float_leavers)(next, steps, allowed, move, lanes, found);
}
int find_leavers(const double* next, const double* steps, const double* allowed, int move,
                 int lanes, int* found) {
  return HWY_DYNAMIC_DISPATCH(find_double_leavers)(next, steps, allowed, move, lanes, found);
}

}  // namespace mscope::cpu
#endif
