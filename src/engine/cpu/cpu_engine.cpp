#include "engine/cpu/cpu_engine.h"

#include <array>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "engine/cpu/iterate.h"
#include "engine/cpu/paint.h"
#include "engine/cpu/smooth_cells.h"
#include "engine/typed/native_tile.h"
#include "engine/typed/repair.h"

namespace mscope {

namespace {

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(DeviceFacts device) : device_(std::move(device)) {}

  const DeviceFacts& device() const override { return device_; }
  size_t max_frame_area() const override { return size_t{1} << 28; }
  void resize(Size size) override { size_ = size; }
  Size size() const override { return size_; }

  void compute(const Job& job, const Tile& tile, Layer layer,
               const std::stop_token& stop) override {
    memory_of(layer).traces = job.traces;
    const cpu::Frame frame = this->frame(layer);
    const Rect& rect = tile.rect;
    const int width = cpu::block_columns * tile.stride;
    const int columns = divide_up(rect.width, width);
    // A small tile is cut finer, so that every thread has several blocks.
    const int fair_rows = divide_up(rect.height, tile.stride) * columns / (4 * threads_);
    std::optional<cpu::SmoothCells> smooth;
    if (cpu::SmoothCells::serves(job, tile)) smooth.emplace(job, rect, stop);
    const int height =
        std::clamp(fair_rows, smooth ? cpu::block_rows : 2, cpu::block_rows) * tile.stride;
    std::vector<std::vector<Sample>> lost(Size{columns, divide_up(rect.height, height)}.area());
    timed(lost.size(), [&](size_t item) {
      const int x = static_cast<int>(item % columns) * width;
      const int y = static_cast<int>(item / columns) * height;
      Rect block{rect.x + x, rect.y + y, std::min(width, rect.width - x),
                 std::min(height, rect.height - y)};
      throw_if_stopped(stop);
      if (smooth) block = smooth->fill(block, frame, stop);
      if (block.size().area() == 0) return;
      if (!job.typed) return cpu::iterate_block(job, {block, tile.stride}, frame, stop);
      lost[item] = cpu::interpret_block(job, {block, tile.stride}, frame, stop);
    });
    std::vector<Sample> samples;
    for (const auto& of_block : lost)
      samples.insert(samples.end(), of_block.begin(), of_block.end());
    repair(job, samples, stop);
    cpu::store_samples(samples, tile, frame);
  }

  void shift(int dx, int dy) override {
    const cpu::Frame old_frame = frame(Layer::picture);
    memory_of(Layer::sample).traces = old_frame.traces;
    const cpu::Frame new_frame = frame(Layer::sample);
    const int left = std::clamp(dx, 0, size_.width);
    const int kept = std::max(size_.width - std::abs(dx), 0);
    for_rows([&](int y, size_t first) {
      const auto shift_row = [&](const auto* from, auto* to, auto pending) {
        std::fill_n(to + first, size_.width, pending);
        if (y - dy < 0 || y - dy >= size_.height || kept == 0) return;
        const size_t source = static_cast<size_t>(y - dy) * size_.width + left - dx;
        std::copy_n(from + source, kept, to + first + left);
      };
      for_each_channel(shift_row, old_frame, new_frame, pending_pixel);
    });
    std::swap(layers_[0], layers_[1]);
  }

  void read(Rect rect, int step, EscapeData& data, Layer layer) override {
    data.resize({divide_up(rect.width, step), divide_up(rect.height, step)},
                memory_of(layer).traces);
    const size_t width = data.size.width;
    const size_t height = data.size.height;
    const size_t rows = divide_up<size_t>(1 << 15, std::max<size_t>(width, 1));
    const cpu::Frame source = frame(layer);
    parallel_for(divide_up(height, rows), [&](size_t item) {
      const auto gather = [&](const auto* from, auto& to) {
        for (size_t row = item * rows; row < std::min((item + 1) * rows, height); ++row) {
          const size_t first = (rect.y + row * step) * size_.width + rect.x;
          for (size_t x = 0; x < width; ++x) to[row * width + x] = from[first + x * step];
        }
      };
      for_each_channel(gather, source, data);
    });
  }

