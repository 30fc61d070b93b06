// A complex number is a polynomial in x = 2^16, whose complex coefficients hold a digit of each
// part. A product is then a single convolution. It is found modulo x^n - 1, by splitting each
// modulus x^m - w into its factors until a remainder fits in one vector, and multiplying those
// directly. So a block has just one twiddle factor, and no pass moves data between lanes.
#include "numbers/fourier_multiplier.h"

#include <cstring>
#include <numbers>

#include "base/geometry.h"
#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numbers/fourier_multiplier.cpp"
#include <hwy/foreach_target.h>

// clang-format off
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace mscope::fourier::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

std::unique_ptr<FourierMultiplier> make(size_t /*words*/, Crew& /*crew*/, int /*threads*/) {
  return nullptr;
}

#else

namespace hn = hwy::HWY_NAMESPACE;
/// Longer vectors gain nothing, since a cell's product takes time in proportion to their length.
using D = hn::CappedTag<double, 4>;
using V = hn::Vec<D>;
using Root = std::complex<double>;

constexpr size_t lanes = hn::MaxLanes(D());
/// A cell is a vector of real parts, and then one of imaginary parts.
constexpr size_t cell = 2 * lanes;
constexpr size_t least_row_cells = 16;
/// A block of this many cells stays in the first cache, and a row of this many in the second.
constexpr size_t small_block_cells = 1024 / lanes;
constexpr size_t most_row_cells = 16384 / lanes;
/// This keeps a column's cells out of each other's cache sets.
constexpr size_t padding_cells = 5;
/// The words below the result's last that are computed to find the carry into it.
constexpr size_t guard_words = 4;

struct Complex {
  V re, im;

  static HWY_INLINE Complex at(const double* from) {
    return {hn::Load(D(), from), hn::Load(D(), from + lanes)};
  }
  static HWY_INLINE Complex all(const Root& root) {
    return {hn::Set(D(), root.real()), hn::Set(D(), root.imag())};
  }
  HWY_INLINE void store(double* to) const {
    hn::Store(re, D(), to);
    hn::Store(im, D(), to + lanes);
  }

  HWY_INLINE Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  HWY_INLINE Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  HWY_INLINE Complex plus_i(Complex b) const { return {re - b.im, im + b.re}; }
  HWY_INLINE Complex minus_i(Complex b) const { return {re + b.im, im - b.re}; }
  HWY_INLINE Complex operator*(Complex b) const {
    return {hn::NegMulAdd(im, b.im, re * b.re), hn::MulAdd(im, b.re, re * b.im)};
  }
  /// Divides by a number of size 1.
  HWY_INLINE Complex over(Complex b) const {
    return {hn::MulAdd(im, b.im, re * b.re), hn::NegMulAdd(re, b.im, im * b.re)};
  }
  HWY_INLINE Complex plus_product(Complex a, Complex b) const {
    return {hn::NegMulAdd(a.im, b.im, hn::MulAdd(a.re, b.re, re)),
            hn::MulAdd(a.im, b.re, hn::MulAdd(a.re, b.im, im))};
  }
};

enum class Way { split, join };

/// Splits remainders by x^2m - t^2 into those by x^m - t and x^m + t, or joins them to twice what
/// they were. It takes `count` cells of each half, and the halves are `gap` doubles apart.
template <Way way>
HWY_INLINE void halves(double* data, size_t gap, size_t count, const Root* powers) {
  const Complex t = Complex::all(powers[0]);
  for (; count > 0; --count, data += cell) {
    const Complex a = Complex::at(data);
    const Complex b = way == Way::split ? Complex::at(data + gap) * t : Complex::at(data + gap);
    (a + b).store(data);
    (way == Way::split ? a - b : (a - b).over(t)).store(data + gap);
  }
}

