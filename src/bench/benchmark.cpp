#include "bench/benchmark.h"

#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "base/system.h"
#include "bench/curve.h"
#include "bench/frame_timer.h"
#include "bench/transfers.h"
#include "engine/cpu/iterate.h"
#include "engine/opencl/opencl.h"

namespace mscope {

namespace {

/// The devices and routes that get rows, in the order of `devices`.
std::vector<Choice> choices_to_measure(const BenchPlan& plan, const Machine& machine,
                                       bool has_display) {
  const DeviceRequest& requested = plan.requested;
  if (requested.route && !has_display) {
    throw std::runtime_error(
        fmt::format("the route {} needs a display, or --gl-api egl", name_of(*requested.route)));
  }
  const Ranking ranking = machine.rank(requested);
  const auto is_named = [&](const DeviceEntry& entry) {
    return answers_to(entry.facts, requested.device);
  };
  if (requested.names_a_device() && std::ranges::none_of(machine.devices(), is_named)) {
    throw InputError(fmt::format("no device is called \"{}\"; `mandelscope devices` lists them",
                                 requested.device));
  }
  if (!ranking.request_granted) {
    const Fallback& why = ranking.fallbacks.at(0);
    throw std::runtime_error(
        fmt::format("{} cannot be measured as asked: {}", why.device, why.reason));
  }

  const Choice& first = ranking.choices.front();
  std::vector<Choice> choices;
  for (const DeviceEntry& entry : machine.devices()) {
    if (!entry.usable || (requested.names_a_device() && entry.facts.id != first.device.id))
      continue;
    if (plan.precision == Precision::f64 && !entry.facts.fp64) {
      if (!requested.names_a_device()) continue;
      throw InputError(fmt::format("{} ({}) has no doubles, which --precision f64 asks for",
                                   entry.facts.id, entry.facts.name));
    }
    const Route usual =
        std::ranges::find(ranking.choices, entry.facts.id, [](const Choice& choice) {
          return choice.device.id;
        })->route;
    for (const Route route : has_display ? entry.routes : std::vector{Route::copy}) {
      if (requested.route && route != *requested.route) continue;
      if (!plan.best_only || !has_display || route == usual)
        choices.push_back({entry.facts, route});
    }
  }
  if (!first.helpers.empty()) choices.push_back(first);
  return choices;
}

void count_lanes(const DeviceFacts& facts, BenchDevice& device) {
  if (!facts.is_native()) {
    device.compute_units = with_driver(facts, [&] {
      return static_cast<int>(find_cl_device(facts).getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    });
    return;
  }
  const std::string_view vectors = cpu::instruction_set();
  device.compute_units = processor_threads();
  device.float_lanes = vectors == "AVX2" ? 8 : vectors.starts_with("AVX") ? 16 : 4;
}

class Benchmark {
 public:
  Benchmark(const BenchPlan& plan, const Machine& machine, GlContext* context,
            const Progress& progress, const std::stop_token& stop)
      : plan_(plan),
        machine_(machine),
        context_(context),
        progress_(progress),
        stop_(stop),
        choices_(choices_to_measure(plan, machine, context != nullptr)) {}

  void run() {
    if (context_ == nullptr) {
      report.notes.emplace_back(
          "There is no display, so routes are left out: frames end in host memory.");
    } else if (machine_.display()) {
      report.display = machine_.display()->renderer;
    }
    for (const Choice& choice : choices_) describe(choice.device);
    for (const BenchScene& scene : plan_.scenes) measure_scene(scene);
  }

  BenchReport report;

 private:
  /// What the rows of one scene share.
  struct SceneState {
    const BenchScene& scene;
    ReferenceCache references;
    ReferenceCache exact_references;  ///< Kept apart, so that checks never evict the timed orbit.
    double reference_ms = 0;
    std::map<int, NativeGrid> native_grids;  ///< By width.
  };

  void report_progress() const {
    if (progress_)
      progress_("measuring", static_cast<double>(choices_done_) /
                                 static_cast<double>(choices_.size() * plan_.scenes.size()));
  }

  void describe(const DeviceFacts& facts) {
    if (std::ranges::count(report.devices, facts.id, &BenchDevice::id) != 0) return;
    report_progress();
    BenchDevice& device = report.devices.emplace_back(
        BenchDevice{facts.id, facts.name,
                    facts.is_native() ? "native" : facts.driver + " " + facts.driver_version});
    for (const DeviceEntry& other : machine_.devices()) {
      if (other.facts.id == facts.id) break;
      if (!same_hardware(other.facts, facts) || !device.note.empty()) continue;
      device.note =
          fmt::format("the same {} as {}", facts.type == DeviceType::cpu ? "processor" : "card",
                      other.facts.id);
    }
    try {
      count_lanes(facts, device);
      const std::unique_ptr<Engine> engine = make_engine(facts);
      const double milliseconds = plan_.row_budget_ms / 4;
      device.f32_gflops = 2e-9 * engine->measure_fma_rate(false, milliseconds);
      if (facts.fp64) device.f64_gflops = 2e-9 * engine->measure_fma_rate(true, milliseconds);
      if (!plan_.transfers || facts.is_native()) return;
      std::ranges::move(measure_transfers(facts, stop_), std::back_inserter(report.transfers));
    } catch (const DeviceError& error) {
      report.notes.push_back(
          fmt::format("{} failed while its peak rates were measured: {}", facts.id, error.what()));
    }
  }

  ReferenceRequest request_for(const View& view) const {
    return {view, plan_.size, view.iterations.value_or(10'000)};
  }

  std::vector<Workload> workloads(const Choice& choice, const View& view) const {
    const DeviceFacts& device = choice.device;
    std::vector<Workload> list;
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      const Precision wanted =
          plan_.best_only || !choice.helpers.empty()
              ? precision_of(choose_arithmetic(device, plan_.precision, view, plan_.size))
              : plan_.precision;
      if (wanted != Precision::automatic && wanted != precision) continue;
      if (precision == Precision::f64 && !device.fp64) continue;
      list.push_back({request_for(view), precision, plan_.shortcuts, false, plan_.colouring,
                      traces_for(plan_.colouring).with(plan_.extra_traces)});
      const bool direct = !choose_arithmetic(device, precision, view, plan_.size).needs_reference();
      if (plan_.baseline && direct && !view.julia && view.formula.is_quadratic() &&
          !device.is_native() && choice.helpers.empty()) {
        list.push_back({request_for(view), precision, false, true});
      }
    }
    return list;
  }

  void measure_scene(const BenchScene& scene) {
    SceneState state{scene};
    if (arithmetic_for(scene.view, plan_.size, false).needs_reference()) {
      const auto start = Clock::now();
      state.references.get(request_for(scene.view), progress_, stop_);
      state.reference_ms = milliseconds_since(start);
    }
    for (const Choice& choice : choices_) {
      std::optional<FrameTimer> timer;
      for (const Workload& workload : workloads(choice, scene.view)) {
        report_progress();
        BenchRow row = blank_row(state, choice, workload);
        try {
          if (!timer) timer.emplace(choice, context_, state.references);
          measure_row(state, choice, workload, *timer, row);
          if (row.checked) measure_curve(plan_, workload, *timer, row, stop_);
        } catch (const DeviceError& error) {
          timer.reset();
          row.warnings.emplace_back(error.what());
        }
        report.results.push_back(std::move(row));
      }
      ++choices_done_;
    }
  }

  BenchRow blank_row(const SceneState& state, const Choice& choice,
                     const Workload& workload) const {
    const View& view = state.scene.view;
    const bool together = !choice.helpers.empty();
    const bool perturbed =
        choose_arithmetic(choice.device, workload.precision, view, plan_.size).needs_reference();
    return {.scene = state.scene.name,
            .formula = view.formula.text(),
            .deep = arithmetic_for(view, plan_.size, true).needs_reference(),
            .device = together ? "all" : choice.device.id,
            .device_name = together ? "all devices together" : choice.device.name,
            .device_title = together ? "All together" : title_of(choice.device),
            .route = context_ != nullptr ? name_of(choice.route) : "none",
            .precision =
                std::string(workload.textbook ? "textbook-" : "") + name_of(workload.precision),
            .size = plan_.size,
            .iterations = workload.request.limit,
            .reference_ms = perturbed ? state.reference_ms : 0};
  }

  /// Halves the row's sides until a frame fits the device's memory and four times the row's budget.
  void cut_to_fit(const Workload& workload, FrameTimer& timer, BenchRow& row) const {
    double frame_ms = plan_.requested.names_a_device() ? 0 : timer.estimate_ms(workload, stop_);
    while (
        (frame_ms > 4 * plan_.row_budget_ms || row.size.area() > timer.engine().max_frame_area()) &&
        row.size.height >= 64) {
      row.size = {divide_up(row.size.width, 2), divide_up(row.size.height, 2)};
      frame_ms /= 4;
    }
    if (row.size == plan_.size) return;
    row.warnings.push_back(
        fmt::format("cut to {}x{} to fit its time and memory; speed-ups are per pixel",
                    row.size.width, row.size.height));
  }

  void measure_row(SceneState& state, const Choice& choice, Workload workload, FrameTimer& timer,
                   BenchRow& row) {
    // The textbook kernel is only a baseline, and may lack the precision for the stored size.
    const auto stored = workload.textbook ? 0 : std::ssize(state.scene.exact_counts);
    if (stored > 0) {
      row.exact_pixels =
          count_exact_matches(state.scene, workload, timer.engine(), state.exact_references, stop_);
    }
    cut_to_fit(workload, timer, row);
    workload.request.size = row.size;
    const NativeGrid& native_grid =
        state.native_grids.try_emplace(row.size.width, workload.request, state.references, stop_)
            .first->second;
    workload.fresh_orbit = plan_.fresh_orbits && state.reference_ms < plan_.row_budget_ms / 2;
    timer.measure(workload, plan_.row_budget_ms, row, stop_);
    if (const std::optional<std::string> fault = timer.fault(native_grid)) {
      row.warnings.push_back(*fault);
      return;
    }
    // One pixel may differ, since rounding can change a count that was stable under MPFR's nudges.
    if (row.exact_pixels + 1 < stored) {
      row.warnings.push_back(fmt::format("{} of {} pixels differ from their stored exact counts",
                                         stored - row.exact_pixels, stored));
      return;
    }
    row.checked = true;
    if (!choice.helpers.empty()) return;

    const View& view = state.scene.view;
    if (!workload.shortcuts && row.reference_ms == 0 && view.formula.is_quadratic()) {
      const BenchDevice& device = *std::ranges::find(report.devices, row.device, &BenchDevice::id);
      const double peak =
          workload.precision == Precision::f64 ? device.f64_gflops : device.f32_gflops;
      if (peak > 0)
        row.peak_share = 4 * timer.steps(row.iterations) / (row.kernel_ms * peak * 0.5e6);
    }
    const Precision usual =
        precision_of(choose_arithmetic(choice.device, Precision::automatic, view, row.size));
    if (workload.shortcuts && workload.precision == usual) {
      const std::string key =
          fmt::format("{} {} {} {}x{} {}", row.scene, view.radius.approximate().exponent,
                      row.iterations, plan_.size.width, plan_.size.height, context_ != nullptr);
      record_frame_time(choice.device, choice.route,
                        view.formula.is_quadratic() ? key : key + " " + row.formula,
                        row.nanoseconds_per_pixel(), row.spread);
    }
  }

  const BenchPlan& plan_;
  const Machine& machine_;
  GlContext* context_;
  const Progress& progress_;
  const std::stop_token& stop_;
  std::vector<Choice> choices_;
  size_t choices_done_ = 0;
};

}  // namespace

BenchReport run_benchmark(const BenchPlan& plan, const Machine& machine, GlContext* context,
                          const Progress& progress, const std::stop_token& stop) {
  Benchmark benchmark(plan, machine, context, progress, stop);
  try {
    benchmark.run();
  } catch (const Cancelled&) {
    benchmark.report.notes.emplace_back("It was stopped before the last row.");
  }
  interpret(benchmark.report);
  return std::move(benchmark.report);
}

}  // namespace mscope
