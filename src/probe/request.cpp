#include "probe/request.h"

#include <fmt/format.h>

#include <future>

#include "base/process.h"
#include "base/system.h"
#include "probe/host/host.h"
#include "probe/wire.h"
#include "supervisor/messages.h"

namespace mscope {

namespace {

/// What a dying driver printed last is often the best clue.
std::string last_printed_line(const Process& child) {
  std::string log = child.log();
  log.erase(log.find_last_not_of("\r\n ") + 1);
  log.erase(0, log.rfind('\n') + 1);
  return log.empty() ? "" : fmt::format(", after printing \"{}\"", log.substr(0, 200));
}

/// How long to wait for any message. A child reports its own stalls, so this runs out only if the
/// whole child process is frozen. It must be longer than DriverCall allows for compiling.
constexpr std::chrono::minutes max_silence(4);

}  // namespace

ProbeResult run_probe(const ProbeRequest& probe, const std::stop_token& stop) {
  Process child({.program = executable_path(),
                 .arguments = {child_flag, encode(probe)},
                 .environment = environment_for(probe.drivers),
                 .linked = true});
  std::string step = "starting";
  bool began_doubles = false;
  while (const auto message = child.receive(Clock::now() + max_silence, stop)) {
    const std::string contents(contents_of(*message));
    const MessageKind kind = kind_of(*message);
    if (kind == MessageKind::probe_step) step = contents;
    began_doubles |= step.find("f64") != std::string::npos;
    if (ProbeResult answer; kind == MessageKind::finished && decode(contents, answer))
      return answer;
    if (kind == MessageKind::stall && unpack<DriverUse>(contents).stalled_ms >= probe.step_ms)
      break;
  }
  ProbeResult answer{.died_on_doubles = began_doubles, .gl_failed = step == opening_gl_step};
  if (const std::optional<ProcessEnd> end = child.wait(Clock::now())) {
    answer.verdict = {Outcome::crash, fmt::format("it crashed while {} ({}){}", step,
                                                  end->describe(), last_printed_line(child))};
  } else {
    answer.verdict = {Outcome::hang, fmt::format("it hung while {} (no answer in {} s)", step,
                                                 probe.step_ms / 1000)};
  }
  return answer;
}

std::vector<ProbeResult> run_probes(std::span<const ProbeRequest> probes,
                                    const std::stop_token& stop) {
  std::vector<std::future<ProbeResult>> running;
  for (const ProbeRequest& probe : probes) {
    running.push_back(std::async(std::launch::async, run_probe, probe, stop));
  }
  std::vector<ProbeResult> answers;
  answers.reserve(running.size());
  for (std::future<ProbeResult>& answer : running) answers.push_back(answer.get());
  return answers;
}

}  // namespace mscope