/// The same for x^4m - t^4, whose factors have t, -t, it and -it.
template <Way way>
HWY_INLINE void quarters(double* data, size_t gap, size_t count, const Root* powers) {
  const Complex t = Complex::all(powers[0]);
  const Complex t2 = Complex::all(powers[1]);
  const Complex t3 = Complex::all(powers[2]);
  for (; count > 0; --count, data += cell) {
    if constexpr (way == Way::split) {
      const Complex a = Complex::at(data), c = Complex::at(data + 2 * gap) * t2;
      const Complex even_sum = a + c, even_difference = a - c;
      const Complex b = Complex::at(data + gap) * t, d = Complex::at(data + 3 * gap) * t3;
      const Complex odd_sum = b + d, odd_difference = b - d;
      (even_sum + odd_sum).store(data);
      (even_sum - odd_sum).store(data + gap);
      even_difference.plus_i(odd_difference).store(data + 2 * gap);
      even_difference.minus_i(odd_difference).store(data + 3 * gap);
    } else {
      const Complex a = Complex::at(data), b = Complex::at(data + gap);
      const Complex c = Complex::at(data + 2 * gap), d = Complex::at(data + 3 * gap);
      const Complex real_sum = a + b, real_difference = a - b;
      const Complex imaginary_sum = c + d, imaginary_difference = c - d;
      (real_sum + imaginary_sum).store(data);
      (real_sum - imaginary_sum).over(t2).store(data + 2 * gap);
      real_difference.minus_i(imaginary_difference).over(t).store(data + gap);
      real_difference.plus_i(imaginary_difference).over(t3).store(data + 3 * gap);
    }
  }
}

/// Multiplies each cell of `a` by that of `b`, modulo x^lanes - w.
HWY_INLINE void multiply_cells(double* a, const double* b, const Root* w, size_t count) {
  for (; count > 0; count -= least_row_cells) {
    // For each part of b, its lanes times w and then its lanes. A load from between the two is b
    // times a power of x. Such a load would wait for stores that have just been made.
    HWY_ALIGN double wrapped[least_row_cells][2][cell];
    for (auto& [re, im] : wrapped) {
      const Complex plain = Complex::at(b);
      const Complex turned = plain * Complex::all(*w++);
      Complex{turned.re, plain.re}.store(re);
      Complex{turned.im, plain.im}.store(im);
      b += cell;
    }
    for (const auto& [re, im] : wrapped) {
      std::array<Complex, 2> sums;
#pragma GCC unroll 8
      for (size_t i = 0; i < lanes; ++i) {
        const Complex digit = Complex::all({a[i], a[lanes + i]});
        const Complex moved{hn::LoadU(D(), re + lanes - i), hn::LoadU(D(), im + lanes - i)};
        sums[i % 2] = i < 2 ? digit * moved : sums[i % 2].plus_product(digit, moved);
      }
      (sums[0] + sums[1]).store(a);
      a += cell;
    }
  }
}

/// The halves of the words at `from`, each with a sign of its own.
HWY_INLINE V digits_at(const int32_t* from) {
  const hn::Rebind<int32_t, D> wide;
  const auto digits = hn::PromoteTo(
      wide, hn::LoadU(hn::Rebind<int16_t, D>(), reinterpret_cast<const int16_t*>(from)));
  return hn::PromoteTo(D(), hn::OddEven(digits - hn::ShiftRight<31>(hn::DupEven(digits)), digits));
}

Root root_at(double turns) {
  return std::polar(1.0, 2 * std::numbers::pi * (turns - std::round(turns)));
}

/// The first pass splits x^n - 1 into `radix` factors, and the others halve or quarter. The cells
/// form rows. The early passes mix only the cells of a column, and the later ones those of a row,
/// so threads share out the columns, then the rows, and then the columns again.
template <size_t radix>
class Multiplier final : public FourierMultiplier {
 public:
  Multiplier(size_t words, size_t cells, Crew& crew, int threads)
      : words_(words), crew_(crew), parts_(threads), row_cells_(cells / radix), shares_(threads) {
    std::vector<double> turns;
    for (size_t i = 0; i < radix; ++i) {
      turns.push_back(static_cast<double>(i) / radix);
      roots_[i] = root_at(turns[i]);
      inverse_roots_[i] = std::conj(roots_[i]) / static_cast<double>(cells);
    }
    while (row_cells_ >= 4 * least_row_cells &&
           (row_cells_ > most_row_cells || (rows_ % parts_ != 0 && rows_ < 3 * parts_))) {
      add_pass(4, turns);
      rows_ *= 4;
      row_cells_ /= 4;
    }
    column_passes_ = passes_.size();
    if (std::countr_zero(row_cells_) % 2 != 0) add_pass(2, turns);
    while (turns.size() < cells) add_pass(4, turns);
    for (const double turn : turns) cell_roots_.push_back(root_at(turn));
    row_gap_ = (row_cells_ + padding_cells) * cell;
    data_ = hwy::AllocateAligned<double>(2 * rows_ * row_gap_);
    if (!data_) throw std::bad_alloc();
  }

