#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "colour/shading.h"
#include "io/picture_writer.h"

namespace mscope {

/// Writes an EXR of any size as its rows arrive: linear R, G and B, and the raw channels of Kalles
/// Fraktaler and Fraktaler 3, which are N (or N0 and N1), NF, T, DEX and DEY.
class ExrWriter {
 public:
  ExrWriter(const std::filesystem::path& path, const PictureHeader& header, int64_t limit);
  ~ExrWriter();

  /// The channels that it needs besides the count.
  static constexpr Traces traces{.angle = true, .distance = true};

  /// As in kernels/shared/channels.h. A negative count is inside.
  struct Rows {
    std::span<const Light> light;
    std::span<const int64_t> counts;
    std::span<const float> fractions, angles, distances_x, distances_y;
  };

  /// Whole rows, from the top down.
  void add_rows(const Rows& rows);

  /// After the last row. Until then the destination is untouched.
  void commit();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace mscope
