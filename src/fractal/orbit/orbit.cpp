#include "fractal/orbit/orbit.h"

#include <fmt/format.h>

#include <array>
#include <typeinfo>

#include "base/cache_files.h"
#include "base/error.h"
#include "fractal/formula/step_derivatives.h"

namespace mscope {

namespace {

constexpr int64_t tiny_exponent = -900;
constexpr int64_t least_bits = 96;
/// From here on, the rounding of floats moves a count by more than a thousandth.
constexpr double least_crawling_gain = 0x1p14;

/// The most work that is lost when the program is killed, unless saving is slow.
constexpr double checkpoint_ms = 3000;

double norm_of(std::complex<double> z) { return z.real() * z.real() + z.imag() * z.imag(); }

std::complex<double> c_of(const OrbitStart& start) {
  return {start.c_re.approximate().to_double(), start.c_im.approximate().to_double()};
}

/// The orbit ends before a step whose power of z would be larger than this. For z^2 + c, its square
/// root is twice the bound on the Julia set of c, but at least 4.
double largest_power(const OrbitStart& start) {
  return std::max(std::pow(1 + std::sqrt(1 + 4 * std::abs(c_of(start))), 2), 16.0);
}

std::vector<double> escape_norms_of(const OrbitStart& start) {
  std::vector<double> norms;
  for (const Phase& phase : start.formula.cycle()) {
    // Pixels escape at 256, so there is no use in going on beyond that.
    norms.push_back(std::min(std::pow(largest_power(start), 2.0 / phase.degree), 65536.0));
  }
  return norms;
}

/// It depends on the processor, and machines may share a cache.
std::string kind_of(const FixedPointIterator& iterator) {
  return std::string(typeid(iterator).name()) + '\n';
}

/// Such as "12.3 million".
std::string rough_count(double count) {
  if (count < 1e4) return fmt::format("{:.0f}", count);
  if (count < 1e6) return fmt::format("{:.0f} thousand", count / 1e3);
  return fmt::format("{:.1f} million", count / 1e6);
}

}  // namespace

Orbit::Orbit(const OrbitStart& start, Varying varying, int64_t settled_bits)
    : start_(start),
      varying_(varying),
      has_folds_(std::ranges::any_of(formula().cycle(), &Phase::has_fold)),
      escape_norms_(escape_norms_of(start)),
      iterator_(make_iterator(start, largest_power(start), escape_norms_)),
      values_(formula().is_quadratic() ? std::optional(c_of(start)) : std::nullopt),
      step_values_(formula().values_per_step()),
      settled_bits_(settled_bits) {
  append(step_values_.front() = {start.z_re.approximate(), start.z_im.approximate()});
  newest_ = step_values_.front().joined();
  if (has_escaped()) end_ = End::escaped;
}

void Orbit::append(PartsExp value) {
  const auto narrowed = [](FloatExp part) {
    return part.exponent < tiny_exponent ? 0 : part.to_double();
  };
  const std::complex z(narrowed(value.re), narrowed(value.im));
  const bool loses_a_part =
      (z.real() == 0 && value.re.mantissa != 0) || (z.imag() == 0 && value.im.mantissa != 0);
  // Without folds, a part that is far smaller than the other has no effect.
  if (loses_a_part && (has_folds_ || norm_of(z) == 0)) {
    tiny_values_.push_back({values_.size(), value});
  }
  values_.append(z);
}

PartsExp Orbit::exact(int64_t step, size_t value) const {
  const size_t index = step * step_values_.size() + value;
  const std::complex<double> z = values_[index];
  if (z.real() == 0 || z.imag() == 0) {
    const auto tiny = std::ranges::lower_bound(tiny_values_, index, {}, &TinyValue::index);
    if (tiny != tiny_values_.end() && tiny->index == index) return tiny->value;
  }
  return {z.real(), z.imag()};
}

bool Orbit::has_escaped() const {
  return norm_of(values_.back()) > escape_norms_[phase_number(steps_)];
}

bool Orbit::reaches(OrbitGoal goal) const {
  return end_ != End::open || steps() >= goal.steps || distance_exponent_ < goal.cut_exponent;
}

int64_t Orbit::steps_for(OrbitGoal goal) const {
  const auto cut = std::ranges::partition_point(nearest_periods_, [&](const Period& period) {
    return period.distance_exponent >= goal.cut_exponent;
  });
  return std::min(cut == nearest_periods_.end() ? steps() : cut->steps, goal.steps);
}

// Whether the orbit is attracted to a cycle and can end here. An orbit outside the set also
// contracts after each close pass by 0, but it expands again before its length has grown by a
// factor of the formula's degree. So an orbit counts as attracted only after contracting for that
// long. It then runs on to its cycle's nearest pass by 0, because pixels rebase at the orbit's end,
// and adding a larger reference value there would round away the differences between them.
bool Orbit::has_settled(FloatExp norm) {
  // The floor is the smallest value that the orbit's precision can resolve.
  const int64_t floor = -2 * start_.fraction_bits;
  if (norm.exponent < floor) norm = FloatExp(1, floor);
  const Phase& phase = phase_at(steps_);
  // A step multiplies squared differences by d^2 |z|^(2d - 2).
  const FloatExp growth = formula().is_quadratic() ? norm : growth_of(phase, norm);
  contraction_ = FloatExp(
      contraction_.mantissa * growth.mantissa * (formula().is_quadratic() ? 4 : phase.degree),
      contraction_.exponent + std::max(growth.exponent, floor));
  if (contraction_.exponent > -2 * settled_bits_) last_expanding_step_ = steps();
  const int64_t settling = formula().highest_degree() * last_expanding_step_ + 512;
  nearest_pass_ = steps() > settling ? std::min(nearest_pass_, norm.exponent) : INT64_MAX;
  return steps() > 2 * settling && norm.exponent <= nearest_pass_ + 4;
}

// An error at a step is magnified by the inverse of the derivative there. In most orbits, a few
// steps have a far smaller derivative than the rest. In a crawl of n steps, many share about the
// least, which is no less than 1 / n^2. A smaller one means that the orbit is attracted.
void Orbit::note_crawling() {
  if (contraction_.exponent > least_contraction_.exponent + 16 || crawls_from_ <= steps_) return;
  const double weight = std::sqrt((least_contraction_ / contraction_).to_double());
  if (weight > 1) least_contraction_ = contraction_;
  slow_steps_ = weight > 1 ? slow_steps_ / weight + 1 : slow_steps_ + weight;
  const double gain = slow_steps_ * std::min(1 / std::sqrt(least_contraction_.to_double()),
                                             slow_steps_ * slow_steps_);
  if (gain > least_crawling_gain) crawls_from_ = steps_;
}

// A short step takes only nanoseconds, so the calls in here are all inlined.
[[gnu::flatten]] void Orbit::make_step() {
  // An error in z has the effect of that error in c, divided by dz/dc. So as the derivative grows,
  // fewer bits will do.
  const ComplexExp before = newest_;
  int64_t spare_bits = 0;
  if (formula().is_quadratic()) {
    // The 1 is added in the units of the product, unless that is itself below 1.
    const int64_t exponent = before.exponent + derivative_.exponent + 1;
    const double scale = power_of_two(std::min<int64_t>(exponent, 0));
    const int64_t top = std::max<int64_t>(exponent, 0);
    derivative_ = ComplexExp(
        (before.re * derivative_.re - before.im * derivative_.im) * scale + power_of_two(-top),
        (before.re * derivative_.im + before.im * derivative_.re) * scale, top);
    spare_bits = derivative_.exponent;
  } else if (inverse_jacobian_.mantissa != 0) {
    spare_bits =
        growth_of(phase_at(steps_), before.abs()).exponent - inverse_jacobian_.exponent - 2;
  }
  const int64_t all_bits = start_.fraction_bits;
  const int64_t bits =
      varying_ == Varying::z ? all_bits : all_bits - std::max<int64_t>(spare_bits, 0);
  const PartsExp next = iterator_->step(std::span(step_values_).subspan(1),
                                        std::min(std::max(bits, least_bits), all_bits));
  const ComplexExp z = newest_ = next.joined();
  const FloatExp norm(z.re * z.re + z.im * z.im, 2 * z.exponent);

  // One step of Newton's method estimates the distance to a minibrot of this period.
  if (formula().is_quadratic()) {
    const double size = derivative_.re * derivative_.re + derivative_.im * derivative_.im;
    distance_exponent_ =
        size == 0 ? INT64_MAX
                  : norm.exponent - 2 * derivative_.exponent + exponent_of(norm.mantissa / size);
  } else {
    jacobian_ = jacobian_of(phase_at(steps_), step_values_) * jacobian_ + MatrixExp::identity();
    inverse_jacobian_ = jacobian_.inverse().norm();
    distance_exponent_ = inverse_jacobian_.mantissa == 0
                             ? INT64_MAX
                             : (norm * inverse_jacobian_ * inverse_jacobian_).exponent;
  }
  for (size_t i = 1; i < step_values_.size(); ++i) append(step_values_[i]);
  append(step_values_.front() = next);
  ++steps_;

  if (nearest_periods_.empty() || distance_exponent_ < nearest_periods_.back().distance_exponent) {
    nearest_periods_.push_back({steps_, distance_exponent_});
  }
  if (has_escaped()) {
    end_ = End::escaped;
  } else if (has_settled(norm)) {
    end_ = End::attracted;
  }
  note_crawling();
}

std::string Orbit::progress_text(double steps_a_second) const {
  const std::string remark = iterator_->remark();
  return fmt::format("reference orbit: {} steps, {} a second{}{}",
                     rough_count(static_cast<double>(steps())), rough_count(steps_a_second),
                     remark.empty() ? "" : " ", remark);
}

void Orbit::extend(OrbitGoal goal, const Progress& progress, const std::stop_token& stop) {
  if (!iterator_ && !reaches(goal)) {
    *this = Orbit(start_, varying_, settled_bits_);
    uses_disk_ = true;
  }
  // The rate is that of the last second or so, since it changes with the bits and with the device.
  double recent_steps = 0, recent_ms = 0, unreported_ms = 0;
  // Reading the clock takes as long as a short step.
  const int64_t batch = std::max<int64_t>((int64_t{1} << 18) / start_.fraction_bits, 1);
  while (!reaches(goal)) {
    if (steps() >= max_steps) {
      throw std::runtime_error(fmt::format(
          "the reference orbit neither escapes nor repeats within {} steps, the most that can be "
          "kept; lower the iteration limit, or centre the view on a minibrot",
          max_steps));
    }
    const bool stopped = stop.stop_requested();
    save_after(stopped ? least_saved_ms : checkpoint_ms);
    if (stopped) throw Cancelled();
    // Most orbits escape or repeat long before the limit, so the share that is done is unknown.
    if (progress && unreported_ms > 50) {
      progress(progress_text(1000 * recent_steps / recent_ms), unknown_share);
      recent_steps *= 0.9;
      recent_ms *= 0.9;
      unreported_ms = 0;
    }
    const Clock::time_point began = Clock::now();
    for (int64_t i = 0; i < batch && !reaches(goal); ++i) make_step();
    const double ms = milliseconds_since(began);
    recent_steps += static_cast<double>(batch);
    recent_ms += ms;
    unreported_ms += ms;
    unsaved_ms_ += ms;
  }
}

std::string Orbit::cache_key() const {
  return fmt::format("{} layout 3\n{} {} {} {}\n{}\n{} {} {} {}", MANDELSCOPE_VERSION,
                     start_.z_re.text(), start_.z_im.text(), start_.c_re.text(), start_.c_im.text(),
                     formula().text(), start_.phase, start_.fraction_bits, settled_bits_,
                     varying_ == Varying::c);
}

template <class Bytes>
void Orbit::transfer(Bytes& bytes) {
  const auto each = [&](auto&... members) { (bytes(members), ...); };
  each(tiny_values_, step_values_, newest_, steps_, end_, derivative_, jacobian_, inverse_jacobian_,
       distance_exponent_, nearest_periods_, contraction_, least_contraction_, slow_steps_,
       crawls_from_, last_expanding_step_, nearest_pass_);
}

void Orbit::save_after(double least_ms) {
  if (uses_disk_ && unsaved_ms_ > std::max(least_ms, 30 * saving_ms_)) save();
}

void Orbit::save() {
  if (!iterator_) return;
  const Clock::time_point began = Clock::now();
  ByteWriter write;
  values_.save(write);
  transfer(write);
  write.bytes += kind_of(*iterator_);
  iterator_->save(write);
  write_cache_file("orbits", cache_key(), write.bytes);
  unsaved_ms_ = 0;
  saving_ms_ = milliseconds_since(began);
}

void Orbit::load() {
  uses_disk_ = true;
  const std::optional<std::string> bytes = read_cache_file("orbits", cache_key());
  if (!bytes) return;
  ByteReader read{*bytes};
  values_.load(read);
  transfer(read);
  const std::string kind = kind_of(*iterator_);
  if (!read.bytes.starts_with(kind)) return iterator_.reset();
  read.bytes.remove_prefix(kind.size());
  iterator_->load(read);
}

}  // namespace mscope