  bool multiply(LongComplex& out, LongFactor a, LongFactor b, const LongComplex* addend) override {
    task_ = {&out, a, b, addend, a == b ? data_.get() : data_.get() + rows_ * row_gap_};
    for (const auto phase : {&Multiplier::split_columns, &Multiplier::multiply_rows,
                             &Multiplier::join_columns, &Multiplier::make_words}) {
      if (parts_ == 1) (this->*phase)(0);
      if (parts_ > 1) crew_.run(static_cast<int>(parts_), Call{this, phase});
    }
    return std::ranges::all_of(shares_, &Share::is_sure) && pass_on_carries(0) &&
           pass_on_carries(1);
  }

 private:
  struct Call {
    Multiplier* self;
    void (Multiplier::*phase)(size_t);
    void operator()(int part) const { (self->*phase)(part); }
  };
  struct Pass {
    size_t factors;
    std::vector<Root> powers;  ///< t, t^2 and t^3 for each block, or t alone.
  };
  struct Task {
    LongComplex* out;
    LongFactor a, b;
    const LongComplex* addend;
    double* second;  ///< Where b is transformed.
  };
  struct alignas(128) Share {
    bool is_sure;
    std::array<int64_t, 2> carries;
  };

  /// `turns` has the angle of each block's w, before the pass and after it.
  void add_pass(size_t factors, std::vector<double>& turns) {
    Pass& pass = passes_.emplace_back(Pass{factors, {}});
    std::vector<double> next;
    for (const double turn : turns) {
      const double t = turn / static_cast<double>(factors);
      for (size_t i = 1; i < factors; ++i) pass.powers.push_back(root_at(t * i));
      next.insert(next.end(), {t, t + 0.5});
      if (factors == 4) next.insert(next.end(), {t + 0.25, t - 0.25});
    }
    turns = std::move(next);
  }

  size_t border(size_t count, size_t part) const { return count * part / parts_; }
  size_t first_word() const { return words_ - whole_words - guard_words; }

  template <Way way>
  void pass_down_columns(double* data, size_t count) const {
    for (size_t i = 0; i < column_passes_; ++i) {
      const std::vector<Root>& powers =
          passes_[way == Way::split ? i : column_passes_ - 1 - i].powers;
      const size_t rows = rows_ / (powers.size() / 3) / 4;
      for (size_t block = 0; block < powers.size() / 3; ++block) {
        for (size_t row = 4 * rows * block; row < 4 * rows * block + rows; ++row)
          quarters<way>(data + row * row_gap_, rows * row_gap_, count, &powers[3 * block]);
      }
    }
  }

  void split_columns(size_t part) {
    split_columns(data_.get(), task_.a, border(row_cells_, part), border(row_cells_, part + 1));
    if (task_.second != data_.get())
      split_columns(task_.second, task_.b, border(row_cells_, part), border(row_cells_, part + 1));
  }

  // A factor fills at most half of the cells, so the first pass has few terms.
  void split_columns(double* data, LongFactor factor, size_t first, size_t last) const {
    constexpr size_t terms = (radix + 1) / 2;
    const size_t rows = rows_ / radix, words = words_, gap = rows * row_gap_;
    const size_t term_words = rows * row_cells_ * lanes / 2;
    const int32_t* const re = (*factor.value)[0].data();
    const int32_t* const im = (*factor.value)[1].data();
    const Complex signs = Complex::all({1.0 * factor.signs[0], 1.0 * factor.signs[1]});
    const std::array<Root, radix> roots = roots_;
    for (size_t row = 0; row < rows; ++row) {
      double* to = data + row * row_gap_ + first * cell;
      size_t word = (row * row_cells_ + first) * lanes / 2;
      for (size_t column = first; column < last; ++column, to += cell, word += lanes / 2) {
        std::array<Complex, terms> digits;
#pragma GCC unroll 8
        for (size_t j = 0; j < terms; ++j) {
          const size_t at = word + j * term_words;
          digits[j] = at < words
                          ? Complex{digits_at(re + at) * signs.re, digits_at(im + at) * signs.im}
                          : Complex::all(0);
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < radix; ++i) {
          Complex sum = digits[0];
#pragma GCC unroll 8
          for (size_t j = 1; j < terms; ++j)
            sum = i == 0 ? sum + digits[j]
                         : sum.plus_product(digits[j], Complex::all(roots[i * j % radix]));
          sum.store(to + i * gap);
        }
      }
    }
    pass_down_columns<Way::split>(data + first * cell, last - first);
  }

