#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engine/engine.h"
#include "kernels/film/mix.h"
#include "kernels/film/video.h"
#include "present/shader/shader_painter.h"

namespace mscope {

/// The bytes that a frame is turned into.
struct FrameFormat {
  Size size;
  /// Planes of Y, Cb and Cr. Without them, each pixel is a kernel::Texel.
  std::optional<kernel::VideoParameters> planes;

  size_t bytes() const;
};

/// The pixels of a frame that has no planes.
std::vector<Light> light_of(std::string_view frame);

/// A keyframe's part in a frame.
struct KeyframeUse {
  int slot = 0;
  /// For the keyframe's own texels. Absent when it has fixed colours.
  std::optional<Shading> shading;
  std::optional<ShaderScene> scene;  ///< With one, the user's shader colours it.
};

/// One moment of a film. A frame is the sum of several when it has motion blur or dissolves.
struct Exposure {
  kernel::MixParameters mix{};
  KeyframeUse outer;
  KeyframeUse inner;  ///< Unused while it has no share.
  bool last = true;
};

/// Holds keyframes, and colours, scales and blends them into frames. A frame's bytes depend on its
/// keyframes and exposures alone, and not on earlier frames or the number of threads.
class Mixer {
 public:
  static constexpr int slots = 2;  ///< For keyframes.
  static constexpr int trays = 4;  ///< For finished frames.

  virtual ~Mixer() = default;

  /// Empties a slot for a keyframe. `fixed` colours are for the frame's pixels, and serve all of
  /// its exposures. Unless they depend on the scale, its escape data is then not kept.
  virtual void begin_keyframe(int slot, Size size, const Traces& traces,
                              const std::optional<Shading>& fixed) = 0;
  /// Takes the engine's picture as the keyframe's rows from `first_row` on. Those of its pixels
  /// that ran out of iterations get the count `undecided`.
  virtual void take_band(int slot, int first_row, Engine& engine, int64_t undecided) = 0;

  /// Adds to the frame. After the last exposure, the frame starts on its way to the tray.
  virtual void expose(const Exposure& exposure, int tray) = 0;
  /// Waits for the tray's frame. Any thread may read its bytes until the tray is used again.
  virtual std::string_view collect(int tray) = 0;
};

/// What a mixer must hold at once.
struct MixerLoad {
  FrameFormat format;
  size_t keyframe_area = 0;
  size_t channel_bytes = 0;  ///< For each texel whose escape data is kept; 0 if none is.
  int paintings = 0;         ///< The most that the native mixer keeps of a keyframe in colour.
  bool has_shader = false;
  bool has_several_exposures = false;
};

/// Whether a texel's colour changes with the size at which it is shown, as edges and slopes do.
inline bool depends_on_scale(const Shading& shading) {
  return shading.needs_neighbours() || shading.traces.distance;
}

size_t channel_bytes(const Traces& traces);

/// The texels that the pixels of a part of a frame may read.
Rect texels_under(const kernel::Placement& placement, Size frame, Rect part);

/// A mixer on the engine's own device, which it must not outlive. Null for the native engine, and
/// when the load would leave the device too little memory. Its calls may throw DeviceError.
std::unique_ptr<Mixer> make_device_mixer(Engine& engine, const MixerLoad& load);
size_t device_mixer_bytes(const MixerLoad& load);

}  // namespace mscope
