#pragma once

#include <optional>

#include "engine/opencl/iterator.h"
#include "engine/opencl/pinned_memory.h"

namespace mscope {

class OpenClEngine final : public Engine {
 public:
  explicit OpenClEngine(ClSession session);

  const DeviceFacts& device() const override { return session_.facts; }
  size_t max_frame_area() const override;
  void resize(Size size) override;
  Size size() const override { return size_; }

  void compute(const Job& job, const Tile& tile, int layer, const std::stop_token& stop) override;
  void shift(int dx, int dy) override;
  void read(Rect rect, int step, EscapeData& data) override;
  void write(int x, int y, const EscapeData& data, int layer) override;

  void accumulate(const Shading& shading, int layer) override;
  void paint(const Shading& shading, const RowSink& sink) override;
  void paint(const Shading& shading, ImageTarget& target) override;

  KernelTime take_kernel_time() override { return launcher_.take_time(); }
  double measure_fma_rate(bool doubles, double milliseconds) override;

  Launcher& launcher() { return launcher_; }

 private:
  // NOLINTNEXTLINE(bugprone-exception-escape): the bindings' own assignment
  struct Layer {
    GrowingBuffer counts;
    GrowingBuffer fractions;
  };

  DeviceFrame frame_of(Layer& layer, Size size) const;
  ShapedKernel& frame_kernel(const char* name);
  void start_resample(const DeviceFrame& to, int x, int y, int step);
  /// Call it before acquiring an image: it may build, allocate and upload.
  void prepare_to_paint(const Shading& shading, bool with_sums);
  template <class Last>
  void start_painting(ShapedKernel& kernel, const Shading& shading, int layer, const Last& last);

  ClSession session_;
  Launcher launcher_;
  Iterator iterator_;
  Size size_;
  std::array<Layer, 2> layers_;
  Layer gathered_;
  GrowingBuffer sums_;
  GrowingBuffer pixels_;
  std::optional<PinnedMemory> host_pixels_;
  cl::Buffer tables_;
  std::optional<kernel::ShadeTables> uploaded_tables_;
};

}  // namespace mscope
