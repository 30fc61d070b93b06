#pragma once

#include "fractal/orbit/reference_cache.h"
#include "render/team.h"

namespace mscope {

/// The number type for a view on a device: the one asked for, or the fastest that is right.
/// Asking for f64 on a device without it gives f32. `reference` is as for arithmetic_for().
Arithmetic choose_arithmetic(const DeviceFacts& device, Precision precision, const View& view,
                             Size size, const Reference* reference = nullptr);

/// About how many steps the device makes in a second, from its rates of multiply-adds.
double step_rate(const DeviceFacts& device, Arithmetic arithmetic);

inline Precision precision_of(Arithmetic arithmetic) {
  return arithmetic.doubles ? Precision::f64 : Precision::f32;
}

/// Computes a view's escape data on an engine. It chooses the number type, fetches the reference
/// orbit, and shares tiles with any helper devices. The Planner drives it, and so does `bench`,
/// which times whole frames.
class Renderer {
 public:
  Renderer(Engine& engine, std::vector<DeviceFacts> helpers, Precision precision,
           ReferenceCache& references);

  Engine& engine() { return engine_; }

  /// Makes each device's Job for the view, fetching a reference if needed. Call it before
  /// compute().
  void prepare(ReferenceRequest request, const Progress& progress, const std::stop_token& stop,
               const Traces& traces = {});

  /// The job that prepare() made for the lead engine.
  const Job& job() const { return *jobs_.front(); }

  /// `adjust` may change each device's job: to place the frame within a larger picture, say.
  void compute(const Tile& tile, Layer layer, const std::stop_token& stop,
               const std::function<Job(const Job&)>& adjust = {});

  /// Call it when the lead engine has thrown UntrustedKernel. Returns true if prepare() will now
  /// take the other precision for this formula and these traces.
  bool change_precision();

  std::vector<Fallback> take_losses() { return team_.take_losses(); }

 private:
  struct Change {
    std::pair<Formula, Traces> kernel;
    Precision precision;
  };

  /// Of the last sample of a typed formula that was drawn in floats.
  struct Verdict {
    View view;
    Size size;
    int64_t limit;
    bool suffices;
  };

  bool is_precise_enough(const Job& job, const ReferenceRequest& request,
                         const std::stop_token& stop);

  Engine& engine_;
  std::vector<DeviceFacts> devices_;  // The lead first.
  Precision precision_;
  std::vector<Change> changed_;
  std::array<std::optional<Verdict>, 2> verdicts_;  // For direct iteration, and for perturbation.
  ReferenceCache& references_;
  std::vector<std::optional<Job>> jobs_;
  Team team_;
};

}  // namespace mscope
