#include "export/film/mixer/native_mixer.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/parallel.h"
#include "engine/cpu/cpu_engine.h"
#include "export/film/mixer/texel_loops.h"

namespace mscope {

namespace {

using kernel::Placement;
using kernel::Texel;

/// A wide tile reads long runs of memory. A square one covers few needless texels when it is
/// turned.
constexpr Size upright_tile{512, 24};
constexpr Size turned_tile{64, 64};

/// Colours that change only with the scale are painted at this many scales in a doubling, and a
/// frame blends the two around its own. Painting each frame would take most of a film's time.
constexpr double rungs_per_doubling = 2;

/// The inner keyframe's share in each pixel of a tile.
class InnerShares {
 public:
  InnerShares(const kernel::MixParameters& mix, Size frame) : mix_(mix), frame_(frame) {
    for (int x = 0; x < frame.width; ++x) {
      const float offset = kernel::from_middle(x, frame.width) * mix.inner.step_x;
      across_.push_back(spread_weight(edge_fade(&mix, offset, mix.inner.width)));
    }
  }

  /// The smallest part of the tile outside which the share is 0.
  Rect shown_in(Rect tile) const {
    if (mix_.inner_share == 0) return {};
    const float step = std::hypot(mix_.inner.step_x, mix_.inner.step_y);
    const float along = std::abs(mix_.inner.step_x) / (step * step);
    const float aslant = std::abs(mix_.inner.step_y) / (step * step);
    const auto clip = [&](int from, int length, int pixels, int own, int other) {
      const float span = along * static_cast<float>(own) + aslant * static_cast<float>(other);
      const int margin = std::max(static_cast<int>((static_cast<float>(pixels) - span) / 2), 0);
      const int begin = std::max(from, margin);
      return std::pair(begin, std::max(std::min(from + length, pixels - margin) - begin, 0));
    };
    const Placement& inner = mix_.inner;
    const auto [x, width] = clip(tile.x, tile.width, frame_.width, inner.width, inner.height);
    const auto [y, height] = clip(tile.y, tile.height, frame_.height, inner.height, inner.width);
    return {x, y, width, height};
  }

  /// The part where the share is whole is convex, so its corners tell.
  bool is_whole_in(Rect tile) const {
    const int right = tile.x + tile.width - 1;
    const int bottom = tile.y + tile.height - 1;
    return std::min(
               {at(tile.x, tile.y), at(right, tile.y), at(tile.x, bottom), at(right, bottom)}) >= 1;
  }

  /// Moves `count` pixels, from (x, y) on, toward the inner keyframe's.
  void blend_row(int x, int y, int count, const Texel* inner, Texel* pixels) const {
    if (mix_.inner.step_y == 0) {
      const float offset = kernel::from_middle(y, frame_.height) * mix_.inner.step_x;
      const float share = mix_.inner_share * edge_fade(&mix_, offset, mix_.inner.height);
      return texel_loops().blend(inner, &across_[x], spread_weight(share), count, pixels);
    }
    std::array<Texel, upright_tile.width> shares;
    for (int i = 0; i < count; ++i) shares[i] = spread_weight(at(x + i, y));
    texel_loops().blend(inner, shares.data(), spread_weight(1), count, pixels);
  }

 private:
  float at(int x, int y) const {
    return inner_share_at(&mix_, kernel::from_middle(x, frame_.width),
                          kernel::from_middle(y, frame_.height));
  }

  const kernel::MixParameters& mix_;
  Size frame_;
  std::vector<Texel> across_;
};

}  // namespace

/// A keyframe as one exposure sees it.
class NativeMixer::Source {
 public:
  /// Without `texels`, each tile colours what it needs.
  Source(const Slot& slot, const Shading* shading, const Texel* texels, const Placement& placement,
         Size frame)
      : slot_(slot), shading_(shading), texels_(texels), placement_(placement), frame_(frame) {
    if (is_turned()) {
      across_ = FilterAxis::by_phase(placement);
      return;
    }
    across_ = FilterAxis::by_pixel(placement, frame.width, placement.width);
    down_ = FilterAxis::by_pixel(placement, frame.height, placement.height);
  }

  /// Moves an upright keyframe's texels toward those of another painting.
  void blend_with(const Texel* other, float share) {
    other_ = other;
    other_shares_.assign(placement_.width, spread_weight(share));
  }

  bool is_turned() const { return placement_.step_y != 0 || placement_.step_x < 0; }

