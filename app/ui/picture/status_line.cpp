#include "app/ui/picture/status_line.h"

#include "app/ui/widgets/widgets.h"
#include "base/text.h"
#include "io/places/formula_library.h"

namespace mscope {

std::string device_title(const LiveStatus& status) {
  if (!status.choice) return "Starting";
  const Choice& choice = *status.choice;
  if (!choice.helpers.empty()) return fmt::format("{} devices together", choice.helpers.size() + 1);
  return title_of(choice.device);
}

std::string work_text(const Pane& pane) {
  const LiveStatus& status = pane.status();
  const auto doing = [&](const char* what) {
    return fmt::format("{} {:.0f}%", what, 100 * status.progress);
  };
  std::string time = time_text(status.time.frame_ms);
  switch (status.phase) {
    case LivePhase::starting:
      return "starting the device";
    case LivePhase::reference:
      return status.orbit_progress;
    // Percentages that restart with every frame would only flicker.
    case LivePhase::computing:
      if (status.compiling) return "compiling";
      return pane.request().moving ? "moving" : doing("computing");
    case LivePhase::smoothing:
      return time + " · " + doing("smoothing");
    case LivePhase::done:
      return time;
    case LivePhase::stopped:
      return "stopped";
    case LivePhase::failed:
      break;
  }
  return "failed";
}

bool draw_status_line(const Pane& pane, bool with_first_steps, float foot) {
  const LiveStatus& status = pane.status();
  const auto dot = [] {
    ImGui::SameLine();
    ui::text("·", theme::dim);
    ImGui::SameLine();
  };
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ui::em(0.75F), ui::em(0.35F)});
  ui::begin_overlay("status", {ui::em(0.6F), foot - ui::em(0.6F)}, {0, 1},
                    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoNav |
                        ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  ImGui::BeginGroup();
  ui::text(ui::fitted(device_title(status), ui::em(13)));
  const std::vector<Fallback> fallbacks = pane.fallbacks();
  if (!fallbacks.empty()) {
    dot();
    ui::text("not the first choice", theme::amber);
  }
  ImGui::EndGroup();
  ui::mark("status");
  ui::tip("The device that is drawing. Click to see why.");
  const bool clicked = ImGui::IsItemClicked();
  dot();
  const View& view = pane.request().view;
  if (!view.formula.is_quadratic()) {
    ui::text(ui::fitted(formula_title(view.formula), ui::em(16)));
    ui::mark("status formula");
    ui::tip(start_of(view.formula.text(), 600));
    dot();
  }
  ui::text("zoom " + zoom_text(view));
  if (view.stretch.factor != 1) {
    dot();
    ui::text(fmt::format("stretch {:.3g}", view.stretch.amount()));
    ui::mark("status stretch");
  }
  dot();
  ui::text(work_text(pane), theme::dim);
  ui::tip(status.compiling ? "The native engine draws until the device has compiled this formula."
                           : fmt::format("{} iterations, {}. The reference orbit took {}.",
                                         count_text(status.limit), status.method,
                                         time_text(status.time.reference_ms)));
  if (status.undecided_share > 0 && !pane.request().moving) {
    dot();
    ui::text(fmt::format("{:.1f}% undecided", 100 * status.undecided_share), theme::amber);
    ui::tip(
        "The grey pixels had not escaped when the automatic limit gave up, and are not known to be "
        "inside the set. More iterations may decide them.");
  }
  if (with_first_steps) {
    dot();
    ui::text("drag to pan, scroll to zoom, F1 for help", theme::accent);
  }

  if (status.phase > LivePhase::starting && status.phase < LivePhase::done &&
      !pane.request().moving) {
    const ImVec2 corner = ImGui::GetWindowPos();
    const float inset = ImGui::GetStyle().WindowRounding;
    const float y = corner.y + ImGui::GetWindowHeight();
    const auto length = static_cast<float>((ImGui::GetWindowWidth() - 2 * inset) * status.progress);
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x + inset, y - ui::em(0.13F)},
                                              {corner.x + inset + length, y}, theme::accent);
  }
  ImGui::End();
  return clicked;
}

}  // namespace mscope
