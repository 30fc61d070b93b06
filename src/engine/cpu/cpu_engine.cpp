#include "engine/cpu/cpu_engine.h"

#include <array>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/progress.h"
#include "base/thread_pool.h"
#include "engine/cpu/iterate.h"
#include "engine/cpu/paint.h"

namespace mscope {

namespace {

/// The colours of one row, which last until this thread asks for another.
const uint32_t* shaded_row(const Shading& shading, const cpu::Frame& frame, int y) {
  thread_local std::vector<uint32_t> row;
  row.resize(frame.size.width);
  cpu::shade_row(shading, frame, y, row.data());
  return row.data();
}

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(DeviceFacts device) : device_(std::move(device)) {}

  const DeviceFacts& device() const override { return device_; }
  size_t max_frame_area() const override { return size_t{1} << 28; }
  void resize(Size size) override { size_ = size; }
  Size size() const override { return size_; }

  void compute(const Job& job, const Tile& tile, int layer, const std::stop_token& stop) override {
    const cpu::Frame frame = this->frame(layer);
    const Rect& rect = tile.rect;
    const int width = cpu::block_columns * tile.stride;
    const int columns = divide_up(rect.width, width);
    // A small tile is cut finer, so that every thread has several blocks.
    const int fair_rows = divide_up(rect.height, tile.stride) * columns / (4 * pool_.size());
    const int height = std::clamp(fair_rows, 2, cpu::block_rows) * tile.stride;
    timed(static_cast<size_t>(columns) * divide_up(rect.height, height), [&](size_t item, int) {
      const int x = static_cast<int>(item % columns) * width;
      const int y = static_cast<int>(item / columns) * height;
      const Rect block{rect.x + x, rect.y + y, std::min(width, rect.width - x),
                       std::min(height, rect.height - y)};
      throw_if_stopped(stop);
      cpu::iterate_block(job, {block, tile.stride}, frame, stop);
    });
  }

  void shift(int dx, int dy) override {
    const cpu::Frame from = frame(0);
    const cpu::Frame to = frame(1);
    const int left = std::clamp(dx, 0, size_.width);
    const int kept = std::max(size_.width - std::abs(dx), 0);
    for_rows([&](int y, size_t first) {
      std::fill_n(to.counts + first, size_.width, count_pending);
      std::fill_n(to.fractions + first, size_.width, 0.F);
      if (y - dy < 0 || y - dy >= size_.height || kept == 0) return;
      const size_t source = static_cast<size_t>(y - dy) * size_.width + left - dx;
      std::copy_n(from.counts + source, kept, to.counts + first + left);
      std::copy_n(from.fractions + source, kept, to.fractions + first + left);
    });
    std::swap(layers_[0], layers_[1]);
  }

  void read(Rect rect, int step, EscapeData& data) override {
    const cpu::Frame from = frame(0);
    data.resize({divide_up(rect.width, step), divide_up(rect.height, step)});
    const size_t width = data.size.width;
    for (size_t row = 0; row < static_cast<size_t>(data.size.height); ++row) {
      const size_t first = (rect.y + row * step) * size_.width + rect.x;
      for (size_t column = 0; column < width; ++column) {
        data.counts[row * width + column] = from.counts[first + column * step];
        data.fractions[row * width + column] = from.fractions[first + column * step];
      }
    }
  }

  void write(int x, int y, const EscapeData& data, int layer) override {
    const cpu::Frame to = frame(layer);
    const size_t width = data.size.width;
    for (size_t row = 0; row < static_cast<size_t>(data.size.height); ++row) {
      const size_t first = (y + row) * size_.width + x;
      std::copy_n(&data.counts[row * width], width, to.counts + first);
      std::copy_n(&data.fractions[row * width], width, to.fractions + first);
    }
  }

  void accumulate(const Shading& shading, int layer) override {
    const cpu::Frame from = frame(layer);
    uint64_t* const sums = sums_.reserve(size_.area());
    for_rows([&](int y, size_t first) {
      cpu::add_light(shading, shaded_row(shading, from, y), size_.width, layer == 0, sums + first);
    });
  }

  void paint(const Shading& shading, const RowSink& sink) override {
    uint32_t* const pixels = pixels_.reserve(size_.area());
    paint_into(shading, pixels);
    sink(0, size_.height, pixels);
  }

  void paint_into(const Shading& shading, uint32_t* pixels) override {
    const kernel::ShadeParameters& parameters = shading.parameters;
    const cpu::Frame from = frame(0);
    const uint64_t* const sums = parameters.samples != 0 ? sums_.reserve(size_.area()) : nullptr;
    for_rows([&](int y, size_t first) {
      if (parameters.pattern != 0) {
        for (int x = 0; x < size_.width; ++x) {
          pixels[first + x] = kernel::pattern_colour(x, y, parameters.pattern);
        }
      } else if (sums != nullptr) {
        cpu::mean_colours(shading, sums + first, size_.width, pixels + first);
      } else {
        std::copy_n(shaded_row(shading, from, y), size_.width, pixels + first);
      }
    });
  }

  void paint(const Shading& /*shading*/, ImageTarget& /*target*/) override {
    throw std::logic_error("the native engine has no shared images");
  }

  KernelTime take_kernel_time() override {
    const double milliseconds = std::exchange(kernel_ms_, 0);
    return {milliseconds, milliseconds};
  }

  double measure_fma_rate(bool doubles, double milliseconds) override {
    double best = 0;
    for (const auto start = Clock::now(); best == 0 || milliseconds_since(start) < milliseconds;) {
      const size_t items = 32 * static_cast<size_t>(pool_.size());
      const auto round_start = Clock::now();
      pool_.for_each(items, [&](size_t, int) { cpu::run_multiply_adds(doubles, 100'000); });
      const double seconds = milliseconds_since(round_start) / 1000;
      best = std::max(best, cpu::run_multiply_adds(doubles, 1) * 100'000 * items / seconds);
    }
    return best;
  }

 private:
  struct Layer {
    cpu::Plane<int64_t> counts;
    cpu::Plane<float> fractions;
  };

  cpu::Frame frame(int layer) {
    return {size_, layers_[layer].counts.reserve(size_.area()),
            layers_[layer].fractions.reserve(size_.area())};
  }

  void timed(size_t items, const std::function<void(size_t, int)>& work) {
    const auto start = Clock::now();
    pool_.for_each(items, work);
    kernel_ms_ += milliseconds_since(start);
  }

  void for_rows(const std::function<void(int y, size_t first_pixel)>& work) {
    constexpr int band = 8;
    timed(divide_up(size_.height, band), [&](size_t item, int) {
      const int top = static_cast<int>(item) * band;
      for (int y = top; y < std::min(top + band, size_.height); ++y) {
        work(y, static_cast<size_t>(y) * size_.width);
      }
    });
  }

  DeviceFacts device_;
  Size size_;
  std::array<Layer, 2> layers_;
  cpu::Plane<uint32_t> pixels_;
  cpu::Plane<uint64_t> sums_;
  double kernel_ms_ = 0;
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const DeviceFacts& device) {
  return std::make_unique<CpuEngine>(device);
}

}  // namespace mscope
