#include "engine/cpu/weigh.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <string_view>

#include "base/parallel.h"
#include "engine/cpu/iterate.h"
#include "engine/cpu/work.h"
#include "engine/typed/native_tile.h"

namespace mscope::cpu {

namespace {

constexpr double most_samples = 2048;
/// A sample costs several times as much as a pixel among its neighbours.
constexpr int least_step = 24;

/// Nanoseconds on one of a Xeon core's two threads, with AVX-512. They were fitted to the times of
/// blocks of the gallery's places, and most places are within a third of their sum.
struct Prices {
  double direct_pixel, perturbed_pixel;
  double direct_step, perturbed_step, node, extended_node, rebase, period;
};

/// In doubles, in floats, with a derivative, and with a look at every step.
constexpr std::array<Prices, 4> quadratic_prices{{{21, 20, 0.14, 0.32, 2.1, 3.6, 7, 4},
                                                  {5, 10, 0.14, 0.9, 0.5, 3.3, 6, 3},
                                                  {78, 62, 0.5, 3.3, 4.7, 8.4, 24, 16},
                                                  {66, 66, 2.3, 3.7, 4.7, 8.6, 34, 30}}};
/// The steps are those of a formula with one multiplication.
constexpr std::array<Prices, 4> general_prices{{{24, 22, 0.31, 1.1, 0.9, 6, 17},
                                                {10, 10, 0.14, 0.9, 0.5, 3.6, 14},
                                                {170, 200, 2.2, 5.5, 3.6, 12, 37},
                                                {170, 200, 2.9, 5.7, 4.2, 15, 35}}};
constexpr double typed_pixel_ns = 90;
constexpr double instruction_ns = 0.26;

/// The picoseconds of a pixel, and of each kind of work. They are whole numbers, so that sums do
/// not depend on the order of the threads.
class Tariff {
 public:
  explicit Tariff(const Job& job) {
    const bool floats = !job.arithmetic.doubles && !job.arithmetic.paired;
    if (job.typed) {
      pixel_ = std::llround(1000 * typed_pixel_ns);
      set(Work::instruction, instruction_ns * (floats ? 0.6 : 1));
      return;
    }
    const size_t row = job.traces.observe_steps() ? 3 : job.traces.any() ? 2 : floats ? 1 : 0;
    const Prices& prices = (job.formula.is_quadratic() ? quadratic_prices : general_prices).at(row);
    double multiplications = 0;
    for (const Phase& phase : job.formula.cycle())
      multiplications +=
          static_cast<double>(std::ranges::count_if(phase.operations, &Operation::rounds));
    const double step = (1 + multiplications / job.formula.cycle_length()) / 2;
    const double node =
        job.arithmetic.method == Method::extended ? prices.extended_node : prices.node;
    pixel_ = std::llround(1000 * (job.reference ? prices.perturbed_pixel : prices.direct_pixel));
    set(Work::direct_step, step * prices.direct_step);
    set(Work::perturbed_step, step * prices.perturbed_step);
    set(Work::node, node);
    set(Work::skip, node);
    set(Work::rebase, prices.rebase);
    set(Work::period, prices.period);
  }

  int64_t pixel() const { return pixel_; }
  int64_t of(Work kind) const { return work_.at(static_cast<size_t>(kind)); }

 private:
  void set(Work kind, double nanoseconds) {
    work_.at(static_cast<size_t>(kind)) = std::llround(1000 * nanoseconds);
  }

  int64_t pixel_ = 0;
  std::array<int64_t, static_cast<size_t>(Work::instruction) + 1> work_{};
};

struct TooHeavy {};

/// Sums a block's work, and ends it once all the blocks together have done too much.
class BlockMeter final : public WorkMeter {
 public:
  BlockMeter(const Tariff& tariff, std::atomic<int64_t>& total, double most)
      : tariff_(tariff), total_(total), most_(most) {
    work_meter = this;
  }
  ~BlockMeter() override { work_meter = nullptr; }

  void add(Work kind, int64_t amount) override {
    sum_ += amount * tariff_.of(kind);
    // The threads would wait for each other if they shared every addition.
    constexpr int64_t shared_every = 20'000'000;
    if (sum_ - shared_ > shared_every) share();
  }

  /// Returns the block's sum so far.
  int64_t share() {
    const int64_t total = total_ += sum_ - shared_;
    if (static_cast<double>(total) > most_) throw TooHeavy();
    return shared_ = sum_;
  }

 private:
  const Tariff& tariff_;
  std::atomic<int64_t>& total_;
  double most_;
  int64_t sum_ = 0;
  int64_t shared_ = 0;
};

int sample_step(Size size) {
  const double step = std::ceil(std::sqrt(static_cast<double>(size.area()) / most_samples));
  return std::max(static_cast<int>(step), least_step);
}

Size sample_size(Size size) {
  return {divide_up(size.width, sample_step(size)), divide_up(size.height, sample_step(size))};
}

}  // namespace

size_t weighed_pixels(Size size) { return sample_size(size).area(); }

double vector_speed() {
  const std::string_view name = instruction_set();
  return name == "AVX-512" ? 1 : name == "AVX2" || name.starts_with("NEON") ? 0.65 : 0.3;
}

std::optional<std::vector<double>> weigh_rows(const Job& job, Size size, double most,
                                              const std::stop_token& stop) {
  const int step = sample_step(size);
  EscapeData data;
  data.resize(sample_size(size), job.traces);
  const int width = data.size.width;
  const int height = data.size.height;
  Frame frame{{.traces = job.traces}, data.size};
  for_each_channel([](auto*& to, auto& values) { to = values.data(); }, frame, data);
  const auto margin = [&](int pixels, int samples) {
    return (pixels - 1 - (samples - 1) * step) / 2;
  };
  const Job sample =
      job.starting_at(margin(size.width, width), margin(size.height, height)).every(step);

  const Tariff tariff(job);
  const int columns = divide_up(width, block_columns);
  std::vector<std::atomic<int64_t>> sums(height);
  std::atomic<int64_t> total = 0;
  const double most_total = 1000 * most * static_cast<double>(data.size.area());
  try {
    parallel_for(Size{columns, height}.area(), [&](size_t item) {
      const int x = static_cast<int>(item % columns) * block_columns;
      const Tile block{
          {x, static_cast<int>(item / columns), std::min(block_columns, width - x), 1}};
      BlockMeter meter(tariff, total, most_total);
      if (job.typed) interpret_block(sample, block, frame, stop);
      if (!job.typed) iterate_block(sample, block, frame, stop);
      sums[block.rect.y] += meter.share();
    });
  } catch (const TooHeavy&) {
    return std::nullopt;
  }
  std::vector<double> rows(size.height);
  for (int y = 0; y < size.height; ++y)
    rows[y] = (tariff.pixel() + static_cast<double>(sums[y / step]) / width) / 1000;
  return rows;
}

}  // namespace mscope::cpu
