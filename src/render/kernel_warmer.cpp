#include "render/kernel_warmer.h"

#include <atomic>

#include "fractal/program/pixel_program.h"
#include "fractal/program/typed_job.h"

namespace mscope {

namespace {

/// An engine that has the kernel already answers within this, and then needs no stand-in.
constexpr std::chrono::milliseconds quick_answer(30);

std::atomic<int> warmers_at_work = 0;

/// Counts a warmer for as long as it lives.
struct WarmerAtWork {
  WarmerAtWork() { ++warmers_at_work; }
  WarmerAtWork(const WarmerAtWork&) = delete;
  WarmerAtWork& operator=(const WarmerAtWork&) = delete;
  ~WarmerAtWork() { --warmers_at_work; }
};

}  // namespace

bool KernelWarmer::any_at_work() { return warmers_at_work > 0; }

std::string KernelWarmer::kernel_of(const Job& job) {
  if (job.formula == Formula() && !job.typed) return {};
  return (job.typed ? typed::program_of(job).key : job.formula.text()) +
         (job.arithmetic.doubles ? " f64" : " f32");
}

bool KernelWarmer::ask_for(const Job& job) {
  const std::string wanted = kernel_of(job);
  if (work_.valid() && !collect(wanted, {})) return false;
  // The engine may drop other formulas' kernels for those of z^2 + c.
  if (wanted.empty()) warm_.clear();
  if (wanted == warm_) return true;
  warming_ = wanted;
  start(job);
  return collect(wanted, quick_answer);
}

void KernelWarmer::start(Job job) {
  job.limit = 1;
  work_ = std::async(std::launch::async, [this, job = std::move(job)] {
    const WarmerAtWork counted;
    engine_.compute(job, {{0, 0, 1, 1}}, Layer::sample, {});
    engine_.take_kernel_time();
  });
}

bool KernelWarmer::collect(const std::string& wanted, std::chrono::milliseconds patience) {
  if (work_.wait_for(patience) != std::future_status::ready) return false;
  try {
    work_.get();
    warm_ = warming_;
  } catch (const UntrustedKernel&) {
    // A formula that the user has left behind is no reason to give up the device.
    if (warming_ == wanted) throw;
  }
  return true;
}

}  // namespace mscope