  /// Fills `pixels` with a part of the frame, row after row.
  void filter(Rect part, Texel* pixels) const {
    const TexelLoops& loops = texel_loops();
    const Rect under = texels_under(placement_, frame_, part);
    TexelRows rows{texels_, 0, placement_.width};
    thread_local std::vector<Texel> painted;
    if (texels_ == nullptr) {
      // Taps that have no weight may lie beyond those texels.
      painted.resize(
          std::max(painted.size(), Size{under.width + across_.taps, under.height + 2}.area()));
      rows = {painted.data(), -(under.y * under.width + under.x), under.width};
      for (int y = under.y; y < under.y + under.height; ++y) {
        loops.paint(*shading_, slot_.table, cpu::view_of(slot_.channels), y, under.x, under.width,
                    &painted[Size{under.width, y - under.y}.area()]);
      }
    }
    if (is_turned()) return loops.filter_turned(placement_, across_, rows, frame_, part, pixels);

    thread_local std::vector<Texel> columns;
    columns.resize(std::max<size_t>(columns.size(), placement_.width + across_.taps));
    for (int y = part.y; y < part.y + part.height; ++y, pixels += part.width) {
      loops.sum_down(rows.at(under.x, down_.first[y]), rows.stride, down_.weights_of(y),
                     down_.used[y], under.width, &columns[under.x]);
      if (other_ != nullptr) {
        painted.resize(std::max<size_t>(painted.size(), under.width));
        loops.sum_down(other_ + Size{rows.stride, down_.first[y]}.area() + under.x, rows.stride,
                       down_.weights_of(y), down_.used[y], under.width, painted.data());
        loops.blend(painted.data(), other_shares_.data(), spread_weight(1), under.width,
                    &columns[under.x]);
      }
      loops.sum_across(columns.data(), &across_.first[part.x], across_.weights_of(part.x),
                       across_.taps, part.width, pixels);
    }
  }

