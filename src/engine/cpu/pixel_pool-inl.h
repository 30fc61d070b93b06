// Pixels that are still being iterated, packed so that every vector is full.
// Like the other -inl.h files, it is compiled once for each instruction set.
#if defined(MANDELSCOPE_PIXEL_POOL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MANDELSCOPE_PIXEL_POOL_INL_H
#undef MANDELSCOPE_PIXEL_POOL_INL_H
#else
#define MANDELSCOPE_PIXEL_POOL_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "engine/cpu/iterate.h"
#include "engine/cpu/work.h"

HWY_BEFORE_NAMESPACE();
namespace mscope::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::CappedTag<T, 16>;
template <class T>
using Vector = hn::Vec<Tag<T>>;
template <class T>
using Mask = hn::Mask<Tag<T>>;
template <class T>
constexpr int lanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

/// Enough independent vectors to keep the multiply-add units busy. More than four need 32
/// registers.
constexpr int in_flight = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 6 : 4;

template <class T, class Number>
HWY_INLINE Vector<T> splat(Number value) {
  return hn::Set(Tag<T>(), static_cast<T>(value));
}

template <class V>
HWY_INLINE V norm(V x, V y) {
  return hn::MulAdd(x, x, hn::Mul(y, y));
}

template <class T>
HWY_INLINE uint32_t bits_of(Mask<T> mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag<T>(), mask, bytes.data());
  return bytes[0] | bytes[1] << 8U;
}

/// A table from a mask's bits to the indices of its true lanes, in order.
template <class Index, int width>
constexpr auto chosen_lanes = [] {
  std::array<std::array<Index, width>, 1 << width> table{};
  for (size_t bits = 0; bits < table.size(); ++bits) {
    for (int lane = 0, place = 0; lane < width; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][place++] = lane;
    }
  }
  return table;
}();

/// Moves a vector's chosen lanes to its front. Below 16 lanes it avoids Highway 1.0's Compress,
/// which uses a table that GCC 12 copies to the stack at every call.
template <class T>
HWY_INLINE Vector<T> packed(Vector<T> value, Mask<T> chosen) {
  if constexpr (lanes<T> == 16) {
    return hn::Compress(value, chosen);
  } else {
    const auto& order = chosen_lanes<hwy::MakeSigned<T>, lanes<T>>[bits_of<T>(chosen)];
    return hn::TableLookupLanes(value, hn::SetTableIndices(Tag<T>(), order.data()));
  }
}

/// Where the parts of a Trace are among its fields. Each tangent has an x, a y and an exponent.
namespace traced {
enum Field { pattern, nearest, since_nearest, patience, period, tangents };
}

/// The last z and trace of a traced pixel.
struct Ending {
  std::complex<double> z;
  std::array<double, traced::tangents + 6> trace;
};

/// The results for a block's samples, indexed by row * block_columns + column.
struct Outcomes {
  /// For an unfinished sample, this holds the steps that it made before it joined its present pool.
  std::array<int64_t, block_samples> counts;
  std::array<float, block_samples> norms;
  std::array<Ending, block_samples> endings;

  template <class T, size_t fields>
  HWY_INLINE void end(int sample, std::complex<double> z, const std::array<T, fields>& trace) {
    if constexpr (fields > 0) {
      endings[sample].z = z;
      std::copy(trace.begin(), trace.end(), endings[sample].trace.begin());
    }
  }
};

/// Pixels stored as one array for each field. The arrays are padded, so that vector loops may run
/// past size(); the values there are meaningless. The fields of a `Trace` follow the others.
template <class T, int fields, class Trace>
class Pool {
 public:
  using OneTrace = std::array<T, Trace::fields>;

  int size() const { return size_; }
  void resize(int size) { size_ = size; }

  T at(int field, int index) const { return values_[field][index]; }
  Vector<T> load(int field, int index) const { return hn::LoadU(Tag<T>(), &values_[field][index]); }
  void store(int field, int index, Vector<T> value) {
    hn::StoreU(value, Tag<T>(), &values_[field][index]);
  }

  /// The lanes of the vector at `index` that hold pixels.
  Mask<T> held(int index) const { return hn::FirstN(Tag<T>(), std::max(size_ - index, 0)); }

  HWY_INLINE OneTrace trace_at(int index) const {
    OneTrace trace;
    for (int field = 0; field < Trace::fields; ++field) trace[field] = at(fields + field, index);
    return trace;
  }
  HWY_INLINE Trace load_trace(int index) const {
    Trace trace;
    if constexpr (Trace::fields > 0) {
      HWY_UNROLL(16)
      for (int field = 0; field < Trace::fields; ++field)
        trace.values[field] = load(fields + field, index);
    }
    return trace;
  }
  HWY_INLINE void store_trace(int index, const Trace& trace) {
    if constexpr (Trace::fields > 0) {
      HWY_UNROLL(16)
      for (int field = 0; field < Trace::fields; ++field)
        store(fields + field, index, trace.values[field]);
    }
  }

  void push(const std::array<T, fields>& pixel, const OneTrace& trace) {
    for (int field = 0; field < fields; ++field) values_[field][size_] = pixel[field];
    for (int field = 0; field < Trace::fields; ++field)
      values_[fields + field][size_] = trace[field];
    ++size_;
  }