  /// Makes a pass over `count` neighbouring blocks, which have `cells` in all.
  template <Way way>
  HWY_INLINE void pass_along(double* data, size_t cells, size_t pass, size_t first,
                             size_t count) const {
    const Root* const powers = passes_[pass].powers.data();
    if (passes_[pass].factors == 2)
      return halves<way>(data, cells / 2 * cell, cells / 2, powers + first);
    const size_t quarter = cells / count / 4;
    for (size_t block = first; block < first + count; ++block, data += 4 * quarter * cell)
      quarters<way>(data, quarter * cell, quarter, powers + 3 * block);
  }

  /// Large blocks are taken depth first, so that the rest of their passes are made in a cache.
  void multiply_block(double* a, double* b, size_t cells, size_t pass, size_t block) const {
    const size_t end = cells > small_block_cells ? pass + 1 : passes_.size();
    size_t count = 1;
    for (size_t i = pass; i < end; count *= passes_[i++].factors) {
      pass_along<Way::split>(a, cells, i, block * count, count);
      if (b != a) pass_along<Way::split>(b, cells, i, block * count, count);
    }
    if (end == passes_.size()) {
      multiply_cells(a, b, &cell_roots_[block * cells], cells);
    } else {
      const size_t size = cells / count;
      for (size_t i = 0; i < count; ++i)
        multiply_block(a + i * size * cell, b + i * size * cell, size, end, block * count + i);
    }
    for (size_t i = end; i-- > pass;) {
      count /= passes_[i].factors;
      pass_along<Way::join>(a, cells, i, block * count, count);
    }
  }

  void multiply_rows(size_t part) {
    for (size_t row = border(rows_, part); row < border(rows_, part + 1); ++row) {
      multiply_block(data_.get() + row * row_gap_, task_.second + row * row_gap_, row_cells_,
                     column_passes_, row);
    }
  }

  // Leaves the coefficients that the result needs as 64-bit integers. Rounding errors spread over
  // all of them, so if none is far from an integer, none has reached the wrong one.
  void join_columns(size_t part) {
    const size_t first = border(row_cells_, part), last = border(row_cells_, part + 1);
    pass_down_columns<Way::join>(data_.get() + first * cell, last - first);
    const size_t rows = rows_ / radix, gap = rows * row_gap_;
    const size_t term_cells = rows * row_cells_, first_cell = 2 * first_word() / lanes;
    const std::array<Root, radix> roots = inverse_roots_;
    const V integers = hn::Set(D(), 0x1.8p52);
    const hn::RebindToSigned<D> bits;
    V error = hn::Zero(D()), largest = error;
    for (size_t row = 0; row < rows; ++row) {
      double* data = data_.get() + row * row_gap_ + first * cell;
      for (size_t at = row * row_cells_ + first, end = at + last - first; at < end;
           ++at, data += cell) {
        std::array<Complex, radix> terms;
#pragma GCC unroll 8
        for (size_t j = 0; j < radix; ++j) terms[j] = Complex::at(data + j * gap);
#pragma GCC unroll 8
        for (size_t i = 0; i < radix; ++i) {
          if (at + i * term_cells < first_cell) continue;
          const V scale = hn::Set(D(), roots[0].real());
          Complex sum{terms[0].re * scale, terms[0].im * scale};
#pragma GCC unroll 8
          for (size_t j = 1; j < radix; ++j)
            sum = sum.plus_product(terms[j], Complex::all(roots[i * j % radix]));
          const Complex moved = sum + Complex{integers, integers};
          const Complex off = moved - Complex{integers, integers} - sum;
          error = hn::Max(error, hn::Max(hn::Abs(off.re), hn::Abs(off.im)));
          largest = hn::Max(largest, hn::Max(hn::Abs(sum.re), hn::Abs(sum.im)));
          const auto zero = hn::BitCast(bits, integers);
          Complex{hn::BitCast(D(), hn::BitCast(bits, moved.re) - zero),
                  hn::BitCast(D(), hn::BitCast(bits, moved.im) - zero)}
              .store(data + i * gap);
        }
      }
    }
    shares_[part].is_sure = hn::GetLane(hn::MaxOfLanes(D(), error)) < 0.125 &&
                            hn::GetLane(hn::MaxOfLanes(D(), largest)) < 0x1p46;
  }

