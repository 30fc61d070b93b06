#pragma once

#include "colour/shading.h"
#include "engine/cpu/frame.h"

namespace mscope::cpu {

template <class T>
using ChannelSource = const T*;

/// The channels of a whole frame, to be coloured.
struct FrameView : Channels<ChannelSource> {
  Size size;
};

inline FrameView view_of(const EscapeData& data) {
  FrameView view{{.traces = data.traces}, data.size};
  for_each_channel([](auto& to, const auto& from) { to = from.data(); }, view, data);
  return view;
}

/// Colours row y of the frame, as dithered bytes.
void paint_row(const Shading& shading, const FrameView& frame, int y, uint32_t* pixels);

/// Colours the pixels of row y from `begin` to `end`. Their light is added to sums[0] and on, or
/// with `first` replaces those. Every instruction set gives the same bits.
void add_light(const Shading& shading, const FrameView& frame, int y, int begin, int end,
               bool first, Light* sums);

/// Row y as dithered bytes, from the sums of as many samples as `shading` says.
void paint_means(const Shading& shading, const Light* sums, int y, int width, uint32_t* pixels);

/// Copies with non-temporal stores, to memory that another device will read. For a whole frame that
/// is faster than memcpy, and depends less on what else the machine is doing.
void stream_pixels(const uint32_t* from, size_t count, uint32_t* to);

}  // namespace mscope::cpu
