#include <fmt/format.h>

#include <memory>

#include "app/command.h"
#include "app/device_options.h"
#include "probe/machine.h"

namespace mscope {

namespace {

/// What `devices` and `doctor` share.
struct Inquiry {
  DeviceOptions device;
  bool json = false;
  Retest retest = Retest::nothing;
};

/// Adds --json and --gl-api, and an action that probes and prints.
Command inquiry_command(Command command, const std::shared_ptr<Inquiry>& inquiry, bool details) {
  std::vector<Option> device_options;
  inquiry->device.add_to(device_options);
  command.options.push_back(*std::ranges::find(device_options, "--gl-api", &Option::names));
  command.options.push_back(switch_option("--json", "Print JSON in place of text", inquiry->json));
  command.run = [inquiry, details] {
    const Machine machine = Machine::probe(inquiry->device.gl_api, {}, inquiry->retest);
    if (inquiry->json) {
      fmt::print("{}\n", machine.to_json(details));
    } else {
      fmt::print("{}", details ? machine.diagnosis() : machine.summary());
    }
    return 0;
  };
  return command;
}

}  // namespace

Command devices_command() {
  return inquiry_command({.name = "devices",
                          .summary = "List every device, and what it can do",
                          .examples = "mandelscope devices\nmandelscope devices --json"},
                         std::make_shared<Inquiry>(), false);
}

Command doctor_command() {
  const auto inquiry = std::make_shared<Inquiry>();
  inquiry->retest = Retest::all_but_hangs;
  return inquiry_command(
      {.name = "doctor",
       .summary = "Test each device and route, and say how to mend what fails",
       .examples = "mandelscope doctor > report.txt\nmandelscope doctor --gl-api egl",
       .options = {switch_option("--retry", "Also try again whatever hung before", inquiry->retest,
                                 Retest::everything)}},
      inquiry, true);
}

}  // namespace mscope
