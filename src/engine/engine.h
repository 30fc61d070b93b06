#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "base/error.h"
#include "base/geometry.h"
#include "device/facts.h"
#include "fractal/escape_data.h"
#include "fractal/job.h"

namespace mscope {

// These are only declared, so that a change to the colouring does not rebuild the iteration loops.
struct Shading;
namespace kernel {
struct Light;
}
using kernel::Light;

/// A part of the frame. With a stride above 1, one pixel of each stride x stride block is
/// computed and fills the block.
struct Tile {
  Rect rect;
  int stride = 1;  ///< A power of two.
};

/// An engine keeps two frames of escape data. Each has the channels of the last job or data that
/// went into it. When it gains a channel, the values outside that tile are undefined.
enum class Layer {
  picture,
  sample,  ///< Holds one anti-aliasing sample at a time. shift() overwrites it.
};

/// Receives finished rows from the top down, as bytes R, G, B, A, valid only during the call.
using RowSink = std::function<void(int first_row, int rows, const uint32_t* pixels)>;

/// Time spent in kernels, by two clocks.
struct KernelTime {
  double wall_ms = 0;
  double event_ms = 0;  ///< From the driver's events. The native engine copies wall_ms.
};

/// The kernel for a job could not be built, or got its trial wrong. The device's others may be
/// sound.
class UntrustedKernel : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The device is sound, but has no number type that is right for this view.
class BeyondDevice : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// Whether the error concerns only this view, and says nothing against the device.
inline bool spares_the_device(const DeviceError& error) {
  return dynamic_cast<const UntrustedKernel*>(&error) != nullptr ||
         dynamic_cast<const BeyondDevice*>(&error) != nullptr ||
         dynamic_cast<const TooLargeForDevice*>(&error) != nullptr;
}

/// Turns a Job into escape data, which stays on the device, and escape data into pixels.
/// One thread uses it at a time. Any call may throw DeviceError, after which it must be destroyed.
/// It does outlive UntrustedKernel, and TooLargeForDevice with the loss of its frames.
class Engine {
 public:
  virtual ~Engine() = default;

  virtual const DeviceFacts& device() const = 0;

  /// The largest frame, in pixels, that is sure to fit with every channel. It falls when memory
  /// turns out to be short.
  virtual size_t max_frame_area() const = 0;

  /// Sets the frame's size. Its contents are undefined after a change.
  virtual void resize(Size size) = 0;
  virtual Size size() const = 0;

  /// Fills the tile with escape data. Throws Cancelled within milliseconds of a stop.
  virtual void compute(const Job& job, const Tile& tile, Layer layer,
                       const std::stop_token& stop) = 0;

  /// Moves the picture by whole pixels. The pixels that this uncovers become count_pending.
  virtual void shift(int dx, int dy) = 0;

  /// Copies every `step`-th pixel of a rectangle of a layer into `data`, resizing that.
  virtual void read(Rect rect, int step, EscapeData& data, Layer layer) = 0;
  void read(Rect rect, int step, EscapeData& data) { read(rect, step, data, Layer::picture); }
  /// Replaces a rectangle of a layer.
  virtual void write(int x, int y, const EscapeData& data, Layer layer) = 0;

  /// Colours a layer and adds it, in linear light, to the sum that paint() shows when its Shading
  /// has `samples` set. Layer::picture starts the sum afresh.
  virtual void accumulate(const Shading& shading, Layer layer) = 0;
  /// Copies that sum, for the whole frame.
  virtual void read_sums(Light* sums) = 0;

  virtual void paint(const Shading& shading, const RowSink& sink) = 0;
  /// Fills a whole frame of `pixels` and never reads them, so they may be uncached memory.
  virtual void paint_into(const Shading& shading, uint32_t* pixels);

  /// The time in compute, accumulate and paint kernels since the last call.
  virtual KernelTime take_kernel_time() = 0;

  /// Returns fused multiply-adds a second, after measuring for about `milliseconds`.
  virtual double measure_fma_rate(bool doubles, double milliseconds) = 0;
};

/// Makes the engine's picture this size, computes all of it, and returns its escape data.
EscapeData compute_all(Engine& engine, const Job& job, Size size, const std::stop_token& stop = {});

/// An engine that shares nothing with the display. Throws DeviceError.
std::unique_ptr<Engine> make_engine(const DeviceFacts& device);

/// Facts about this machine's native engine.
DeviceFacts native_device();

}  // namespace mscope