  void push(Mask<T> chosen, const std::array<Vector<T>, fields>& pixels, const Trace& trace) {
    const int end = size_;
    if (hn::AllTrue(Tag<T>(), chosen)) {
      for (int field = 0; field < fields; ++field) store(field, end, pixels[field]);
      store_trace(end, trace);
      size_ = end + lanes<T>;
      return;
    }
    for (int field = 0; field < fields; ++field)
      store(field, end, packed<T>(pixels[field], chosen));
    if constexpr (Trace::fields > 0) {
      for (int field = 0; field < Trace::fields; ++field)
        store(fields + field, end, packed<T>(trace.values[field], chosen));
    }
    size_ = end + static_cast<int>(hn::CountTrue(Tag<T>(), chosen));
  }

  /// Marks pixels of the vector at `index` for remove_marked(). Until that is called, each call
  /// must have a higher `index` than the one before. It has no branch, since the lanes are random.
  HWY_INLINE void mark(int index, Mask<T> leaving) {
    constexpr int width = std::min(lanes<T>, 8);
    const hn::CappedTag<int32_t, width> tag;
    const uint32_t all_bits = bits_of<T>(leaving);
    for (int first = 0; first < lanes<T>; first += width) {
      const uint32_t bits = all_bits >> first & ((1U << width) - 1);
      const auto order = hn::LoadU(tag, chosen_lanes<int32_t, width>[bits].data());
      const int count = marked_count_;
      hn::StoreU(hn::Add(order, hn::Set(tag, index + first)), tag, &marked_[count]);
      marked_count_ = count + static_cast<int>(hwy::PopCount(bits));
    }
  }

  /// Calls on_leave(index) for each marked pixel, and moves the last pixel into its place.
  template <class OnLeave>
  HWY_INLINE void remove_marked(const OnLeave& on_leave) {
    int size = size_;
    for (int count = take_marks(); count > 0; --count) {
      const int index = marked_[count - 1];
      on_leave(index);
      --size;
      for (auto& field : values_) field[index] = field[size];
    }
    size_ = size;
  }

  /// Moves the pixels from `first` on that `wanted(index)` chooses in front of the others, and
  /// returns where those others begin. Neighbours are mostly alike, so few have to change places.
  template <class Wanted>
  HWY_INLINE int partition(int first, const Wanted& wanted) {
    const int end = size_;
    for (int i = first; i < end; i += lanes<T>) mark(i, hn::Not(wanted(i)));
    const int others = take_marks();
    const int middle = end - others;
    const auto misplaced = static_cast<int>(
        std::lower_bound(marked_.begin(), marked_.begin() + others, middle) - marked_.begin());
    marked_count_ = misplaced;
    for (int i = middle; marked_count_ < 2 * misplaced; i += lanes<T>) mark(i, wanted(i));
    marked_count_ = 0;
    for (int pair = 0; pair < misplaced; ++pair) {
      for (auto& field : values_) std::swap(field[marked_[pair]], field[marked_[misplaced + pair]]);
    }
    return middle;
  }

 private:
  static constexpr int capacity = block_samples + 16 * (in_flight + 1);

  /// Returns how many of marked_ are pixels, and not lanes past the end.
  HWY_INLINE int take_marks() {
    int count = std::exchange(marked_count_, 0);
    while (count > 0 && marked_[count - 1] >= size_) --count;
    return count;
  }

  // The padding also keeps the fields from sharing cache sets.
  alignas(64) std::array<std::array<T, capacity>, fields + Trace::fields> values_{};
  std::array<int32_t, capacity> marked_{};
  int size_ = 0;
  int marked_count_ = 0;
};

/// The points, or differences from the reference, of a block's samples.
template <class T>
struct Samples {
  Samples(const Job& whole_job, const Tile& tile)
      : job(whole_job),
        block(tile),
        columns(divide_up(tile.rect.width, tile.stride)),
        rows(divide_up(tile.rect.height, tile.stride)) {}

  HWY_INLINE void points(int column, int row, Vector<T>& x, Vector<T>& y) const {
    const auto pixel = hn::MulAdd(hn::Iota(Tag<T>(), static_cast<T>(column)),
                                  splat<T>(block.stride), splat<T>(block.rect.x));
    const auto u = hn::Add(pixel, splat<T>(job.first.x));
    const auto v = splat<T>(block.rect.y + row * block.stride + job.first.y);
    x = hn::MulAdd(u, splat<T>(job.across.real()),
                   hn::MulAdd(v, splat<T>(job.down.real()), splat<T>(job.centre.real())));
    y = hn::MulAdd(u, splat<T>(job.across.imag()),
                   hn::MulAdd(v, splat<T>(job.down.imag()), splat<T>(job.centre.imag())));
  }

  Mask<T> held(int column) const { return hn::FirstN(Tag<T>(), columns - column); }
  static Vector<T> numbers(int column, int row) {
    return hn::Iota(Tag<T>(), static_cast<T>(row * block_columns + column));
  }

  const Job& job;
  const Tile& block;
  int columns;
  int rows;
};

}  // namespace mscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
