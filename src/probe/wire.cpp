#include "probe/wire.h"

#include <nlohmann/json.hpp>

namespace mscope {

NLOHMANN_JSON_SERIALIZE_ENUM(Outcome, {{Outcome::error, "error"},
                                       {Outcome::passed, "passed"},
                                       {Outcome::absent, "absent"},
                                       {Outcome::crash, "crash"},
                                       {Outcome::hang, "hang"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceFacts, id, name, type, platform_index, device_index, fp64,
                                   fp64_problem, f32_rate, f64_rate, truncates_loops, vendor,
                                   driver, driver_version, clock_problem, uuid, luid, pci_address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DisplayFacts, vendor, renderer, version, binding, uuid, luid)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FrameRecord, device, route, scene,
                                                nanoseconds_per_pixel, spread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, outcome, message, call, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, driver, outcome, message, advice, command, idle_gpu)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListedDevice, facts, lists_gl_sharing, lists_external_memory,
                                   properties)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListedPlatform, name, version, driver, error, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverOrder, drivers, signatures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Listing, order, platforms, alone, problems)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, verdict, f32_rate, f64_rate, fp64_problem,
                                   truncates_loops, clock_problem, build_log, image_formats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DisplayFindings, order, problems, answers, routes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Findings, listed_at, listing, trials, displays, frame_times)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeRequest, task, with_gl, api, device, route)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeResult, verdict, gl_failed, display, platforms, load_error,
                                   trial, device_index, nanoseconds_per_pixel)

namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;

/// Drivers' strings are not always UTF-8.
std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json entry_json(const DeviceEntry& entry) {
  const DeviceFacts& device = entry.facts;
  Json routes = Json::array();
  for (const Route route : entry.routes) routes.push_back(name_of(route));
  return {{"id", device.id},
          {"name", device.name},
          {"type", name_of(device.type)},
          {"fp64", device.fp64},
          {"fp64_problem", device.fp64_problem},
          {"usable", entry.usable},
          {"drives_display", entry.drives_display},
          {"routes", routes},
          {"reason", entry.reason},
          {"vendor", device.vendor},
          {"driver", device.driver},
          {"driver_version", device.driver_version},
          {"uuid", device.uuid},
          {"pci_address", device.pci_address},
          {"same_as", entry.same_as.empty() ? Json() : Json(entry.same_as)}};
}

Json details_json(const DeviceDetails& details) {
  return {{"driver_file", details.driver_file},
          {"properties", std::map(details.properties.begin(), details.properties.end())},
          {"compute_test", details.trial ? Json(*details.trial) : Json()},
          {"route_tests", details.routes},
          {"advice", details.advice}};
}

}  // namespace

template <class Value>
std::string encode(const Value& value) {
  return text_of({{"format", format_version}, {"value", value}}, -1);
}

template <class Value>
bool decode(const std::string& text, Value& value) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != format_version) return false;
    value = json.at("value").get<Value>();
    return true;
  } catch (const Json::exception&) {
    return false;
  }
}

template std::string encode(const ProbeRequest&);
template std::string encode(const ProbeResult&);
template std::string encode(const Findings&);
template std::string encode(const std::vector<FrameRecord>&);
template bool decode(const std::string&, ProbeRequest&);
template bool decode(const std::string&, ProbeResult&);
template bool decode(const std::string&, Findings&);
template bool decode(const std::string&, std::vector<FrameRecord>&);

std::string report_json(const MachineReport& report, bool details) {
  Json devices = Json::array();
  for (const DeviceEntry& entry : report.devices) {
    devices.push_back(entry_json(entry));
    if (details) devices.back().update(details_json(report.details.at(entry.facts.id)));
  }
  return text_of({{"version", MANDELSCOPE_VERSION},
                  {"display", report.display ? Json(*report.display) : Json()},
                  {"devices", devices},
                  {"problems", report.problems}},
                 2);
}

}  // namespace mscope
