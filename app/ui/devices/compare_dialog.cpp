#include "app/ui/devices/compare_dialog.h"

#include <algorithm>

#include "app/ui/devices/report_details.h"
#include "base/files.h"
#include "base/text.h"

namespace mscope {

namespace {

constexpr std::uintmax_t max_report_bytes = 16 << 20;

void draw_bar(const std::string& scene, const DeviceTime& time, const DeviceTime& fastest) {
  ImGui::TableNextColumn();
  ui::text(ui::fitted(time.title, ImGui::GetContentRegionAvail().x));
  ui::tip(fmt::format("{}, which scripts call {}", time.title, time.id));
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, ui::em(1.1F)};
  const double ratio = time.milliseconds / fastest.milliseconds;
  ImGui::Dummy(size);
  ui::mark(fmt::format("bar {} {}", scene, time.id));
  ImGui::GetWindowDrawList()->AddRectFilled(
      corner, {corner.x + std::max(size.x / static_cast<float>(ratio), 2.F), corner.y + size.y},
      &time == &fastest ? theme::good : theme::primary, ui::em(0.15F));
  ImGui::TableNextColumn();
  ui::text((time.estimated ? "about " : "") + time_text(time.milliseconds));
  if (time.estimated) ui::tip("This device drew a smaller picture, and its time was scaled up.");
  ImGui::TableNextColumn();
  ui::text(&time == &fastest ? "the fastest" : ratio_text(ratio) + " times as long",
           &time == &fastest ? theme::good : theme::dim);
}

void save_report(const BenchReport& report, const std::filesystem::path& path) {
  const std::string ending = extension_of(path);
  write_file_atomically(path, ending == ".json"  ? to_json(report)
                              : ending == ".csv" ? to_csv(report)
                                                 : to_markdown(report));
}

}  // namespace

void CompareDialog::compare_this_view() {
  BenchPlan plan = timer_.current_view_plan();
  plan.best_only = true;
  timer_.run_report(plan);
}

bool CompareDialog::draw() {
  bool open = ui::begin_dialog("Compare my devices", details_open_ ? 56 : 42);
  if (timer_.job.running()) {
    changes_.clear();
    ui::paragraph("Each device draws the same picture in turn.", theme::dim);
    ui::progress(timer_.job, "Cancel measuring");
  } else {
    if (timer_.report) draw_chart(*timer_.report);
    if (ui::button("Compare again", "On the view that the window shows"))
      notices_.attempt([&] { compare_this_view(); });
    ImGui::SameLine();
    if (ui::button("Watch them side by side", "A pane for each device (S)")) {
      devices_.compare_all();
      open = false;
    }
    details_open_ = ui::fold("Details and longer tests", details_open_);
    if (details_open_) draw_details();
  }
  ImGui::End();
  return open;
}

std::vector<DeviceTime> CompareDialog::times(const std::string& scene) const {
  return times_for_scene(*timer_.report, scene, timer_.report_size, devices_.machine().devices());
}

std::string CompareDialog::verdict() const {
  if (!timer_.report || timer_.report->results.empty()) return {};
  return plain_verdict(times(timer_.report->results.front().scene));
}

void CompareDialog::draw_chart(const BenchReport& report) {
  if (timer_.report_is_partial)
    ui::paragraph("It was cancelled, so some devices are missing.", theme::amber);
  std::vector<std::string> scenes;
  for (const BenchRow& row : report.results) {
    if (std::ranges::find(scenes, row.scene) == scenes.end()) scenes.push_back(row.scene);
  }
  for (const std::string& scene : scenes) {
    const std::vector<DeviceTime> ranked = times(scene);
    if (scenes.size() > 1) ui::text("At " + scene, theme::accent);
    ui::paragraph(plain_verdict(ranked), theme::good);
    ui::mark("verdict");
    if (!ImGui::BeginTable(("bars " + scene).c_str(), 4)) continue;
    for (const float weight : {0.3F, 0.33F, 0.14F, 0.23F})
      ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, weight);
    for (const DeviceTime& time : ranked) draw_bar(scene, time, ranked.front());
    ImGui::EndTable();
    for (const BenchRow& row : report.results) {
      if (row.scene != scene || row.checked ||
          std::ranges::count(ranked, row.device, &DeviceTime::id) > 0)
        continue;
      ui::paragraph(fmt::format("{} did not draw it correctly: {}.", row.device_title,
                                row.warnings.empty() ? "it gave no picture" : row.warnings.back()),
                    theme::amber);
    }
  }
  ui::paragraph(
      fmt::format(
          "A longer bar is faster. Each time is for the same {}×{} pixels, without the window's "
          "rough first pictures.{}",
          timer_.report_size.width, timer_.report_size.height,
          devices_.machine().has_usable_gpu() ? ""
                                              : " No GPU (graphics card) can be used, so these are "
                                                "all ways to use your processor."),
      theme::dim);
}

void CompareDialog::draw_details() {
  if (timer_.report) {
    const BenchReport& report = *timer_.report;
    for (const std::string& note : report.notes) ui::paragraph(note, theme::dim);
    draw_result_table(report, timer_.report_size);
    transfers_open_ = ui::fold("Hardware, peaks and transfers", transfers_open_);
    if (transfers_open_) draw_hardware_tables(report);
    if (!changes_.empty()) {
      ui::paragraph(changes_);
      ui::mark("changes");
    }
    draw_exports(report);
    ImGui::Separator();
  }
  draw_controls();
}

void CompareDialog::draw_exports(const BenchReport& report) {
  if (ui::button("Save report", "As .md, .csv or .json")) {
    chooser_.ask({"Save the report",
                  {".md", ".csv", ".json"},
                  "devices.md",
                  [this, report](const auto& path) {
                    save_report(report, path);
                    notices_.tell(fmt::format("Saved {}.", path.string()));
                  }});
  }
  ImGui::SameLine();
  if (ui::button("Copy as Markdown")) {
    ImGui::SetClipboardText(to_markdown(report).c_str());
    notices_.tell("Copied the report.");
  }
  ImGui::SameLine();
  if (ui::button("Compare with an earlier one", "A report that was saved as .json")) {
    chooser_.ask({"Open an earlier report", {".json"}, "", [this, report](const auto& path) {
                    changes_ = compare_with(report, read_file(path, max_report_bytes));
                  }});
  }
}

void CompareDialog::draw_controls() {
  const auto scope_name = [](Scope scope) {
    return scope == Scope::quick     ? "One shallow, one deep"
           : scope == Scope::current ? "This view"
                                     : "All standard scenes";
  };
  ui::choice("Scenes", scope_, std::array{Scope::quick, Scope::current, Scope::standard},
             scope_name, {});
  ui::caption("");
  ui::checkbox("No shortcuts", every_step_,
               "Iterate every pixel in full, to compare with the device's peak");
  ImGui::SameLine();
  ui::checkbox("Textbook kernel", baseline_, "Also time the plain loop that most samples use");
  ImGui::SameLine();
  if (!ui::button("Measure", "Every route and precision of every device", ui::share_of_line(1)))
    return;
  BenchPlan plan{.scenes = scope_ == Scope::quick ? default_scenes() : standard_scenes()};
  if (scope_ == Scope::current) plan = timer_.current_view_plan();
  plan.shortcuts = !every_step_;
  plan.baseline = baseline_;
  notices_.attempt([&] { timer_.run_report(plan); });
}

}  // namespace mscope
