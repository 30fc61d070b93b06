#include "app/ui/panels/compare_dialog.h"

#include "app/ui/panels/report_tables.h"
#include "base/error.h"
#include "base/files.h"
#include "io/text.h"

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

bool CompareDialog::draw(Explorer& explorer) {
  Measurer& measurer = explorer.measurer;
  const bool open = ui::begin_dialog("Compare my devices", 58);
  if (measurer.task.running()) {
    changes_.clear();
    ui::paragraph("Timing one device at a time. The picture rests meanwhile.", ink::dim);
    ui::progress(measurer.task, "Cancel measuring");
  } else {
    if (measurer.report) {
      if (measurer.report_is_partial)
        ui::paragraph("Cancelled, so some rows are missing.", ink::amber);
      draw_report(*measurer.report);
      draw_exports(explorer, *measurer.report);
      ImGui::Separator();
    }
    draw_controls(explorer);
  }
  ImGui::End();
  return open;
}

void CompareDialog::draw_report(const BenchReport& report) {
  for (const std::string& sentence : verdict(report)) ui::paragraph(sentence, ink::good);
  for (const std::string& note : report.notes) ui::paragraph(note, ink::dim);
  draw_speed_bars(report);
  rows_open_ = ui::fold("Every device, route and precision", rows_open_);
  if (rows_open_) draw_result_table(report);
  transfers_open_ = ui::fold("Hardware, peaks and transfers", transfers_open_);
  if (transfers_open_) draw_hardware_tables(report);
  if (!changes_.empty()) {
    ui::paragraph(changes_);
    ui::mark("changes");
  }
}

void CompareDialog::draw_exports(Explorer& explorer, const BenchReport& report) {
  if (ui::button("Save report", "As .md, .csv or .json")) {
    explorer.file_request = {"Save the report",
                             {".md", ".csv", ".json"},
                             "devices.md",
                             [&explorer, report](const auto& path) {
                               save_report(report, path);
                               explorer.notices.tell(fmt::format("Saved {}.", path.string()));
                             }};
  }
  ImGui::SameLine();
  if (ui::button("Copy as Markdown")) {
    ImGui::SetClipboardText(to_markdown(report).c_str());
    explorer.notices.tell("Copied the report.");
  }
  ImGui::SameLine();
  if (ui::button("Compare with an earlier one", "A report that was saved as .json")) {
    explorer.file_request = {
        "Open an earlier report", {".json"}, "", [this, report](const auto& path) {
          changes_ = compare_with(report, read_file(path, max_report_bytes));
        }};
  }
}

void CompareDialog::draw_controls(Explorer& explorer) {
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
  const auto measure = [this](Explorer& e) {
    BenchPlan plan{.scenes = scope_ == Scope::quick ? default_scenes() : standard_scenes(),
                   .shortcuts = !every_step_,
                   .baseline = baseline_};
    if (scope_ == Scope::current) {
      plan.scenes = {e.measurer.current_scene()};
      plan.size = e.pane_size();
      plan.transfers = false;
    }
    e.measurer.measure(std::move(plan));
  };
  action_button(explorer, "Measure", {}, measure, ui::share_of_line(1), true);
}

}  // namespace mscope
