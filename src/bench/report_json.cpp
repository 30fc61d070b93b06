#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "bench/report.h"

namespace mscope {

namespace {

using Json = nlohmann::ordered_json;

Json row_json(const BenchRow& row) {
  return {{"scene", row.scene},
          {"formula", row.formula},
          {"device", row.device},
          {"device_name", row.device_name},
          {"route", row.route},
          {"precision", row.precision},
          {"width", row.size.width},
          {"height", row.size.height},
          {"iterations", row.iterations},
          {"runs", row.runs},
          {"frame_ms", row.frame_ms},
          {"p99_ms", row.p99_ms},
          {"spread", row.spread},
          {"kernel_ms", row.kernel_ms},
          {"colouring_ms", row.colouring_ms},
          {"event_ms", row.event_ms},
          {"wall_ms", row.wall_ms},
          {"handover_ms", row.handover_ms},
          {"reference_ms", row.reference_ms},
          {"with_reference_ms", row.with_reference_ms},
          {"parts",
           {{"orbit_ms", row.parts.orbit_ms},
            {"iteration_ms", row.parts.iteration_ms},
            {"colouring_ms", row.parts.colouring_ms},
            {"handover_ms", row.parts.handover_ms}}},
          {"speedup", row.speedup},
          {"peak_share", row.peak_share},
          {"checked", row.checked},
          {"exact_pixels", row.exact_pixels},
          {"limited_by", row.limited_by},
          {"warnings", row.warnings}};
}

std::string change_in(const BenchRow& row, const Json& old_rows) {
  const Json now = row_json(row);
  const auto same_row = [&](const Json& old) {
    return std::ranges::all_of(
        std::array{"scene", "device", "route", "precision", "width", "height"},
        [&](const char* key) { return old.at(key) == now.at(key); });
  };
  const auto old = std::find_if(old_rows.begin(), old_rows.end(), same_row);
  if (old == old_rows.end() || !row.checked || !old->value("checked", true)) return "";
  const double before = old->at("frame_ms");
  const double change = row.frame_ms / before - 1;
  const bool within_noise = std::abs(change) <= std::max(row.spread, old->value("spread", 0.0));
  const std::string old_name = old->value("device_name", row.device_name);
  return fmt::format("{:<13} {:<7} {:<15} {:<12} {:10.3f} -> {:10.3f} ms  {:+6.1f}%{}{}\n",
                     row.scene, row.device, row.route, row.precision, before, row.frame_ms,
                     100 * change, within_noise ? "  within the spread" : "",
                     old_name == row.device_name ? "" : "  was " + old_name);
}

}  // namespace

std::string to_json(const BenchReport& report) {
  Json json{{"version", MANDELSCOPE_VERSION},
            {"display", report.display.empty() ? Json() : Json(report.display)},
            {"verdict", verdict(report)},
            {"notes", report.notes},
            {"devices", Json::array()},
            {"results", Json::array()},
            {"transfers", Json::array()}};
  for (const BenchDevice& device : report.devices) {
    json["devices"].push_back({{"id", device.id},
                               {"name", device.name},
                               {"driver", device.driver},
                               {"note", device.note},
                               {"f32_gflops", device.f32_gflops},
                               {"f64_gflops", device.f64_gflops}});
  }
  for (const BenchRow& row : report.results) json["results"].push_back(row_json(row));
  for (const TransferRow& row : report.transfers) {
    json["transfers"].push_back({{"device", row.device},
                                 {"direction", row.direction},
                                 {"memory", row.memory},
                                 {"bytes", row.bytes},
                                 {"gb_per_s", row.gb_per_s},
                                 {"warning", row.warning}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string compare_with(const BenchReport& report, std::string_view old_json) {
  try {
    const Json old_rows = Json::parse(old_json).at("results").get<Json::array_t>();
    std::string text;
    for (const BenchRow& row : report.results) text += change_in(row, old_rows);
    return text.empty() ? "The two reports have no checked row in common.\n" : text;
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("not a report from `bench --json`: {}", error.what()));
  }
}

}  // namespace mscope
