#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "base/progress.h"
#include "fractal/view.h"

namespace mscope {

class LongStepper;
class Orbit;
class OrbitDevice;
struct Reference;

struct ReferenceRequest {
  View view;
  Size size;
  int64_t limit = 0;
  /// The point that the user is zooming towards. With a focus, any suitable orbit is reused, and a
  /// new orbit has spare precision for zooming further. It starts at the focus, or after a jump at
  /// the centre. Without a focus, the result depends only on the request.
  std::optional<Point> focus;
  /// The least precision for the orbit. All frames of a video pass the precision of the deepest
  /// frame, so that they share one orbit.
  int64_t least_bits = 0;
};

/// The precision that the reference orbit of a picture needs.
int64_t reference_bits(const View& view, Size size);

/// Keeps the last reference orbit, for any number of threads to share.
class ReferenceCache {
 public:
  enum class Storage {
    memory,
    disk,  ///< Costly orbits are also kept between runs, unless MANDELSCOPE_NO_ORBIT_CACHE is set.
  };

  ReferenceCache();
  explicit ReferenceCache(Storage storage);
  ~ReferenceCache();

  /// Reuses, lengthens or replaces the orbit. Throws Cancelled, and keeps the steps made so far.
  std::shared_ptr<const Reference> get(const ReferenceRequest& request,
                                       const Progress& progress = {},
                                       const std::stop_token& stop = {});

  /// Lets long orbits use a device, as OrbitDevice::offer() says. Any thread may call it at any
  /// time.
  void offer_device(std::string id, std::function<std::unique_ptr<LongStepper>()> open);

  /// How many orbits have been begun. Call it only while no get() is running.
  int orbits_started() const { return orbits_started_; }

 private:
  bool can_reuse(const ReferenceRequest& request) const;
  void update_typed(const ReferenceRequest& request, const Progress& progress,
                    const std::stop_token& stop);
  /// Chooses the point and the precision of new orbits.
  void move_origin(const ReferenceRequest& request);
  void start_over(const ReferenceRequest& request);
  void update(const ReferenceRequest& request, const Progress& progress,
              const std::stop_token& stop);

  const bool uses_disk_;
  const std::shared_ptr<OrbitDevice> device_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  bool busy_ = false;  // Only the thread that set this may use the members below.

  View origin_;  // The orbits were computed for this view's centre and Julia constant.
  int64_t bits_ = 0;
  std::vector<Orbit> orbits_;
  bool may_save_ = false;
  double unsaved_ms_ = 0;  // The time spent on steps that are not on the disk.
  int orbits_started_ = 0;
  std::shared_ptr<const Reference> reference_;
};

}  // namespace mscope
