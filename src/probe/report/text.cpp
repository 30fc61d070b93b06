#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/system.h"
#include "base/text.h"
#include "probe/report/report.h"

namespace mscope {

namespace {

constexpr size_t page_width = 100;
constexpr size_t label_width = 22;

/// Writes `lead`, then the text in a column beside it, keeping the text's own line breaks.
void put_wrapped(std::string& page, const std::string& lead, const std::string& text) {
  page += lead + wrap_words(text, page_width - lead.size(), std::string(lead.size(), ' ')) + "\n";
}

void put_field(std::string& page, const std::string& label, const std::string& text) {
  if (!text.empty()) put_wrapped(page, fmt::format("  {:{}}", label, label_width - 2), text);
}

std::string routes_text(const DeviceEntry& entry) {
  if (!entry.usable) return "unusable";
  std::vector<const char*> names(entry.routes.size());
  std::ranges::transform(entry.routes, names.begin(), [](Route route) { return name_of(route); });
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string display_line(const MachineReport& report) {
  if (!report.display)
    return fmt::format("Display: none, so routes are left out: {}\n", report.no_display_reason);
  return fmt::format("Display: {} ({}, {})\n", report.display->renderer, report.display->vendor,
                     report.display->binding);
}

void put_display(std::string& page, const MachineReport& report) {
  page += display_line(report);
  if (!report.display) return;
  put_field(page, "OpenGL", report.display->version);
  put_field(page, "UUID", report.display->uuid);
  put_field(page, "LUID", report.display->luid);
  std::vector<std::string> drivers;
  for (const DeviceEntry& entry : report.devices) {
    if (entry.drives_display) drivers.push_back(entry.facts.id + " " + title_of(entry.facts));
  }
  put_field(page, "Driven by",
            drivers.empty() ? "no OpenCL device" : fmt::format("{}", fmt::join(drivers, "\n")));
}

void put_trial(std::string& page, const Trial& trial) {
  put_field(page, "Image formats", fmt::format("{}", fmt::join(trial.image_formats, "\n")));
  const bool has_log = trial.build_log.find_first_not_of(" \n") != std::string::npos;
  put_field(page, "Build log", has_log ? trial.build_log : "(empty)");
  if (!trial.verdict.passed())
    return put_field(page, "Compute test", "FAILED: " + trial.verdict.message);
  put_field(page, "Compute test", "passed: its counts are the known ones");
  std::string rates = fmt::format("{:.0f} GFLOPS in f32", 2e-9 * trial.f32_rate);
  if (trial.f64_rate > 0) rates += fmt::format(", {:.0f} in f64", 2e-9 * trial.f64_rate);
  put_field(page, "Arithmetic", rates);
  if (!trial.fp64_problem.empty()) put_field(page, "Doubles", "FAILED: " + trial.fp64_problem);
  if (trial.truncates_loops) {
    put_field(page, "Long loops", "the driver cuts them short, so launches are kept short");
  }
  if (!trial.clock_problem.empty()) {
    put_field(page, "Clock", trial.clock_problem + "; the wall clock is used");
  }
}

std::string verdict_text(const Verdict& verdict) {
  if (verdict.passed()) return "passed: the test pattern came back byte for byte";
  return (verdict.outcome == Outcome::absent ? "not available: " : "FAILED: ") + verdict.message;
}

void put_device(std::string& page, const DeviceEntry& entry, const DeviceDetails& details) {
  const DeviceFacts& device = entry.facts;
  page += fmt::format("\n{}  {}\n", device.id, title_of(device));
  if (title_of(device) != device.name) put_field(page, "Hardware", device.name);
  put_field(page, "State",
            fmt::format("{}: {}", entry.usable ? "usable" : "UNUSABLE", entry.reason));
  put_field(page, "Type",
            fmt::format("{}, {} fp64", name_of(device.type), device.fp64 ? "with" : "without"));
  if (device.is_native()) return put_field(page, "Threads", std::to_string(processor_threads()));
  put_field(page, "Vendor", device.vendor);
  put_field(page, "Driver",
            fmt::format("{} {} ({})", device.driver, device.driver_version, details.driver_file));
  put_field(page, "UUID", device.uuid);
  put_field(page, "LUID", device.luid);
  put_field(page, "PCI address", device.pci_address);
  for (const auto& [label, value] : details.properties) put_field(page, label, value);
  if (details.trial) put_trial(page, *details.trial);
  for (const Route route : all_routes) {
    const auto verdict = details.routes.find(name_of(route));
    if (verdict != details.routes.end())
      put_field(page, verdict->first, verdict_text(verdict->second));
  }
  for (const std::string& advice : details.advice) put_field(page, "What to do", advice);
}

}  // namespace

std::string summary_text(const MachineReport& report) {
  size_t name_width = 4;
  for (const DeviceEntry& entry : report.devices)
    name_width = std::max(name_width, title_of(entry.facts).size());
  std::string page = display_line(report) + "\n";
  const auto put_row = [&](const auto&... cells) {
    std::string row = fmt::format("{1:8}{2:{0}}  {3:7}{4:6}{5:9}{6}", name_width, cells...);
    page += row.erase(row.find_last_not_of(' ') + 1) + "\n";
  };
  put_row("ID", "NAME", "TYPE", "FP64", "DISPLAY", "ROUTES");
  for (const DeviceEntry& entry : report.devices) {
    put_row(entry.facts.id, title_of(entry.facts), name_of(entry.facts.type),
            entry.facts.fp64 ? "yes" : "no", entry.drives_display ? "yes" : "no",
            routes_text(entry));
    put_wrapped(page, std::string(10, ' '), entry.reason);
  }
  if (report.problems.empty()) return page;
  page += "\nProblems (`mandelscope doctor` says what to do):\n";
  for (const Problem& problem : report.problems) {
    put_wrapped(page, "  - ", fmt::format("{}: {}", problem.driver, problem.message));
  }
  return page;
}

std::string diagnosis_text(const MachineReport& report, const Ranking& ranking) {
  std::string page = fmt::format("Mandelscope {} on {}\n\n", MANDELSCOPE_VERSION, processor_name());
  put_display(page, report);
  const Choice& first = ranking.choices.front();
  page += "\n";
  put_wrapped(
      page, "Choice: ",
      fmt::format("{} {}{}, since {}", first.device.id, title_of(first.device),
                  report.display ? fmt::format(" by {}", name_of(first.route)) : "", first.reason));
  for (const DeviceEntry& entry : report.devices) {
    put_device(page, entry, report.details.at(entry.facts.id));
  }
  page += report.problems.empty() ? "\nEvery driver gave a device.\n" : "\nProblems\n";
  for (const Problem& problem : report.problems) {
    put_wrapped(page, "  - ", fmt::format("{}: {}", problem.driver, problem.message));
    put_wrapped(page, "    What to do: ", problem.advice);
    if (!problem.command.empty()) page += fmt::format("                {}\n", problem.command);
  }
  return page;
}

}  // namespace mscope
