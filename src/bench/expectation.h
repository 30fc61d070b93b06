#pragma once

#include <optional>
#include <string>

#include "engine/engine.h"
#include "fractal/reference_cache.h"

namespace mscope {

/// What a right picture of a view holds on a grid of a few thousand pixels. The grid is the native
/// engine's, in doubles, with a few of its pixels confirmed by MPFR. Pixels whose count changes
/// within a sixteenth of a pixel are left out.
class Expectation {
 public:
  Expectation(const ReferenceRequest& request, ReferenceCache& references,
              const std::stop_token& stop);

  /// What is wrong with the engine's frame, if anything.
  std::optional<std::string> fault_in(Engine& engine) const;

 private:
  void confirm_with_mpfr(const ReferenceRequest& request, const std::stop_token& stop);

  int step_;
  EscapeData grid_;
  std::vector<size_t> stable_;
  std::optional<std::string> own_fault_;
};

}  // namespace mscope
