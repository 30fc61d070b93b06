#include "app/ui/frame/status_bar.h"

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

std::string work_text(const Pane& pane, double frame_ms) {
  const LiveStatus& status = pane.status();
  const auto doing = [&](const char* what) {
    return fmt::format("{} {:.0f}%", what, 100 * status.progress);
  };
  std::string time = time_text(frame_ms);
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

namespace {

struct StatusPart {
  std::string id;
  std::string words;
  std::string tab;
  std::string explanation;
  ImU32 colour = theme::dim;
};

/// The most important come first, since those that do not fit are left out.
std::vector<StatusPart> status_parts(const Pane& pane, double frame_ms) {
  const LiveStatus& status = pane.status();
  const View& view = pane.request().view;
  const bool fell_back = !pane.fallbacks().empty();
  std::vector<StatusPart> parts{
      {"status", ui::fitted(device_title(status), ui::em(13)), "Devices",
       fell_back ? "This device is not the first choice. Click to see why."
                 : "The device that is drawing. Click to see why.",
       fell_back ? theme::amber : theme::text},
      {"status zoom", "zoom " + zoom_text(view), "Location", "2 divided by the radius"}};
  if (status.undecided_share > 0 && !pane.request().moving) {
    parts.push_back({"status undecided",
                     fmt::format("{:.1f}% undecided", 100 * status.undecided_share), "Location",
                     "The grey pixels had not escaped when the automatic limit gave up, and are "
                     "not known to be inside the set. More iterations may decide them.",
                     theme::amber});
  }
  if (!view.formula.is_quadratic()) {
    parts.push_back({"status formula", ui::fitted(formula_title(view.formula), ui::em(12)),
                     "Formula", std::string(start_of(view.formula.text(), 600))});
  }
  if (view.julia) {
    parts.push_back({"status julia",
                     "Julia set of " + complex_text(view.julia->re, view.julia->im, 4), "Julia",
                     "J goes back to where its constant lies"});
  }
  if (view.reflected)
    parts.push_back({"status reflected", "reflected", "Location", "Im grows downward"});
  if (view.stretch.factor != 1) {
    parts.push_back(
        {"status stretch", fmt::format("stretch {:.3g}", view.stretch.amount()), "Location"});
  }
  // It changes all the time, so it lies last, where it moves nothing else.
  parts.push_back({"status time", work_text(pane, frame_ms), "Devices",
                   status.compiling
                       ? "The native engine draws until the device has compiled this formula."
                       : fmt::format("{} iterations, {}. The reference orbit took {}.",
                                     count_text(status.limit), status.method,
                                     time_text(status.time.reference_ms))});
  return parts;
}

void draw_part(const StatusPart& part, float room, float height, SidePanel& panel) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float padding = ui::em(0.5F);
  const std::string words = ui::fitted(part.words, room - 2 * padding);
  const ImVec2 size{ImGui::CalcTextSize(words.c_str()).x + 2 * padding, height};
  if (ui::flat_button(("##" + part.id).c_str(), size, false)) panel.show(part.tab);
  ui::mark(part.id);
  ui::tip(words == part.words ? part.explanation : part.words);
  ImGui::GetWindowDrawList()->AddText({corner.x + padding, corner.y + (height - ui::em()) / 2},
                                      part.colour, words.c_str());
  ImGui::SameLine(0, 0);
}

}  // namespace

void draw_status_bar(Rect rect, const Pane& pane, double frame_ms, const WorkList& work,
                     SidePanel& panel) {
  const float height = ImGui::GetFrameHeight();
  const float margin = ui::em(0.25F);
  ui::begin_bar("status bar", rect, theme::bar, {margin, std::floor((rect.height - height) / 2)});
  const std::vector<WorkList::Work> works = work.running();
  const float work_width = works.empty() ? 0 : std::min(ui::em(26), rect.width / 2.F);
  const float right = rect.width - margin - work_width;
  const std::vector<StatusPart> parts = status_parts(pane, frame_ms);
  for (const StatusPart& part : parts) {
    // Room is kept for the last.
    const float room = right - ImGui::GetCursorPosX() - (&part == &parts.back() ? 0 : ui::em(5));
    if (room > ui::em(4)) draw_part(part, room, height, panel);
  }
  if (!works.empty()) {
    const std::string more = works.size() > 1 ? fmt::format(" and {} more", works.size() - 1) : "";
    const std::string words = ui::fitted(works[0].title + more, work_width * 0.4F - ui::em());
    const float bar = work_width * 0.6F;
    ImGui::SetCursorPosX(rect.width - margin - bar - ImGui::CalcTextSize(words.c_str()).x -
                         ui::em());
    draw_part({"status work", words, "Files", "Show all work in progress", theme::text}, work_width,
              height, panel);
    ui::progress(*works[0].job, "Cancel work", bar);
  }

  const LiveStatus& status = pane.status();
  if (status.phase > LivePhase::starting && status.phase < LivePhase::done &&
      !pane.request().moving) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        ImVec2(0, rect.y), to_vec({rect.width * status.progress, rect.y + ui::em(0.125F)}),
        theme::accent);
  }
  ImGui::End();
}

}  // namespace mscope
