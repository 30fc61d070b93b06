#include "fractal/orbit/reference_cache.h"

#include <cstdlib>

#include "base/error.h"
#include "base/parallel.h"
#include "base/system.h"
#include "fractal/deep/typed_reference.h"
#include "fractal/orbit/orbit.h"
#include "fractal/orbit/orbit_device.h"
#include "fractal/orbit/reference.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

constexpr int64_t orbit_guard_bits = 48;
/// The least extra precision for an orbit with a focus; a deep orbit gets an eighth of its bits
/// instead. The user can then zoom in by 38 decades or more before a new orbit is needed.
constexpr int64_t spare_bits = 128;

int64_t bits_needed(const ReferenceRequest& request) {
  return std::max(reference_bits(request.view, request.size), request.least_bits);
}

/// A goal that ends the orbit at the period of any minibrot within one to 1.4 times
/// 2^cut_scale view radii. A Julia set's orbits are never cut.
OrbitGoal goal_of(const ReferenceRequest& request, int cut_scale) {
  if (request.view.julia) return {request.limit};
  const FloatExp reach = request.view.radius.approximate() * FloatExp(1, cut_scale);
  return {request.limit, (reach * reach).exponent + 1};
}

}  // namespace

int64_t reference_bits(const View& view, Size size) {
  return divide_up<int64_t>(bits_to_resolve(view, size) + orbit_guard_bits, 64) * 64;
}

ReferenceCache::ReferenceCache() : ReferenceCache(Storage::memory) {}
ReferenceCache::ReferenceCache(Storage storage)
    : uses_disk_(storage == Storage::disk && std::getenv("MANDELSCOPE_NO_ORBIT_CACHE") == nullptr),
      device_(std::make_shared<OrbitDevice>()) {}
ReferenceCache::~ReferenceCache() = default;

void ReferenceCache::offer_device(std::string id, OrbitDevice::Open open) {
  device_->offer(std::move(id), std::move(open));
}

std::shared_ptr<const Reference> ReferenceCache::get(const ReferenceRequest& request,
                                                     const Progress& progress,
                                                     const std::stop_token& stop) {
  {
    std::unique_lock lock(mutex_);
    if (!freed_.wait(lock, stop, [&] { return !busy_; })) throw Cancelled();
    busy_ = true;
  }
  const auto release = [](ReferenceCache* cache) {
    const std::lock_guard lock(cache->mutex_);
    cache->busy_ = false;
    cache->freed_.notify_all();
  };
  const std::unique_ptr<ReferenceCache, decltype(release)> turn(this, release);
  if (request.view.formula.is_typed()) {
    update_typed(request, progress, stop);
  } else {
    if (!can_reuse(request)) start_over(request);
    update(request, progress, stop);
  }
  return reference_;
}

bool ReferenceCache::can_reuse(const ReferenceRequest& request) const {
  const View& view = request.view;
  if (bits_ == 0 || !same_fractal(origin_, view)) return false;
  if (!request.focus) {
    return origin_.re == view.re && origin_.im == view.im && bits_ == bits_needed(request);
  }
  // If the reference were farther away, pixels' differences from it would be too large for their
  // number type to tell neighbouring pixels apart.
  const FloatExp reach =
      unstretched(view.stretch, offset_of(view, request.size, {0, 0})).abs() * 3.0;
  return bits_ >= bits_needed(request) &&
         unstretched(view.stretch, centre_offset(view, origin_)).abs() <= reach;
}

void ReferenceCache::update_typed(const ReferenceRequest& request, const Progress& progress,
                                  const std::stop_token& stop) {
  const auto formula = typed::bound_to(request.view, request.size, request.limit);
  const FloatExp reach = request.view.radius.approximate() / request.view.stretch.amount();
  if (!can_reuse(request)) move_origin(request);
  if (reference_ && reference_->typed->plan.formula->recurrence == formula->recurrence) {
    const typed::TypedReference& known = *reference_->typed;
    if (request.focus ? known.plan.reach <= reach * 4 && known.serves(request.limit)
                      : known.plan.reach == reach && known.is_as_for(request.limit)) {
      return;
    }
  }
  reference_.reset();
  // As for other formulas, a reference with a focus is made to last for many frames of a zoom.
  reference_ = typed_reference({formula, origin_.re, origin_.im, bits_, request.limit,
                                request.focus ? reach * 0x1p-8 : reach},
                               may_save_, progress, stop);
}

