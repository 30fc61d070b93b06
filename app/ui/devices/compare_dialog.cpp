#include "app/ui/devices/compare_dialog.h"

#include <algorithm>

#include "app/ui/devices/comparison_words.h"
#include "app/ui/devices/report_details.h"
#include "base/files.h"
#include "base/text.h"
#include "bench/curve.h"

namespace mscope {

namespace {

constexpr std::uintmax_t max_report_bytes = 16 << 20;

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
  plan.sweep =
      sweep_ == Sweep::depth && !has_depth_curve(plan.scenes[0].view) ? Sweep::size : sweep_;
  timer_.run_report(plan);
}

bool CompareDialog::draw() {
  bool open = ui::begin_dialog("Compare", details_open_ ? 60 : 48);
  if (timer_.job.running()) {
    changes_.clear();
    ui::paragraph("Each device draws the same picture in turn.", theme::dim);
    ui::progress(timer_.job, "Cancel measuring");
  } else {
    if (timer_.report) draw_charts(*timer_.report);
    open &= draw_buttons();
    details_open_ = ui::fold("Details and longer tests", details_open_);
    if (details_open_) draw_details();
  }
  ImGui::End();
  return open;
}

bool CompareDialog::draw_buttons() {
  if (ui::lit_button("Compare again", timer_.report_is_outdated(),
                     "On the view that the window shows"))
    notices_.attempt([&] { compare_this_view(); });
  ImGui::SameLine();
  const bool by_depth = timer_.report_plan.sweep == Sweep::depth;
  const bool can_switch = by_depth || has_depth_curve(timer_.current_view_plan().scenes[0].view);
  ImGui::BeginDisabled(!can_switch);
  if (ui::button(by_depth ? "Plot by size" : "Plot by depth",
                 !can_switch ? "Zoom in further first"
                 : by_depth  ? "Time this view in smaller and larger pictures"
                             : "Time the way down from the whole set to this view")) {
    sweep_ = by_depth ? Sweep::size : Sweep::depth;
    notices_.attempt([&] { compare_this_view(); });
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(!timer_.report);
  if (ui::button("Save chart", "As a picture")) {
    std::vector<ComparisonChart> charts;
    charts.reserve(timer_.report_plan.scenes.size());
    for (const BenchScene& scene : timer_.report_plan.scenes) charts.push_back(chart_of(scene));
    chooser_.ask({"Save the chart",
                  {".png", ".jpg", ".tif"},
                  "devices.png",
                  [this, charts](const auto& path) {
                    save_charts(charts, path);
                    notices_.tell(fmt::format("Saved {}.", path.string()));
                  }});
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (!ui::button("Side by side", "A pane for each device (S)")) return true;
  devices_.compare_all();
  return false;
}

std::string CompareDialog::verdict() const {
  if (!timer_.report || timer_.report->results.empty()) return {};
  return plain_verdict(timer_.times(timer_.report_plan.scenes.front()));
}

ComparisonChart CompareDialog::chart_of(const BenchScene& scene) const {
  const BenchPlan& plan = timer_.report_plan;
  return {scene.view, plan.size, plan.sweep, timer_.times(scene)};
}

void CompareDialog::draw_charts(const BenchReport& report) {
  if (timer_.report_is_partial)
    ui::paragraph("It was cancelled, so some devices are missing.", theme::amber);
  if (timer_.report_is_outdated()) {
    ui::paragraph("The window now shows another picture.", theme::amber);
    ui::mark_area("outdated");
  }
  for (const BenchScene& scene : timer_.report_plan.scenes) {
    ComparisonChart chart = chart_of(scene);
    // The details need the plot's room.
    if (details_open_) chart.has_plot = false;
    if (chart.times.empty() && timer_.report_is_partial) continue;
    draw_chart(chart);
    for (const BenchRow& row : report.results) {
      if (row.scene != scene.name || row.checked ||
          std::ranges::count(chart.times, row.device, &DeviceTime::id) > 0)
        continue;
      ui::paragraph(fmt::format("{} did not draw it correctly: {}.", row.device_title,
                                row.warnings.empty() ? "it gave no picture" : row.warnings.back()),
                    theme::amber);
    }
  }
  if (!devices_.machine().has_usable_gpu()) {
    ui::paragraph(
        "No GPU (graphics card) can be used, so these are all ways to use your processor.",
        theme::dim);
  }
}

void CompareDialog::draw_details() {
  if (timer_.report) {
    const BenchReport& report = *timer_.report;
    for (const std::string& note : report.notes) ui::paragraph(note, theme::dim);
    draw_result_table(report, timer_.report_plan.size);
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
