#pragma once

#include <optional>

#include "colour/shading.h"
#include "engine/opencl/iterator.h"
#include "engine/opencl/pinned_memory.h"

namespace mscope {

/// A texture that a kernel can write.
class ImageTarget {
 public:
  virtual ~ImageTarget() = default;
  /// Takes the image from GL, on the engine's queue.
  virtual cl_mem acquire() = 0;
  /// Returns the image to GL, and waits until GL may use it.
  virtual void release() = 0;
};

class OpenClEngine final : public Engine {
 public:
  explicit OpenClEngine(ClSession session);
  ~OpenClEngine() override { closing_.emplace(session_.facts); }

  const DeviceFacts& device() const override { return session_.facts; }
  size_t max_frame_area() const override;
  void resize(Size size) override { size_ = size; }
  Size size() const override { return size_; }

  void compute(const Job& job, const Tile& tile, Layer layer, const std::stop_token& stop) override;
  void shift(int dx, int dy) override;
  using Engine::read;
  void read(Rect rect, int step, EscapeData& data, Layer layer) override;
  void write(int x, int y, const EscapeData& data, Layer layer) override;

  void accumulate(const Shading& shading, Layer layer) override;
  void read_sums(Light* sums) override;
  void paint(const Shading& shading, const RowSink& sink) override;
  /// Paints straight into a texture. The session's context must share with GL.
  void paint_image(const Shading& shading, ImageTarget& target);

  KernelTime take_kernel_time() override { return launcher_.take_time(); }
  double measure_fma_rate(bool doubles, double milliseconds) override;

  /// Tries the job's kernel, whatever an earlier run found. Throws UntrustedKernel.
  void run_trial(const Job& job);

  Launcher& launcher() { return launcher_; }
  /// For work on the same device, such as a film's. Call them with_driver().
  DeviceFrame frame_of(Layer layer);
  ShapedKernel& frame_kernel(const char* name, const Variant& variant = {});

 private:
  template <class>
  using ChannelMemory = GrowingBuffer;
  using FrameMemory = Channels<ChannelMemory>;

  /// Runs `work` with_driver(). While memory is short, it frees what it can and runs it again.
  template <class Work>
  void within_memory(const Work& work);
  void release_spare_memory();
  /// As Iterator::compute(), into a frame of that size. It leaves no sample lost.
  void iterate(const Job& job, Iterator::Request request, FrameMemory& memory, Size size,
               const std::stop_token& stop);
  void require_trusted(const Job& job);
  FrameMemory& memory_of(Layer layer) { return layers_.at(static_cast<size_t>(layer)); }
  DeviceFrame frame_in(FrameMemory& memory, Size size) const;
  void fetch(const DeviceFrame& from, size_t first, EscapeData& data);
  void fetch_survey(const DeviceFrame& from, EscapeData& data);
  void start_resample(Layer layer, const DeviceFrame& to, int x, int y, int step);
  /// Allocates the sums and uploads the tables. Call it before acquiring an image, so that this
  /// work is not done while the image is held.
  void prepare_to_paint(const Shading& shading, bool with_sums);
  template <class Last>
  void start_painting(ShapedKernel& kernel, const Shading& shading, Layer layer, const Last& last);

  /// A driver may hang as it releases the members below. This one comes first, so it outlives them.
  std::optional<DriverCall> closing_;
  ClSession session_;
  Launcher launcher_;
  Iterator iterator_;
  std::vector<std::pair<Variant, Method>> trusted_;
  Size size_;
  std::array<FrameMemory, 2> layers_;
  FrameMemory gathered_;
  GrowingBuffer sums_;
  GrowingBuffer pixels_;
  std::optional<PinnedMemory> host_pixels_;
  std::optional<PinnedMemory> host_survey_;
  cl::Buffer tables_;
  std::optional<kernel::ShadeTables> uploaded_tables_;
};

}  // namespace mscope
