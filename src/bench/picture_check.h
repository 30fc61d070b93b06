#pragma once

#include <optional>
#include <string>

#include "bench/scenes.h"
#include "colour/shading.h"
#include "engine/engine.h"
#include "fractal/orbit/reference_cache.h"

namespace mscope {

/// What one row draws.
struct Workload {
  ReferenceRequest request;
  Precision precision = Precision::automatic;
  bool shortcuts = true;
  bool textbook = false;
  Colouring colouring;
  Traces traces;             ///< They cover the colouring's.
  bool fresh_orbit = false;  ///< Each frame computes its orbit again.

  /// The job for every `step`th pixel, with this workload's shortcuts and kernel.
  Job apply(const Job& prepared, int step) const;
};

/// Has the engine compute the pixels whose exact counts the scene stores, as `workload` would.
/// Returns how many agree. It replaces the engine's frame.
int count_exact_matches(const BenchScene& scene, const Workload& workload, Engine& engine,
                        ReferenceCache& references, const std::stop_token& stop);

/// A few thousand counts of a picture of any view and size, from the native engine in doubles.
/// Pixels whose count changes within a sixteenth of a pixel are left out.
class NativeGrid {
 public:
  NativeGrid(const ReferenceRequest& request, ReferenceCache& references,
             const std::stop_token& stop);

  /// Describes the fault when more than 1% of these counts differ in the engine's frame.
  std::optional<std::string> fault_in(Engine& engine) const;

 private:
  int step_;
  EscapeData grid_;
  std::vector<size_t> stable_;
};

}  // namespace mscope
