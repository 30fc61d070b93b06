// The child's side of a probe. It may crash or hang at any step, and the parent reports which.

#include <algorithm>
#include <cstdlib>

#include "engine/opencl/opencl.h"
#include "engine/self_test.h"
#include "present/cl_query.h"
#include "present/presenter.h"
#include "present/window_system.h"
#include "probe/child/frame_time.h"
#include "probe/child/inventory.h"
#include "probe/host/host.h"
#include "probe/request.h"
#include "probe/wire.h"
#include "supervisor/worker.h"

namespace mscope {

namespace {

void begin_step(const char* name) {
  DriverCall::note_progress();
  send_to_parent(MessageKind::probe_step, name);
}

void test_compute(const DeviceFacts& device, Trial& trial) {
  begin_step("listing image formats");
  trial.image_formats = image_formats(find_cl_device(device)());
  const SelfTest test = run_self_test(device, begin_step);
  trial.f32_rate = test.device.f32_rate;
  trial.f64_rate = test.device.f64_rate;
  trial.fp64_problem = test.device.fp64_problem;
  trial.truncates_loops = test.device.truncates_loops;
  trial.clock_problem = test.device.clock_problem;
  trial.build_log = test.build_log;
}

/// The index of the device that the driver names as the display's. It is -1 unless the answer is
/// among the platform's own devices.
int index_of_display_device(const DeviceFacts& any_device) {
  begin_step("being asked for the display's device");
  const auto platform =
      device_value<cl_platform_id>(find_cl_device(any_device)(), CL_DEVICE_PLATFORM);
  const std::vector<cl_device_id> devices = devices_of(platform);
  const auto found = std::ranges::find(devices, ask_for_display_device(platform));
  return found != devices.end() ? static_cast<int>(found - devices.begin()) : -1;
}

void try_route(const ProbeRequest& probe, GlContext& context) {
  begin_step("drawing the test pattern");
  std::unique_ptr<Presenter> presenter = Presenter::open(probe.device, probe.route, context);
  // The window closes a route whenever it switches device, so closing is tested too.
  begin_step("closing the route");
  presenter.reset();
}

void perform(const ProbeRequest& probe, GlContext* context, ProbeResult& answer) {
  if (probe.task != ProbeTask::read_display) begin_step("listing devices");
  switch (probe.task) {
    case ProbeTask::read_display:
      answer.display = *GlContext::display();
      break;
    case ProbeTask::list:
      answer.platforms = list_platforms();
      if (answer.platforms.empty() && installed_drivers().size() == 1)
        answer.load_error = loading_error(installed_drivers().front().library);
      break;
    case ProbeTask::compute_test:
      test_compute(probe.device, answer.trial);
      break;
    case ProbeTask::ask_for_display:
      answer.device_index = index_of_display_device(probe.device);
      break;
    case ProbeTask::try_route:
      try_route(probe, *context);
      break;
    case ProbeTask::time_frame:
      begin_step("timing a frame");
      answer.nanoseconds_per_pixel = time_standard_frame(probe.device, probe.route, context);
      break;
  }
}

}  // namespace

void serve_probe(const ProbeRequest& probe) {
  crash_quietly();
  follow_parent();
  // Listing drivers and opening GL involve no device, so a placeholder device gets their stalls
  // reported.
  const DriverCall call({.platform_index = 0});
  ProbeResult answer;
  std::unique_ptr<GlContext> context;
  if (probe.with_gl) {
    begin_step(opening_gl_step);
    context = GlContext::open_hidden(probe.api, &answer.verdict.message);
    answer.gl_failed = !context;
  }
  try {
    if (answer.gl_failed) {
      answer.verdict.outcome = Outcome::absent;
    } else {
      with_driver(probe.device, [&] { perform(probe, context.get(), answer); });
    }
  } catch (const DeviceError& error) {
    const bool refused = probe.task == ProbeTask::try_route && error.call.empty();
    answer.verdict = {refused ? Outcome::absent : Outcome::error, error.what(), error.call,
                      error.code};
  } catch (const std::exception& error) {
    answer.verdict = {Outcome::error, error.what()};
  }
  send_to_parent(MessageKind::finished, encode(answer));
  std::_Exit(0);  // Skips the exit handlers, in which some drivers hang.
}

}  // namespace mscope
