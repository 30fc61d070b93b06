#include "app/ui/panels/report_tables.h"

#include <algorithm>

#include "app/ui/panels/parts.h"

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

void add_row(std::initializer_list<std::string> cells, ImU32 colour = ink::text,
             std::string_view explanation = {}) {
  for (const std::string& cell : cells) {
    ImGui::TableNextColumn();
    ui::text(cell, colour);
    ui::tip(explanation);
  }
}

std::string speedup_text(const BenchRow& row) {
  return row.speedup > 0 ? fmt::format("{:.{}f}×", row.speedup, row.speedup < 10 ? 2 : 0) : "";
}

std::string remarks(const BenchRow& row) {
  std::string text =
      fmt::format("{}\n{}×{}, {} iterations, {} runs\n{}", row.device_name, row.size.width,
                  row.size.height, count_text(row.iterations), row.runs, row.limited_by);
  for (const std::string& warning : row.warnings) text += "\n" + warning;
  return row.checked ? text : text + "\nIts picture was not right, so it counts for nothing.";
}

/// A slow device may have been given a smaller picture.
double pixel_rate(const BenchRow& row) {
  return static_cast<double>(row.size.area()) / row.frame_ms;
}

std::vector<const BenchRow*> best_rows(const BenchReport& report, const std::string& scene) {
  std::vector<const BenchRow*> rows;
  for (const BenchRow& row : report.results) {
    if (row.scene == scene && row.checked && row.frame_ms > 0) rows.push_back(&row);
  }
  std::ranges::sort(rows, std::greater(), [](const BenchRow* row) { return pixel_rate(*row); });
  std::vector<const BenchRow*> best;
  for (const BenchRow* row : rows) {
    if (std::ranges::find(best, row->device, &BenchRow::device) == best.end()) best.push_back(row);
  }
  return best;
}

void draw_bar(const BenchRow& row, double share) {
  ImGui::TableNextColumn();
  ui::text(ui::fitted(row.device_title, ImGui::GetContentRegionAvail().x));
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, ui::em()};
  const float length = std::max(static_cast<float>(share) * (size.x - ui::em(3.5F)), 2.F);
  ImGui::Dummy(size);
  ui::mark(fmt::format("bar {} {}", row.scene, row.device));
  ui::tip(remarks(row));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + length, corner.y + size.y},
                     share == 1 ? ink::accent : ink::primary, ui::em(0.15F));
  list.AddText({corner.x + length + ui::em(0.4F), corner.y}, ink::text, speedup_text(row).c_str());
  ImGui::TableNextColumn();
  std::string words = fmt::format("{}, {}, {}", time_text(row.frame_ms), row.precision, row.route);
  if (row.deep)
    words += fmt::format("; {} with the orbit", time_text(row.frame_ms + row.reference_ms));
  ui::text(words, row.warnings.empty() ? ink::dim : ink::amber);
  ui::tip(remarks(row));
}

}  // namespace

void draw_speed_bars(const BenchReport& report) {
  std::vector<std::string> scenes;
  for (const BenchRow& row : report.results) {
    if (std::ranges::find(scenes, row.scene) == scenes.end()) scenes.push_back(row.scene);
  }
  if (!ImGui::BeginTable("bars", 3)) return;
  for (const float weight : {0.28F, 0.33F, 0.39F})
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
  for (const std::string& scene : scenes) {
    add_row({scene, "speed against the native CPU", ""}, ink::accent);
    const std::vector<const BenchRow*> rows = best_rows(report, scene);
    for (const BenchRow* row : rows) draw_bar(*row, pixel_rate(*row) / pixel_rate(*rows.front()));
  }
  ImGui::EndTable();
  for (const BenchDevice& device : report.devices) {
    const auto row = std::ranges::find(report.results, device.id, &BenchRow::device);
    if (device.note.empty() || row == report.results.end()) continue;
    ui::paragraph(fmt::format("{} ({}) is {}.", row->device_title, device.id, device.note),
                  ink::dim);
    ui::mark("note " + device.id);
  }
}

void draw_result_table(const BenchReport& report) {
  if (!begin_table("results", {"Scene", "Device", "Route", "Precision", "Size", "Frame", "99%",
                               "Spread", "Kernel", "Hand-over", "Orbit", "Speed"})) {
    return;
  }
  for (const BenchRow& row : report.results) {
    add_row(
        {row.scene, row.device, row.route, row.precision,
         fmt::format("{}×{}", row.size.width, row.size.height), time_text(row.frame_ms),
         time_text(row.p99_ms), fmt::format("{:.0f}%", 100 * row.spread), time_text(row.kernel_ms),
         time_text(row.handover_ms), row.deep ? time_text(row.reference_ms) : "",
         row.checked ? speedup_text(row) : "wrong"},
        row.checked && row.warnings.empty() ? ink::text : ink::amber, remarks(row));
  }
  ImGui::EndTable();
  ui::mark("result table");
  ui::paragraph("Rest the pointer on a row to see what limits it.", ink::dim);
}

void draw_hardware_tables(const BenchReport& report) {
  const auto peak = [](double gflops) {
    return gflops > 0 ? count_text(std::llround(gflops)) : "";
  };
  if (begin_table("devices", {"Device", "Name", "Driver", "f32 GFLOP/s", "f64 GFLOP/s"})) {
    for (const BenchDevice& device : report.devices) {
      add_row(
          {device.id, ui::fitted(device.name, ui::em(22)), ui::fitted(device.driver, ui::em(16)),
           peak(device.f32_gflops), peak(device.f64_gflops)},
          ink::text, device.note);
    }
    ImGui::EndTable();
  }
  if (report.transfers.empty() ||
      !begin_table("transfers", {"Device", "Direction", "Memory", "Size", "GB/s"}))
    return;
  for (const TransferRow& row : report.transfers) {
    add_row({row.device, row.direction, row.memory,
             count_text(static_cast<int64_t>(row.bytes >> 10)) + " KiB",
             fmt::format("{:.1f}", row.gb_per_s)},
            row.warning.empty() ? ink::text : ink::amber, row.warning);
  }
  ImGui::EndTable();
}

}  // namespace mscope