  void write(int x, int y, const EscapeData& data, Layer layer) override {
    const size_t width = data.size.width;
    const auto copy = [&](const auto& from, auto* to) {
      for (size_t row = 0; row < static_cast<size_t>(data.size.height); ++row) {
        std::copy_n(&from[row * width], width, to + (y + row) * size_.width + x);
      }
    };
    memory_of(layer).traces = data.traces;
    for_each_channel(copy, data, frame(layer));
  }

  void accumulate(const Shading& shading, Layer layer) override {
    const cpu::FrameView from = view_of(layer);
    Light* const sums = sums_.reserve(size_.area());
    for_rows([&](int y, size_t first) {
      cpu::add_light(shading, from, y, 0, size_.width, layer == Layer::picture, sums + first);
    });
  }

  void read_sums(Light* sums) override {
    std::copy_n(sums_.reserve(size_.area()), size_.area(), sums);
  }

  void paint(const Shading& shading, const RowSink& sink) override {
    uint32_t* const pixels = pixels_.reserve(size_.area());
    paint_into(shading, pixels);
    sink(0, size_.height, pixels);
  }

  void paint_into(const Shading& shading, uint32_t* pixels) override {
    const kernel::ShadeParameters& parameters = shading.parameters;
    const cpu::FrameView from = view_of(Layer::picture);
    const Light* const sums = parameters.samples != 0 ? sums_.reserve(size_.area()) : nullptr;
    for_rows([&](int y, size_t first) {
      if (parameters.pattern != 0) {
        for (int x = 0; x < size_.width; ++x) {
          pixels[first + x] = kernel::pattern_colour(x, y, parameters.pattern);
        }
      } else if (sums != nullptr) {
        cpu::paint_means(shading, sums + first, y, size_.width, pixels + first);
      } else {
        cpu::paint_row(shading, from, y, pixels + first);
      }
    });
  }

  KernelTime take_kernel_time() override {
    const double milliseconds = std::exchange(kernel_ms_, 0);
    return {milliseconds, milliseconds};
  }

  double measure_fma_rate(bool doubles, double milliseconds) override {
    double best = 0;
    for (const auto start = Clock::now(); best == 0 || milliseconds_since(start) < milliseconds;) {
      const size_t items = 32 * static_cast<size_t>(threads_);
      const auto round_start = Clock::now();
      parallel_for(items, [&](size_t) { cpu::run_multiply_adds(doubles, 100'000); });
      const double seconds = milliseconds_since(round_start) / 1000;
      best = std::max(best, cpu::run_multiply_adds(doubles, 1) * 100'000 * items / seconds);
    }
    return best;
  }

  cpu::FrameView view_of(Layer layer) {
    const cpu::Frame of = frame(layer);
    cpu::FrameView view{{.traces = of.traces}, size_};
    for_each_channel([](auto& to, auto* from) { to = from; }, view, of);
    return view;
  }

 private:
  Channels<cpu::Plane>& memory_of(Layer layer) { return layers_.at(static_cast<size_t>(layer)); }

  cpu::Frame frame(Layer layer) {
    cpu::Frame result{{.traces = memory_of(layer).traces}, size_};
    for_each_channel([&](auto*& values, auto& plane) { values = plane.reserve(size_.area()); },
                     result, memory_of(layer));
    return result;
  }

  void timed(size_t items, const std::function<void(size_t)>& work) {
    const auto start = Clock::now();
    parallel_for(items, work);
    kernel_ms_ += milliseconds_since(start);
  }

  void for_rows(const std::function<void(int y, size_t first_pixel)>& work) {
    constexpr int band = 8;
    timed(divide_up(size_.height, band), [&](size_t item) {
      const int top = static_cast<int>(item) * band;
      for (int y = top; y < std::min(top + band, size_.height); ++y) {
        work(y, static_cast<size_t>(y) * size_.width);
      }
    });
  }

  DeviceFacts device_;
  Size size_;
  std::array<Channels<cpu::Plane>, 2> layers_;
  cpu::Plane<uint32_t> pixels_;
  cpu::Plane<Light> sums_;
  double kernel_ms_ = 0;
  const int threads_ = processor_threads();
};

}  // namespace

std::optional<cpu::FrameView> native_picture(Engine& engine) {
  auto* const native = dynamic_cast<CpuEngine*>(&engine);
  return native != nullptr ? std::optional(native->view_of(Layer::picture)) : std::nullopt;
}

std::unique_ptr<Engine> make_cpu_engine(const DeviceFacts& device) {
  return std::make_unique<CpuEngine>(device);
}

}  // namespace mscope
