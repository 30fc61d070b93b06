#include "render/renderer.h"

#include "engine/typed/sample_check.h"
#include "fractal/program/typed_job.h"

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

double step_rate(const DeviceFacts& device, Arithmetic arithmetic) {
  return device.f32_rate / (arithmetic.doubles ? double_slowness(device) : 1) /
         step_cost(arithmetic);
}

Arithmetic choose_arithmetic(const DeviceFacts& device, Precision precision, const View& view,
                             Size size, const Reference* reference) {
  const Arithmetic floats = arithmetic_for(view, size, false, reference);
  const Arithmetic doubles = arithmetic_for(view, size, true);
  if (precision == Precision::f64 && device.fp64) return doubles;
  if (floats.paired && device.is_native()) return doubles;
  if (precision == Precision::f32 || !device.fp64) return floats;
  // Where doubles cost little, they spare a typed formula the check of floats.
  if (view.formula.is_typed() && device.type == DeviceType::cpu) return doubles;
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

bool Renderer::is_precise_enough(const Job& job, const ReferenceRequest& request,
                                 const std::stop_token& stop) {
  if (!job.typed || job.arithmetic.doubles) return true;
  const View& view = request.view;
  if (!job.reference && !typed::can_iterate_directly(view, request.size, false)) return false;
  std::optional<Verdict>& last = verdicts_.at(job.reference ? 1 : 0);
  // A moving view keeps its verdict until it shows mostly other things.
  const auto is_near = [&](const View& other) {
    const FloatExp radius = view.radius.approximate();
    return same_fractal(view, other) && centre_offset(view, other).abs() < radius &&
           std::abs((other.radius.approximate() / radius).log2()) < 1;
  };
  if (!last || last->size != request.size || job.limit > last->limit ||
      !(request.focus ? is_near(last->view) : last->view == view && last->limit == job.limit)) {
    last = {view, request.size, job.limit, floats_suffice(job, stop)};
  }
  return last->suffices;
}

void Renderer::prepare(ReferenceRequest request, const Progress& progress,
                       const std::stop_token& stop, const Traces& traces) {
  jobs_.clear();
  // The tuned kernels do not number orbits.
  if (traces.numbering) request.view.formula = request.view.formula.untuned();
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
    const auto job_in = [&](Arithmetic arithmetic) {
      if (arithmetic.needs_reference() && !reference)
        reference = references_.get(request, progress, stop);
      if (arithmetic.needs_reference() && !view.formula.is_typed())
        arithmetic = choose_arithmetic(device, precision, view, request.size, reference.get());
      Job job = make_job(request.view, request.size, request.limit, arithmetic, reference);
      job.traces = traces;
      return job;
    };
    std::optional<Job> job = job_in(choose_arithmetic(device, precision, view, request.size));
    while (job && !is_precise_enough(*job, request, stop)) {
      if (device.fp64) {
        job = job_in(arithmetic_for(view, request.size, true));
      } else if (!job->reference && !view.formula.reads_screen()) {
        job = job_in({false, Method::perturbed});
      } else {
        job.reset();
      }
    }
    if (!job && jobs_.empty())
      throw BeyondDevice("this view of the formula needs doubles, which it lacks",
                         "a sample in floats", 0, device.name);
    jobs_.push_back(std::move(job));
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
