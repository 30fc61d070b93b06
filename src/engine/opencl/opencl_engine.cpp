#include "engine/opencl/opencl_engine.h"

#include <fmt/format.h>

#include <cstring>
#include <span>

#include "base/cache_files.h"
#include "engine/kernel_trial.h"
#include "engine/opencl/measure.h"
#include "engine/typed/repair.h"
#include "fractal/program/pixel_program.h"

namespace mscope {

namespace {

/// Some drivers take minutes over more, and the native engine compiles nothing.
constexpr size_t most_typed_instructions = 30'000;

cl_int2 pair(int x, int y) { return {{x, y}}; }
cl_int2 pair(Size size) { return pair(size.width, size.height); }

std::string trial_key(const Programs& programs, const Job& job) {
  return programs.identity(variant_for(job)) + name_of(job.arithmetic.method);
}

}  // namespace

OpenClEngine::OpenClEngine(ClSession session)
    : session_(std::move(session)),
      launcher_(session_),
      iterator_(launcher_),
      tables_(session_.context, CL_MEM_READ_ONLY, sizeof(kernel::ShadeTables)) {}

size_t OpenClEngine::max_frame_area() const {
  // Two layers of every channel, the sums and the pixels twice take 92 bytes a pixel.
  return std::min(
      {session_.memory->total() / 128, session_.largest_buffer / sizeof(Light), size_t{1} << 28});
}

void OpenClEngine::release_spare_memory() {
  iterator_.release_memory();
  let_go(gathered_);
  let_go(pixels_);
  host_pixels_.reset();
  for (FrameMemory& layer : layers_) {
    const auto release_unused = [](bool used, GrowingBuffer& buffer) {
      if (!used) let_go(buffer);
    };
    for_each_listed_channel(release_unused, channels_of(layer.traces), layer);
  }
}

template <class Work>
void OpenClEngine::within_memory(const Work& work) {
  for (bool released = false;; released = true) {
    try {
      return with_driver(device(), work);
    } catch (const TooLargeForDevice&) {
      if (released) {
        // The frames go too, so that smaller ones can take their place.
        let_go(layers_);
        let_go(sums_);
        throw;
      }
    } catch (const DeviceError& error) {
      if (!is_out_of_memory(error) || !session_.memory->lower()) throw;
    }
    with_driver(device(), [&] { release_spare_memory(); });
  }
}

// References and repairs are the host's work, which must not pass for a driver that hangs.
void OpenClEngine::iterate(const Job& job, Iterator::Request request, FrameMemory& memory,
                           Size size, const std::stop_token& stop) {
  std::vector<Sample> lost;
  const auto draw = [&](const Job& from) {
    within_memory([&] { lost = iterator_.compute(from, request, frame_in(memory, size), stop); });
    request.only_lost = true;
  };
  draw(job);
  // A jump can part whole regions from the reference. The device draws those again while that pays.
  const size_t scattered =
      request.tile.rect.size().area() / 64 / Size{request.tile.stride, request.tile.stride}.area() +
      256;
  for (size_t before = SIZE_MAX; lost.size() > scattered && lost.size() < before / 8 * 7;) {
    before = lost.size();
    draw(referred_to_middle(job, lost, stop));
  }
  if (lost.empty()) return;
  repair(job, lost, stop);
  within_memory([&] { iterator_.store(job, request.tile, frame_in(memory, size), lost); });
}

void OpenClEngine::run_trial(const Job& job) {
  const auto draw = [&](const Job& small, Size size) {
    EscapeData data;
    data.resize(size, small.traces);
    FrameMemory memory{.traces = small.traces};
    // One block a launch makes the pixels pause and resume.
    iterate(small, {{Rect::whole(size)}, block_steps(small.formula)}, memory, size, {});
    within_memory([&] { fetch(frame_in(memory, size), 0, data); });
    with_driver(device(), [&] { let_go(memory); });
    return data;
  };
  const std::string fault = try_kernel(job, draw).fault;
  if (!fault.empty()) throw UntrustedKernel(fault, "the compute test", 0, device().name);
  with_driver(device(),
              [&] { write_cache_file("trials", trial_key(launcher_.programs, job), ""); });
}

// Only a pass is kept between runs, since a build can fail for a reason that goes away.
void OpenClEngine::require_trusted(const Job& job) {
  const std::pair kernel(variant_for(job), job.arithmetic.method);
  // Only `bench` runs the textbook kernel, and it checks the picture itself.
  if (kernel.second == Method::textbook || std::ranges::count(trusted_, kernel) > 0) return;
  if (kernel.first.typed && kernel.first.typed->instructions() > most_typed_instructions) {
    throw UntrustedKernel(kernel_title(job) + " would take too long to compile", "the compute test",
                          0, device().name);
  }
  const std::string key = with_driver(device(), [&] { return trial_key(launcher_.programs, job); });
  if (!read_cache_file("trials", key)) run_trial(job);
  trusted_.push_back(kernel);
}

DeviceFrame OpenClEngine::frame_in(FrameMemory& memory, Size size) const {
  DeviceFrame frame{{.traces = memory.traces}, size};
  const auto reserve = [&](cl::Buffer& buffer, GrowingBuffer& room, auto value) {
    buffer = room.reserve(session_, size.area() * sizeof value);
  };
  for_each_channel(reserve, frame, memory, pending_pixel);
  return frame;
}

DeviceFrame OpenClEngine::frame_of(Layer layer) { return frame_in(memory_of(layer), size_); }

ShapedKernel& OpenClEngine::frame_kernel(const char* name, const Variant& variant) {
  return launcher_.programs.kernel(
      name, device().type == DeviceType::cpu ? Size{128, 1} : Size{32, 8}, variant);
}

void OpenClEngine::compute(const Job& job, const Tile& tile, Layer layer,
                           const std::stop_token& stop) {
  memory_of(layer).traces = job.traces;
  try {
    require_trusted(job);
    iterate(job, {tile}, memory_of(layer), size_, stop);
  } catch (const DeviceError& error) {
    if (error.call != "clBuildProgram" && error.call != "clCreateKernel") throw;
    throw UntrustedKernel(fmt::format("{} could not be built: {}", kernel_title(job), error.what()),
                          error.call, error.code, error.device);
  }
}

void OpenClEngine::start_resample(Layer layer, const DeviceFrame& to, int x, int y, int step) {
  const DeviceFrame from = frame_of(layer);
  launcher_.start(frame_kernel("resample"), to.size, pair(to.size), from, pair(size_), pair(x, y),
                  step, to);
}

void OpenClEngine::shift(int dx, int dy) {
  memory_of(Layer::sample).traces = memory_of(Layer::picture).traces;
  within_memory([&] {
    start_resample(Layer::picture, frame_of(Layer::sample), -dx, -dy, 1);
    launcher_.wait();
    std::swap(layers_[0], layers_[1]);
  });
}

void OpenClEngine::fetch(const DeviceFrame& from, size_t first, EscapeData& data) {
  const auto request = [&]<class T>(const cl::Buffer& buffer, std::vector<T>& values) {
    session_.queue.enqueueReadBuffer(buffer, CL_TRUE, first * sizeof(T), values.size() * sizeof(T),
                                     values.data());
  };
  launcher_.request_launch_count();
  for_each_channel(request, from, data);
  launcher_.check_launch_count();
}

// Every frame has a survey, so its channels go through pinned memory with one wait for them all. It
// only fits the palette for a painting, which checks the count of launches itself.
void OpenClEngine::fetch_survey(const DeviceFrame& from, EscapeData& data) {
  size_t bytes = 0;
  for_each_channel([&](const auto& values) { bytes += std::span(values).size_bytes(); }, data);
  if (!host_survey_ || host_survey_->size() < bytes) host_survey_.emplace(session_, bytes);
  auto* next = static_cast<char*>(host_survey_->data());
  const auto request = [&]<class T>(const cl::Buffer& buffer, std::vector<T>& values) {
    session_.queue.enqueueReadBuffer(buffer, CL_FALSE, 0, values.size() * sizeof(T), next);
    next += values.size() * sizeof(T);
  };
  for_each_channel(request, from, data);
  session_.queue.finish();
  next = static_cast<char*>(host_survey_->data());
  const auto take = [&]<class T>(std::vector<T>& values) {
    std::memcpy(values.data(), next, values.size() * sizeof(T));
    next += values.size() * sizeof(T);
  };
  for_each_channel(take, data);
}

void OpenClEngine::read(Rect rect, int step, EscapeData& data, Layer layer) {
  data.resize({divide_up(rect.width, step), divide_up(rect.height, step)}, memory_of(layer).traces);
  within_memory([&] {
    gathered_.traces = data.traces;
    const bool whole_rows = step == 1 && rect.width == size_.width;
    const DeviceFrame from = whole_rows ? frame_of(layer) : frame_in(gathered_, data.size);
    if (!whole_rows) start_resample(layer, from, rect.x, rect.y, step);
    if (step > 1) return fetch_survey(from, data);
    fetch(from, whole_rows ? Size{size_.width, rect.y}.area() : 0, data);
  });
}

void OpenClEngine::write(int x, int y, const EscapeData& data, Layer layer) {
  memory_of(layer).traces = data.traces;
  within_memory([&] {
    using Triple = std::array<size_t, 3>;
    const auto send = [&]<class T>(const cl::Buffer& buffer, const std::vector<T>& values) {
      session_.queue.enqueueWriteBufferRect(
          buffer, CL_TRUE, Triple{x * sizeof(T), static_cast<size_t>(y), 0}, Triple{},
          Triple{data.size.width * sizeof(T), static_cast<size_t>(data.size.height), 1},
          size_.width * sizeof(T), 0, 0, 0, values.data());
    };
    for_each_channel(send, frame_of(layer), data);
  });
}

void OpenClEngine::prepare_to_paint(const Shading& shading, bool with_sums) {
  sums_.reserve(session_, sizeof(Light) * (with_sums ? size_.area() : 1));
  // The tables are compared as the device sees them: as bytes.
  const auto bytes = [](const auto& tables) {
    return std::string_view(reinterpret_cast<const char*>(&tables), sizeof tables);
  };
  if (uploaded_tables_ && bytes(*uploaded_tables_) == bytes(shading.tables)) return;
  session_.queue.enqueueWriteBuffer(tables_, CL_TRUE, 0, sizeof shading.tables, &shading.tables);
  uploaded_tables_ = shading.tables;
}

template <class Last>
void OpenClEngine::start_painting(ShapedKernel& kernel, const Shading& shading, Layer layer,
                                  const Last& last) {
  shading.require_channels(memory_of(layer).traces);
  const DeviceFrame from = frame_of(layer);
  launcher_.start(kernel, size_, pair(size_), from, shading.parameters, tables_, sums_.get(), last);
}

void OpenClEngine::accumulate(const Shading& shading, Layer layer) {
  within_memory([&] {
    prepare_to_paint(shading, true);
    start_painting(frame_kernel("accumulate"), shading, layer, cl_int{layer == Layer::picture});
    launcher_.wait();
  });
}

void OpenClEngine::read_sums(Light* sums) {
  within_memory([&] {
    launcher_.request_launch_count();
    session_.queue.enqueueReadBuffer(sums_.get(), CL_TRUE, 0, size_.area() * sizeof(Light), sums);
    launcher_.check_launch_count();
  });
}

void OpenClEngine::paint(const Shading& shading, const RowSink& sink) {
  within_memory([&] {
    const size_t bytes = size_.area() * sizeof(uint32_t);
    if (!host_pixels_ || host_pixels_->size() < bytes) host_pixels_.emplace(session_, bytes);
    const cl::Buffer& pixels = pixels_.reserve(session_, bytes);
    prepare_to_paint(shading, shading.parameters.samples != 0);
    const kernel::ShadeParameters& p = shading.parameters;
    if (launcher_.programs.abilities().lanes > 1 && p.steps == 0 && p.samples == 0 &&
        p.pattern == 0) {
      const DeviceFrame from = frame_of(Layer::picture);
      launcher_.start(launcher_.programs.kernel("paint_flat_rows", {1, 1}), {1, size_.height},
                      pair(size_), from, p, tables_, pixels);
    } else {
      start_painting(frame_kernel("paint_buffer"), shading, Layer::picture, pixels);
    }
    launcher_.wait();
    launcher_.request_launch_count();

    // A large frame is read in bands, so that the sink handles one while the next crosses the bus.
    const int rows = divide_up(size_.height, bytes > (1 << 20) ? 4 : 1);
    auto* const host = static_cast<uint32_t*>(host_pixels_->data());
    std::vector<cl::Event> arrivals;
    for (int y = 0; y < size_.height; y += rows) {
      const size_t first = Size{size_.width, y}.area();
      const size_t count = Size{size_.width, std::min(rows, size_.height - y)}.area();
      session_.queue.enqueueReadBuffer(pixels, CL_FALSE, first * sizeof(uint32_t),
                                       count * sizeof(uint32_t), host + first, nullptr,
                                       &arrivals.emplace_back());
    }
    session_.queue.flush();
    for (int y = 0; y < size_.height; y += rows) {
      arrivals[y / rows].wait();
      launcher_.check_launch_count();
      sink(y, std::min(rows, size_.height - y), host + Size{size_.width, y}.area());
    }
  });
}

void OpenClEngine::paint_image(const Shading& shading, ImageTarget& target) {
  within_memory([&] {
    ShapedKernel& kernel = frame_kernel("paint_image");
    frame_of(Layer::picture);
    prepare_to_paint(shading, shading.parameters.samples != 0);
    cl_mem image = target.acquire();
    try {
      start_painting(kernel, shading, Layer::picture, cl::Image2D(image, true));
      launcher_.request_launch_count();
    } catch (const cl::Error&) {
      target.release();
      throw;
    }
    target.release();
    launcher_.check_launch_count();
    launcher_.count_by_event();
  });
}

double OpenClEngine::measure_fma_rate(bool doubles, double milliseconds) {
  return with_driver(device(),
                     [&] { return mscope::measure_fma_rate(launcher_, doubles, milliseconds); });
}

std::unique_ptr<Engine> make_opencl_engine(const ClSession& session) {
  return with_driver(session.facts, [&] { return std::make_unique<OpenClEngine>(session); });
}

}  // namespace mscope