void ReferenceCache::move_origin(const ReferenceRequest& request) {
  // A place that was opened usually has its minibrot at the centre, and may be in the disk cache.
  const bool jumped = bits_ == 0 || !same_fractal(origin_, request.view) ||
                      bits_needed(request) > bits_ + 64 ||
                      centre_offset(request.view, origin_).abs() >
                          request.view.radius.approximate() * request.view.stretch.amount() * 64.0;
  const bool at_centre = !request.focus || jumped;
  may_save_ = uses_disk_ && at_centre;
  unsaved_ms_ = 0;
  reference_.reset();
  orbits_.clear();
  ++orbits_started_;
  origin_ = request.view;
  bits_ = bits_needed(request);
  if (request.focus) bits_ += std::max(spare_bits, bits_ / 8);
  if (request.focus && !at_centre) {
    const Point inside{std::clamp<double>(request.focus->x, 0, request.size.width),
                       std::clamp<double>(request.focus->y, 0, request.size.height)};
    origin_ = moved(origin_, offset_of(origin_, request.size, inside));
  }
}

void ReferenceCache::start_over(const ReferenceRequest& request) {
  move_origin(request);
  const Julia c = origin_.julia.value_or(Julia{origin_.re, origin_.im});
  const Formula& formula = origin_.formula;
  const int count = formula.cycle_length() + (origin_.julia ? 1 : 0);
  const int threads = std::max(processor_threads() / count, 1);
  const Orbit::Varying varying = origin_.julia ? Orbit::Varying::z : Orbit::Varying::c;
  for (int phase = 0; phase < formula.cycle_length(); ++phase) {
    orbits_.emplace_back(OrbitStart{{}, {}, c.re, c.im, bits_, formula, phase, threads, device_},
                         varying, 64);
  }
  if (origin_.julia) {
    orbits_.emplace_back(
        OrbitStart{origin_.re, origin_.im, c.re, c.im, bits_, formula, 0, threads, device_},
        varying, 3 * bits_);
  }
  if (may_save_) std::ranges::for_each(orbits_, &Orbit::load);
}

void ReferenceCache::update(const ReferenceRequest& request, const Progress& progress,
                            const std::stop_token& stop) {
  // With a focus, an orbit that falls short is extended to a stricter goal than the view needs, so
  // that it lasts for many frames of a zoom.
  const OrbitGoal enough = goal_of(request, request.focus ? 1 : 0);
  const OrbitGoal wanted = goal_of(request, request.focus ? -8 : 0);
  // Without a focus, steps beyond the goal are left out, so that earlier requests change nothing.
  const OrbitGoal used = request.focus ? OrbitGoal{Orbit::max_steps} : wanted;
  std::vector<Orbit*> short_orbits;
  for (Orbit& orbit : orbits_) {
    if (!orbit.reaches(enough) && orbit.steps_for(used) >= orbit.steps())
      short_orbits.push_back(&orbit);
  }
  if (!short_orbits.empty()) reference_.reset();
  const auto extend = [&](size_t i) {
    short_orbits[i]->extend(wanted, i == 0 ? progress : Progress(), stop);
  };
  const Clock::time_point began = Clock::now();
  // A lone orbit stays on this thread, where it does not compete with pictures for the pool.
  short_orbits.size() == 1 ? extend(0) : parallel_for(short_orbits.size(), extend);
  if (!short_orbits.empty()) unsaved_ms_ += milliseconds_since(began);
  if (may_save_ && unsaved_ms_ > Orbit::least_saved_ms) {
    std::ranges::for_each(orbits_, &Orbit::save);
    unsaved_ms_ = 0;
  }
  int64_t steps = 0;
  for (const Orbit& orbit : orbits_) steps += orbit.steps_for(used);
  if (reference_ && reference_->steps == steps) return;
  reference_.reset();
  reference_ = std::make_shared<Reference>(make_reference(origin_, orbits_, used, stop));
}

}  // namespace mscope
