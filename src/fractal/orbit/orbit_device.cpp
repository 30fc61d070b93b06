#include "fractal/orbit/orbit_device.h"

#include <fmt/format.h>

#include <utility>

namespace mscope {

namespace {

/// The orbits of a hybrid take turns on a device.
class SharedStepper final : public LongStepper {
 public:
  explicit SharedStepper(std::unique_ptr<LongStepper> stepper) : stepper_(std::move(stepper)) {}

  void run(const StageProgram& program, LongState& state, int steps,
           std::vector<PartsExp>& values) override {
    const std::scoped_lock lock(mutex_);
    // After a failure, a device's context must not be used again.
    if (failure_) std::rethrow_exception(failure_);
    try {
      stepper_->run(program, state, steps, values);
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }
  std::string name() const override { return stepper_->name(); }

 private:
  std::mutex mutex_;
  std::unique_ptr<LongStepper> stepper_;
  std::exception_ptr failure_;
};

/// A failed build adds its whole log.
std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

void OrbitDevice::offer(std::string id, Open open) {
  std::shared_ptr<LongStepper> replaced;  // It is closed after the mutex is free again.
  const std::scoped_lock lock(mutex_);
  if (id == id_) return;
  id_ = std::move(id);
  open_ = std::move(open);
  problem_.clear();
  std::swap(replaced, stepper_);
}

std::shared_ptr<LongStepper> OrbitDevice::stepper() {
  const std::scoped_lock lock(mutex_);
  if (opening_.valid() && opening_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    const bool is_wanted = opening_id_ == id_;
    if (is_wanted) open_ = {};
    try {
      std::unique_ptr<LongStepper> opened = opening_.get();
      if (opened && is_wanted) stepper_ = std::make_shared<SharedStepper>(std::move(opened));
    } catch (const std::exception& error) {
      if (is_wanted) problem_ = "not using the GPU: " + first_line(error.what());
    }
  }
  if (open_ && !opening_.valid()) {
    opening_id_ = id_;
    opening_ = std::async(std::launch::async, std::exchange(open_, {}));
  }
  return stepper_;
}

void OrbitDevice::reject(const LongStepper& failed, const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (stepper_.get() != &failed) return;
  problem_ = fmt::format("not using {}: {}", failed.name(), first_line(reason));
  stepper_.reset();
}

std::string OrbitDevice::problem() const {
  const std::scoped_lock lock(mutex_);
  return problem_;
}

}  // namespace mscope
