#pragma once

#include <filesystem>

#include "render/still_renderer.h"

namespace mscope {

/// A folder that keeps keyframes and surveys, so that other colours need no iteration.
class KeptKeyframes {
 public:
  /// Makes the folder. Throws std::runtime_error.
  explicit KeptKeyframes(std::filesystem::path folder);

  /// These compute and keep what the folder lacks.
  EscapeData escape_data(StillRenderer& renderer, Goal goal, const std::stop_token& stop) const;
  Fit fit(StillRenderer& renderer, const Goal& goal, const std::stop_token& stop) const;

 private:
  std::filesystem::path stem_for(const Goal& goal) const;

  std::filesystem::path folder_;
};

}  // namespace mscope
