#include "render/renderer.h"

namespace mscope {

namespace {

/// The time for a step, in multiply-adds. Perturbation costs more in floats, because they cannot
/// hand pixels off to the direct loop and must test every step.
double step_cost(Arithmetic arithmetic) {
  if (!arithmetic.needs_reference()) return arithmetic.paired ? 48 : 4;
  return arithmetic.doubles ? 8 : arithmetic.paired ? 120 : 32;
}

/// How many floats the device multiplies in the time of one double.
double double_slowness(const DeviceFacts& device) {
  if (device.type == DeviceType::cpu) return 2;
  if (device.f32_rate == 0 || device.f64_rate == 0) return 32;
  return std::max(device.f32_rate / device.f64_rate, 1.01);
}

}  // namespace

Arithmetic choose_arithmetic(const DeviceFacts& device, Precision precision, const View& view,
                             Size size, const Reference* reference) {
  const Arithmetic floats = arithmetic_for(view, size, false, reference);
  const Arithmetic doubles = arithmetic_for(view, size, true);
  if (precision == Precision::f64 && device.fp64) return doubles;
  if (floats.paired && device.is_native()) return doubles;
  if (precision == Precision::f32 || !device.fp64) return floats;
  return step_cost(floats) < step_cost(doubles) * double_slowness(device) ? floats : doubles;
}

Renderer::Renderer(Engine& engine, std::vector<DeviceFacts> helpers, Precision precision,
                   ReferenceCache& references)
    : engine_(engine),
      devices_(std::move(helpers)),
      precision_(precision),
      references_(references),
      team_(devices_) {
  devices_.insert(devices_.begin(), engine.device());
}

void Renderer::prepare(const ReferenceRequest& request, const Progress& progress,
                       const std::stop_token& stop, const Traces& traces) {
  jobs_.clear();
  std::shared_ptr<const Reference> reference;
  View view = request.view;
  view.iterations = request.limit;
  for (const DeviceFacts& device : devices_) {
    if (!jobs_.empty() && precision_ == Precision::f64 && !device.fp64) {
      jobs_.emplace_back();
      continue;
    }
    const auto change =
        std::ranges::find(changed_, std::pair(view.formula, traces), &Change::kernel);
    const Precision precision =
        jobs_.empty() && change != changed_.end() ? change->precision : precision_;
    Arithmetic arithmetic = choose_arithmetic(device, precision, view, request.size);
    if (arithmetic.needs_reference()) {
      if (!reference) reference = references_.get(request, progress, stop);
      arithmetic = choose_arithmetic(device, precision, view, request.size, reference.get());
    }
    jobs_.emplace_back(make_job(request.view, request.size, request.limit, arithmetic, reference));
    jobs_.back()->traces = traces;
  }
}

bool Renderer::change_precision() {
  const std::pair kernel(job().formula, job().traces);
  if (precision_ != Precision::automatic || !devices_.front().fp64 ||
      std::ranges::count(changed_, kernel, &Change::kernel) > 0) {
    return false;
  }
  changed_.push_back({kernel, job().arithmetic.doubles ? Precision::f32 : Precision::f64});
  return true;
}

void Renderer::compute(const Tile& tile, Layer layer, const std::stop_token& stop,
                       const std::function<Job(const Job&)>& adjust) {
  std::vector<std::optional<Job>> jobs = jobs_;
  for (std::optional<Job>& job : jobs) {
    if (job && adjust) job = adjust(*job);
  }
  team_.compute(engine_, jobs, tile, layer, stop);
}

}  // namespace mscope
