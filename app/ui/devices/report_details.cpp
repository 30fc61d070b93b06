#include "app/ui/devices/report_details.h"

#include "app/ui/devices/comparison.h"
#include "app/ui/widgets/widgets.h"

namespace mscope {

namespace {

bool begin_table(const char* id, std::initializer_list<const char*> headings) {
  if (!ImGui::BeginTable(id, static_cast<int>(headings.size()),
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchProp)) {
    return false;
  }
  for (const char* heading : headings) ImGui::TableSetupColumn(heading);
  ImGui::TableHeadersRow();
  return true;
}

void add_row(std::initializer_list<std::string> cells, ImU32 colour = theme::text,
             std::string_view explanation = {}) {
  for (const std::string& cell : cells) {
    ImGui::TableNextColumn();
    ui::text(cell, colour);
    ui::tip(explanation);
  }
}

std::string remarks(const BenchRow& row) {
  std::string text =
      fmt::format("{}\n{}×{}, {} iterations, {} runs\n{}", row.device_name, row.size.width,
                  row.size.height, count_text(row.iterations), row.runs, row.limited_by);
  for (const std::string& warning : row.warnings) text += "\n" + warning;
  return row.checked ? text : text + "\nIts picture was not right, so it counts for nothing.";
}

}  // namespace

void draw_result_table(const BenchReport& report, Size size) {
  if (!begin_table("results", {"Scene", "Device", "Route", "Precision", "Picture", "Spread",
                               "Orbit", "Iteration", "Colouring", "Hand-over"}))
    return;
  for (const BenchRow& row : report.results) {
    const DeviceTime time = time_at_size(row, size);
    add_row(
        {row.scene, row.device_title, row.route, row.precision,
         row.checked ? time_text(time.milliseconds) : "wrong",
         fmt::format("{:.0f}%", 100 * row.spread),
         row.perturbed ? time_text(time.parts.orbit_ms) : "", time_text(time.parts.iteration_ms),
         time_text(time.parts.colouring_ms), time_text(time.parts.handover_ms)},
        row.checked && row.warnings.empty() ? theme::text : theme::amber, remarks(row));
  }
  ImGui::EndTable();
  ui::mark("result table");
  ui::paragraph(
      fmt::format(
          "Every time is for {}×{} pixels. An orange row was scaled up from a smaller picture, or "
          "has "
          "another warning. Rest the pointer on a row to read it, and to see what limits the row.",
          size.width, size.height),
      theme::dim);
}

void draw_hardware_tables(const BenchReport& report) {
  const auto peak = [](double gflops) {
    return gflops > 0 ? count_text(std::llround(gflops)) : "";
  };
  if (begin_table("devices", {"Id", "Hardware", "Driver", "f32 GFLOP/s", "f64 GFLOP/s"})) {
    for (const BenchDevice& device : report.devices) {
      add_row(
          {device.id, ui::fitted(device.name, ui::em(22)), ui::fitted(device.driver, ui::em(16)),
           peak(device.f32_gflops), peak(device.f64_gflops)},
          theme::text, device.note);
    }
    ImGui::EndTable();
  }
  if (report.transfers.empty() ||
      !begin_table("transfers", {"Id", "Direction", "Memory", "Size", "GB/s"}))
    return;
  for (const TransferRow& row : report.transfers) {
    add_row({row.device, row.direction, row.memory,
             count_text(static_cast<int64_t>(row.bytes >> 10)) + " KiB",
             fmt::format("{:.1f}", row.gb_per_s)},
            row.warning.empty() ? theme::text : theme::amber, row.warning);
  }
  ImGui::EndTable();
}

}  // namespace mscope