 private:
  const Slot& slot_;
  const Shading* shading_;
  const Texel* texels_;
  const Texel* other_ = nullptr;
  std::vector<Texel> other_shares_;
  const Placement& placement_;
  Size frame_;
  FilterAxis across_;  ///< When it is turned, this is by phase and serves both ways.
  FilterAxis down_;
};

size_t NativeMixer::bytes_for(const MixerLoad& load) {
  const size_t texel = std::max(load.paintings, load.has_shader ? 1 : 0) * sizeof(Texel);
  return load.keyframe_area *
             (slots * (texel + load.channel_bytes) + (load.has_shader ? sizeof(Light) : 0)) +
         (load.has_several_exposures ? load.format.size.area() * sizeof(Light) : 0) +
         trays * load.format.bytes();
}

void NativeMixer::begin_keyframe(int slot, Size size, const Traces& traces,
                                 const std::optional<Shading>& fixed) {
  Slot& keyframe = slots_.at(slot);
  keyframe.size = size;
  keyframe.fixed = fixed;
  for (Painting& painting : keyframe.paintings) painting.rung.reset();
  if (fixed) keyframe.table = texel_loops().tabulate(*fixed);
  if (keyframe.is_painted_once()) return;
  // A vector that grows would hold its old contents beside the new, and take more than it needs.
  if (keyframe.channels.counts.capacity() < size.area()) keyframe.channels = {};
  keyframe.channels.resize(size, traces);
}

void NativeMixer::take_band(int slot, int first_row, Engine& engine, int64_t undecided) {
  if (const auto rows = native_picture(engine); rows && undecided == count_at_limit)
    return take_rows(slot, first_row, *rows);
  engine.read(Rect::whole(engine.size()), 1, band_);
  if (undecided != count_at_limit) std::ranges::replace(band_.counts, count_at_limit, undecided);
  take_rows(slot, first_row, cpu::view_of(band_));
}

void NativeMixer::take_rows(int slot, int first_row, const cpu::FrameView& rows) {
  Slot& keyframe = slots_.at(slot);
  const int width = keyframe.size.width;
  Texel* const texels = keyframe.is_painted_once()
                            ? keyframe.paintings[0].texels.reserve(keyframe.size.area())
                            : nullptr;
  parallel_for(rows.size.height, [&](size_t row) {
    const size_t start = (first_row + row) * width;
    if (texels != nullptr) {
      return texel_loops().paint(keyframe.fixed.value(), keyframe.table, rows,
                                 static_cast<int>(row), 0, width, texels + start);
    }
    const auto copy = [&](auto& to, const auto& from) {
      std::copy_n(&from[row * width], width, &to[start]);
    };
    for_each_channel(copy, keyframe.channels, rows);
  });
}

void NativeMixer::run_shader(const KeyframeUse& use, Rect part, Texel* texels) {
  const EscapeData& channels = slots_.at(use.slot).channels;
  shaded_.assign(channels.size.area(), {});
  ShaderPainter::instance().add_light(use.scene.value(), use.shading.value(), channels, part,
                                      shaded_.data());
  parallel_for(part.height, [&](size_t row) {
    const size_t start = (part.y + row) * channels.size.width + part.x;
    std::transform(&shaded_[start], &shaded_[start] + part.width, texels + start,
                   [](Light light) { return kernel::to_texel(light); });
  });
}

const Texel* NativeMixer::painting_at(Slot& keyframe, int rung, Placement placement) {
  Painting& painting = keyframe.paintings.at(std::abs(rung) % 2);
  Texel* const texels = painting.texels.reserve(keyframe.size.area());
  if (std::exchange(painting.rung, rung) == rung) return texels;
  const auto step_at = [&](int height) {
    return std::exp2(height / rungs_per_doubling) * keyframe.size.height / format_.size.height;
  };
  const Shading shading = keyframe.fixed.value().magnified(step_at(rung));
  // It serves the frames up to the next rung, which show more of the keyframe.
  placement.step_x = placement.reach = static_cast<float>(step_at(rung + 1));
  const Rect part = texels_under(placement, format_.size, Rect::whole(format_.size));
  parallel_for(part.height, [&](size_t row) {
    const int y = part.y + static_cast<int>(row);
    texel_loops().paint(shading, keyframe.table, cpu::view_of(keyframe.channels), y, part.x,
                        part.width, texels + Size{keyframe.size.width, y}.area() + part.x);
  });
  return texels;
}

NativeMixer::Source NativeMixer::source_of(const KeyframeUse& use, const Placement& placement) {
  Slot& keyframe = slots_.at(use.slot);
  if (use.shading && !use.scene) {
    keyframe.table = texel_loops().tabulate(*use.shading);
    return {keyframe, &*use.shading, nullptr, placement, format_.size};
  }
  if (keyframe.fixed && !keyframe.is_painted_once()) {
    const double height =
        rungs_per_doubling *
        std::log2(1.0 * placement.step_x * format_.size.height / keyframe.size.height);
    const int rung = static_cast<int>(std::floor(height + 1e-4));
    Source source(keyframe, nullptr, painting_at(keyframe, rung, placement), placement,
                  format_.size);
    if (height - rung > 1e-4)
      source.blend_with(painting_at(keyframe, rung + 1, placement),
                        static_cast<float>(height - rung));
    return source;
  }
  Texel* const texels = keyframe.paintings[0].texels.reserve(keyframe.size.area());
  if (use.scene)
    run_shader(use, texels_under(placement, format_.size, Rect::whole(format_.size)), texels);
  return {keyframe, nullptr, texels, placement, format_.size};
}

void NativeMixer::finish_tile(const Exposure& exposure, Rect tile, Texel* pixels, Light* sums,
                              char* bytes) const {
  const Size size = format_.size;
  for (int row = 0; row < tile.height; ++row) {
    Texel* const line = pixels + Size{tile.width, row}.area();
    const size_t start = Size{size.width, tile.y + row}.area() + tile.x;
    if (sums != nullptr) {
      texel_loops().accumulate(exposure.mix.weight, exposure.mix.first != 0, tile.width, line,
                               sums + start);
    }
    if (exposure.last && !format_.planes)
      std::memcpy(bytes + start * sizeof(Texel), line, tile.width * sizeof(Texel));
  }
  if (exposure.last && format_.planes)
    texel_loops().to_planes(*format_.planes, pixels, tile, size, bytes);
}

void NativeMixer::expose(const Exposure& exposure, int tray) {
  const kernel::MixParameters& mix = exposure.mix;
  const Size size = format_.size;
  const Source outer = source_of(exposure.outer, mix.outer);
  const std::optional<Source> inner =
      mix.inner_share > 0 ? std::optional(source_of(exposure.inner, mix.inner)) : std::nullopt;
  const InnerShares shares(mix, size);
  Light* const sums = mix.first != 0 && exposure.last ? nullptr : sums_.reserve(size.area());
  char* const bytes = trays_.at(tray).reserve(format_.bytes());

  const Size most = outer.is_turned() || (inner && inner->is_turned()) ? turned_tile : upright_tile;
  const int columns = divide_up(size.width, most.width);
  parallel_for(Size{columns, divide_up(size.height, most.height)}.area(), [&](size_t item) {
    const int x = static_cast<int>(item % columns) * most.width;
    const int y = static_cast<int>(item / columns) * most.height;
    const Rect tile{x, y, std::min(most.width, size.width - x),
                    std::min(most.height, size.height - y)};
    thread_local std::vector<Texel> pixels(upright_tile.area());
    thread_local std::vector<Texel> finer(upright_tile.area());
    const bool only_inner = inner && shares.is_whole_in(tile);
    (only_inner ? *inner : outer).filter(tile, pixels.data());
    if (const Rect part = shares.shown_in(tile); !only_inner && part.size().area() > 0) {
      inner->filter(part, finer.data());
      for (int row = 0; row < part.height; ++row) {
        shares.blend_row(part.x, part.y + row, part.width, &finer[Size{part.width, row}.area()],
                         &pixels[Size{tile.width, part.y - y + row}.area() + part.x - x]);
      }
    }
    finish_tile(exposure, tile, pixels.data(), sums, bytes);
  });
}

std::string_view NativeMixer::collect(int tray) {
  return {trays_.at(tray).reserve(format_.bytes()), format_.bytes()};
}

}  // namespace mscope
