#pragma once

#include <array>
#include <vector>

#include "engine/cpu/paint.h"
#include "export/film/mixer/mixer.h"

namespace mscope {

/// The mixer that runs on the processor, with keyframes from any engine. It makes a frame in tiles
/// that stay in the caches from colouring to the encoder's pixels.
class NativeMixer final : public Mixer {
 public:
  explicit NativeMixer(const FrameFormat& format) : format_(format) {}

  static size_t bytes_for(const MixerLoad& load);

  void begin_keyframe(int slot, Size size, const Traces& traces,
                      const std::optional<Shading>& fixed) override;
  void take_band(int slot, int first_row, Engine& engine, int64_t undecided) override;
  /// As take_band(), for escape data that is in memory.
  void take_rows(int slot, int first_row, const cpu::FrameView& rows);

  void expose(const Exposure& exposure, int tray) override;
  std::string_view collect(int tray) override;

 private:
  struct Painting {
    cpu::Plane<kernel::Texel> texels;
    std::optional<int> rung;  ///< As for painting_at().
  };
  struct Slot {
    Size size;
    std::optional<Shading> fixed;
    EscapeData channels;  ///< Unused when it is painted once.
    /// The first is for such colours, and for a shader's. Fixed ones that depend on the scale take
    /// both.
    std::array<Painting, 2> paintings;
    std::vector<kernel::Texel> table;  ///< As TexelLoops::tabulate() gives it.

    bool is_painted_once() const { return fixed && !depends_on_scale(*fixed); }
  };
  class Source;

  Source source_of(const KeyframeUse& use, const kernel::Placement& placement);
  /// The fixed colours at the scale that is `rung` rungs of a ladder above the keyframe's own.
  const kernel::Texel* painting_at(Slot& keyframe, int rung, kernel::Placement placement);
  void run_shader(const KeyframeUse& use, Rect part, kernel::Texel* texels);
  /// `pixels` are those of the tile, row after row.
  void finish_tile(const Exposure& exposure, Rect tile, kernel::Texel* pixels, Light* sums,
                   char* bytes) const;

  FrameFormat format_;
  std::array<Slot, slots> slots_;
  EscapeData band_;
  std::vector<Light> shaded_;
  cpu::Plane<Light> sums_;
  std::array<cpu::Plane<char>, trays> trays_;
};

}  // namespace mscope
