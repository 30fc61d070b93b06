#include "app/ui/devices/devices_panel.h"
#include "app/ui/frame/status_bar.h"

namespace mscope {

namespace {

struct Row {
  std::string id;
  std::string title;
  std::string explanation;
  bool usable = true;
};

Row row_for(const DeviceEntry& device) {
  const DeviceFacts& facts = device.facts;
  const char* kind = facts.is_native() ? "Your processor, used directly"
                     : facts.type == DeviceType::cpu
                         ? "Your processor again, through an OpenCL driver"
                     : facts.type == DeviceType::gpu ? "A GPU, or graphics card"
                                                     : "Neither a processor nor a GPU";
  const std::string trouble =
      !device.usable ? fmt::format(" It cannot be used: {}.", device.reason)
      : facts.fp64_problem.empty()
          ? ""
          : fmt::format(" It draws in floats, since its doubles failed: {}.", facts.fp64_problem);
  return {facts.id, title_of(facts),
          fmt::format("{}.{}\n{}\n{}\nScripts call it {}.", kind, trouble, facts.name, facts.driver,
                      facts.id),
          device.usable};
}

void draw_row(const DeviceTimer& timer, const Row& row, DeviceSelection& selection, bool working) {
  const float inset = ui::em(1);
  const float width = ImGui::GetContentRegionAvail().x;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{0, ui::em()};
  if (ImGui::Selectable(("##" + row.id).c_str(), selection.request.device == row.id,
                        row.usable ? 0 : ImGuiSelectableFlags_Disabled, size)) {
    selection.request.device = row.id;
  }
  ui::mark("device " + row.id);
  ui::tip(row.explanation);

  const auto timed = timer.latest_ms.find(row.id);
  const std::string time = !row.usable                      ? "unusable"
                           : timed == timer.latest_ms.end() ? ""
                                                            : time_text(timed->second);
  const float time_width = ImGui::CalcTextSize(time.c_str()).x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (working)
    list.AddCircleFilled({corner.x + ui::em(0.35F), corner.y + ui::em(0.55F)}, ui::em(0.2F),
                         theme::good);
  list.AddText({corner.x + inset, corner.y}, row.usable ? theme::text : theme::dim,
               ui::fitted(row.title, width - 1.4F * inset - time_width).c_str());
  list.AddText({corner.x + width - time_width, corner.y}, row.usable ? theme::accent : theme::dim,
               time.c_str());
}

}  // namespace

std::string DevicesPanel::explanation(const Pane& pane) const {
  if (!pane.status().choice) return "The picture is starting.";
  const std::string title = device_title(pane.status());
  if (devices_.probing()) return title + " is drawing while the other devices are tested.";
  if (!pane.status().choice->helpers.empty()) return title + " are drawing, because you chose all.";
  return fmt::format("{} is drawing, because {}.", title, pane.reason());
}

void DevicesPanel::draw_explanation(const Pane& pane) {
  const float top = ImGui::GetCursorPosY();
  ui::paragraph(explanation(pane));
  ui::mark("why this device");
  // The sentence keeps its room, so that a shorter one does not move the list under the pointer.
  explanation_lines_ = std::max(explanation_lines_, ImGui::GetItemRectSize().y / ui::em());
  ImGui::SetCursorPosY(top + ui::em(explanation_lines_) + ImGui::GetStyle().ItemSpacing.y);
}

void DevicesPanel::draw_picker(DeviceSelection& selection, const Pane& pane) {
  const Machine& machine = devices_.machine();
  const std::optional<Choice>& choice = pane.status().choice;
  const auto works = [&](const std::string& id) {
    return choice &&
           (choice->device.id == id ||
            std::ranges::find(choice->helpers, id, &DeviceFacts::id) != choice->helpers.end());
  };
  draw_explanation(pane);
  draw_row(timer_,
           {"auto", "Automatic",
            "Take the fastest GPU, or a device that Compare has shown to be faster."},
           selection, false);
  for (const DeviceEntry& device : machine.devices()) {
    draw_row(timer_, row_for(device), selection, works(device.facts.id));
  }
  if (machine.devices().size() > 1) {
    draw_row(timer_, {"all", "All together", "One picture from every processor and card at once"},
             selection, false);
  }
  for (const Fallback& fallback : pane.fallbacks()) {
    ui::paragraph(devices_.describe(fallback, choice), theme::amber);
    ui::mark("fallback");
  }
  for (const Problem& problem : machine.problems()) {
    if (problem.idle_gpu.empty()) continue;
    ui::paragraph(idle_gpu_text(problem), theme::amber);
    ui::mark("idle GPU");
    ImGui::PushID(&problem);
    if (!problem.command.empty() && ui::button("Copy the command"))
      ImGui::SetClipboardText(problem.command.c_str());
    ImGui::PopID();
  }
}

void DevicesPanel::draw_route_and_precision(DeviceSelection& selection, const Pane& pane) {
  const std::optional<Choice>& choice = pane.status().choice;
  const auto route_obstacle = [&](const std::optional<Route>& route) {
    return devices_.obstacle(selection, route);
  };
  const auto precision_obstacle = [&](const Precision& precision) {
    return obstacle(choice, precision);
  };
  ui::combo(
      "Route", selection.request.route, route_choices, [](auto route) { return name_of(route); },
      "How pixels reach the screen. With gl-sharing and external-memory they never leave the "
      "card. (R)",
      route_obstacle);
  ui::choice(
      "Precision", selection.precision, precision_choices,
      [](Precision precision) { return name_of(precision); },
      "The size of the device's numbers, in bits. Each is right at every depth. (P)",
      precision_obstacle);
  if (choice) {
    ui::paragraph(
        fmt::format("It uses {} and {}.", name_of(choice->route), name_of(pane.status().precision)),
        theme::dim);
  }
  if (const std::string why = precision_obstacle(Precision::f64); !why.empty()) {
    ui::paragraph(why, theme::dim);
    ui::mark("lacks f64");
  }
  if (devices_.machine().has_spare_gpu() || selection.request.keep_display_free) {
    ui::checkbox("Keep the display GPU free", selection.request.keep_display_free,
                 "Compute on another card, so that the desktop stays smooth");
  }
}

}  // namespace mscope