  /// Spells words `first` to `last` of the whole product at `re` and `im`.
  void spell(size_t first, size_t last, int32_t* re, int32_t* im, const LongComplex* addend,
             std::array<int64_t, 2>& carries) const {
    const size_t row_words = row_cells_ * lanes / 2, dropped = words_ - whole_words;
    const int32_t* const more_re = addend != nullptr ? (*addend)[0].data() : nullptr;
    const int32_t* const more_im = addend != nullptr ? (*addend)[1].data() : nullptr;
    auto [carry_re, carry_im] = carries;
    for (size_t word = first; word < last;) {
      const double* const row = data_.get() + word / row_words * row_gap_;
      for (size_t i = word % row_words; i < row_words && word < last; ++i, ++word) {
        const double* const from = row + 2 * i + 2 * i / lanes * lanes;
        // Unsigned sums may wrap around, as they do in a product that is not sure.
        const auto pair_at = [](const double* digits, int64_t more) {
          return static_cast<int64_t>(std::bit_cast<uint64_t>(digits[0]) +
                                      (std::bit_cast<uint64_t>(digits[1]) << 16) + more);
        };
        const bool adds = addend != nullptr;
        carry_re = settle_word(*re++, pair_at(from, adds ? more_re[word - dropped] : 0) + carry_re);
        carry_im = settle_word(
            *im++, pair_at(from + lanes, adds ? more_im[word - dropped] : 0) + carry_im);
      }
    }
    carries = {carry_re, carry_im};
  }

  void make_words(size_t part) {
    if (!std::ranges::all_of(shares_, &Share::is_sure)) return;
    const size_t dropped = words_ - whole_words, first = border(words_, part);
    std::array<int64_t, 2> carries{};
    if (part == 0)
      spell(first_word(), dropped, guards_[0].data(), guards_[1].data(), nullptr, carries);
    auto& [re, im] = *task_.out;
    spell(dropped + first, dropped + border(words_, part + 1), &re[first], &im[first], task_.addend,
          carries);
    shares_[part].carries = carries;
  }

  /// Returns false if a carry from the words that were not computed might have crossed the guards.
  bool pass_on_carries(size_t side) const {
    LongFixed& words = (*task_.out)[side];
    for (size_t part = 0; part + 1 < parts_; ++part) {
      int64_t carry = shares_[part].carries[side];
      for (size_t i = border(words_, part + 1); carry != 0 && i < words_; ++i)
        carry = settle_word(words[i], words[i] + carry);
    }
    const int32_t top = guards_[side][guard_words - 1];
    return (top != INT32_MAX && top != INT32_MIN) || top != guards_[side][guard_words - 2];
  }

  size_t words_;
  Crew& crew_;
  size_t parts_;
  size_t rows_ = radix;
  size_t row_cells_;
  size_t row_gap_;
  std::array<Root, radix> roots_, inverse_roots_;
  std::vector<Pass> passes_;
  size_t column_passes_;
  std::vector<Root> cell_roots_;
  hwy::AlignedFreeUniquePtr<double[]> data_;
  Task task_{};
  std::vector<Share> shares_;
  std::array<std::array<int32_t, guard_words>, 2> guards_{};
};

std::unique_ptr<FourierMultiplier> make(size_t words, Crew& crew, int threads) {
  const size_t cells = 4 * full_transform_words(words) / lanes;
  if (cells % 3 == 0) return std::make_unique<Multiplier<3> >(words, cells, crew, threads);
  if (cells % 5 == 0) return std::make_unique<Multiplier<5> >(words, cells, crew, threads);
  if (cells % 7 == 0) return std::make_unique<Multiplier<7> >(words, cells, crew, threads);
  return std::make_unique<Multiplier<2> >(words, cells, crew, threads);
}

#endif

}  // namespace mscope::fourier::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace mscope {

namespace fourier {
HWY_EXPORT(make);
}

size_t full_transform_words(size_t words) {
  words = std::max<size_t>(words, 128);
  const size_t unit = std::bit_floor(words) / 4;
  return divide_up(words, unit) * unit;
}

int useful_fourier_threads(size_t words) {
  return static_cast<int>(std::max<size_t>(words / 512, 1));
}

std::unique_ptr<FourierMultiplier> make_fourier_multiplier(size_t words, Crew& crew, int threads) {
  using namespace fourier;
  return HWY_DYNAMIC_DISPATCH(make)(words, crew, threads);
}

}  // namespace mscope

#endif
