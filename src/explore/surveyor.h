#pragma once

#include "io/pictures/png_file.h"
#include "render/renderer.h"

namespace mscope {

struct Colouring;

/// A tiny picture's escape data, with the distance of each pixel from the set.
struct Survey : EscapeData {
  View view;

  size_t index(int x, int y) const { return static_cast<size_t>(y) * size.width + x; }
  bool escaped(size_t i) const { return counts[i] >= 0; }
  /// In pixels.
  double distance(size_t i) const { return std::hypot(distances_x[i], distances_y[i]); }
  /// Whether the set's boundary passes through the pixel.
  bool is_lace(size_t i) const { return escaped(i) && distance(i) < 0.2; }

  double lace_share() const;
  double black_share() const;
  /// Of the pixels that escaped; 0 when none did.
  int64_t count_quantile(double share) const;
  /// The view, centred on the middle of a pixel.
  View centred_on(size_t i) const;
};

/// Computes surveys on the native engine. No clock has a say in them, so they can be repeated.
class Surveyor {
 public:
  explicit Surveyor(std::stop_token stop);

  /// The view must have a limit. Throws Cancelled.
  Survey survey(const View& view, Size size, const Traces& traces = {});
  const std::stop_token& stop() const { return stop_; }

 private:
  std::stop_token stop_;
  ReferenceCache references_;
  std::unique_ptr<Engine> engine_;
  Renderer renderer_;
};

/// The data must have the colouring's channels. A shader is left out.
Image painted(const EscapeData& data, const Colouring& colouring);

}  // namespace mscope
